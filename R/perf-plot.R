#' Plot a classifier's performance
#'
#' * `"pr"`: the precision-recall curve, in the steps whose area is the average precision. The dashed line is the
#'   prevalence, which is the precision of guessing.
#' * `"roc"`: the ROC curve. Tied scores make a sloping segment.
#' * `"calibration"`: the share of events against the mean predicted probability, in bins of about equal size, with
#'   exact binomial intervals for the number of groups in the bin, or its effective number with weights.
#'   Tied scores share a bin. Where under 10% of rows are events, the bins hold equal numbers of expected events, and
#'   the axes have a square-root scale.
#' * `"decision"`: the [net benefit][threshold_table()] at each threshold, beside that of calling every row a case.
#' * `"subgroups"`: four metrics in each subgroup that [evaluate()][evaluate.cui_model()] was given as `by`.
#'
#' On the two curves, a point marks the threshold.
#'
#' @param object A `cui_performance`, from [evaluate()][evaluate.cui_model()] or [score_predictions()]; or a
#'   `cui_comparison`, from [compare_models()], to draw both models.
#' @param type String: one of the five kinds of plot above.
#' @param bins Whole number: the most bins in a calibration plot.
#' @param ... Must be empty.
#' @return A ggplot, whose `$data` holds the points.
#' @examples
#' fit <- glm(am ~ wt, binomial, mtcars)
#' performance <- score_predictions(mtcars$am, fitted(fit), threads = 2)
#' autoplot(performance, type = "pr")
#' autoplot(performance, type = "calibration", bins = 4)
#' @export
autoplot.cui_performance <- function(object, type = c("pr", "roc", "calibration", "decision", "subgroups"),
                                     bins = 10, ...) {
  rlang::check_dots_empty()
  plot_performances(list(object), rlang::arg_match(type), bins)
}

#' @rdname autoplot.cui_performance
#' @export
autoplot.cui_comparison <- function(object, type = c("pr", "roc", "calibration", "decision", "subgroups"),
                                    bins = 10, ...) {
  rlang::check_dots_empty()
  plot_performances(object$performances, rlang::arg_match(type), bins)
}

#' Several models' curves on one figure
#' @param performances A list of `cui_performance`s, with distinct names unless there is only one.
#' @param type String: one of those that [autoplot.cui_performance()] lists.
#' @noRd
plot_performances <- function(performances, type, bins = 10, call = caller_env()) {
  check_number(bins, min = 1, whole = TRUE, call = call)
  draw(plot_curves, performances, type, bins)
}

# Below this, calibration bins of equal size would nearly all lie at zero.
rare_prevalence <- 0.1

plot_curves <- function(performances, type, bins) {
  if (type == "subgroups") {
    return(plot_subgroups(performances))
  }
  if (type %in% c("calibration", "decision") && !are_probabilities(unlist(lapply(performances, `[[`, "probability")))) {
    return(empty_plot("The scores are not probabilities, so they have no calibration."))
  }
  if (type == "decision") {
    return(plot_decisions(performances))
  }
  prevalence <- unique(vapply(performances, function(performance) {
    stats::weighted.mean(performance$y, weights_of(performance))
  }, 0))
  if (type != "calibration" && any(prevalence %in% 0:1)) {
    return(empty_plot("All the rows have the same outcome, so there is no curve."))
  }
  metrics <- list(pr = "auc_pr", roc = "auc_roc", calibration = c("calibration_slope", "observed_expected"))
  labels <- curve_labels(performances, metrics[[type]])
  is_rare <- type == "calibration" && max(prevalence) < rare_prevalence
  stack <- function(points_of, ...) {
    points <- lapply(unname(performances), points_of, ...)
    cbind(model = factor(rep(labels, vapply(points, nrow, 0L)), labels), do.call(rbind, points))
  }
  figure <- switch(type,
    pr = plot_pr(stack(pr_curve), stack(glance), prevalence),
    roc = plot_roc(stack(roc_curve), stack(glance)),
    calibration = plot_calibration(stack(calibration_bins, bins, is_rare))
  )
  reach <- if (is_rare) max(figure$data[c("predicted", "conf.high")], 0.01) else 1
  if (is_rare) {
    breaks <- c(0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1)
    figure <- figure + ggplot2::scale_x_sqrt(breaks = breaks) + ggplot2::scale_y_sqrt(breaks = breaks) +
      ggplot2::labs(caption = "Bins hold equal numbers of expected events. The axes have a square-root scale.")
  }
  figure +
    ggplot2::scale_colour_manual(name = NULL, values = rep_len(plot_colours, length(labels))) +
    ggplot2::scale_linetype_manual(name = NULL, values = rep_len(line_dashes, length(labels)), limits = labels) +
    ggplot2::coord_equal(xlim = c(0, reach), ylim = c(0, reach)) +
    plot_theme() +
    # Each metric takes a line, and half a line parts the models.
    ggplot2::theme(
      legend.direction = "vertical", legend.key.height = ggplot2::unit(length(metrics[[type]]) * 0.8 + 0.4, "lines")
    )
}

line_dashes <- c("solid", "42", "11", "4212", "82")

curve_labels <- function(performances, metrics) {
  labels <- c(auc_pr = "Average precision", observed_expected = "observed / expected", metric_labels)
  values <- vapply(performances, function(performance) {
    rows <- performance$metrics[performance$metrics$metric %in% metrics, ]
    paste(labels[rows$metric], format_interval(rows$estimate, rows$conf.low, rows$conf.high), collapse = ";\n")
  }, "")
  paste0(sprintf("%s: ", names(performances)), values)
}

plot_pr <- function(curves, marks, prevalence) {
  ggplot2::ggplot(curves, ggplot2::aes(.data$recall, .data$precision, colour = .data$model)) +
    ggplot2::geom_hline(yintercept = prevalence, linetype = "dashed", colour = "grey50") +
    ggplot2::geom_step(ggplot2::aes(linetype = .data$model), direction = "vh", linewidth = 0.7) +
    threshold_marks(marks, ". Dashed line: the prevalence.") +
    ggplot2::labs(x = "Recall (sensitivity)", y = "Precision (positive predictive value)")
}

plot_roc <- function(curves, marks) {
  ggplot2::ggplot(curves, ggplot2::aes(1 - .data$specificity, .data$recall, colour = .data$model)) +
    diagonal_line() +
    ggplot2::geom_path(ggplot2::aes(linetype = .data$model), linewidth = 0.7) +
    threshold_marks(marks) +
    ggplot2::labs(x = "1 - specificity", y = "Recall (sensitivity)")
}

plot_calibration <- function(bins) {
  joinable <- bins[bins$model %in% bins$model[duplicated(bins$model)], ]
  ggplot2::ggplot(bins, ggplot2::aes(.data$predicted, .data$observed, colour = .data$model)) +
    diagonal_line() +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$conf.low, ymax = .data$conf.high),
      alpha = 0.5, show.legend = FALSE
    ) +
    ggplot2::geom_line(ggplot2::aes(linetype = .data$model), joinable) +
    ggplot2::geom_point(size = 2) +
    ggplot2::labs(x = "Predicted probability", y = "Observed share of events")
}

threshold_marks <- function(marks, more = NULL) {
  list(
    ggplot2::geom_point(data = marks, size = 2.5, na.rm = TRUE, show.legend = FALSE),
    ggplot2::labs(caption = paste0("Point: a threshold of ", toString(signif(unique(marks$threshold), 3)), more))
  )
}

diagonal_line <- function() {
  ggplot2::geom_abline(linetype = "dashed", colour = "grey50")
}
