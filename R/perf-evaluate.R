#' Measure a model on test rows
#'
#' `evaluate(model, x, y, threshold = 0.5)` predicts the rows of `x` and gives the confusion matrix and metrics, with
#' intervals. Given a selection in place of a refitted model, it measures the selection's
#' [own model][predict.cui_selection()].
#'
#' @section Training rows:
#' A fit knows the rows that selected or fitted it. A split whose test rows include any of them is an error, and so are
#' other data that mix them with new rows. The training rows alone can be evaluated, and the result says what they are.
#'
#' Rows taken from the same [cui_data()] are always recognised, if it has at least 20 rows, and so are other rows of
#' their patients. Rows that were read again, renamed or passed as a matrix are recognised by their concepts, in three
#' cases: when they are all the training rows together; when a row has at least 10 concepts and is too unusual to be
#' matched by chance; and, for shorter rows of a length at which training rows seldom match each other, when over a
#' quarter of the rows match.
#'
#' @inheritSection score_predictions Metrics
#' @inheritSection score_predictions Intervals
#' @param x,model,data The model and the rows, in that order, or named `model` and `x`. The model is a `cui_model` from
#'   [refit()][refit.cui_selection()], a `cui_selection` from [select_cuis()], or the result of [recalibrate()] or
#'   [read_model()]. The rows are a split, whose test rows are used; a [cui_data()], whose groups are resampled whole
#'   and whose weights are used; or a matrix or data frame.
#' @param y Vector with two classes: the outcome, for a matrix or data frame only.
#' @param by Character vector: kept columns or covariates, such as sex or site. Each of their levels, up to 30, is also
#'   measured by itself, at the same threshold. Intervals are wide in a small subgroup, and a difference between two is
#'   not tested.
#' @param threshold Number between 0 and 1: a row with at least this probability is predicted to be an event.
#' @inheritParams score_predictions
#' @inherit score_predictions return
#' @seealso [autoplot.cui_performance()], [compare_models()], [score_predictions()]
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' split <- split_data(data, seed = 1)
#' selection <- select_cuis(split, repeats = 5, seed = 1, threads = 2)
#' evaluate(refit(selection, split), split, threads = 2)
#' glance(evaluate(selection, split, resamples = 0))
#' @export
evaluate.cui_model <- function(x, data, y = NULL, threshold = 0.5, ..., by = NULL, level = 0.95, resamples = 2000,
                               seed = 1, threads = default_threads()) {
  rlang::check_dots_empty()
  if (missing(data)) {
    cli::cli_abort("Give the rows to evaluate on after the model, as in {.code evaluate(model, split)}.")
  }
  is_split <- inherits(data, "cui_split")
  if (is_split) {
    data <- checked_split(data)
    check_held_out(x, data)
  }
  # Only predict() knows which of a data frame's columns must be numbers.
  rows <- rows_with_event(if (is.data.frame(data)) complete_numbers(data) else data, y, x$event, "test", "any")
  probability <- stats::predict(x, data, type = "response")
  # A model from a file cannot vouch for the rows.
  kind <- if (!is_split) training_or_new(x, rows) else if (!isTRUE(x$features$is_partial)) "held-out"
  check_not_calibrated_by(x, test_side(data))
  columns <- if (length(by) > 0) subgroup_columns(test_side(data), by)
  performance <- new_performance(rows, probability, threshold, level, resamples, seed, threads, kind)
  performance$subgroups <- if (length(by) > 0) subgroup_metrics(performance, columns, threads)
  performance
}

check_not_calibrated_by <- function(fit, data, call = caller_env()) {
  used <- unlist(lapply(fit$calibrations, function(step) names(step$levels)))
  if (inherits(data, "cui_data") && isTRUE(data$outcome %in% used)) {
    cli::cli_abort(c(
      "The fit uses {.field {data$outcome}} as a predictor, so it cannot be measured against that.",
      i = "Give the rows their reviewed outcome with {.fn relabel}."
    ), call = call)
  }
}

complete_numbers <- function(table) {
  numbers <- Filter(function(column) is_numeric_or_logical(column) && all(is.finite(column)), as.data.frame(table))
  data.matrix(numbers[!duplicated(names(numbers))])
}

#' @return `"training"` if every row trained the fit, and `NULL` if none did. A mixture would flatter it.
#' @noRd
training_or_new <- function(fit, rows, call = caller_env()) {
  seen <- seen_rows(fit, rows)
  if (any(seen) && !all(seen)) {
    abort_seen(fit, seen, "of these {length(seen)} rows", c(
      i = "Evaluate on the split that it was trained on, or leave those rows out. The first is row {which(seen)[1]},
           and {.code rlang::last_error()$rows} has all.",
      i = "If they are other people's notes that happen to be the same,
           give {.fn cui_data} {.code copies = \"ignore\"}."
    ), call)
  }
  if (all(seen)) {
    return("training")
  }
  check_new_patients(fit, rows, call)
}

#' @rdname evaluate.cui_model
#' @export
evaluate.cui_selection <- evaluate.cui_model

#' @rdname evaluate.cui_model
#' @export
evaluate.cui_predictor <- evaluate.cui_model

# The generic calls its first argument `x`, so evaluate(model, x = rows) dispatches on the rows.
#' @rdname evaluate.cui_model
#' @export
evaluate.cui_split <- function(x, model, ...) {
  if (missing(model) || !inherits(model, fit_classes)) {
    cli::cli_abort(c(
      "{.arg model} must be the result of {.fn refit} or {.fn select_cuis}.",
      i = "For another classifier, give its predictions to {.fn score_predictions}."
    ))
  }
  evaluate(model, x, ...)
}

#' @export
evaluate.cui_data <- evaluate.cui_split

#' @export
evaluate.matrix <- evaluate.cui_split

#' @export
evaluate.Matrix <- evaluate.cui_split # nolint: object_name_linter.

#' @export
evaluate.data.frame <- evaluate.cui_split
