# emmeans and marginaleffects want a categorical covariate as one factor, where the model has a column for each level.

#' The model's own columns for its training rows, with each factor in place of its indicators
#' @noRd
factor_frame <- function(model) {
  frame <- as.data.frame(as.matrix(fitted_columns(model)))
  indicators <- as.matrix(model$training$x)
  for (name in names(model_factors(model))) {
    levels <- model$features$levels[[name]]
    columns <- intersect(indicator_names(name, levels), colnames(indicators))
    level <- indicators[, columns, drop = FALSE] %*% match(columns, indicator_names(name, levels))
    frame[intersect(columns, names(frame))] <- NULL
    frame[[name]] <- factor(levels[level + 1], levels)
  }
  frame
}

model_factors <- function(model) {
  levels <- Filter(length, model$features$levels)
  is_used <- function(name) any(indicator_names(name, levels[[name]]) %in% names(model$coefficients))
  levels[vapply(as.character(names(levels)), is_used, NA)]
}

#' The model matrix of rows like `factor_frame()`'s
#' @noRd
factor_design <- function(model, frame) {
  frame <- as.data.frame(frame)
  terms <- names(model$coefficients)[-1]
  indicators <- covariate_matrix(model_factors(model), frame, NULL)
  numbers <- data.matrix(frame[setdiff(terms, colnames(indicators))])
  cbind(1, cbind(numbers, indicators)[, terms, drop = FALSE])
}

#' @rawNamespace S3method(emmeans::recover_data, cui_model, recover_model_data)
#' @noRd
recover_model_data <- function(object, data = NULL, ...) {
  frame <- data %||% factor_frame(object)
  terms <- stats::delete.response(stats::terms(model_formula(names(factor_frame(object)))))
  structure(frame, call = object$call, terms = terms, predictors = all.vars(terms), responses = character())
}

#' @rawNamespace S3method(emmeans::emm_basis, cui_model, model_basis)
#' @noRd
model_basis <- function(object, trms, xlev, grid, ...) {
  list(
    X = factor_design(object, grid), bhat = unname(object$coefficients), nbasis = matrix(NA), V = object$covariance,
    dffun = function(k, dfargs) Inf, dfargs = list(), misc = list(tran = "logit", inv.lbl = "prob")
  )
}

#' @rawNamespace S3method(insight::get_data, cui_model, model_data)
#' @noRd
model_data <- function(x, ...) {
  cbind(rlang::set_names(data.frame(x$y), all.vars(x$formula)[1]), factor_frame(x))
}

#' @rawNamespace S3method(insight::find_formula, cui_model, model_formulas)
#' @noRd
model_formulas <- function(x, ...) {
  structure(list(conditional = model_formula(names(factor_frame(x)))), class = c("insight_formula", "list"))
}

#' @rawNamespace S3method(marginaleffects::get_predict, cui_model, model_predictions)
#' @noRd
model_predictions <- function(model, newdata = factor_frame(model), type = "response", ...) {
  link <- as.vector(factor_design(model, newdata) %*% model$coefficients)
  data.frame(
    rowid = newdata[["rowid"]] %||% seq_along(link), estimate = if (type == "link") link else stats::plogis(link)
  )
}
