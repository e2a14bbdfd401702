# The user's own split, and what its sides must not share.

#' @param test The result of `eval_test()`.
#' @param used Character vector: the names in its expression. Its values may be ids, so they are not recorded.
#' @noRd
own_split <- function(data, test, used, overlap, call = caller_env()) {
  if (is.logical(test)) {
    by <- intersect(used, names(data$kept))
    time <- if (length(by) == 1) data$kept[[by]]
    later <- inherits(time, c("Date", "POSIXt")) && any(test) && !all(test) &&
      isTRUE(max(time[!test]) < min(time[test]))
    return(new_split(data[!test, ], data[test, ], list(kind = "given", by = by, later = later), overlap, call))
  }
  check_has_outcome(test, call = call)
  differing <- intersect(differing_arguments(data, test), c("event", "negation", "omit", "covariates", "merge_cuis"))
  if (is_same_event(data$event, test$event)) {
    differing <- setdiff(differing, "event")
  }
  if (length(differing) > 0) {
    cli::cli_abort(c(
      "{.arg data} and {.arg test} differ in {.arg {differing}}.",
      i = "Make both with the same arguments to {.fn cui_data}."
    ), call = call)
  }
  check_group_spelling(data$rows$group, test$rows$group, call)
  sides <- with_same_concepts(data, test)
  new_split(sides[[1]], sides[[2]], list(kind = "external"), overlap, call)
}

# Two extracts of one database may write a patient's id differently.
check_group_spelling <- function(train, test, call) {
  plain <- function(id) gsub("^0+(?=.)|[.]0+$", "", fold_case(id), perl = TRUE)
  test <- setdiff(test, train)
  twin <- train[match(plain(test), plain(train))]
  alike <- which(!is.na(twin))
  if (length(alike) > 0) {
    cli::cli_abort(c(
      "{length(alike)} group{?s} of {.arg test} may also be in {.arg data}, written differently:
       {some_cells(test[alike[1]])} and {some_cells(twin[alike[1]])}.",
      i = "Write each person's id in one way. If they are different people, put a prefix on the ids of one cohort."
    ), call = call)
  }
}

# Training on 0/1 and testing on yes/no is unambiguous.
is_same_event <- function(a, b) {
  events <- unique(fold_label(c(a, b)))
  length(events) < 2 || all(events %in% vapply(known_outcomes, `[`, "", 2))
}

#' The rows of two `cui_data`s, one below the other, even if some ids are the same
#' @return A list: `counts`, with rows numbered, and `concepts`.
#' @noRd
stack_counts <- function(a, b) {
  ids <- as.character(seq_len(nrow(a) + nrow(b)))
  parts <- Map(function(data, rows) {
    list(counts = `rownames<-`(data$counts, rows), concepts = data$concepts)
  }, list(a, b), list(ids[seq_len(nrow(a))], ids[nrow(a) + seq_len(nrow(b))]))
  if (identical(a$concepts, b$concepts)) {
    return(list(counts = rbind(parts[[1]]$counts, parts[[2]]$counts), concepts = a$concepts))
  }
  add_counts(parts, ids)
}

with_same_concepts <- function(a, b) {
  if (identical(colnames(a), colnames(b))) {
    return(list(a, b))
  }
  both <- stack_counts(a, b)
  Map(function(data, rows) {
    counts <- `rownames<-`(both$counts[rows, , drop = FALSE], rownames(data))
    new_cui_data(list(counts = counts, concepts = both$concepts), row_table(data), data, data$notes)
  }, list(a, b), list(seq_len(nrow(a)), nrow(a) + seq_len(nrow(b))))
}

#' Both sides of a split as one `cui_data` with no ids, to count and check. It has what both sides have.
#' @noRd
whole_data <- function(split) {
  rows <- bind_rows(lapply(list(split$train, split$test), function(side) {
    table <- row_table(side)
    table[names(table) != "kept"]
  }))
  new_cui_data(stack_counts(split$train, split$test), rows, split$train)
}

#' Which rows of the side `losing` belong to a patient of the other side?
#' @param sides A list of `train` and `test`.
#' @noRd
shared_patients <- function(sides, losing, overlap, call) {
  own <- sides[[losing]]
  other <- sides[[setdiff(names(sides), losing)]]
  rows <- row_table(own)
  others <- row_table(other)
  # Two cohorts may number their notes alike, so an id means the same row only if the notes agree. A unit is a stay.
  twin <- match(rownames(own), rownames(other))
  agrees <- rows$content == others$content[twin]
  is_twin <- !is.na(twin) & (all(agrees, na.rm = TRUE) || !is.null(own$notes)) |
    rows$key %in% stats::na.omit(others$key)
  in_both <- if (is.null(rows$group)) logical(nrow(rows)) else rows$group %in% others$group
  if (overlap == "error" && any(is_twin | in_both)) {
    ids <- unique(if (any(in_both)) rows$group[in_both] else rownames(own)[is_twin])
    cli::cli_abort(c(
      "{length(ids)} {if (any(in_both)) 'group' else 'row'}{cli::qty(length(ids))}{?s} {?is/are} on both sides of the
       split, so the test rows would not be new to the model: {some_cells(ids)}.",
      i = "In {.fn split_data}, {.code overlap = \"drop_test\"} leaves out their test rows, and
           {.code overlap = \"drop_train\"} their training rows.",
      i = "If two cohorts use the same ids for different people, put a prefix on the ids of one."
    ), call = call)
  }
  is_twin | in_both
}

#' Which rows of the side `losing` are copies of a note on the other side?
#' @noRd
shared_notes <- function(sides, losing) {
  train <- row_table(sides$train)
  copied <- if (sides$test$copies == "link") intersect(train$content[train$evidence > 0], row_table(sides$test)$content)
  row_table(sides[[losing]])$content %in% copied
}
