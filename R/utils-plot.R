# What every figure shares.

# Okabe and Ito's palette, which stays distinct under colour blindness.
plot_colours <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")

plot_theme <- function() {
  ggplot2::theme_bw(base_size = 11) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      legend.position = "bottom",
      # The last tick's label may overhang the panel.
      plot.margin = ggplot2::margin(6, 14, 6, 6),
      plot.title.position = "plot",
      plot.caption.position = "plot"
    )
}

# For a figure with a row for each term.
term_theme <- function() {
  plot_theme() + ggplot2::theme(panel.grid.major.y = ggplot2::element_blank())
}

#' Call a function that builds a figure, so that the figure holds its arguments and nothing else
#'
#' A ggplot keeps the frame that it was built in. A method's frame leads to its caller's, and so to the user's notes and
#' ids, as does any argument that is not yet evaluated.
#' @noRd
draw <- function(builder, ...) {
  do.call(builder, list(...), envir = baseenv())
}

#' A figure that says why there is nothing to draw
#' @param text String.
#' @noRd
empty_plot <- function(text) {
  ggplot2::ggplot() +
    ggplot2::annotate("text", x = 0, y = 0, label = text) +
    ggplot2::theme_void()
}

#' "Name (CUI)" on one line, with long names cut short
#' @param term,name Character vectors.
#' @param width Whole number: the most columns of a name beside a plain CUI. A longer term leaves it fewer.
#' @noRd
concept_label <- function(term, name, width = 45) {
  # The term says so too, and is never cut.
  plain <- sub(" \\(negated\\)$", "", name)
  short <- cut_text(gsub("[[:space:]]+", " ", plain), pmax(width - pmax(nchar(term) - 8, 0), 8))
  as.character(ifelse(is.na(name) | name == term, term, sprintf("%s (%s)", short, term)))
}

wrap_caption <- function(text) {
  paste(strwrap(text, 90), collapse = "\n")
}

# plot() is what many try first.
#' @export
plot.cui_selection <- function(x, ...) {
  print(autoplot(x, ...))
}

#' @export
plot.cui_odds_ratios <- plot.cui_selection

#' @export
plot.cui_performance <- plot.cui_selection

#' @export
plot.cui_comparison <- plot.cui_selection

#' @export
plot.cui_resamples <- plot.cui_selection

#' @export
plot.cui_study <- plot.cui_selection
