#' Give rows the outcome that a chart review found
#'
#' Replaces the outcome, and keeps the old one as a kept column under its own name, so that [recalibrate()] can use a
#' billing code as a predictor. Every row of `data` must have been reviewed: leaving out the charts that were hard to
#' judge would bias what follows.
#'
#' @param data A [cui_data()], such as [sample_charts()] gives.
#' @param labels A data frame, or the path of a file. It may have rows that `data` lacks.
#' @param outcome String: its column with the reviewed outcome. The name must differ from the old outcome's.
#' @param id String: its column that matches `rownames(data)`. The default has the name that it had in [cui_data()].
#' @inheritParams cui_data
#' @return `data`, with the new outcome.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' reviews <- data.frame(hadm_id = rownames(data)[1:4], confirmed = c("yes", "no", "no", "yes"))
#' relabel(data[1:4, ], reviews, "confirmed")
#' @export
relabel <- function(data, labels, outcome, id = data$id, event = NULL, encoding = "UTF-8") {
  check_class(data, "cui_data", "cui_data")
  check_string(outcome)
  check_string(id)
  if (fold_name(outcome) %in% fold_name(c(data$outcome, names(data$covariates)))) {
    cli::cli_abort("The data already has {.field {outcome}}. Give the reviewed outcome a name of its own.")
  }
  labels <- as_table(labels, c(id, outcome), encoding, "labels", rlang::current_env())
  ids <- as_id(labels[[find_column(id, names(labels), rlang::current_env())]], id)
  absent <- setdiff(rownames(data), ids)
  if (length(absent) > 0) {
    hint <- near_miss(setdiff(ids, rownames(data)), absent, "data")
    cli::cli_abort(c(
      "{length(absent)} row{?s} of {.arg data} {?is/are} not in {.arg labels}: {some_cells(absent)}.",
      i = if (is.null(hint)) "Review them, or take the reviewed rows with {.code data[ids, ]}." else "{hint}"
    ))
  }
  reviewed <- as_labels(take_rows(labels, ids %in% rownames(data)), list(id = id, outcome = outcome), event, encoding)
  if (!is.null(data$y)) {
    data$kept <- list2DF(replace(c(data$kept), data$outcome, list(data$y)))
  }
  data$y <- reviewed$table$y[match(rownames(data), reviewed$table$doc)]
  data[c("outcome", "event", "relabelled")] <- list(outcome, reviewed$event, TRUE)
  data
}

is_relabelled <- function(data) {
  inherits(data, c("cui_data", "cui_split")) && isTRUE(training_side(data)$relabelled)
}

#' Kept columns and covariates, by name
#' @param also_outcome Flag: may the outcome be one of them?
#' @return A data frame.
#' @noRd
row_columns <- function(data, names, arg, also_outcome = FALSE, call = caller_env()) {
  if (!inherits(data, "cui_data")) {
    cli::cli_abort("{.arg {arg}} needs a {.fn cui_data} or a split, which hold such columns.", call = call)
  }
  columns <- c(
    data$kept, data$covariates, if (also_outcome && !is.null(data$y)) rlang::set_names(list(data$y), data$outcome)
  )
  absent <- if (is.character(names)) setdiff(names, names(columns)) else describe_value(names)
  if (length(absent) > 0) {
    cli::cli_abort(c(
      "The data has no column {some_cells(absent)}, which {.arg {arg}} needs.",
      i = "Name it in {.arg keep} of {.fn cui_data}.",
      i = if (length(columns) > 0) "It has {some_of(names(columns), 12)}."
    ), call = call)
  }
  list2DF(columns[unique(names)])
}
