# Intervals for a logistic regression's coefficients, and the tests that agree with them.

# Profiling k terms costs about k^4. Past this many, Wald intervals cover as well; see bench/intervals.R.
max_profiled_terms <- 50

#' @param interval The user's argument.
#' @param fit A list with `coefficients`.
#' @noRd
choose_interval <- function(interval, fit, call = caller_env()) {
  interval <- interval %||% if (length(fit$coefficients) - 1 <= max_profiled_terms) "profile" else "wald"
  rlang::arg_match(interval, c("profile", "wald"), error_call = call)
}

#' @param fit The result of `fit_logistic()`.
#' @param sample The rows that it was fitted to; see model-design.R.
#' @param terms Character vector: names of coefficients.
#' @param interval String: `"profile"` or `"wald"`.
#' @return A matrix with a row for each term: `low`, `high`, and the chi-squared `statistic` and its `p.value`.
#' @noRd
logistic_intervals <- function(fit, sample, terms, level, interval, job) {
  design <- design_effects(fit, sample)
  effect <- design$effect[terms]
  cutoffs <- stats::qf(level, 1, design$df[terms]) * effect
  limits <- switch(interval,
    profile = profile_limits(fit, sample, terms, cutoffs, job),
    wald = wald_limits(fit, terms, cutoffs)
  )
  statistic <- limits[, 3] / effect
  limits <- cbind(limits[, 1:2, drop = FALSE], statistic, stats::pf(statistic, 1, design$df[terms], lower.tail = FALSE))
  dimnames(limits) <- list(terms, c("low", "high", "statistic", "p.value"))
  limits
}

# A concept of one patient can have such a design effect that its odds ratio may be any that a number can hold.
boundless_cutoff <- 500

profile_limits <- function(fit, sample, terms, cutoffs, job) {
  limits <- cpp_logit_profile(
    fitted_columns(fit, sample$x), sample$y, as.numeric(sample$weights), fit$firth, fit$coefficients,
    match(terms, names(fit$coefficients)) - 1L, cutoffs, job
  )
  unbounded <- is.nan(limits) & cutoffs > boundless_cutoff & col(limits) < 3
  limits[unbounded] <- c(-Inf, Inf)[col(limits)[unbounded]]
  failed <- terms[!stats::complete.cases(limits)]
  if (length(failed) > 0) {
    cli::cli_warn("The profile likelihood of {.val {failed}} did not converge, so a limit or p-value is missing.")
  }
  replace(limits, is.nan(limits), NA)
}

wald_limits <- function(fit, terms, cutoffs) {
  estimate <- fit$coefficients[terms]
  variance <- diag(fit$covariance)[terms]
  cbind(estimate - sqrt(cutoffs * variance), estimate + sqrt(cutoffs * variance), estimate^2 / variance)
}

interval_phrase <- function(interval) {
  if (identical(interval, "wald")) "Wald" else "profile-likelihood"
}
