#' Compare two models on the same test rows
#'
#' Gives the difference `a - b` in every metric. The comparison is paired: both models are measured on the same rows in
#' each resample, which is far more sensitive than asking whether their separate intervals overlap.
#'
#' The ROC areas are compared by DeLong's test; where some groups have several rows, by Obuchowski's extension of it to
#' clustered data, which also takes sampling weights.
#' The other metrics have percentile intervals from a bootstrap of whole groups, and the p-value is
#' twice the smaller share of resamples on either side of zero. P-values are not adjusted for the many comparisons, so
#' choose the metric beforehand. Each model keeps its own threshold.
#'
#' @param a,b Two `cui_performance`s, from [evaluate()][evaluate.cui_model()] or [score_predictions()], of the same rows
#'   in the same order. They hold no ids, so only the outcomes, groups and weights can be checked. If the groups of
#'   one hold those of the other, the larger are used.
#' @param names Character vector: a name for each model. By default, the arguments' own.
#' @inheritParams score_predictions
#' @return A `cui_comparison`. `tidy()` gives a data frame of `metric`, each model's estimate (`a`, `b`), the
#'   difference (`estimate`), `conf.low`, `conf.high`, `p.value` and `method`. [autoplot()][autoplot.cui_performance()]
#'   draws both models' curves.
#' @references
#' DeLong ER, DeLong DM, Clarke-Pearson DL (1988). *Biometrics* 44, 837-845.
#'
#' Obuchowski NA (1997). Nonparametric analysis of clustered ROC curve data. *Biometrics* 53, 567-578.
#' @examples
#' weight <- score_predictions(mtcars$am, fitted(glm(am ~ wt, binomial, mtcars)), resamples = 0)
#' power <- score_predictions(mtcars$am, fitted(glm(am ~ hp, binomial, mtcars)), resamples = 0)
#' compare_models(weight, power, threads = 2)
#' @export
compare_models <- function(a, b, names = NULL, level = 0.95, resamples = 2000, seed = 1, threads = default_threads()) {
  names <- names %||% argument_names(substitute(a), substitute(b))
  check_class(a, "cui_performance", "evaluate")
  check_class(b, "cui_performance", "evaluate")
  check_number(level, 0, 1, open = TRUE)
  check_value(names, are_strings(names, len = 2, unique = TRUE), "two different strings")
  performances <- stats::setNames(list(a, b), names)
  a$group <- shared_groups(a, b)

  draws <- bootstrap_metrics(list(a, b), resamples, seed, threads)
  differences <- draws[[1]] - draws[[2]]
  table <- data.frame(
    metric = base::names(metric_labels), a = finite_or_na(draws[[1]][, 1]), b = finite_or_na(draws[[2]][, 1]),
    summarise_draws(differences, level),
    p.value = apply(differences, 1, bootstrap_p_value), method = "bootstrap", row.names = NULL
  )
  table[table$metric == "auc_roc", c("conf.low", "conf.high", "p.value", "method")] <- compare_roc_areas(a, b, level)
  new_result(
    list(
      differences = table, performances = performances, group = a$group, level = level, resamples = resamples,
      seed = seed
    ),
    "cui_comparison"
  )
}

finite_or_na <- function(x) {
  replace(x, !is.finite(x), NA)
}

argument_names <- function(a, b) {
  if (is.name(a) && is.name(b) && a != b) as.character(c(a, b)) else c("a", "b")
}

shared_groups <- function(a, b, call = caller_env()) {
  # One may link copied notes where the other knows only the patients.
  holds <- function(outer, inner) identical(outer, outer[match(inner, inner)])
  shares <- lapply(list(a, b), function(performance) proportions(weights_of(performance)))
  problem <- if (!identical(a$y, b$y)) {
    "Their outcomes differ."
  } else if (!holds(a$group, b$group) && !holds(b$group, a$group)) {
    "Their groups differ."
  } else if (!isTRUE(all.equal(shares[[1]], shares[[2]]))) {
    "Their weights differ."
  }
  if (!is.null(problem)) {
    cli::cli_abort(c(
      "{.arg a} and {.arg b} are not of the same rows.",
      x = problem, i = "Evaluate both models on the same split, and give {.fn score_predictions} its weights."
    ), call = call)
  }
  if (max(a$group) <= max(b$group)) a$group else b$group
}

# The data count as one more resample on each side, so that a p-value is never zero.
bootstrap_p_value <- function(draws) {
  resampled <- draws[-1][!is.na(draws[-1])]
  if (!is.finite(draws[1]) || length(resampled) == 0) {
    return(NA_real_)
  }
  min(1, 2 * (min(sum(resampled <= 0), sum(resampled >= 0)) + 1) / (length(resampled) + 1))
}

compare_roc_areas <- function(a, b, level) {
  event <- a$y == 1
  weights <- weights_of(a)
  change <- placements(a$probability, event, weights) - placements(b$probability, event, weights)
  difference <- stats::weighted.mean(change[event], weights[event])

  # Each group's share of the error, through its events and through its non-events.
  classes <- cbind(event, !event) * weights
  shares <- rowsum(sweep(classes * (change - difference), 2, colSums(classes), "/"), a$group)
  unbias <- function(groups) groups / (groups - 1)
  variance <- sum(unbias(colSums(rowsum(classes, a$group) > 0)) * colSums(shares^2)) +
    2 * unbias(nrow(shares)) * sum(shares[, 1] * shares[, 2])

  error <- if (is.finite(variance)) sqrt(max(variance, 0)) else NA_real_
  margin <- stats::qnorm((1 + level) / 2) * error
  z <- if (isTRUE(difference == 0 && error == 0)) 0 else difference / error
  list(
    difference - margin, difference + margin, 2 * stats::pnorm(-abs(z)),
    if (anyDuplicated(a$group)) "DeLong, clustered" else "DeLong"
  )
}

#' For each row, the share of the other class that is ranked correctly against it; a tie counts as half
#' @noRd
placements <- function(score, event, weights) {
  step <- match(score, sort(unique(score)))
  share_below <- function(class) {
    at <- as.vector(rowsum(weights * class, step)) / sum(weights[class])
    (cumsum(at) - at / 2)[step]
  }
  ifelse(event, share_below(!event), 1 - share_below(event))
}

#' @export
tidy.cui_comparison <- function(x, ...) {
  x$differences
}

#' @method print cui_comparison
#' @export
print.cui_comparison <- function(x, ...) {
  rows <- x$performances[[1]]
  models <- names(x$performances)
  print_text(models[1], " against ", models[2], " on the same ", describe_rows(rows$y, rows$event, rows$kind), ".")
  table <- x$differences
  shown <- data.frame(
    metric_labels[table$metric], sprintf("%.3f", table$a), sprintf("%.3f", table$b),
    format_interval(table$estimate, table$conf.low, table$conf.high), format_p_value(table$p.value)
  )
  print_top(stats::setNames(shown, c("metric", strtrim(models, 12), "difference", "p")))
  print_text(
    "The ROC area is by DeLong's test", if (anyDuplicated(x$group)) " for clustered rows",
    if (x$resamples > 0) paste("; the others have paired", describe_resamples(x$level, x$resamples, x$group)), "."
  )
  invisible(x)
}
