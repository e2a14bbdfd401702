# A cui_data keeps all that it knows of its rows in one table, `rows`: `y`, `group` (text), `weights`, the tables
# `covariates` and `kept`, and the fingerprints of data-copies.R. Users read and set the first five as fields.

row_fields <- c("y", "group", "weights", "covariates", "kept")

# What cui_data() was told, and what its mentions had. Every subset shares these.
data_settings <- c(
  "event", "outcome", "negation", "omit", "flags", "copies", "id", "weights_name", "tagging", "window", "flow",
  "merged", "relabelled"
)

#' @param part A list: `counts` and `concepts`.
#' @param rows The table of rows.
#' @param settings A list with the fields named in `data_settings`.
#' @param notes Character vector: where notes are pooled, the row of each, named by the note's id.
#' @noRd
new_cui_data <- function(part, rows, settings, notes = NULL) {
  new_result(c(
    list(counts = part$counts, concepts = part$concepts, rows = rows, notes = notes),
    lapply(rlang::set_names(data_settings), function(name) settings[[name]])
  ), "cui_data")
}

#' @export
`$.cui_data` <- function(x, name) {
  if (!name %in% row_fields) {
    return(saved_field(x, name))
  }
  value <- saved_field(x, "rows")[[name]]
  if (name == "group") as_codes(value) else value
}

#' @export
`[[.cui_data` <- function(x, i, ...) {
  if (rlang::is_string(i)) `$.cui_data`(x, i) else NextMethod()
}

#' @export
`$<-.cui_data` <- function(x, name, value) { # nolint: object_name_linter.
  fields <- unclass(as_current(x))
  if (name %in% row_fields) {
    fields$rows[[name]] <- if (!is.null(value)) as_row_field(value, name, rownames(x))
    if (name == "group" && !is.null(fields$rows$key)) {
      fields$rows <- with_patient_keys(fields$rows, fields$rows$key)
    }
  } else {
    fields[name] <- list(value)
  }
  structure(fields, class = class(x))
}

#' @export
`[[<-.cui_data` <- function(x, i, value) {
  if (rlang::is_string(i)) `$<-.cui_data`(x, i, value) else NextMethod()
}

as_row_field <- function(value, name, ids, call = caller_env()) {
  check_row_count(value, length(ids), arg = name, call = call)
  switch(name,
    y = as_outcome(value, both = FALSE, arg = name, call = call)$y,
    group = check_filled(as_id(value, name, call), name, ids, call),
    weights = as_weights(value, name, ids, call),
    as.data.frame(value)
  )
}

#' The same data with rows and groups known by number alone, and no kept columns
#' @noRd
without_ids <- function(data) {
  rows <- row_table(data)
  rows$group <- data$group
  rows$kept <- NULL
  counts <- data$counts
  rownames(counts) <- as_codes(rownames(counts))
  new_cui_data(list(counts = counts, concepts = data$concepts), rows, data)
}
