# Were new rows' concepts found and counted as the training rows' were?

check_same_counting <- function(features, rows, call) {
  moved <- as.character(features$merged[names(rows$merged)])
  is_used <- names(rows$merged) %in% features$terms$term | rows$merged %in% features$terms$term
  if (any(is_used & !(moved[seq_along(rows$merged)] == rows$merged) %in% TRUE)) {
    cli::cli_abort(
      "The data's concepts were pooled otherwise than in training. Leave out {.fn merge_cuis}.", call = call
    )
  }
  if (!is.null(features$window) && !is.null(rows$window) && any(features$window != rows$window)) {
    cli::cli_warn(
      "The data's window has {.arg before} and {.arg after} of {rows$window} days, but in training {features$window}."
    )
  }
  for (arg in c("negation", "omit")) {
    if (!is.null(features[[arg]]) && !identical(features[[arg]], rows[[arg]])) {
      cli::cli_abort(c(
        "The data has {.code {arg} = {deparse1(rows[[arg]])}}, but the training data had
         {.code {deparse1(features[[arg]])}}.",
        i = "Give {.fn cui_data} the same {.arg {arg}} as in training."
      ), call = call)
    }
  }
}

#' Which rows have none of `columns`?
#' @noRd
blank_rows <- function(counts, columns) {
  as.vector(counts %*% replace(numeric(ncol(counts)), columns, 1)) == 0
}

# The share of rows that are expected to have no known concept: for a fit that did not record its own; at the least, for
# data with hardly any concepts; and for a model's file, which has only its own concepts.
blank_shares <- c(unrecorded = 0.5, least = 0.02, from_file = 0.98)

# More such rows than that are remarked on only if they are this unlikely.
blank_p_value <- 1e-4

# Rows with no known concept all get the intercept, which looks like a prediction. A few such rows are ordinary, as
# many as in training; more mean another vocabulary.
check_shared_concepts <- function(features, counts, vocabulary, call) {
  blank <- sum(blank_rows(counts, colnames(counts) %in% vocabulary))
  if (blank <= nrow(counts) / 2 || length(vocabulary) == 0) {
    return(invisible())
  }
  share <- if (isTRUE(features$is_partial)) {
    blank_shares[["from_file"]]
  } else {
    has_few <- sum(document_counts(counts) > 0) < 3
    max(features$blank_share %||% blank_shares[["unrecorded"]], if (has_few) blank_shares[["least"]])
  }
  if (stats::pbinom(blank - 1, nrow(counts), share, lower.tail = FALSE) > blank_p_value) {
    return(invisible())
  }
  remedy <- c(i = "Check that the notes went through the same tool, vocabulary and filters as the training notes.")
  if (blank == nrow(counts)) {
    cli::cli_abort(c("The data shares no concept with the training data.", remedy), call = call)
  }
  if (share < 0.1) {
    cli::cli_warn(c("{blank} of {nrow(counts)} rows have no concept that the training data had.", remedy))
  }
}
