#' Plot a selection
#'
#' Shows which concepts were selected and how firmly, or how the selection was reached.
#'
#' @param object A `cui_selection`, from [select_cuis()].
#' @param type String: which plot to draw. The paper's method has the first four, stability selection `"frequency"` and
#'   `"path"`, and the Bayesian method the last two. The default is the method's first.
#'   * `"frequency"`: the share of repeats or halves that kept each concept.
#'   * `"cv"`: the cross-validation curve, averaged over repeats, with each repeat's lambda. It is approximate
#'     wherever it could not change that lambda; [cv_enet()] computes every point.
#'   * `"path"`: the coefficients of the concepts that any repeat or half kept.
#'   * `"alpha"`: the cross-validated loss of each `alpha` tried.
#'   * `"probability"`: the posterior probability of each finding, and of its members.
#'   * `"trace"`: each chain's log-likelihood and model size. Chains that agree overlap, and have no trend.
#' @param max_terms Whole number: the most concepts to name in the first plot. If more than that were selected, it
#'   shows those with the largest coefficients.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' selection <- select_cuis(data, repeats = 10, seed = 1, threads = 2)
#' autoplot(selection)
#' @method autoplot cui_selection
#' @export
autoplot.cui_selection <- function(object, type = NULL, max_terms = 30, ...) {
  rlang::check_dots_empty()
  check_number(max_terms, min = 1, whole = TRUE)
  plots <- selection_method(object$method)$plots
  type <- type %||% names(plots)[1]
  draw(plots[[rlang::arg_match(type, names(plots))]], object, max_terms)
}

#' @param needed Number: the share that selects.
#' @param title String: what the shares are of.
#' @noRd
plot_frequencies <- function(selection, max_terms, needed, title) {
  table <- tidy(selection)
  if (nrow(table) == 0) {
    return(empty_plot("No concept was ever selected."))
  }
  if (sum(table$selected) > max_terms) {
    return(plot_strongest(selection, table, max_terms))
  }
  shown <- bars_to_show(table, max_terms)
  caption <- paste0(
    format_count(sum(table$selected)), " selected of ", format_count(nrow(table)), " ever kept",
    if (nrow(shown) < nrow(table)) sprintf("; the top %d are shown", nrow(shown)),
    ". The dashed line is the share needed."
  )
  ggplot2::ggplot(shown, ggplot2::aes(.data$frequency, .data$rank, fill = .data$status)) +
    ggplot2::geom_col(width = 0.7, orientation = "y", position = "identity") +
    share_scales(shown, needed) +
    ggplot2::labs(x = title, fill = NULL, caption = caption)
}

#' The top of a tidied selection, with each term's `rank` and `status`
#' @noRd
bars_to_show <- function(table, max_terms) {
  shown <- utils::head(table, max_terms)
  shown$rank <- seq_len(nrow(shown))
  shown$status <- factor(ifelse(shown$selected, "Selected", "Not selected"), c("Selected", "Not selected"))
  shown
}

#' What goes with bars from 0 to 1: their names, their colours, and a line at the share that is `needed`
#' @param margin Number: the room left of 0.
#' @noRd
share_scales <- function(shown, needed, margin = 0) {
  list(
    ggplot2::geom_vline(xintercept = needed, linetype = "dashed"),
    ggplot2::scale_fill_manual(values = c(Selected = plot_colours[1], `Not selected` = plot_colours[8])),
    ggplot2::scale_x_continuous(limits = c(0, 1), expand = ggplot2::expansion(c(margin, 0.02))),
    name_axis(shown), term_theme()
  )
}

#' The shares of a long selection are a block of full bars, which says nothing, so this draws its largest coefficients
#' @param table The tidied selection.
#' @noRd
plot_strongest <- function(selection, table, max_terms) {
  table <- table[table$term %in% selection$selected, ]
  table$estimate <- data.table::fcoalesce(unname(stats::coef(selection)[table$term]), 0)
  shown <- utils::head(table[order(-abs(table$estimate)), ], max_terms)
  shown <- shown[order(-shown$estimate), ]
  shown$rank <- seq_len(nrow(shown))
  ggplot2::ggplot(shown, ggplot2::aes(.data$estimate, .data$rank)) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey50") +
    ggplot2::geom_segment(ggplot2::aes(xend = 0, yend = .data$rank), colour = plot_colours[1]) +
    ggplot2::geom_point(colour = plot_colours[1], size = 2) +
    name_axis(shown) +
    ggplot2::labs(
      x = if (is_average(selection)) "Mean coefficient" else "Penalised coefficient",
      caption = sprintf("%s selected; the %d largest coefficients are shown.", format_count(nrow(table)), nrow(shown))
    ) +
    term_theme()
}

name_axis <- function(table) {
  labels <- paste0(ifelse(is_later_member(table), "+ ", ""), concept_label(table$term, table$name, 36))
  ggplot2::scale_y_reverse(NULL, breaks = table$rank, labels = labels, expand = c(0, 0.3))
}
