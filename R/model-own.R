#' Fit a model of your own concepts
#'
#' `refit(c("C0038663", "C0029944"), split)` fits the concepts that a clinician chose, with the data's covariates, as a
#' comparator for a selection. The result is a model like [any other][refit.cui_selection()].
#'
#' @param object Character vector: CUIs, or other columns of the data. Those that no training row has are left out, with
#'   a message.
#' @inheritParams refit.cui_selection
#' @inheritParams select_cuis
#' @param ... Must be empty.
#' @return A `cui_model`.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' split <- split_data(data, seed = 1)
#' evaluate(refit(c("C0038663", "C0438696"), split), split, threads = 2)
#' @export
refit.character <- function(object, x, y = NULL, ..., weighting = NULL, event = NULL, threads = default_threads()) {
  rlang::check_dots_empty()
  rlang::check_required(x)
  split <- if (inherits(x, "cui_split")) checked_split(x)
  rows <- as_rows(split %||% x, y, event = event)
  features <- learn_features(rows, weighting)
  terms <- features$terms
  wanted <- unique(as_merged(stats::na.omit(as_id(object, "object")), features$merged))
  absent <- setdiff(wanted, terms$term)
  if (length(absent) == length(wanted)) {
    cli::cli_abort(
      c("No training row has any of these concepts: {some_cells(absent)}.", i = "Give their CUIs, not names.")
    )
  }
  if (length(absent) > 0) {
    cli::cli_inform("Left out {length(absent)} concept{?s} that no training row has: {some_cells(absent)}.")
  }
  selection <- new_result(list(
    selected = union(setdiff(wanted, absent), terms$term[terms$covariate]), features = features, event = rows$event,
    recipe = list(concepts = wanted, weighting = weighting), memories = list(remember_rows(rows, features))
  ), "cui_selection")
  new_model(selection, rows, split, threads)
}
