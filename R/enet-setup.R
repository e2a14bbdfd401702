# Checks glmnet's arguments and turns them into the one list that crosses into C++.

#' The matrix that is fitted, with what is known about its rows and columns
#' @param rows The result of `as_rows()`.
#' @param penalize_covariates Flag.
#' @return A list: `x`, `features`, `group`, `patient`, `given` (the names of the columns that the user passed) and
#'   `penalty` (the default factors).
#' @noRd
model_input <- function(rows, weighting = NULL, min_docs = 1, penalize_covariates = FALSE, call = caller_env()) {
  check_flag(penalize_covariates, call = call)
  features <- learn_features(rows, weighting, min_docs, call = call)
  if (!penalize_covariates && length(features$levels) > 0) {
    remedy <- "Merge its categories, leave it out, or give {.fn select_cuis} {.code penalize_covariates = TRUE}."
    check_level_counts(lengths(features$levels), rows$y, remedy, call)
  }
  # Naming a plain matrix's columns would copy it.
  as_given <- is.null(rows$concepts) && features$weighting == "count" && min_docs == 1
  x <- if (as_given) rows$values else feature_matrix(features, rows, call = call)
  if (nrow(x) == 0 || ncol(x) == 0) {
    cli::cli_abort(c(
      "There is nothing to fit: {.arg x} leaves {nrow(x)} row{?s} and {ncol(x)} column{?s}.",
      i = if (!as_given) "Keep more concepts in {.fn filter_cuis}, or lower {.arg min_docs}."
    ), call = call)
  }
  list(
    x = x, features = features, group = rows$group, patient = rows$patient, given = column_names(rows$values),
    penalty = as.numeric(penalize_covariates | !features$terms$covariate)
  )
}

#' Add the data's sampling weights to the user's arguments
#' @param options A named list.
#' @noRd
with_data_weights <- function(options, weights, call = caller_env()) {
  if (!is.null(weights) && !is.null(options[["weights"]])) {
    cli::cli_abort("The data already has its sampling weights. Leave out {.arg weights}.", call = call)
  }
  if (is.null(weights)) options else replace(options, "weights", list(weights))
}

#' @param input The result of `model_input()`.
#' @param y Numeric vector: each row's share of events.
#' @param totals Numeric vector or 1: each row's number of trials.
#' @param ... Anything else that the user passed, which is refused.
#' @noRd
enet_setup <- function(input, y, totals = 1, ..., family = "binomial", weights = NULL, offset = NULL, alpha = 1,
                       nlambda = 100, lambda.min.ratio = NULL, lambda = NULL, standardize = TRUE, intercept = TRUE,
                       thresh = 1e-7, dfmax = NULL, pmax = NULL, exclude = NULL, penalty.factor = NULL,
                       lower.limits = -Inf, upper.limits = Inf, maxit = 1e5, type.logistic = "Newton", relax = FALSE,
                       trace.it = 0, control = list(), call = caller_env()) {
  check_supported(list(...), family, relax, type.logistic, control, call)
  check_number(alpha, 0, 1, call = call)
  standardize <- as_switch(standardize, call = call)
  intercept <- as_switch(intercept, call = call)
  lower <- column_values(lower.limits, input, -Inf, call = call)
  upper <- column_values(upper.limits, input, Inf, call = call)
  if (any(lower > 0) || any(upper < 0)) {
    cli::cli_abort("{.arg lower.limits} must be at most 0, and {.arg upper.limits} at least 0.", call = call)
  }
  limits <- utils::modifyList(c(list(thresh = thresh, maxit = maxit, dfmax = dfmax, pmax = pmax), path_rules), control)
  setup <- c(
    list(
      x = input$x, y = as.numeric(y), weights = row_weights(weights, totals, y, call),
      offset = row_values(offset, length(y), 0, call = call), has_offset = !is.null(offset),
      lower = lower, upper = upper, alpha = alpha, scale_power = as.numeric(standardize), intercept = intercept,
      stop_on_plateau = all(lower != 0) && all(upper != 0), exact_ties = FALSE,
      vectors = allowed_vectors(call)
    ),
    grid_options(lambda, nlambda, lambda.min.ratio, limits$eps, call),
    path_limits(limits, ncol(input$x), call)
  )
  setup$extreme_weights <- max(setup$weights) > 1e4 * min(setup$weights[setup$weights > 0])
  with_penalties(setup, input, penalty.factor, exclude, call)
}

# glmnet's `control`, with its defaults. The others steer its output or guard its own solver.
path_rules <- list(fdev = 1e-5, devmax = 0.999, mnlam = 5, eps = 1e-6)
inert_controls <- c("trace.it", "itrace", "big", "pmin", "exmx", "prec", "mxit", "epsnr", "mxitnr")

check_supported <- function(extra, family, relax, type.logistic, control, call) {
  check_value(control, is.list(control), "a named list", call = call)
  known <- c(names(path_rules), inert_controls)
  unknown <- c(
    rlang::names2(extra),
    sprintf("control$%s", setdiff(rlang::names2(control), c("thresh", "maxit", "dfmax", "pmax", known))),
    if (!isFALSE(relax)) "relax"
  )
  if (length(unknown) > 0) {
    cli::cli_abort(c(
      "{cli::qty(unknown)}Argument{?s} {.arg {ifelse(nzchar(unknown), unknown, '(unnamed)')}} {?is/are} not supported.",
      i = "Check the spelling against {.code ?enet}."
    ), call = call)
  }
  if (!is_logistic(family)) {
    cli::cli_abort('Only {.code family = "binomial"} is supported; it is {describe_value(family)}.', call = call)
  }
  match_choice(type.logistic[1], c("Newton", "modified.Newton"), "type.logistic", call)
}

allowed_vectors <- function(call) {
  if (isTRUE(getOption("cuiselect.portable"))) {
    return("portable")
  }
  widest <- getOption("cuiselect.vectors", "avx512")
  rlang::arg_match0(widest, c("portable", "avx2", "avx512"), "options(cuiselect.vectors)", error_call = call)
}

is_logistic <- function(family) {
  if (inherits(family, "family")) {
    return(family$family == "binomial" && family$link == "logit")
  }
  identical(family, stats::binomial) || identical(spell_out(family, "binomial"), "binomial")
}

# glmnet's scripts abbreviate. Anything that is not the start of exactly one choice is left as it is.
spell_out <- function(x, choices) {
  if (!is.character(x)) {
    return(x)
  }
  found <- pmatch(x, choices, duplicates.ok = TRUE)
  replace(x, !is.na(found), choices[found[!is.na(found)]])
}

match_choice <- function(x, choices, arg = caller_arg(x), call = caller_env()) {
  rlang::arg_match0(spell_out(x, choices), choices, arg, error_call = call)
}

# A flag, which glmnet's scripts also write as 0 or 1.
as_switch <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is.numeric(x) || !isTRUE(x %in% 0:1)) {
    check_flag(x, arg = arg, call = call)
  }
  as.logical(x)
}

row_values <- function(x, rows, default, arg = caller_arg(x), call = caller_env()) {
  if (is.null(x)) {
    return(rep(default, rows))
  }
  check_value(x, is_numeric_or_logical(x) && NCOL(x) == 1, "a numeric vector", arg = arg, call = call)
  check_row_count(x, rows, arg = arg, call = call)
  check_finite(x, arg = arg, call = call)
  as.numeric(x)
}

row_weights <- function(weights, totals, y, call) {
  weights <- row_values(weights, length(y), 1, call = call)
  if (any(weights < 0)) {
    cli::cli_abort("{.arg weights} must not be negative, as at position {which(weights < 0)[1]}.", call = call)
  }
  weights <- weights * totals
  if (!any(weights > 0 & y > 0) || !any(weights > 0 & y < 1)) {
    cli::cli_abort("Both classes of {.arg y} must have rows with weight; one has none.", call = call)
  }
  weights
}

grid_options <- function(lambda, nlambda, lambda.min.ratio, eps, call) {
  check_number(nlambda, 1, 1e4, whole = TRUE, call = call)
  check_number(eps, 0, 1, open = TRUE, call = call)
  check_number(lambda.min.ratio, max = 1, open = TRUE, null_ok = TRUE, call = call)
  if (!is.null(lambda) && !are_numbers(lambda, lower = 0, finite = TRUE, min.len = 1)) {
    cli::cli_abort("{.arg lambda} must be finite numbers, none below 0.", call = call)
  }
  list(
    lambda = sort(as.numeric(lambda), decreasing = TRUE), nlambda = nlambda,
    min_ratio = if (is.null(lambda.min.ratio)) 0 else max(lambda.min.ratio, eps), eps = eps
  )
}

path_limits <- function(limits, columns, call) {
  number <- function(name, ...) check_number(limits[[name]], ..., arg = name, call = call)
  # Limits such as n / log(n) are rounded down, and Inf is no limit.
  size <- function(name, default) floor(number(name, min = 0, null_ok = TRUE, inf_ok = TRUE) %||% default)
  dfmax <- size("dfmax", Inf)
  list(
    # Steps smaller than this are rounding error.
    thresh = max(number("thresh", 0, 1, open = TRUE), 1e-26), maxit = min(number("maxit", min = 1, whole = TRUE), 2e9),
    dfmax = min(dfmax, columns + 1), pmax = min(size("pmax", 2 * dfmax + 20), columns), fdev = number("fdev", 0, 1),
    devmax = number("devmax", 0, 1), mnlam = number("mnlam", 1, 1e4, whole = TRUE)
  )
}
