#' Subset, combine and tabulate concept data
#'
#' `x[i, j]` takes rows and concepts. Taking rows keeps every concept, and concepts always stay in sorted order.
#'
#' `rbind()` combines batches, matching concepts by CUI and groups by their ids. Where the batches were made with
#' `unit`, rows of one unit are pooled. A document that is in two batches is an error.
#'
#' @param x A [cui_data()].
#' @param i,j Logical, numeric or character vectors: the rows and the concepts.
#' @param drop,deparse.level Ignored.
#' @param ... For `rbind()`, `cui_data` objects made with the same arguments. Otherwise ignored.
#' @return `[` and `rbind()` give a `cui_data`. `tidy()` gives a data frame with a row per concept: `term`, `cui`,
#'   `name`, `semtypes`, `mentions`, `documents` (the rows that have it) and, if there is an outcome, how many of those
#'   are `cases` and `controls`.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' dim(data)
#' data[data$y == 1, ]
#' rbind(data[1:10, ], data[11:30, ])
#' head(tidy(data))
#' @name cui_data-methods
NULL

#' @rdname cui_data-methods
#' @export
dim.cui_data <- function(x) {
  dim(x$counts)
}

#' @rdname cui_data-methods
#' @export
dimnames.cui_data <- function(x) {
  dimnames(x$counts)
}

#' @rdname cui_data-methods
#' @export
`[.cui_data` <- function(x, i, j, ..., drop = FALSE) {
  if (nargs() - as.integer(!missing(drop)) != 3) {
    cli::cli_abort("Take rows with {.code data[i, ]} and concepts with {.code data[, j]}.")
  }
  part <- list(counts = x$counts, concepts = x$concepts)
  rows <- row_table(x)
  notes <- x$notes
  if (!missing(j)) {
    j <- sort(unique(as_positions(j, colnames(x), "concept")))
    part <- list(counts = part$counts[, j, drop = FALSE], concepts = take_rows(part$concepts, j))
  }
  if (!missing(i)) {
    i <- as_positions(i, rownames(x), "row")
    part$counts <- part$counts[i, , drop = FALSE]
    rows <- take_rows(rows, i)
    notes <- notes[notes %in% rownames(x)[i]]
  }
  new_cui_data(part, rows, x, notes)
}

as_positions <- function(index, names, what, call = caller_env()) {
  if (is.logical(index) && !length(index) %in% c(1, length(names))) {
    cli::cli_abort("A logical index needs a value for each {what}: {length(names)}, not {length(index)}.", call = call)
  }
  by_name <- is.character(index) || is.factor(index)
  positions <- if (by_name) match(index, names) else seq_along(names)[index]
  unknown <- if (by_name) index[is.na(positions)] else index[is.na(index) | index > length(names)]
  if (length(unknown) > 0) {
    cli::cli_abort("The data has no {what} {some_names(unique(unknown))}.", call = call)
  }
  positions
}

#' @rdname cui_data-methods
#' @export
rbind.cui_data <- function(..., deparse.level = 1) {
  batches <- unname(drop_nulls(list(...)))
  check_batches_alike(batches)
  gather <- function(take) do.call(c, lapply(batches, take))
  notes <- gather(function(batch) batch$notes)
  ids <- gather(rownames)
  documents <- if (is.null(notes)) ids else names(notes)
  repeated <- repeated_values(documents)
  if (length(repeated) > 0) {
    cli::cli_abort(c(
      "{length(repeated)} document{?s} {?is/are} in more than one batch: {some_cells(repeated)}.",
      i = "To give every batch the whole label table, use {.code missing = \"drop\"}."
    ))
  }
  data <- batches[[1]]
  data$flags <- intersect(mention_flags, gather(function(batch) batch$flags))
  data$tagging <- shared_tagging(lapply(batches, function(batch) batch$tagging))
  rows <- bind_rows(lapply(batches, row_table))
  columns <- list(unit = NULL, outcome = data$outcome, group = "group", weights = data$weights_name)
  check_agreement(ids, rows, columns, rlang::current_env())
  # A unit that spans batches has other concepts than any of its parts.
  rows$content[ids %in% ids[duplicated(ids)]] <- NA
  part <- add_counts(batches, unique(ids))
  # What one batch dropped, another may hold.
  data$window <- if (!is.null(data$window)) replace(data$window, "counts", list(NULL))
  data$flow <- c(labelled = nrow(part$counts), no_output = 0L)
  new_cui_data(part, fingerprint_rows(take_rows(rows, !duplicated(ids)), part$counts, data$copies), data, notes)
}

check_batches_alike <- function(batches, call = caller_env()) {
  for (k in seq_along(batches)) {
    check_class(batches[[k]], "cui_data", "cui_data", arg = "...", call = call)
    differing <- differing_arguments(batches[[1]], batches[[k]])
    if (length(differing) > 0) {
      cli::cli_abort(c(
        "Batches 1 and {k} differ in {.arg {differing}}.",
        i = "Make every batch with the same arguments to {.fn cui_data}."
      ), call = call)
    }
  }
}

#' The arguments of `cui_data()` in which two of its results differ
#' @noRd
differing_arguments <- function(a, b) {
  shapes <- lapply(list(a, b), function(data) {
    types <- function(table) {
      type <- vapply(table, function(column) if (is.numeric(column)) "numeric" else class(column)[1], "")
      type[order(as.character(names(type)))]
    }
    list(
      outcome = fold_name(data$outcome), event = fold_label(data$event), negation = data$negation, omit = data$omit,
      unit = if (!is.null(data$notes)) fold_name(data$id), group = is.null(data$rows$group), copies = data$copies,
      weights = is.null(data$weights), covariates = types(data$covariates), keep = types(data$kept),
      merge_cuis = data$merged, window_notes = window_reach(data$window)
    )
  })
  names(which(!mapply(identical, shapes[[1]], shapes[[2]])))
}

#' @rdname cui_data-methods
#' @export
tidy.cui_data <- function(x, ...) {
  table <- x$concepts
  table$mentions <- unname(Matrix::colSums(x$counts))
  table$documents <- document_counts(x$counts)
  if (!is.null(x$y)) {
    table[c("cases", "controls")] <- class_counts(x$counts, x$y)
  }
  table
}

#' @rdname cui_data-methods
#' @method print cui_data
#' @export
print.cui_data <- function(x, ...) {
  lapply(describe_data(x), print_text)
  invisible(x)
}

describe_data <- function(data) {
  c(
    sprintf("Concept data: %s (%s) and %s", count_of(nrow(data), "row"), data$id, count_of(ncol(data), "concept")),
    sprintf("Dictionary: %s", data$tagging$dictionary),
    if (!is.null(data$notes)) sprintf("Pooled from %s", count_of(length(data$notes), "note")),
    paste("Outcome:", if (is.null(data$y)) "none" else paste(data$outcome, "=", data$event, "in", share_of(data$y))),
    if (!is.null(data$group)) sprintf("Groups: %s", format_count(max(data$group, 0))),
    if (!is.null(data$weights)) describe_weights(data),
    if (!is.null(data$covariates)) sprintf("Covariates: %s", toString(names(data$covariates), width = 300)),
    if (!is.null(data$kept)) sprintf("Kept columns: %s", toString(names(data$kept), width = 300)),
    if ("negated" %in% data$flags) {
      paste("Negated mentions:", switch(data$negation,
        drop = "dropped", separate = "in their own columns", ignore = "counted as affirmed"
      ))
    },
    if (any(data$omit %in% data$flags)) paste("Mentions left out:", toString(intersect(data$omit, data$flags)))
  )
}

describe_weights <- function(data) {
  paste0(
    sprintf("Sampling weights: from %.3g to %.3g", min(data$weights, Inf), max(data$weights, 0)),
    if (!is.null(data$y)) {
      sprintf("; %.1f%% are cases after weighting", 100 * stats::weighted.mean(data$y, data$weights))
    }
  )
}

share_of <- function(y) {
  sprintf("%s (%.1f%%)", format_count(sum(y)), 100 * sum(y) / max(length(y), 1))
}
