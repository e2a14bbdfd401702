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

# As a spreadsheet writes a long number: 1.23E+15.
is_rounded_id <- function(id) {
  grepl("^[0-9][.,]?[0-9]*E\\+[0-9]+$", id, perl = TRUE)
}
