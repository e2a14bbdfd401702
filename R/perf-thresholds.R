#' Performance at each of several thresholds
#'
#' Shows what would happen if rows at or above each threshold were called cases. To pick one, use [choose_threshold()]:
#' a threshold that is picked from this table flatters these rows.
#'
#' Net benefit is the share of rows that are true positives, less the share of false positives times the threshold's
#' odds. `autoplot(performance, "decision")` draws it.
#'
#' @param performance The result of [evaluate()][evaluate.cui_model()] or [score_predictions()].
#' @param thresholds Numeric vector: the thresholds to try. The default is the performance's own, and round numbers from
#'   0.01 to 0.9.
#' @return A data frame with a row for each `threshold`: the four counts, as in `glance()`; `precision`, `recall`,
#'   `specificity` and `npv`; and `net_benefit`, with `net_benefit_all` for calling every row a case. Sampling weights
#'   are used throughout.
#' @references Vickers AJ, Elkin EB (2006). Decision curve analysis: a novel method for evaluating prediction models.
#'   *Medical Decision Making* 26, 565-574.
#' @examples
#' performance <- score_predictions(mtcars$am, fitted(glm(am ~ wt, binomial, mtcars)), resamples = 0)
#' threshold_table(performance, c(0.2, 0.5, 0.8))
#' @export
threshold_table <- function(performance, thresholds = NULL) {
  check_class(performance, "cui_performance", "evaluate")
  thresholds <- thresholds %||% sort(unique(c(performance$threshold, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)))
  is_risk <- are_probabilities(performance$probability)
  are_usable <- are_numbers(thresholds) && (!is_risk || are_probabilities(thresholds))
  check_value(thresholds, are_usable, "numbers from 0 to 1")
  counts <- cumulative_counts(performance)
  step <- findInterval(-thresholds, -counts$threshold) + 1
  hits <- c(0, counts$events)[step]
  alarms <- c(0, counts$others)[step]
  events <- max(counts$events)
  others <- max(counts$others)
  share <- function(part, rest) ifelse(part + rest > 0, part / (part + rest), NA_real_)
  benefit <- function(hits, alarms) {
    ifelse(is_risk & thresholds < 1, (hits - alarms * thresholds / (1 - thresholds)) / (events + others), NA_real_)
  }
  data.frame(
    threshold = thresholds, true_positive = hits, false_negative = events - hits, false_positive = alarms,
    true_negative = others - alarms, precision = share(hits, alarms), recall = share(hits, events - hits),
    specificity = share(others - alarms, alarms), npv = share(others - alarms, events - hits),
    net_benefit = benefit(hits, alarms), net_benefit_all = benefit(events, others)
  )
}

plot_decisions <- function(performances) {
  highest <- max(vapply(performances, function(performance) max(performance$probability), 0))
  thresholds <- seq(0, min(0.9, max(highest, 0.05)), length.out = 181)
  tables <- lapply(unname(performances), threshold_table, thresholds)
  labels <- c(names(performances) %||% "The model", "Call every row a case", "Call no row a case")
  curves <- data.frame(
    strategy = factor(rep(labels, each = length(thresholds)), unique(labels)), threshold = thresholds,
    net_benefit = c(unlist(lapply(tables, `[[`, "net_benefit")), tables[[1]]$net_benefit_all, 0 * thresholds)
  )
  ggplot2::ggplot(curves, ggplot2::aes(.data$threshold, .data$net_benefit, colour = .data$strategy)) +
    ggplot2::geom_line(ggplot2::aes(linetype = .data$strategy), linewidth = 0.7) +
    ggplot2::scale_colour_manual(NULL, values = c(rep_len(plot_colours[1:6], length(tables)), "grey50", "black")) +
    ggplot2::scale_linetype_manual(NULL, values = c(rep_len(line_dashes, length(tables)), "dashed", "dotted")) +
    ggplot2::coord_cartesian(ylim = c(-0.15, 1.02) * max(curves$net_benefit, 0.001)) +
    ggplot2::labs(x = "Threshold probability", y = "Net benefit (true cases per row)") +
    plot_theme()
}
