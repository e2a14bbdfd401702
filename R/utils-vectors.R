# Small jobs on vectors and lists.

#' Number the distinct values 1, 2, ... in order of first appearance
#' @noRd
as_codes <- function(x) {
  if (!is.null(x)) match(x, unique(x))
}

#' Apply a slow function of text once to each distinct value
#' @noRd
per_distinct <- function(x, transform) {
  distinct <- unique(x)
  transform(distinct)[match(x, distinct)]
}

repeated_values <- function(x) {
  unique(x[duplicated(x)])
}

drop_nulls <- function(x) {
  Filter(Negate(is.null), x)
}

#' At most `most` of the places from 1 to `size`, evenly spaced
#' @noRd
evenly_spaced <- function(size, most) {
  unique(round(seq(1, size, length.out = min(most, size))))
}

new_factor <- function(codes, levels) {
  structure(codes, levels = levels, class = "factor")
}

#' A factor whose levels are in the same order in every locale
#' @noRd
sorted_factor <- function(x) {
  levels <- sort(unique(x), method = "radix")
  new_factor(data.table::chmatch(x, levels), levels)
}
