# Sampling weights.

#' Each row's weight, which is 1 where there are none
#' @param rows A list with `y` and perhaps `weights`.
#' @param count Whole number: how many rows there are.
#' @noRd
weights_of <- function(rows, count = length(rows$y)) {
  rows$weights %||% rep(1L, count)
}

# Kish's effective size: the number of equally weighted rows that would give as precise a mean.
effective_size <- function(weights) {
  sum(weights)^2 / sum(weights^2)
}
