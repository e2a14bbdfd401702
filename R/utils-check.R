# Argument checks. Each names the argument, the problem and what is wanted.

#' @param x The value to check.
#' @param min,max Numbers: the bounds.
#' @param whole Flag: must it be a whole number?
#' @param open Flag: are the bounds themselves refused?
#' @noRd
check_number <- function(x, min = -Inf, max = Inf, whole = FALSE, open = FALSE,
                         arg = caller_arg(x), call = caller_env()) {
  is_number <- is.numeric(x) && length(x) == 1 && is.finite(x)
  if (is_number && all(x >= min, x <= max, !whole | x == round(x), !open | !x %in% c(min, max))) {
    return(invisible(x))
  }
  bounds <- c(
    if (is.finite(min)) paste(if (open) "above" else "at least", min),
    if (is.finite(max)) paste(if (open) "below" else "at most", max)
  )
  wanted <- paste(c(if (whole) "a whole number" else "a number", bounds), collapse = ", ")
  cli::cli_abort("{.arg {arg}} must be {wanted}; it is {describe_value(x)}.", call = call)
}

check_seed <- function(seed, call = caller_env()) {
  check_number(seed, -.Machine$integer.max, .Machine$integer.max, whole = TRUE, call = call)
}

check_threads <- function(threads, call = caller_env()) {
  check_number(threads, min = 1, max = 1024, whole = TRUE, call = call)
}

check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_bool(x)) {
    cli::cli_abort("{.arg {arg}} must be TRUE or FALSE; it is {describe_value(x)}.", call = call)
  }
}

check_string <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_string(x) || !nzchar(x)) {
    cli::cli_abort("{.arg {arg}} must be one string; it is {describe_value(x)}.", call = call)
  }
}

#' @param class String: the class wanted.
#' @param maker String: the function that makes one.
#' @noRd
check_class <- function(x, class, maker, arg = caller_arg(x), call = caller_env()) {
  if (!inherits(x, class)) {
    cli::cli_abort("{.arg {arg}} must be the result of {.fn {maker}}; it is {describe_value(x)}.", call = call)
  }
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

describe_value <- function(x) {
  # It may be a note, given in another argument's place.
  if (rlang::is_string(x) && grepl("\n|(\\S+\\s+){4}\\S", x, perl = TRUE, useBytes = TRUE)) {
    return("some text")
  }
  if (is.null(x) || is.atomic(x) && length(x) == 1 && !is.object(x)) {
    return(deparse1(unname(x), control = NULL))
  }
  if (is.list(x) && is.object(x)) {
    return(paste("a", class(x)[1]))
  }
  sprintf("a %s of length %d", class(x)[1], length(x))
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
