# Performance within each level of some columns.

# More levels than this are ids, measurements or dates, which results must not hold.
most_subgroups <- 30

# A level of more characters than this may be text from a note.
longest_subgroup <- 80

#' @return A data frame of factors, with "(missing)" for `NA`.
#' @noRd
subgroup_columns <- function(data, by, call = caller_env()) {
  columns <- row_columns(data, by, "by", call = call)
  list2DF(Map(function(value, name) {
    if (identical(as_codes(value), data$group)) {
      cli::cli_abort(
        "{.field {name}} names the groups, such as patients, whose ids results must not hold.", call = call
      )
    }
    levels <- as.character(sort(unique(value), method = "radix"))
    if (length(levels) > min(most_subgroups, length(value) / 2) || any(nchar(levels) > longest_subgroup)) {
      cli::cli_abort(c(
        "{.field {name}} has {length(levels)} distinct value{?s} in {length(value)} row{?s}, or long text, so it does
         not make subgroups.",
        i = "Keep a column of up to {most_subgroups} short categories, such as age bands from {.fn cut}."
      ), call = call)
    }
    factor(data.table::fcoalesce(as.character(value), "(missing)"), c(levels, if (anyNA(value)) "(missing)"))
  }, columns, names(columns)))
}

#' @param columns The result of `subgroup_columns()`.
#' @return A data frame: `by`, `subgroup`, its `rows` and `cases`, and the metrics.
#' @noRd
subgroup_metrics <- function(performance, columns, threads, call = caller_env()) {
  measure <- function(rows, subgroup, by) {
    part <- list(y = performance$y[rows], group = performance$group[rows], weights = performance$weights[rows])
    found <- suppressWarnings(new_performance(
      part, performance$probability[rows], performance$threshold, performance$level, performance$resamples,
      performance$seed, threads, call = call
    ))
    data.frame(by, subgroup, rows = length(rows), cases = sum(part$y), found$metrics)
  }
  tables <- Map(
    function(column, by) Map(measure, split(seq_along(column), column), levels(column), by), columns, names(columns)
  )
  data.frame(do.call(rbind, unname(unlist(tables, recursive = FALSE))), row.names = NULL)
}

subgroup_metric_names <- c("auc_roc", "recall", "precision", "observed_expected")

#' A row for each subgroup, as text
#' @noRd
format_subgroups <- function(subgroups) {
  first <- subgroups[subgroups$metric == "auc_roc", ]
  columns <- lapply(rlang::set_names(subgroup_metric_names, metric_labels[subgroup_metric_names]), function(metric) {
    rows <- subgroups[subgroups$metric == metric, ]
    format_interval(rows$estimate, rows$conf.low, rows$conf.high, function(x) sprintf("%.2f", x))
  })
  list2DF(c(list(Subgroup = paste0(first$by, ": ", first$subgroup), Rows = format_count(first$rows),
    Cases = format_count(first$cases)), columns))
}

plot_subgroups <- function(performances) {
  tables <- lapply(unname(performances), `[[`, "subgroups")
  if (any(lengths(tables) == 0)) {
    return(empty_plot("There are no subgroups. Give evaluate() their column as `by`."))
  }
  points <- data.frame(model = rep(names(performances) %||% "", vapply(tables, nrow, 0L)), do.call(rbind, tables))
  points <- points[points$metric %in% subgroup_metric_names, ]
  label <- paste0(points$by, ": ", points$subgroup)
  points$label <- factor(label, rev(unique(label)))
  points$metric <- factor(points$metric, subgroup_metric_names, metric_labels[subgroup_metric_names])
  ggplot2::ggplot(points, ggplot2::aes(.data$estimate, .data$label, colour = .data$model)) +
    ggplot2::geom_pointrange(
      ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high),
      position = ggplot2::position_dodge(0.5), na.rm = TRUE, show.legend = length(tables) > 1, size = 0.3
    ) +
    ggplot2::facet_wrap("metric", scales = "free_x") +
    ggplot2::scale_colour_manual(NULL, values = rep_len(plot_colours, length(tables))) +
    ggplot2::labs(x = sprintf("Estimate, with its %g%% interval", 100 * performances[[1]]$level), y = NULL) +
    plot_theme() +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(1.2, "lines"))
}
