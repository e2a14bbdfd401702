# From a label table to checked columns, with one row per document.

#' @param labels A data frame, or the path of a file.
#' @param columns Named list of the user's column names: `id`, `outcome`, `unit`, `group`, `weights`, `covariates` and
#'   `keep`.
#' @return A list: `event`; and `table`, with a row per document: `doc`, `row` (the id of the row that it goes to) and
#'   the `row_fields`.
#' @noRd
as_labels <- function(labels, columns, event, encoding, impute = FALSE, call = caller_env()) {
  window <- attr(labels, "window")
  labels <- as_table(labels, unlist(columns, use.names = FALSE), encoding, "labels", call, what = "label file")
  values <- lapply(rlang::set_names(unique(unlist(columns))), function(name) {
    labels[[find_column(name, names(labels), call)]]
  })
  if (!is.null(columns$outcome)) {
    refuse_survival(values[[columns$outcome]], columns$outcome, call)
  }
  doc <- as_id(values[[columns$id]], columns$id, call)
  # A patient with no note in the window stands in for one, under a name that no id has.
  has_no_note <- is.na(doc) & !is.null(window)
  doc[has_no_note] <- paste(as_id(values[[columns$unit %||% columns$id]], "unit", call)[has_no_note], "")
  kept <- labelled_rows(doc, values, columns$id, call)
  doc <- doc[kept]
  text_of <- function(name) {
    if (!is.null(name)) check_filled(as_id(values[[name]], name, call)[kept], name, doc, call)
  }
  coded <- if (!is.null(columns$outcome)) {
    as_outcome(text_of(columns$outcome), event, both = FALSE, arg = columns$outcome, call = call)
  }
  table_of <- function(names, convert) {
    if (length(names) > 0) list2DF(lapply(rlang::set_names(names), function(name) convert(values[[name]][kept], name)))
  }
  table <- new_table(list(
    doc = doc, row = text_of(columns$unit) %||% doc, y = coded$y, group = text_of(columns$group),
    weights = if (!is.null(columns$weights)) as_weights(values[[columns$weights]][kept], columns$weights, doc, call),
    covariates = table_of(columns$covariates, function(value, name) {
      as_imputable(value, name, doc, impute, call)
    }),
    kept = table_of(columns$keep, function(value, name) as_kept(value, name, call))
  ), length(doc))
  check_agreement(doc, table, columns, call)
  if (!is.null(columns$unit)) {
    check_agreement(table$row, table, columns, call)
  }
  if (!is.null(coded)) {
    # A factor is the user's own choice, and may be meant for `penalize_covariates = TRUE`.
    from_text <- !vapply(values[columns$covariates], is.factor, NA)
    remedy <- "If it is a measurement, write it as plain numbers. Otherwise merge its categories, or leave it out."
    check_level_counts(vapply(table$covariates[from_text], nlevels, 0L), coded$y, remedy, call)
  }
  table$has_no_note <- has_no_note[kept]
  list(table = take_rows(table, !duplicated(doc)), event = coded$event)
}

#' The rows that have an id. Those without must be empty.
#' @noRd
labelled_rows <- function(doc, values, id, call) {
  blank <- which(is.na(doc))
  filled <- Reduce(`|`, lapply(values, function(value) !is.na(as_id(value[blank], id, call))))
  if (any(filled)) {
    cli::cli_abort(c(
      "{.arg labels} has {sum(filled)} row{?s} with no {.field {id}}, first row {blank[filled][1]} below the header.",
      i = "Give each row its id, or remove it. But if it came from {.fn window_notes}, pass that result as it is."
    ), call = call)
  }
  if (length(blank) == length(doc)) {
    cli::cli_abort("{.arg labels} has no rows.", call = call)
  }
  which(!is.na(doc))
}

check_filled <- function(value, name, doc, call, remedy = "Fill in the values, or remove those rows.") {
  blank <- if (is.numeric(value)) !is.finite(value) else is.na(value)
  if (any(blank)) {
    cli::cli_abort(c(
      "{.field {name}} is missing{if (any(is.infinite(value))) ' or infinite' else ''} for {sum(blank)} row{?s} of
       {.arg labels}: {some_cells(doc[blank])}.",
      i = remedy
    ), call = call)
  }
  value
}

#' Rows that share a key must have the same unit, outcome, group, weight, covariates and kept columns
#' @noRd
check_agreement <- function(key, labels, columns, call) {
  if (!anyDuplicated(key)) {
    return(invisible())
  }
  first <- match(key, key)
  values <- c(list(labels[["row"]], labels$y, labels$group, labels$weights), labels$covariates, labels$kept)
  names <- c(columns[c("unit", "outcome", "group", "weights")], names(labels$covariates), names(labels$kept))
  for (k in seq_along(values)) {
    codes <- as_codes(values[[k]])
    conflicts <- unique(key[codes != codes[first]])
    if (length(conflicts) > 0) {
      cli::cli_abort(c(
        "{length(conflicts)} id{?s} {?has/have} duplicate rows with conflicting {.field {names[[k]]}}:
         {some_cells(conflicts)}.",
        i = "The labels for one document, and for the documents of one {.arg unit}, must agree."
      ), call = call)
    }
  }
}
