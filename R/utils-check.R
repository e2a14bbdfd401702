# Argument checks. checkmate tests the value, but the wording is ours: it must never quote a note.

#' Refuse `x` unless it `passes`
#' @param passes Flag.
#' @param wanted,remedy Strings of cli markup: what `x` must be, and what else to do about it.
#' @return `x`, invisibly.
#' @noRd
check_value <- function(x, passes, wanted, remedy = NULL, arg = caller_arg(x), call = caller_env()) {
  if (!passes) {
    cli::cli_abort(c(paste0("{.arg {arg}} must be ", wanted, "; it is {describe_value(x)}."), i = remedy), call = call)
  }
  invisible(x)
}

#' Is it a numeric vector with no `NA`? checkmate alone would take a date or a length of time for a number.
#' @param ... Further conditions, for `checkmate::test_numeric()`.
#' @noRd
are_numbers <- function(x, ...) {
  is.numeric(x) && checkmate::test_numeric(x, any.missing = FALSE, ...)
}

#' Is it a character vector with no `NA`?
#' @param ... Further conditions, for `checkmate::test_character()`.
#' @noRd
are_strings <- function(x, ..., missing_ok = FALSE) {
  checkmate::test_character(x, any.missing = missing_ok, typed.missing = TRUE, ...)
}

#' @param min,max Numbers: the bounds.
#' @param whole Flag: must it be a whole number?
#' @param open Flag: are the bounds themselves refused?
#' @param null_ok,inf_ok Flags: are `NULL` and `Inf` allowed too?
#' @noRd
check_number <- function(x, min = -Inf, max = Inf, whole = FALSE, open = FALSE, null_ok = FALSE, inf_ok = FALSE,
                         arg = caller_arg(x), call = caller_env()) {
  if (null_ok && is.null(x) || inf_ok && identical(x, Inf)) {
    return(invisible(x))
  }
  passes <- are_numbers(x, len = 1, finite = TRUE) &&
    all(x >= min, x <= max, !whole | x == round(x), !open | !x %in% c(min, max))
  check_value(x, passes, describe_number(min, max, whole, open), arg = arg, call = call)
}

describe_number <- function(min, max, whole, open) {
  toString(c(
    if (whole) "a whole number" else "a number",
    if (is.finite(min)) paste(if (open) "above" else "at least", min),
    if (is.finite(max)) paste(if (open) "below" else "at most", max)
  ))
}

check_seed <- function(seed, call = caller_env()) {
  check_number(seed, -.Machine$integer.max, .Machine$integer.max, whole = TRUE, call = call)
}

check_threads <- function(threads, call = caller_env()) {
  check_number(threads, min = 1, max = 1024, whole = TRUE, call = call)
}

check_flag <- function(x, null_ok = FALSE, arg = caller_arg(x), call = caller_env()) {
  check_value(x, checkmate::test_flag(x, null.ok = null_ok), "TRUE or FALSE", arg = arg, call = call)
}

check_string <- function(x, null_ok = FALSE, arg = caller_arg(x), call = caller_env()) {
  check_value(x, checkmate::test_string(x, min.chars = 1, null.ok = null_ok), "one string", arg = arg, call = call)
}

#' @param class Character vector: the classes that will do.
#' @param maker String: the function that makes one.
#' @noRd
check_class <- function(x, class, maker, arg = caller_arg(x), call = caller_env()) {
  check_value(x, inherits(x, class), sprintf("the result of {.fn %s}", maker), arg = arg, call = call)
}

#' @param x Numeric vector.
#' @param locate Function from a position in `x` to a description of it.
#' @noRd
check_finite <- function(x, locate = function(i) paste("position", i), arg = caller_arg(x), call = caller_env()) {
  if (length(x) == 0 || is.finite(min(x)) && is.finite(max(x))) {
    return(invisible(x))
  }
  bad <- which(!is.finite(x))
  cli::cli_abort(c(
    "{.arg {arg}} has {length(bad)} missing or infinite value{?s}, the first at {locate(bad[1])}.",
    i = "Remove those rows or fill in the values."
  ), call = call)
}

#' Evaluate `code` from `seed`, leaving the caller's random stream as it was; with no seed, use that stream
#' @param seed A whole number or `NULL`.
#' @noRd
with_optional_seed <- function(seed, code, call = caller_env()) {
  if (is.null(seed)) {
    return(code)
  }
  check_seed(seed, call)
  withr::with_seed(seed, code)
}

check_row_count <- function(x, rows, arg = caller_arg(x), call = caller_env()) {
  if (NROW(x) != rows) {
    cli::cli_abort("{.arg {arg}} has {NROW(x)} value{?s}, but the data has {rows} row{?s}.", call = call)
  }
}

is_numeric_or_logical <- function(x) {
  is.numeric(x) || is.logical(x)
}
