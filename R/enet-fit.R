#' Elastic net logistic regression
#'
#' Fits the path that `glmnet::glmnet(family = "binomial")` fits, with the same arguments, defaults and fields.
#' `vignette("glmnet")` lists the few differences.
#'
#' @param x A numeric, logical or pattern matrix, dense or sparse; or a [cui_data()] or a split, whose training rows are
#'   used, with their sampling weights, and whose covariates are not penalised.
#' @param y A vector with two classes, of which the second level is the event; or a two-column matrix of counts or
#'   proportions, with the events in the second. Only for a matrix `x`.
#' @param family String or family. Only `"binomial"`, or [binomial()] with its logit link, is supported.
#' @param weights,offset Numeric vectors with a value for each row: its weight, and a fixed part of its log odds.
#' @param alpha Number from 0 (ridge) to 1 (lasso).
#' @param nlambda Whole number: the most lambdas. The path ends sooner once the deviance stops falling.
#' @param lambda.min.ratio Number: the smallest lambda over the largest. The default is 0.01 with more columns than
#'   rows, and 0.0001 otherwise.
#' @param lambda Numeric vector: a grid of your own.
#' @param standardize Flag: penalise coefficients per standard deviation? They are reported on the original scale.
#' @param intercept Flag: fit an intercept?
#' @param thresh Number: the convergence threshold, relative to the null deviance.
#' @param dfmax,pmax Whole numbers: the path ends once more than `dfmax` columns are non-zero, or more than `pmax` have
#'   ever been.
#' @param exclude Column numbers or names; or a function of `x`, `y` and `weights` that gives column numbers, which
#'   is called again for each fold.
#' @param penalty.factor,lower.limits,upper.limits Numeric vectors with a value for each column, or named by column,
#'   or single numbers. A factor of 0 leaves a column unpenalised, and `Inf` excludes it. `penalty.factor` may also be a
#'   function like `exclude`'s that gives a factor for each column; folds are then solved one at a time, which is
#'   slower.
#' @param maxit Whole number: the most passes over the columns, for the whole path.
#' @param ... Takes `control`, which is glmnet's list of settings. Its `thresh`, `maxit`, `dfmax`, `pmax`, `fdev`,
#'   `devmax`, `mnlam` and `eps` are used. Its other entries, `type.logistic` and `trace.it` change nothing. Any other
#'   argument is an error.
#' @return An `enet` with glmnet's fields: `a0`, `beta`, `df`, `dim`, `lambda`, `dev.ratio`, `nulldev`, `npasses`,
#'   `jerr`, `offset`, `classnames`, `call` and `nobs`. If a lambda does not converge, the path ends before it, with a
#'   warning.
#' @seealso [predict.enet()], [autoplot.enet()], [cv_enet()]
#' @examples
#' x <- as.matrix(mtcars[c("mpg", "hp", "wt", "qsec")])
#' fit <- enet(x, mtcars$am, alpha = 0.5)
#' coef(fit, s = 0.05)
#' @export
enet <- function(x, y = NULL, family = "binomial", weights = NULL, offset = NULL, alpha = 1, nlambda = 100,
                 lambda.min.ratio = NULL, lambda = NULL, standardize = TRUE, intercept = TRUE, thresh = 1e-7,
                 dfmax = NULL, pmax = NULL, exclude = NULL, penalty.factor = NULL, lower.limits = -Inf,
                 upper.limits = Inf, maxit = 1e5, ...) {
  data <- enet_data(x, y)
  weights <- with_data_weights(list(weights = weights), data$weights)$weights
  setup <- enet_setup(
    data$input, data$y, data$totals, ...,
    family = family, weights = weights, offset = offset, alpha = alpha, nlambda = nlambda,
    lambda.min.ratio = lambda.min.ratio, lambda = lambda, standardize = standardize, intercept = intercept,
    thresh = thresh, dfmax = dfmax, pmax = pmax, exclude = exclude, penalty.factor = penalty.factor,
    lower.limits = lower.limits, upper.limits = upper.limits, maxit = maxit
  )
  check_class_sizes(setup)
  job <- new_job(1, "Fitting the path")
  new_enet(cpp_enet(setup, job), setup, data, match.call())
}

#' `x` and `y` by glmnet's rules
#' @return A list: `input`, `y`, `totals` and `classnames`; and for a cui_data, the rest of `as_rows()`.
#' @noRd
enet_data <- function(x, y, call = caller_env()) {
  if (inherits(x, c("cui_data", "cui_split"))) {
    rows <- as_rows(x, y, call = call)
    return(c(list(input = model_input(rows, call = call), totals = 1, classnames = c("0", "1")), rows))
  }
  input <- model_input(list(values = as_number_matrix(x, call = call)), call = call)
  if (NCOL(y) == 2) {
    counts <- as_dense(y, "y", call)
    check_finite(counts, arg = "y", call = call)
    if (any(counts < 0)) {
      cli::cli_abort("A two-column {.arg y} must hold counts or proportions, none below 0.", call = call)
    }
    totals <- rowSums(counts)
    outcome <- list(y = ifelse(totals > 0, counts[, 2] / totals, 0), totals = totals, classnames = colnames(y))
  } else {
    classes <- if (is.atomic(y)) levels(droplevels(as.factor(y)))
    event <- if (length(classes) == 2) classes[2]
    outcome <- list(y = as_outcome(y, event, call = call)$y, totals = 1, classnames = classes)
  }
  check_row_count(outcome$y, nrow(input$x), arg = "y", call = call)
  c(list(input = input), outcome)
}

# For each row, whether it counts towards the non-events and towards the events.
class_membership <- function(setup) {
  cbind(setup$weights > 0 & setup$y < 1, setup$weights > 0 & setup$y > 0)
}

check_class_sizes <- function(setup, call = caller_env()) {
  sizes <- colSums(class_membership(setup))
  counts <- "{.arg y} has {sizes[2]} event{?s} and {sizes[1]} non-event{?s}"
  if (min(sizes) < 2) {
    cli::cli_abort(paste0(counts, "; each class needs at least 2 rows."), call = call)
  }
  if (min(sizes) < 8 && all(setup$y %in% 0:1)) {
    cli::cli_warn(paste0(counts, ": with fewer than 8 in a class, the fit is unreliable."))
  }
}

#' @param path What `cpp_enet()` returns.
#' @param data The result of `enet_data()`.
#' @param matched The user's call.
#' @noRd
new_enet <- function(path, setup, data, matched, call = caller_env()) {
  report_path(path, setup, call)
  features <- data$input$features
  beta <- path_coefficients(path, features$terms$term)
  failed_at <- length(path$lambda) + 1L
  new_result(list(
    a0 = stats::setNames(path$a0, colnames(beta)), beta = beta, df = diff(path$p), dim = dim(beta),
    lambda = path$lambda, dev.ratio = pmax(path$dev.ratio, 0), nulldev = path$nulldev, npasses = path$npasses,
    jerr = switch(path$ending, complete = 0L, maxit = -failed_at, pmax = -10000L - failed_at),
    offset = setup$has_offset, classnames = data$classnames, call = without_data(matched, quote(enet)),
    nobs = length(setup$y), features = features
  ), "enet")
}

# What `exact = TRUE` must be given again, since a fit does not keep it.
data_arguments <- c("x", "y", "weights", "offset", "penalty.factor", "lower.limits", "upper.limits")

#' A call made by `do.call()` holds the data itself, and the frames of any functions. This has names in their place.
#' @param name Symbol: the function that was called.
#' @noRd
without_data <- function(call, name) {
  if (is.function(call[[1]])) {
    call[[1]] <- name
  }
  for (arg in setdiff(names(call), "")) {
    if (is.function(call[[arg]]) || arg %in% c(data_arguments, "foldid") && !is_typed(call[[arg]])) {
      call[[arg]] <- as.name(paste0(".", arg))
    }
  }
  call
}

#' Could a person have typed this code, or does it hold values?
#' @noRd
is_typed <- function(code) {
  if (is.call(code) || is.pairlist(code)) {
    return(all(vapply(as.list(code), is_typed, NA)))
  }
  is.name(code) || inherits(code, "srcref") || is.atomic(code) && length(code) == 1 && is.null(attributes(code))
}

path_coefficients <- function(path, terms) {
  cells_as_matrix(path, terms, paste0("s", seq_along(path$lambda) - 1L))
}

report_path <- function(path, setup, call = caller_env()) {
  solved <- length(path$lambda)
  if (path$ending != "complete") {
    problem <- c(
      "The path ends before lambda number {solved + 1}: {ending_reason(path$ending, setup)}.",
      i = "Raise {.arg {path$ending}} to go further."
    )
    if (solved == 0) cli::cli_abort(problem, call = call) else cli::cli_warn(problem)
  } else if (length(setup$lambda) == 0 && path$lambda[1] == 0) {
    cli::cli_inform("No penalised column differs between the classes, so there is only the null model.")
  }
}

ending_reason <- function(ending, setup) {
  switch(ending,
    maxit = sprintf("it did not converge in maxit = %s passes", format_count(setup$maxit)),
    pmax = sprintf("more than pmax = %d columns had entered", as.integer(setup$pmax))
  )
}
