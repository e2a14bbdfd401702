#' Use a refitted model as a glm
#'
#' The result of [refit()][refit.cui_selection()] inherits from `glm`, so [stats::coef()], [stats::AIC()],
#' [stats::residuals()], [stats::hatvalues()] and most other tools for a `glm` work on it. These methods differ from
#' those for a plain `glm`, or add to them.
#'
#' Everything here describes the training rows. If those rows also chose the terms, then standard errors, intervals and
#' p-values are too small, because they ignore the selection: report [odds_ratios()] instead.
#'
#' `summary()` and `tidy()` give Wald tests, as for a `glm`. `confint()` gives profile-likelihood intervals, which are
#' penalised for a Firth fit. For a Firth fit, `anova()` fits each smaller model with the penalty too and compares plain
#' deviances, and `drop1()` gives penalised likelihood-ratio tests. Past 50 terms, where these would be
#' slow, `confint()`, `anova()` and `drop1()` give Wald intervals and tests; `interval` overrides that. With sampling
#' weights, all allow for the weights and groups, `anova()` gives Wald tests, and the deviance and AIC are those of a
#' pseudo-likelihood.
#'
#' The emmeans and marginaleffects packages see a categorical covariate as one factor, under its own name.
#'
#' To change the terms, make a new selection: [stats::update()] and [stats::step()] do not apply.
#'
#' @param x,object A `cui_model`.
#' @param parm,scope Character or integer vector: the coefficients wanted; all by default. `scope` may also be a
#'   formula.
#' @param level,conf.level Number between 0 and 1: the confidence level.
#' @param conf.int Flag: add the limits of `confint()`?
#' @inheritParams odds_ratios
#' @param exponentiate Flag: give the estimates and limits as odds ratios?
#' @param threads Whole number: how many threads to use. The default is the option `cuiselect.threads`, or else every
#'   available core.
#' @param ... Passed to the method for a `glm` by `anova()` and `drop1()`; otherwise ignored.
#' @return What the method for a `glm` returns. `tidy()` gives a data frame with broom's columns and the concept's
#'   `name`; `glance()` gives one row with broom's columns and `firth`.
#' @seealso [predict.cui_model()], [augment.cui_model()]
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' model <- refit(select_cuis(data, repeats = 5, seed = 1, threads = 2), data)
#' summary(model)
#' tidy(model, conf.int = TRUE, exponentiate = TRUE, threads = 2)
#' glance(model)
#' @name cui_model
NULL

# Tools for a glm read `$model` and `$qr`, each a dense copy of the data. Few need them, so they are made on demand.
#' @export
`$.cui_model` <- function(x, name) {
  switch(name,
    model = dense_model_frame(x),
    qr = qr(sqrt(x$weights) * stats::model.matrix(x), tol = 0),
    saved_field(x, name)
  )
}

dense_model_frame <- function(model) {
  frame <- data.frame(model$y, as.matrix(fitted_columns(model)))
  structure(frame, names = all.vars(model$formula), terms = model$terms)
}

#' @export
model.matrix.cui_model <- function(object, ...) {
  columns <- cbind(1, as.matrix(fitted_columns(object)))
  dimnames(columns) <- list(seq_len(nrow(columns)), names(object$coefficients))
  structure(columns, assign = seq_len(object$rank) - 1L)
}

#' @export
vcov.cui_model <- function(object, ...) {
  object$covariance
}

#' @rdname cui_model
#' @export
confint.cui_model <- function(object, parm, level = 0.95, ..., interval = NULL, threads = default_threads()) {
  check_number(level, 0, 1, open = TRUE)
  terms <- if (missing(parm)) names(object$coefficients) else pick_terms(names(object$coefficients), parm)
  limits <- training_intervals(object, terms, level, interval, threads)[, 1:2, drop = FALSE]
  colnames(limits) <- paste(format(50 + c(-50, 50) * level, trim = TRUE, digits = 3), "%")
  limits
}

training_intervals <- function(model, terms, level, interval, threads, call = caller_env()) {
  job <- new_job(threads, "Profiling the likelihood", call = call)
  logistic_intervals(training_fit(model), model$training, terms, level, choose_interval(interval, model, call), job)
}

#' As much of what `fit_logistic()` gave as intervals need
#' @noRd
training_fit <- function(model) {
  list(
    coefficients = model$coefficients, covariance = model$unadjusted_covariance %||% model$covariance,
    firth = model$firth
  )
}

pick_terms <- function(terms, wanted, arg = caller_arg(wanted), call = caller_env()) {
  picked <- unname(stats::setNames(terms, terms)[wanted])
  if (anyNA(picked)) {
    cli::cli_abort("{.arg {arg}} must be among the model's terms: {.val {terms}}.", call = call)
  }
  picked
}

#' @method update cui_model
#' @export
update.cui_model <- function(object, ...) {
  cli::cli_abort(c(
    "A refitted model cannot be updated: its terms come from the selection.",
    i = "Make a new selection, or call {.fn glm} on {.code model.frame(model)}."
  ))
}

#' @rdname cui_model
#' @method summary cui_model
#' @export
summary.cui_model <- function(object, ...) {
  error <- sqrt(diag(object$covariance))
  z <- object$coefficients / error
  shared <- c("call", "terms", "family", "deviance", "aic", "df.residual", "null.deviance", "df.null", "iter")
  structure(
    c(unclass(object)[shared], list(
      deviance.resid = stats::residuals(object),
      coefficients = cbind(
        Estimate = object$coefficients, "Std. Error" = error, "z value" = z, "Pr(>|z|)" = 2 * stats::pnorm(-abs(z))
      ),
      aliased = is.na(object$coefficients), dispersion = 1, df = c(object$rank, object$df.residual, object$rank),
      cov.unscaled = object$covariance, cov.scaled = object$covariance,
      names = term_names(object, names(z)), firth = object$firth
    )),
    class = c("summary.cui_model", "summary.glm")
  )
}

#' @method print summary.cui_model
#' @export
print.summary.cui_model <- function(x, ...) {
  wald <- x$coefficients
  print_terms(rownames(wald), x$names, list(
    estimate = format_decimals(wald[, 1]), std.error = format_decimals(wald[, 2]), z = format_decimals(wald[, 3], 2),
    p = format_p_value(wald[, 4])
  ), rows = 20)
  print_text(sprintf(
    "Deviance %.1f on %d degrees of freedom (null: %.1f on %d); AIC %.1f.",
    x$deviance, x$df.residual, x$null.deviance, x$df.null, x$aic
  ))
  print_text(
    if (x$firth) "Fitted with Firth's penalty. ",
    "These Wald tests are not adjusted for selection; see odds_ratios()."
  )
  invisible(x)
}

#' @rdname cui_model
#' @export
tidy.cui_model <- function(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE, ..., interval = NULL,
                           threads = default_threads()) {
  check_flag(conf.int)
  check_flag(exponentiate)
  scale <- if (exponentiate) exp else identity
  wald <- unname(summary(x)$coefficients)
  table <- data.frame(
    term = names(x$coefficients), name = c(intercept_term, x$selected$name[x$selected$term %in% names(x$coefficients)]),
    estimate = scale(wald[, 1]), std.error = wald[, 2], statistic = wald[, 3], p.value = wald[, 4]
  )
  if (conf.int) {
    limits <- stats::confint(x, level = conf.level, interval = interval, threads = threads)
    table[c("conf.low", "conf.high")] <- scale(limits)
  }
  table
}

#' @rdname cui_model
#' @export
glance.cui_model <- function(x, ...) {
  data.frame(
    null.deviance = x$null.deviance, df.null = x$df.null, logLik = as.numeric(stats::logLik(x)), AIC = stats::AIC(x),
    BIC = stats::BIC(x), deviance = x$deviance, df.residual = x$df.residual, nobs = stats::nobs(x), firth = x$firth
  )
}

#' @method print cui_model
#' @export
print.cui_model <- function(x, ...) {
  print_text(
    "Logistic regression on ", cli::pluralize("{x$rank - 1} term{?s}"), ", fitted ", estimator_phrase(x$firth), " to ",
    describe_rows(x$y, x$event), if (!is.null(x$training$weights)) ", with sampling weights", "."
  )
  terms <- names(x$coefficients)
  print_terms(terms, term_names(x, terms), list(coefficient = format_decimals(x$coefficients)))
  left_out <- nrow(x$selected) - x$rank + 1
  print_text(
    if (left_out > 0) cli::pluralize("{left_out} more selected term{?s} add{?s/} nothing to these. "),
    if (!is.null(x$members)) cli::pluralize("They also stand for {nrow(x$members)} near-duplicate{?s}. "),
    "For intervals", if (!is.null(x$held_out)) " from the held-out rows", ", see odds_ratios()."
  )
  invisible(x)
}

estimator_phrase <- function(firth) {
  if (firth) "with Firth's penalty" else "by maximum likelihood"
}

#' "243 held-out rows (109 with outcome "yes")"
#' @noRd
describe_rows <- function(y, event, kind = NULL) {
  sprintf(
    "%s (%s with outcome %s)", paste(c(format_count(length(y)), kind, "rows"), collapse = " "),
    format_count(sum(y)), encodeString(event, quote = "\"")
  )
}

#' What `glm()` would return, less its two dense matrices (see `$.cui_model`)
#' @noRd
glm_fields <- function(fit, sample) {
  x <- sample$x
  y <- sample$y
  weights <- as.numeric(weights_of(sample))
  family <- portable_binomial()
  link <- fit$coefficients[[1]] + as.vector(x %*% fit$coefficients[-1])
  fitted <- family$linkinv(link)
  deviance_at <- function(probability) sum(family$dev.resids(y, probability, weights))
  # Firth's penalty adds half an event and half a non-event to the intercept-only model.
  prevalence <- (sum(weights * y) + fit$firth / 2) / (sum(weights) + fit$firth)
  rank <- length(fit$coefficients)
  formula <- model_formula(as.character(colnames(x)))
  list(
    coefficients = fit$coefficients,
    covariance = if (is.null(sample$weights)) fit$covariance else design_covariance(fit, sample),
    unadjusted_covariance = if (!is.null(sample$weights)) fit$covariance,
    residuals = (y - fitted) / family$mu.eta(link),
    fitted.values = fitted, rank = rank, family = family, linear.predictors = link, deviance = deviance_at(fitted),
    aic = deviance_at(fitted) + 2 * rank, null.deviance = deviance_at(prevalence), iter = fit$iterations,
    weights = weights * family$mu.eta(link), prior.weights = weights, df.residual = length(y) - rank,
    df.null = length(y) - 1L, y = as.numeric(y), converged = TRUE, boundary = FALSE,
    call = call("refit", quote(selection), quote(x)), formula = formula,
    terms = structure(
      stats::terms(formula),
      dataClasses = stats::setNames(rep("numeric", rank), all.vars(formula))
    ),
    control = stats::glm.control(), method = "glm.fit", xlevels = list()
  )
}

# binomial()'s functions capture the frame that made them, though they need nothing in it.
portable_binomial <- function() {
  family <- stats::binomial()
  for (name in names(Filter(is.function, family))) {
    environment(family[[name]]) <- asNamespace("stats")
  }
  family
}

model_formula <- function(terms) {
  response <- utils::tail(make.unique(c(terms, ".outcome")), 1)
  right <- Reduce(function(left, term) call("+", left, term), lapply(terms, as.name)) %||% 1
  stats::as.formula(call("~", as.name(response), right), env = baseenv())
}
