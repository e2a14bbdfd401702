#' Forest plot of odds ratios
#'
#' Draws each odds ratio with its interval. Terms are in order of odds ratio, on a log scale. Those that the rows cannot
#' estimate come last.
#'
#' @param object The result of [odds_ratios()], or a `cui_model`, whose odds ratios are then computed.
#' @param max_terms Number: the most terms to draw. If there are more, those with the smallest p-values are drawn, and
#'   the caption says so.
#' @param ... For a model, passed to [odds_ratios()].
#' @return A ggplot.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' split <- split_data(data, seed = 1)
#' model <- refit(select_cuis(split, repeats = 5, seed = 1, threads = 2), split)
#' autoplot(odds_ratios(model, threads = 2))
#' @export
autoplot.cui_odds_ratios <- function(object, max_terms = 30, ...) {
  rlang::check_dots_empty()
  check_number(max_terms, min = 1, whole = TRUE, inf_ok = TRUE)
  draw(plot_odds_ratios, object, max_terms)
}

plot_odds_ratios <- function(object, max_terms) {
  if (nrow(object) == 0) {
    return(empty_plot("No concepts were selected."))
  }
  table <- utils::head(tidy(object)[order(object$p.value), ], min(max_terms, nrow(object)))
  table <- table[order(table$odds_ratio, na.last = FALSE), ]
  table$position <- seq_len(nrow(table))
  known <- !is.na(table$odds_ratio)
  shared <- known & !is.na(table$note)
  # One vast interval would squeeze all the others into a line.
  reach <- range(1e-3, 1e3, table$odds_ratio, na.rm = TRUE)
  table$from <- pmax(table$conf.low, reach[1])
  table$to <- pmin(table$conf.high, reach[2])
  is_cut <- any(table$from > table$conf.low | table$to < table$conf.high, na.rm = TRUE)
  caption <- paste0(
    describe_odds_ratios(object),
    if (nrow(table) < nrow(object)) sprintf(" Shown: the %d smallest p-values of %d.", nrow(table), nrow(object)),
    if (any(shared)) " * Shares its effect with other terms.",
    if (is_cut) " Lines that reach the ends of the axis go further."
  )

  ggplot2::ggplot(table[known, ], ggplot2::aes(x = .data$odds_ratio, y = .data$position)) +
    ggplot2::geom_vline(xintercept = 1, linetype = "dashed", colour = "grey50") +
    ggplot2::geom_segment(
      ggplot2::aes(x = .data$from, xend = .data$to, yend = .data$position),
      colour = plot_colours[1], na.rm = TRUE
    ) +
    ggplot2::geom_point(colour = plot_colours[1], shape = 15, size = 2) +
    ggplot2::scale_x_log10(breaks = ratio_breaks, labels = function(x) formatC(x, format = "fg", width = 1)) +
    ggplot2::scale_y_continuous(
      breaks = table$position, labels = paste0(concept_label(table$term, table$name, 32), ifelse(shared, "*", "")),
      limits = c(0.4, nrow(table) + 0.6), expand = c(0, 0),
      sec.axis = ggplot2::dup_axis(labels = format_odds_ratios(table))
    ) +
    ggplot2::labs(x = "Odds ratio (log scale)", y = NULL, caption = wrap_caption(caption)) +
    term_theme() +
    ggplot2::theme(axis.ticks.y = ggplot2::element_blank())
}

#' @rdname autoplot.cui_odds_ratios
#' @export
autoplot.cui_model <- function(object, max_terms = 30, ...) {
  autoplot(odds_ratios(object, ...), max_terms = max_terms)
}

# A few round ratios, with 1 among them.
ratio_breaks <- function(limits) {
  powers <- log10(range(limits, 1))
  if (diff(powers) < 0.7) {
    return(Filter(function(ratio) ratio > 0, 1 + pretty(10^powers - 1, 3)))
  }
  if (diff(powers) < 1.8) {
    return(c(0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50))
  }
  10^(-5:5 * ceiling(diff(powers) / 5.5))
}
