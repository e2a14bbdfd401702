# Logistic regression that always has a finite answer. `x` is a dgCMatrix with column names and no intercept.

#' Fit by maximum likelihood if that exists, else with Firth's penalty
#' @param sample A list: `x`, `y` (integers, 0 and 1) and perhaps `weights`.
#' @param job The result of `new_job()`.
#' @param firth Flag: use the penalty even without separation?
#' @return A list: `coefficients` and `covariance`, for the intercept and the independent columns; `dependent`, as from
#'   `find_dependent()`; `separated`, a flag for each row, unless the penalty was asked for; `firth`; `iterations`.
#' @noRd
fit_logistic <- function(sample, job, firth = FALSE, call = caller_env()) {
  dependent <- find_dependent(sample$x, job)
  x <- sample$x[, !colnames(sample$x) %in% names(dependent), drop = FALSE]
  separated <- if (!firth) cpp_logit_separated(x, sample$y, job)
  firth <- firth || any(separated)
  fit <- cpp_logit_fit(x, sample$y, as.numeric(sample$weights), firth, job)
  if (!fit$converged) {
    cli::cli_abort(c(
      "The logistic regression did not converge.",
      i = "Check the covariates for extreme values, and for columns that are nearly the same."
    ), call = call)
  }
  terms <- c(intercept_term, colnames(x))
  names(fit$coefficients) <- terms
  dimnames(fit$covariance) <- list(terms, terms)
  c(fit, list(dependent = dependent, separated = separated, firth = firth))
}

#' The columns that are linear combinations of earlier ones
#' @return A named list: for each such column, the terms that it combines.
#' @noRd
find_dependent <- function(x, job) {
  combined <- stats::setNames(cpp_logit_dependences(x, job), colnames(x))
  lapply(drop_nulls(combined), function(index) c(intercept_term, colnames(x))[index + 1])
}

#' The terms whose own coefficient the data cannot tell
#' @param dependent The result of `find_dependent()`.
#' @noRd
entangled_terms <- function(dependent) {
  union(names(dependent), unlist(dependent))
}

#' For each column, the name of the first column that is identical to it
#' @noRd
first_identical <- function(x) {
  fingerprint <- as.vector(sqrt(seq_len(nrow(x))) %*% x)
  first <- seq_len(ncol(x))
  for (j in which(duplicated(fingerprint))) {
    column <- dense_column(x, j)
    first[j] <- Find(function(k) identical(dense_column(x, k), column), which(fingerprint == fingerprint[j]))
  }
  as.character(colnames(x))[first]
}

#' The terms to blame for separation
#' @param separated Logical vector: the rows that are predicted perfectly.
#' @return A list of character vectors: those that separate `alone`, and those that separate further rows `together`.
#' @noRd
separating_terms <- function(x, y, separated, job) {
  if (!any(separated)) {
    return(list(alone = character(), together = character()))
  }
  # Most columns have zeros and positive values in both classes, and so cannot.
  is_mixed <- function(class) {
    in_class <- y[x@i + 1L] == class
    column_totals(x, in_class & x@x > 0) > 0 & column_totals(x, in_class) < sum(y == class)
  }
  by_column <- vector("list", ncol(x))
  for (j in which(!(is_mixed(0) & is_mixed(1)))) by_column[[j]] <- rows_separated_by(dense_column(x, j), y)
  explained <- seq_along(y) %in% unlist(by_column)
  unknown_without <- function(rows) entangled_terms(find_dependent(x[!rows, , drop = FALSE], job))
  list(
    alone = colnames(x)[lengths(by_column) > 0],
    together = intersect(colnames(x), setdiff(unknown_without(separated), unknown_without(explained)))
  )
}

rows_separated_by <- function(value, y) {
  for (signed in list(value, -value)) {
    highest_other <- max(signed[y == 0])
    lowest_event <- min(signed[y == 1])
    if (highest_other <= lowest_event) {
      return(which(signed > highest_other | signed < lowest_event))
    }
  }
  integer()
}

#' The columns that have a coefficient
#' @param fit A model, or the result of `fit_logistic()`.
#' @param x A matrix with the fit's terms among its columns.
#' @noRd
fitted_columns <- function(fit, x = fit$training$x) {
  x[, match(names(fit$coefficients)[-1], colnames(x)), drop = FALSE]
}
