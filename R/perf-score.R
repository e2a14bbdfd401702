# By the names that the C++ core gives them.
metric_labels <- c(
  precision = "Precision", recall = "Recall", specificity = "Specificity", f1 = "F1", auc_roc = "ROC area",
  auc_pr = "PR area (average precision)", auc_pr_interpolated = "PR area (interpolated)", brier = "Brier score",
  calibration_slope = "Calibration slope", npv = "Negative predictive value", observed_expected = "Observed / expected",
  calibration_intercept = "Calibration intercept"
)

#' Measure any classifier's predictions
#'
#' Gives the confusion matrix and the metrics below, with intervals. Use it to set another method's predictions beside
#' those that [evaluate()][evaluate.cui_model()] measures.
#'
#' @section Metrics:
#' | `metric` | Meaning |
#' |---|---|
#' | `precision` | The share of events among rows at or above the threshold; `NA` if there are no such rows |
#' | `recall` | The share of events that are at or above the threshold (sensitivity) |
#' | `specificity` | The share of non-events that are below it |
#' | `f1` | The harmonic mean of precision and recall |
#' | `auc_roc` | The area under the ROC curve; a tied pair counts as half |
#' | `auc_pr` | Average precision: the area under the precision-recall curve, drawn as steps |
#' | `auc_pr_interpolated` | That area when the counts change linearly between thresholds |
#' | `brier` | The mean squared error of the probabilities |
#' | `calibration_slope` | The logistic slope of the outcome on the predicted log odds; below 1 means overconfident |
#' | `npv` | The share of non-events among rows below the threshold |
#' | `observed_expected` | The number of events over the sum of the probabilities; below 1 means they are too high |
#' | `calibration_intercept` | What must be added to the log odds to expect as many events as there are; 0 is right |
#'
#' Tied scores are one threshold, so the order of rows does not matter and a constant score has a PR area equal to the
#' prevalence. The calibration slope is `NA` if the scores are constant or separate the classes. For it, probabilities
#' of exactly 0 and 1 are moved to a millionth from those bounds, or as near as any other probability is.
#'
#' With sampling weights, each row counts as many times as its weight in every metric, in the curves and in the
#' confusion matrix.
#'
#' @section Intervals:
#' Intervals are percentiles of bootstrap resamples of whole groups, so a patient's admissions stay together. They
#' describe this one fitted model, and not how it would change with other training rows. A resample in which a metric is
#' undefined is left out of that metric's interval. Where precision, recall, specificity or NPV is exactly 0 or 1,
#' resamples cannot vary, and the exact binomial limit for the number of groups is given instead. Other metrics'
#' intervals are too narrow when there are only a few events or almost no errors.
#'
#' @param y Vector with two classes: the outcomes.
#' @param probability Numeric vector: the predicted probability of the event. Scores outside 0 to 1 are ranked, with a
#'   warning, and have no Brier score or calibration slope.
#' @param threshold Number: a row at or above it is predicted to be an event.
#' @param ... Must be empty.
#' @param group Vector with a value for each row, such as a patient's id; `NULL` if rows are independent.
#' @param weights Numeric vector of sampling weights, all above 0; `NULL` if every row counts once.
#' @param event The label of the event. Not needed for 0/1, `TRUE`/`FALSE`, yes/no or case/control.
#' @param level Number between 0 and 1: the confidence level.
#' @param resamples Whole number: how many bootstrap resamples; 0 for no intervals.
#' @param seed Whole number that fixes the resamples and leaves R's random stream alone; `NULL` to draw from that
#'   stream.
#' @param threads Whole number: how many threads to use. The default is the option `cuiselect.threads`, or else every
#'   available core.
#' @return A `cui_performance`. `$confusion` is a table with the observed class (0, 1) in rows and the predicted class
#'   in columns. `tidy()` gives a data frame of `metric`, `estimate`, `conf.low` and `conf.high`; with subgroups, also
#'   their column (`by`), the `subgroup` (`"All"` first), and its `rows` and `cases`. `glance()` gives one
#'   row with the four counts and every estimate. `$y` and `$probability` hold the rows, without ids.
#' @seealso [autoplot.cui_performance()], [threshold_table()], [compare_models()]
#' @examples
#' fit <- glm(am ~ wt, binomial, mtcars)
#' performance <- score_predictions(mtcars$am, fitted(fit), threads = 2)
#' performance
#' tidy(performance)
#' @export
score_predictions <- function(y, probability, threshold = 0.5, ..., group = NULL, weights = NULL, event = NULL,
                              level = 0.95, resamples = 2000, seed = 1, threads = default_threads()) {
  rlang::check_dots_empty()
  rows <- as_outcome(y, event, both = FALSE)
  remedy <- if (NCOL(probability) > 1) "Give only the column for the event."
  check_value(probability, is.numeric(probability) && NCOL(probability) == 1, "a numeric vector", remedy)
  check_row_count(probability, length(rows$y))
  check_finite(probability)
  if (!is.null(group)) {
    rows$group <- group_codes(group, length(rows$y))
  }
  if (!is.null(weights)) {
    check_row_count(weights, length(rows$y))
    rows$weights <- as_weights(weights, "weights", paste("row", seq_along(weights)), rlang::current_env())
  }
  if (!are_probabilities(probability)) {
    cli::cli_warn(c(
      "{.arg probability} has values outside 0 to 1, so there is no Brier score or calibration slope.",
      i = "Check that {.arg threshold} is on the same scale, or give probabilities."
    ))
  }
  new_performance(rows, probability, threshold, level, resamples, seed, threads)
}

are_probabilities <- function(score) {
  all(score >= 0 & score <= 1)
}

#' @param rows A list with `y`, `event` and perhaps `group` and `weights`.
#' @param kind String that describes the rows, or `NULL`.
#' @noRd
new_performance <- function(rows, probability, threshold, level, resamples, seed, threads, kind = NULL,
                            call = caller_env()) {
  bounds <- if (are_probabilities(probability)) c(0, 1) else c(-Inf, Inf)
  check_threshold(threshold, bounds, call = call)
  check_number(level, 0, 1, open = TRUE, call = call)
  group <- rows$group %||% seq_along(rows$y)
  performance <- list(
    y = rows$y, probability = as.numeric(probability), group = as_codes(group), weights = rows$weights,
    event = rows$event, threshold = threshold, level = level, resamples = resamples, seed = seed, kind = kind
  )
  if (length(unique(rows$y)) < 2) {
    cli::cli_warn("All the rows have the same outcome, so some metrics are missing.")
  }
  flagged <- performance$probability >= threshold
  draws <- bootstrap_metrics(list(performance), resamples, seed, threads, call)[[1]]
  metrics <- data.frame(metric = names(metric_labels), summarise_draws(draws, level))
  classes <- list(observed = factor(rows$y, 0:1), predicted = factor(as.integer(flagged), 0:1))
  new_result(c(performance, list(
    confusion = as.table(tapply(weights_of(performance), classes, sum, default = 0L)),
    metrics = widen_certain(metrics, performance, flagged)
  )), "cui_performance")
}

#' Metrics of the same resamples for several sets of predictions of the same rows
#' @param performances A list of lists with `y`, `probability`, `group`, `weights` and `threshold`.
#' @return For each, a matrix with a row for each metric: a column for the data, then one for each resample.
#' @noRd
bootstrap_metrics <- function(performances, resamples, seed, threads, call = caller_env()) {
  check_number(resamples, 0, 1e6, whole = TRUE, call = call)
  seed <- seed %||% sample.int(.Machine$integer.max, 1)
  check_seed(seed, call)
  job <- new_job(threads, "Resampling", call = call)
  # Groups are numbered by their contents, so that shuffling the rows draws the same resamples.
  rows <- performances[[1]]
  weight <- weights_of(rows) / mean(weights_of(rows))
  keys <- c(list(rows$y), unname(lapply(performances, `[[`, "probability")), list(weight))
  totals <- lapply(keys, function(key) as.vector(rowsum(sort(key), rows$group[order(key)])))
  group <- order(do.call(order, c(list(tabulate(rows$group)), totals)))[rows$group] - 1L

  lapply(performances, function(performance) {
    score <- performance$probability
    input <- list(y = rows$y, score = score, log_odds = finite_log_odds(score), group = group, weight = weight)
    draws <- cpp_bootstrap_metrics(input, performance$threshold, resamples, seed, job)
    draws <- draws[names(metric_labels), , drop = FALSE]
    draws[c("brier", "observed_expected", "calibration_intercept"), !are_probabilities(score)] <- NA
    draws
  })
}

# Other scores get constant log odds, and so no calibration slope.
finite_log_odds <- function(score) {
  if (!are_probabilities(score)) {
    return(numeric(length(score)))
  }
  log_odds <- stats::qlogis(score)
  reach <- max(stats::qlogis(1 - 1e-6), abs(log_odds[is.finite(log_odds)]))
  pmin(pmax(log_odds, -reach), reach)
}

#' Estimates with percentile intervals
#' @param draws A matrix as from `bootstrap_metrics()`.
#' @noRd
summarise_draws <- function(draws, level) {
  limits <- apply(draws, 1, function(row) stats::quantile(row[-1], 0.5 + c(-0.5, 0.5) * level, na.rm = TRUE, type = 1))
  table <- data.frame(estimate = draws[, 1], conf.low = limits[1, ], conf.high = limits[2, ], row.names = NULL)
  table[!is.finite(table$estimate), ] <- NA_real_
  table
}

# A proportion of 0 or 1 is the same in every resample, which would claim certainty.
widen_certain <- function(metrics, performance, flagged) {
  denominators <- list(
    precision = flagged, recall = performance$y == 1, specificity = performance$y == 0, npv = !flagged
  )
  for (i in which(metrics$metric %in% names(denominators) & metrics$estimate %in% 0:1 & performance$resamples > 0)) {
    groups <- effective_groups(performance, denominators[[metrics$metric[i]]])
    metrics[i, c("conf.low", "conf.high")] <- exact_limits(metrics$estimate[i] * groups, groups, performance$level)
  }
  metrics
}

#' How many independent rows of equal weight `rows` are worth, if a group's rows are all alike
#' @noRd
effective_groups <- function(performance, rows) {
  group <- performance$group[rows]
  if (is.null(performance$weights)) length(unique(group)) else effective_size(rowsum(performance$weights[rows], group))
}

# Clopper and Pearson's interval for a proportion.
exact_limits <- function(successes, trials, level) {
  data.frame(
    conf.low = stats::qbeta((1 - level) / 2, successes, trials - successes + 1),
    conf.high = stats::qbeta((1 + level) / 2, successes + 1, trials - successes)
  )
}

#' @export
tidy.cui_performance <- function(x, ...) {
  if (is.null(x$subgroups)) {
    return(x$metrics)
  }
  rbind(data.frame(by = NA, subgroup = "All", rows = length(x$y), cases = sum(x$y), x$metrics), x$subgroups)
}

#' @export
glance.cui_performance <- function(x, ...) {
  data.frame(
    n = length(x$y), threshold = x$threshold,
    true_positive = x$confusion["1", "1"], false_negative = x$confusion["1", "0"],
    false_positive = x$confusion["0", "1"], true_negative = x$confusion["0", "0"],
    as.list(stats::setNames(x$metrics$estimate, x$metrics$metric))
  )
}

#' @method print cui_performance
#' @export
print.cui_performance <- function(x, ...) {
  print_text("Performance on ", describe_rows(x$y, x$event, x$kind), ", at a threshold of ", format(x$threshold), ".")
  confusion <- x$confusion[2:1, 2:1]
  dimnames(confusion) <- lapply(dimnames(confusion), function(classes) c("event", "no event"))
  print(if (is.null(x$weights)) confusion else signif(confusion, 4))
  cat("\n")
  estimates <- format_interval(x$metrics$estimate, x$metrics$conf.low, x$metrics$conf.high)
  print_top(data.frame(metric = metric_labels[x$metrics$metric], estimate = estimates))
  if (!is.null(x$subgroups)) {
    cat("\n")
    shown <- format_subgroups(x$subgroups)
    print_top(shown[names(shown) != "Precision"])
  }
  if (sum(x$confusion[, "1"]) == 0) {
    print_text("No row reaches the threshold, so there is no precision. See choose_threshold().")
  }
  if (!is.null(x$weights)) {
    print_text("The counts and metrics use the sampling weights.")
  }
  if (identical(x$kind, "training")) {
    print_text("These rows trained the model, so it will do worse on new ones.")
  }
  if (x$resamples > 0) {
    print_text(describe_resamples(x$level, x$resamples, x$group), ".")
  }
  invisible(x)
}

describe_resamples <- function(level, resamples, group) {
  units <- if (anyDuplicated(group)) paste(format_count(max(group)), "groups") else "the rows"
  sprintf("%s%% intervals from %s bootstrap resamples of %s", 100 * level, format_count(resamples), units)
}
