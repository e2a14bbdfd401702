#' Choose a threshold for a wanted precision or recall
#'
#' With a rare outcome, few rows or none reach a probability of 0.5. This finds a threshold without looking at the test
#' rows. It divides the training rows into folds. For each fold it repeats the whole fit, selection included, on the
#' other folds, and predicts the fold that was left out. So the fit is made `nfolds` more times.
#'
#' A recalibrated fit repeats only its last calibration. If none of the rows trained the fit, as at a new site, its own
#' predictions are used.
#'
#' The test rows' precision or recall will scatter around the target, widely if there are few cases.
#'
#' @inheritParams recalibrate
#' @param split A split, whose training rows are used; a [cui_data()]; or a matrix.
#' @param precision,recall A number between 0 and 1: the target. Give only one of them. For `precision` the result is
#'   the threshold with the most recall that reaches it; for `recall`, the highest that reaches it.
#' @param nfolds Whole number: how many folds. Groups and copied notes stay in one fold, and each fold has its share of
#'   the cases.
#' @param ... Must be empty.
#' @inheritParams select_cuis
#' @return A number, for the `threshold` of [evaluate()][evaluate.cui_model()] and of `predict(type = "class")`.
#' @seealso [threshold_table()]
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' split <- split_data(data, seed = 1)
#' selection <- select_cuis(split, repeats = 5, seed = 1, threads = 2)
#' threshold <- choose_threshold(selection, split, precision = 0.9, seed = 1, threads = 2)
#' evaluate(selection, split, threshold = threshold, threads = 2)
#' @export
choose_threshold <- function(fit, split, precision = NULL, recall = NULL, seed = NULL, ..., y = NULL, nfolds = 5,
                             threads = default_threads()) {
  rlang::check_dots_empty()
  check_fit(fit)
  rlang::check_required(split)
  if (is.null(precision) == is.null(recall)) {
    cli::cli_abort("Give one of {.arg precision} and {.arg recall}.")
  }
  metric <- if (is.null(recall)) "precision" else "recall"
  wanted <- check_number(precision %||% recall, 0, 1, arg = metric)
  check_number(nfolds, min = 2, whole = TRUE)
  find_threshold(fit, training_side(split), y, rlang::set_names(wanted, metric), seed, nfolds, threads)
}

#' @param target A number, named `"precision"` or `"recall"`.
#' @param selections An environment that keeps each fold's selection, so that a selection and its refit can share them.
#' @noRd
find_threshold <- function(fit, data, y, target, seed, nfolds, threads, selections = new.env(), call = caller_env()) {
  rows <- rows_with_event(data, y, fit$event, "train", "both", call)
  rows$probability <- if (is.null(fit$memories) || any(seen_rows(fit, rows))) {
    with_optional_seed(seed, out_of_fold(fit, data, rows, nfolds, threads, selections, call), call)
  } else {
    check_new_patients(fit, rows, call)
    if (isTRUE(fit$features$is_partial)) {
      cli::cli_inform(
        c(i = "A model from a file does not know its training rows. If these were, choose with the fit itself.")
      )
    }
    stats::predict(fit, data, type = "response")
  }
  threshold_for(rows, names(target), target[[1]], call)
}

out_of_fold <- function(fit, data, rows, nfolds, threads, selections, call) {
  if (inherits(data, "cui_data") && !inherits(fit, "cui_predictor")) {
    data <- with_fit_concepts(data, fit$features)
  }
  fit_again <- refitter(fit, rows, threads, selections, call)
  fold <- draw_folds(rows$y, rows$group, nfolds, 1, TRUE, call)[, 1]
  probability <- numeric(length(fold))
  for (k in cli::cli_progress_along(seq_len(nfolds), "Predicting each fold")) {
    part <- function(rows) data[rows, , drop = FALSE]
    # A fold's own separation or unseen levels are no news about the fit.
    probability[fold == k] <- suppressWarnings(suppressMessages({
      again <- fit_again(part(fold != k), if (!inherits(data, "cui_data")) rows$y[fold != k], as.character(k))
      stats::predict(again, part(fold == k), type = "response")
    }))
  }
  probability
}

#' The concepts that the fit could choose among, pooled as they were for it. A study's model has only its set's.
#' @noRd
with_fit_concepts <- function(data, features) {
  data[c("counts", "concepts", "merged")] <- c(
    merge_columns(data$counts, data$concepts, features$merged), list(features$merged)
  )
  data[, colnames(data) %in% features$terms$term]
}

#' @return A function of some rows, their outcomes and their fold's name, which makes `fit` as it was made.
#' @noRd
refitter <- function(fit, rows, threads, selections, call) {
  if (inherits(fit, "cui_predictor")) {
    step <- fit$calibrations[[length(fit$calibrations)]]
    base <- new_predictor(
      fit$features, fit$draws, utils::head(fit$calibrations, -1), fit$event, utils::head(fit$memories, -1)
    )
    if (any(seen_rows(base, rows))) {
      cli::cli_abort("A recalibrated fit needs the rows that it was recalibrated on, or new ones.", call = call)
    }
    return(function(x, y, fold) recalibrate(base, x, names(step$levels), step$slope))
  }
  recipe <- fit$recipe
  if (is.null(recipe) || length(recipe$lost) > 0) {
    cli::cli_abort(c(
      "The fit cannot be made again on each fold.",
      x = if (is.null(recipe)) "An earlier release saved it." else "Its {.arg {recipe$lost}} cannot be repeated.",
      i = "Select again, with any groups, weights and covariates in {.fn cui_data}."
    ), call = call)
  }
  if (!is.null(recipe$concepts)) {
    return(function(x, y, fold) refit(recipe$concepts, x, y, weighting = recipe$weighting, threads = threads))
  }
  function(x, y, fold) {
    selections[[fold]] <- selections[[fold]] %||% rlang::inject(select_cuis(x, y, !!!recipe$options, threads = threads))
    if (inherits(fit, "cui_model")) refit(selections[[fold]], x, y, threads = threads) else selections[[fold]]
  }
}

fewest_threshold_cases <- 10

#' @param rows A list with `y`, `probability` and perhaps `weights`.
#' @return The middle of the gap below the score that reaches `wanted`.
#' @noRd
threshold_for <- function(rows, metric, wanted, call = caller_env()) {
  curve <- pr_curve(rows)[-1, ]
  reached <- which(curve[[metric]] >= wanted - 1e-12 & curve$recall > 0)
  if (length(reached) == 0) {
    cli::cli_abort(c(
      "No threshold reaches a precision of {wanted}; the best is {signif(max(curve$precision), 2)}.",
      i = "Ask for less, or for a {.arg recall}."
    ), call = call)
  }
  step <- if (metric == "recall") reached[1] else reached[which.max(curve$recall[reached])]
  cases <- sum(rows$y[rows$probability >= curve$threshold[step]])
  if (cases < fewest_threshold_cases) {
    cli::cli_warn("The threshold rests on only {cases} case{?s}, so new rows may fall well short of its {metric}.")
  }
  mean(c(curve$threshold, 0)[step + 0:1])
}
