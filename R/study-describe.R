# What a study records of its rows for the report: counts and means, and no ids.

#' @return A data frame: each `step` from the labels to the split, and its `count`.
#' @noRd
count_flow <- function(split) {
  flow <- if (identical(split$train$flow, split$test$flow) && split$settings$kind != "external") split$train$flow
  notes <- if (!is.null(flow)) split$train$window$counts
  sides <- c(nrow(split$train), nrow(split$test))
  left_out <- unlist(split$settings$left_out)
  labelled <- if (is.null(flow)) sum(sides, left_out) else flow[["labelled"]]
  dropped <- if (is.null(flow)) 0 else flow[["no_output"]]
  in_window <- notes[["notes"]] - sum(notes[c("unlabelled", "earlier", "later")])
  used <- length(c(split$train$notes, split$test$notes))
  counts <- c(
    "Notes" = notes[["notes"]], "Left out: of a patient with no label" = notes[["unlabelled"]],
    "Left out: before the window" = notes[["earlier"]], "Left out: after the window" = notes[["later"]],
    "Notes in the window" = if (!is.null(notes)) in_window,
    "Notes analysed" = if (!is.null(notes) && used < in_window) used,
    "Labelled rows" = labelled, "Left out: the text was not processed" = dropped,
    "Left out by the analyst" = labelled - dropped - sum(sides, left_out),
    "Left out: the patient is on the other side of the split" = sum(left_out["patients"], na.rm = TRUE),
    "Left out: a copy is on the other side of the split" = sum(left_out["copies"], na.rm = TRUE),
    "Rows analysed" = sum(sides),
    "Among them, with no note in the window" = if (!is.null(split$train$window) && !is.null(split$test$window)) {
      sum(sides) - length(unique(split$train$notes)) - length(unique(split$test$notes))
    }
  )
  data.frame(step = names(counts), count = unname(counts))[counts > 0, ]
}

#' @param by Character vector: kept columns to describe beside the covariates.
#' @return A data frame with a row for each `part`, `variable` and `level`: its `count` of `rows`; or, for a number,
#'   whose level is `NA`, its `mean` and `sd`.
#' @noRd
count_baseline <- function(split, by, call = caller_env()) {
  sides <- list(Training = split$train, Test = split$test)
  do.call(rbind, unname(Map(function(side, part) {
    columns <- c(
      list(`Concepts in the row` = row_sizes(side$counts)),
      side$covariates[setdiff(names(side$covariates), by)],
      if (length(by) > 0) subgroup_columns(side, by, call)
    )
    do.call(rbind, unname(Map(describe_column, columns, names(columns), part)))
  }, sides, names(sides))))
}

describe_column <- function(value, variable, part) {
  is_number <- is.numeric(value) && !all(value %in% c(0, 1, NA))
  counts <- c(if (!is_number) c(table(value)), if (anyNA(value)) c(`(missing)` = sum(is.na(value))))
  none <- rep(NA_real_, length(counts))
  rows <- data.frame(level = as.character(names(counts)), count = as.integer(counts), mean = none, sd = none)
  if (is_number) {
    known <- value[!is.na(value)]
    rows <- rbind(data.frame(level = NA, count = length(known), mean = mean(known), sd = stats::sd(known)), rows)
  }
  data.frame(part, variable, rows, rows = length(value), row.names = NULL)
}

count_cohort <- function(split) {
  count <- function(side) c(rows = nrow(side), cases = sum(side$y), groups = length(unique(side$group)))
  counts <- rbind(count(split$train), count(split$test))
  cohort <- data.frame(part = c("Training", "Test", "All"), rbind(counts, colSums(counts)))
  if (is.null(split$train$group) || is.null(split$test$group)) cohort[1:3] else cohort
}

# A report shows a trigger only if this many patients must have it. Saved studies' counts depend on it.
trigger_patients <- 5

#' How many documents there are, and how many the four patients with the most have between them
#' @noRd
count_documents <- function(split) {
  sizes <- unlist(lapply(list(split$train, split$test), function(side) {
    notes <- if (is.null(side$notes)) rep(1, nrow(side)) else tabulate(match(side$notes, rownames(side)), nrow(side))
    # With no groups, copies of a note are all that is known to be one patient's.
    rowsum(notes, side$group %||% link_rows(row_table(side), rownames(side))$cluster)
  }))
  c(all = sum(sizes), largest_patients = sum(utils::head(sort(sizes, decreasing = TRUE), trigger_patients - 1)))
}

#' What the methods text must know of the data
#' @noRd
describe_inputs <- function(split) {
  train <- split$train
  list(
    outcome = train$outcome, event = train$event, negation = train$negation, omit = train$omit,
    flags = union(train$flags, split$test$flags), covariates = names(train$covariates),
    tagging = shared_tagging(list(train$tagging, split$test$tagging)), unit = if (!is.null(train$notes)) train$id,
    window = train$window, test_window = split$test$window, merged = length(train$merged),
    imputed = unique(names(Filter(anyNA, c(train$covariates, split$test$covariates)))),
    umls = has_semtypes(train$concepts) && all(grepl(cui_pattern, train$concepts$cui)),
    weighted = c(train = !is.null(train$weights), test = !is.null(split$test$weights))
  )
}
