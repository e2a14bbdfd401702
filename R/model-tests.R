# anova() and drop1() for a refitted model.

#' @rdname cui_model
#' @export
anova.cui_model <- function(object, ..., interval = NULL) {
  is_alone <- !any(vapply(list(...), inherits, NA, "glm"))
  is_weighted <- !is.null(object$training$weights)
  if (is_alone && (is_weighted || choose_interval(interval, object) == "wald")) {
    return(sequential_wald_tests(object))
  }
  if (is_weighted) {
    cli::cli_abort(c(
      "Deviances cannot compare models that have sampling weights.",
      i = "Use {.fn compare_models} on their test performance."
    ))
  }
  if (object$firth) {
    object$method <- firth_glm_fit
  }
  stats::anova(as_plain_glm(object), ...)
}

as_plain_glm <- function(model) {
  fields <- c(unclass(model), list(model = model$model, qr = model$qr, x = stats::model.matrix(model)))
  structure(fields, class = c("glm", "lm"))
}

# The Wald statistics of dropping all the terms from each one on differ by the squares of these effects.
sequential_wald_tests <- function(model) {
  reversed <- rev(seq_len(model$rank))
  effects <- forwardsolve(t(chol(model$covariance[reversed, reversed])), model$coefficients[reversed])
  statistic <- rev(effects)[-1]^2
  test_table(
    names(model$coefficients)[-1], "Wald", statistic, stats::pchisq(statistic, 1, lower.tail = FALSE),
    "Wald tests of terms added in order, first to last"
  )
}

test_table <- function(terms, name, statistic, p_value, heading) {
  table <- data.frame(rep(1, length(terms)), unname(statistic), unname(p_value), row.names = terms)
  structure(table, names = c("Df", name, "Pr(>Chi)"), heading = heading, class = c("anova", "data.frame"))
}

# As much of glm.fit() as anova() needs. `x` starts with the intercept.
firth_glm_fit <- function(x, y, ...) {
  sample <- list(x = as_sparse(x[, -1, drop = FALSE]), y = y)
  glm_fields(c(cpp_logit_fit(sample$x, y, numeric(), TRUE, new_job(1)), firth = TRUE), sample)
}

#' @rdname cui_model
#' @export
drop1.cui_model <- function(object, scope, ..., interval = NULL) {
  interval <- choose_interval(interval, object)
  is_weighted <- !is.null(object$training$weights)
  if (!object$firth && !is_weighted && interval == "profile") {
    return(stats::drop1(as_plain_glm(object), scope, ...))
  }
  terms <- names(object$coefficients)[-1]
  if (!missing(scope)) {
    terms <- pick_terms(terms, if (inherits(scope, "formula")) all.vars(scope) else scope, arg = "scope")
  }
  tests <- training_intervals(object, terms, 0.95, interval, default_threads())
  kind <- if (interval == "wald") "Wald" else if (object$firth) "Penalised likelihood-ratio" else "Likelihood-ratio"
  test_table(
    terms, if (interval == "wald") "Wald" else "LRT", tests[, "statistic"], tests[, "p.value"],
    paste0(kind, " tests of single terms", if (is_weighted) ", divided by their design effects")
  )
}
