# Text, treated in the same way in every locale.

trim_space <- function(x) {
  trimws(x, whitespace = "[\\h\\v]")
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
  no <- c("0", "false", "f", "no", "n", "affirmed")
  yes <- c("1", "true", "t", "yes", "y", "negated")
  rep(c(FALSE, TRUE), c(length(no), length(yes)))[match(fold_case(words), c(no, yes))]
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
