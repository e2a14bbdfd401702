# Ids are text. Numbers, factors and strings that name the same thing give the same string.

#' @param x Character, factor, numeric or integer64 vector.
#' @param what String: what to call `x` in an error.
#' @return A character vector, with `NA` for blanks.
#' @noRd
as_id <- function(x, what, call = caller_env()) {
  if (inherits(x, "integer64")) {
    rlang::check_installed("bit64", "to read 64-bit ids.", call = call)
    return(bit64::as.character.integer64(x))
  }
  if (!is.atomic(x) || NCOL(x) != 1) {
    cli::cli_abort("{.field {what}} must hold text or numbers; it is {describe_value(x)}.", call = call)
  }
  if (is.numeric(x) && is.double(x)) {
    return(number_as_id(as.vector(x), what, call))
  }
  x <- as_utf8(as.character(x))
  untidy <- grep("^[^!-~]|[^!-~]$|e\\+", x, perl = TRUE, useBytes = TRUE)
  text <- trim_space(x[untidy])
  # write.csv() and as.character() spell 100000 as 1e+05, and lose no digit in doing so.
  spelt <- grep("^[1-9](\\.[0-9]+)?e\\+(0[5-9]|1[0-4])$", text)
  text[spelt] <- number_as_id(as.numeric(text[spelt]), what, call)
  x[untidy] <- text
  replace(x, !nzchar(x), NA)
}

number_as_id <- function(x, what, call) {
  if (any(abs(x) >= 2^53, na.rm = TRUE)) {
    cli::cli_abort(c(
      "{.field {what}} holds numbers too long for R to keep every digit.",
      i = "Read that column as text."
    ), call = call)
  }
  text <- sprintf("%.0f", x)
  fractional <- which(x != round(x))
  text[fractional] <- sprintf("%.15g", x[fractional])
  replace(text, is.na(x), NA)
}

trim_space <- function(x) {
  trimws(x, whitespace = "[\\h\\v]")
}

#' A column of ids as integer codes and the text of each code. Only distinct values are ever turned into text.
#' @return A list: `codes`, and `ids`, which may hold `NA` and repeats.
#' @noRd
id_codes <- function(x, what, call = caller_env()) {
  if (is.factor(x)) {
    return(list(codes = x, ids = as_id(levels(x), what, call)))
  }
  if (inherits(x, "integer64") || !is.atomic(x)) {
    x <- as_id(x, what, call)
  }
  distinct <- unique(x)
  list(codes = match(x, distinct), ids = as_id(distinct, what, call))
}

#' Say how two sets of ids that do not match would match
#' @param labelled,documents Character vectors: the unmatched ids of each side.
#' @param other String: what to call the second side.
#' @return A string, or `NULL`.
#' @noRd
near_miss <- function(labelled, documents, other = "mentions") {
  no_zeros <- function(id) sub("^0+(?=.)", "", id, perl = TRUE)
  no_extension <- function(id) sub("(\\.[A-Za-z][A-Za-z0-9]{0,3})+$", "", id)
  quote_id <- function(id) if (is_prose(id)) not_shown else paste0("\"", id, "\"")
  differences <- list(
    "leading zeros" = no_zeros,
    "an extension" = no_extension,
    "leading zeros and an extension" = function(id) no_zeros(no_extension(id)),
    "upper and lower case" = fold_case,
    "a folder" = function(id) no_extension(sub(".*[/\\\\]", "", id)),
    "the way a number is written" = function(id) gsub("[.,]0{1,2}$|[,.' \u00a0\u202f]", "", id)
  )
  for (difference in names(differences)) {
    partner <- match(differences[[difference]](labelled), differences[[difference]](documents))
    found <- which(!is.na(partner))
    if (length(found) > 0) {
      return(sprintf(
        "Ids differ only by %s (%s of them): %s in the labels is %s in the %s.", difference,
        format_count(length(found)), quote_id(labelled[found[1]]), quote_id(documents[partner[found[1]]]), other
      ))
    }
  }
  if (any(is_rounded_id(labelled))) {
    "A spreadsheet has rounded long ids to scientific notation. Export them again, as text."
  }
}

cut_text <- function(text, width) {
  long <- which(nchar(text, "width") > width)
  replace(text, long, paste0(strtrim(text[long], rep_len(width, length(text))[long] - 3), "..."))
}

#' Text as UTF-8. The C locale has no letters beyond ASCII, so there unmarked text is taken to be UTF-8 already.
#' @noRd
as_utf8 <- function(x) {
  if (length(x) > 0 && Sys.getlocale("LC_CTYPE") %in% c("C", "POSIX")) {
    Encoding(x) <- ifelse(Encoding(x) == "unknown" & validUTF8(x), "UTF-8", Encoding(x))
  }
  enc2utf8(x)
}

#' Where a string is not valid UTF-8, spell out its bytes, as in `M<e9>ni<e8>re`
#' @noRd
valid_text <- function(x) {
  invalid <- !validUTF8(x)
  x[invalid] <- iconv(x[invalid], "UTF-8", "ASCII", sub = "byte")
  Encoding(x) <- "UTF-8"
  x
}

#' `tolower()` that is the same in every locale
#' @param x Character vector, or what `as.character()` takes.
#' @noRd
fold_case <- function(x) {
  folded <- stringi::stri_trans_tolower(valid_text(as_utf8(as.character(x))), locale = "en")
  if (is.character(x)) {
    attributes(folded) <- attributes(x)
  }
  folded
}

fold_name <- function(name) {
  gsub("[ ._]+", "_", trim_space(fold_case(name)))
}

#' `TRUE` for "yes", "1" and the like, `FALSE` for their opposites, and `NA` for anything else
#' @noRd
word_flags <- function(words) {
  rep(c(FALSE, TRUE), each = 6)[match(fold_case(words), c(
    "0", "false", "f", "no", "n", "affirmed", "1", "true", "t", "yes", "y", "negated"
  ))]
}

as_flag <- function(x, name, call) {
  if (is.null(x) || is.logical(x)) {
    return(x)
  }
  coded <- id_codes(x, name, call)
  flags <- word_flags(coded$ids)
  unknown <- coded$ids[is.na(flags) & !is.na(coded$ids)]
  if (length(unknown) > 0) {
    cli::cli_abort("Column {.field {name}} must be TRUE, FALSE or NA; it holds {some_cells(unknown)}.", call = call)
  }
  flags[coded$codes]
}

# As a spreadsheet writes a long number: 1.23E+15.
is_rounded_id <- function(id) {
  grepl("^[0-9][.,]?[0-9]*E\\+[0-9]+$", id, perl = TRUE)
}
