measure_names <- c(
  deviance = "Binomial Deviance", class = "Misclassification Error", auc = "AUC", mse = "Mean-Squared Error",
  mae = "Mean Absolute Error"
)

#' Cross-validated elastic net logistic regression
#'
#' Does what `glmnet::cv.glmnet(family = "binomial")` does. After the same `set.seed()` it has the same folds; each
#' fold has its own grid and is interpolated to the full fit's lambdas.
#'
#' @inheritParams enet
#' @param type.measure String: `"deviance"` (the default), `"class"`, `"auc"`, `"mse"` or `"mae"`.
#' @param nfolds Whole number, at least 3. The groups and copied notes of a [cui_data()] stay whole.
#' @param foldid Vector: each row's fold.
#' @param alignment String: match the folds' paths to the full fit's by `"lambda"`, or by `"fraction"` of the path.
#' @param grouped Flag: compute the standard error between folds? If `FALSE`, it is computed between rows.
#' @param keep Flag: keep the held-out linear predictors (`fit.preval`, with no row names) and `foldid`?
#' @param parallel Flag. It is accepted so that scripts written for glmnet run, and has no effect: use `threads`.
#' @param ... Arguments of [enet()].
#' @param stratify Flag: give each fold its share of the events? Rare outcomes need it.
#' @param threads Whole number: how many threads to use. The default is the option `cuiselect.threads`, or else every
#'   available core. Results do not depend on it.
#' @return A `cv_enet` with glmnet's fields: `lambda`, `cvm`, `cvsd`, `cvup`, `cvlo`, `nzero`, `call`, `name`,
#'   `glmnet.fit` (the [enet()] of all rows), `lambda.min`, `lambda.1se` and `index`.
#' @seealso [predict.enet()], [autoplot.enet()]
#' @examples
#' x <- as.matrix(mtcars[c("mpg", "hp", "wt", "qsec")])
#' set.seed(1)
#' cv <- cv_enet(x, mtcars$am, alpha = 0.5, threads = 2)
#' cv
#' coef(cv, s = "lambda.min")
#' @export
cv_enet <- function(x, y = NULL, weights = NULL, offset = NULL, lambda = NULL, type.measure = "default", nfolds = 10,
                    foldid = NULL, alignment = "lambda", grouped = TRUE, keep = FALSE, parallel = FALSE, ...,
                    stratify = FALSE, threads = default_threads()) {
  check_flag(keep)
  check_flag(parallel)
  data <- enet_data(x, y)
  passed_on <- list(..., weights = weights, offset = offset, lambda = lambda)
  names(passed_on) <- spell_out(names(passed_on), names(formals(enet)))
  passed_on <- with_data_weights(passed_on, data$weights)
  setup <- rlang::inject(enet_setup(data$input, data$y, data$totals, !!!passed_on))
  if (NCOL(foldid) > 1) {
    cli::cli_abort("{.arg foldid} must be a vector; for repeats, see {.fn select_cuis}.")
  }
  if (is.null(foldid) && inherits(x, "cui_data")) {
    inform_of_copies(data$copied, "folds")
  }
  foldid <- cv_folds(foldid, setup, data$input, nfolds, 1, stratify)
  check_class_sizes(setup)
  scoring <- cv_scoring(type.measure, grouped, alignment, foldid, setup)
  setup$exact_ties <- keep || scoring$measure == "auc"
  job <- new_job(threads, "Cross-validating")
  result <- cpp_cv_enet(fold_plans(foldid, setup)[[1]], setup, scoring, keep, job)
  for (ending in setdiff(result$endings, "complete")) {
    cli::cli_warn(c(
      "The path of {sum(result$endings == ending)} fold{?s} ended early: {ending_reason(ending, setup)}.",
      i = "At smaller lambdas the curve uses their last solution. Raise {.arg {ending}}."
    ))
  }

  matched <- without_data(match.call(), quote(cv_enet))
  own <- c("type.measure", "nfolds", "foldid", "alignment", "grouped", "keep", "parallel", "stratify", "threads")
  fit_call <- matched[!names(matched) %in% own]
  fit_call[[1]] <- quote(enet)
  names(fit_call) <- spell_out(names(fit_call), names(formals(enet)))
  fit <- new_enet(result$path, setup, data, fit_call)
  curve <- result$curve
  index <- c(curve$lambda.min, curve$lambda.1se)
  kept <- if (keep) {
    links <- matrix(result$links, fit$nobs)[, seq_along(fit$lambda), drop = FALSE]
    list(fit.preval = array(links, dim(links), list(NULL, colnames(fit$beta))), foldid = foldid[, 1])
  }
  new_result(c(
    list(
      lambda = fit$lambda, cvm = curve$cvm, cvsd = curve$cvsd, cvup = curve$cvm + curve$cvsd,
      cvlo = curve$cvm - curve$cvsd, nzero = stats::setNames(fit$df, colnames(fit$beta)), call = matched,
      name = measure_names[scoring$measure], glmnet.fit = fit
    ),
    kept,
    list(
      lambda.min = fit$lambda[index[1]], lambda.1se = fit$lambda[index[2]],
      index = matrix(index, dimnames = list(c("min", "1se"), "Lambda"))
    )
  ), "cv_enet")
}

#' How folds are scored, with glmnet's fallbacks for small folds
#' @noRd
cv_scoring <- function(type.measure, grouped, alignment, foldid, setup, call = caller_env()) {
  measure <- match_choice(type.measure, c("default", names(measure_names)), call = call)
  alignment <- match_choice(alignment, c("lambda", "fraction"), call = call)
  check_flag(grouped, call = call)
  if (length(setup$lambda) == 1) {
    cli::cli_abort("{.arg lambda} must have at least 2 values to choose between.", call = call)
  }
  fold_size <- nrow(foldid) / max(foldid)
  if (measure == "auc" && fold_size < 10) {
    cli::cli_warn("Folds of fewer than 10 rows are too small for the AUC, so the deviance is used.")
    measure <- "deviance"
  }
  if (measure == "auc") {
    check_mixed_fold(foldid, setup, call)
  }
  if (grouped && fold_size < 3) {
    cli::cli_warn("Folds have fewer than 3 rows, so {.code grouped = FALSE} is used.")
    grouped <- FALSE
  }
  if (alignment == "fraction" && length(setup$lambda) > 0) {
    cli::cli_warn("With your own {.arg lambda}, folds are aligned by lambda.")
    alignment <- "lambda"
  }
  list(
    measure = if (measure == "default") "deviance" else measure, grouped = grouped || measure == "auc",
    by_fraction = alignment == "fraction", needs_minimum = TRUE
  )
}

check_mixed_fold <- function(foldid, setup, call) {
  member <- class_membership(setup)
  if (!all(apply(foldid, 2, function(fold) any(fold[member[, 1]] %in% fold[member[, 2]])))) {
    cli::cli_abort("The AUC needs a fold with both classes. Use {.code stratify = TRUE}.", call = call)
  }
}
