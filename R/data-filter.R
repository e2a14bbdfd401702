#' Keep concepts of some semantic types, or remove some by CUI
#'
#' Neither filter looks at the documents or the outcome, so it is safe to filter before splitting. To leave out rare
#' concepts use `min_docs` in [select_cuis()], which counts on the training rows only.
#'
#' @param data A [cui_data()], or a split of one.
#' @param semtypes Character vector of semantic types: abbreviations, TUIs or full names. A concept is kept if it has
#'   any of them. `NULL` keeps every type.
#' @param exclude Character vector of CUIs to remove, such as the artefacts that [triggers()] flags. Removing a CUI also
#'   removes its negated column.
#' @return `data`, with the same rows and fewer concepts.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' filter_cuis(data, semtypes = paper_semtypes(), exclude = c("C3838679", "C4084795"))
#' @export
filter_cuis <- function(data, semtypes = NULL, exclude = NULL) {
  check_class(data, c("cui_data", "cui_split"), "cui_data")
  if (inherits(data, "cui_split")) {
    data <- checked_split(data)
  }
  kept <- kept_concepts(training_side(data)$concepts, semtypes, exclude)
  take_concepts(data, kept)
}

take_concepts <- function(data, columns) {
  over_sides(data, function(side) side[, columns])
}

kept_concepts <- function(concepts, semtypes, exclude, call = caller_env()) {
  kept <- rep(TRUE, nrow(concepts))
  if (!is.null(semtypes)) {
    present <- unlist(strsplit(unique(concepts$semtypes), ",", fixed = TRUE))
    semtypes <- check_semtypes(semtypes, also = present, call = call)
    untyped <- is.na(concepts$semtypes) | !nzchar(concepts$semtypes)
    if (any(untyped) && all(untyped)) {
      cli::cli_abort(c(
        "No concept has a semantic type.",
        i = "Give the mentions a {.field semtypes} column, or leave out {.arg semtypes}."
      ), call = call)
    }
    if (any(untyped)) {
      cli::cli_inform("Left out {sum(untyped)} concept{?s} with no semantic type: {some_of(concepts$term[untyped])}.")
    }
    kept <- has_semtype(concepts$semtypes, semtypes)
  }
  if (!is.null(exclude)) {
    exclude <- as_id(exclude, "exclude", call)
    unknown <- setdiff(exclude, c(concepts$term, concepts$cui))
    if (length(unknown) > 0) {
      cli::cli_warn("{length(unknown)} CUI{?s} in {.arg exclude} {?is/are} not in the data: {some_of(unknown)}.")
    }
    kept <- kept & !concepts$term %in% exclude & !concepts$cui %in% exclude
  }
  if (!any(kept)) {
    cli::cli_warn("No concept is left.")
  }
  kept
}

#' The document-by-concept matrix
#'
#' Gives the data's concepts as a matrix, for use with other tools. Covariates and weights are not in it: they are in
#' `data$covariates` and `data$weights`.
#'
#' @param data A [cui_data()].
#' @param weighting String: `"binary"` for presence, `"count"` for mentions, or `"tfidf"`. TF-IDF multiplies counts by
#'   `log((1 + rows) / (1 + rows with the concept)) + 1`, then scales every row to the mean Euclidean length. It is
#'   learnt from the rows of `data`; to learn it from training rows alone, use `weighting` in [select_cuis()].
#' @return A sparse `dgCMatrix`, with ids as row names and CUIs as column names.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' cui_matrix(data)[1:4, 1:5]
#' cui_matrix(data, "count")[1:4, 1:5]
#' @export
cui_matrix <- function(data, weighting = "binary") {
  if (inherits(data, "cui_split")) {
    cli::cli_abort("{.arg data} is a split. Pass its {.code $train} or its {.code $test}.")
  }
  check_class(data, "cui_data", "cui_data")
  weight_counts(data$counts, rlang::arg_match(weighting, weightings))
}
