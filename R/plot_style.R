# What every figure shares.

# Okabe and Ito's palette, which stays distinct under colour blindness.
plot_colours <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")

plot_theme <- function() {
  ggplot2::theme_bw(base_size = 11) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      legend.position = "bottom",
      plot.title.position = "plot",
      plot.caption.position = "plot"
    )
}

#' A figure that says why there is nothing to draw
#' @param text String.
#' @noRd
empty_plot <- function(text) {
  ggplot2::ggplot() +
    ggplot2::annotate("text", x = 0, y = 0, label = text) +
    ggplot2::theme_void()
}

#' "Name (CUI)", with long names cut short
#' @param term,name Character vectors.
#' @param width Whole number: the most characters of a name.
#' @noRd
concept_label <- function(term, name, width = 45) {
  short <- ifelse(nchar(name) > width, paste0(substr(name, 1, width - 3), "..."), name)
  as.character(ifelse(is.na(name) | name == term, term, sprintf("%s (%s)", short, term)))
}
