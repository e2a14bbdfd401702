# Predicting by the average of many models. `draws` is a dgCMatrix with a column of coefficients for each model, and
# the intercept in its first row.

# With this many, the Monte Carlo error of a prediction is about a sixteenth of its posterior standard deviation.
kept_draws <- 250

is_average <- function(selection) {
  !is.null(selection$draws)
}

draws_for_prediction <- function(draws) {
  draws <- draws[, evenly_spaced(ncol(draws), kept_draws), drop = FALSE]
  draws[c(1, used_rows(draws)), , drop = FALSE]
}

#' The log odds of each row's mean probability, named as the rows are
#' @param x A matrix with a column for each row of `draws` but the first.
#' @noRd
average_link <- function(draws, x) {
  stats::setNames(cpp_average_link(Matrix::t(as_sparse(x)), Matrix::t(draws)), rownames(x))
}

#' The sampler's weights change the share of cases, and predictions are for rows as the population has them
#' @param x A matrix with named columns.
#' @param weights Numeric vector: the sampling weights.
#' @noRd
match_prevalence <- function(draws, x, y, weights) {
  x <- x[, rownames(draws)[-1], drop = FALSE]
  intercepts <- draws@i == 0
  for (step in 1:3) {
    link <- average_link(draws, x)
    draws@x[intercepts] <- draws@x[intercepts] + intercept_shift(link, y, weights)
  }
  draws
}

#' What must be added to the log odds `link` to expect as many events as `y` has
#' @noRd
intercept_shift <- function(link, y, weights) {
  excess <- function(shift) sum(weights * (stats::plogis(link + shift) - y))
  stats::uniroot(excess, c(-1, 1), extendInt = "upX", tol = 1e-9)$root
}
