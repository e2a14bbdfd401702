# The report's methods say "five-fold".
threshold_folds <- 5

#' Take a split through select, refit and evaluate
#' @param options A named list of arguments for `select_cuis()`.
#' @param settings A list: `seed`, `decision_threshold`, `resamples` and perhaps `by`.
#' @return A list: `selection` and its own performance, `penalised`; the refitted `model`, unless the selection has too
#'   many terms; and the `performance` to report. That is the refit's, unless there is none or the selection is an
#'   average of models, which predicts better. The refit's is then `refitted`.
#' @noRd
run_pipeline <- function(split, options, settings, threads) {
  folds <- new.env()
  measure <- function(fit) {
    threshold <- settings$decision_threshold
    if (is_target(threshold)) {
      threshold <- find_threshold(fit, split$train, NULL, threshold, settings$seed, threshold_folds, threads, folds)
    }
    evaluate(
      fit, split, threshold = threshold, by = settings$by, resamples = settings$resamples, seed = settings$seed,
      threads = threads
    )
  }
  selection <- rlang::inject(select_cuis(split, !!!options, seed = settings$seed, threads = threads))
  result <- list(selection = selection, penalised = measure(selection))
  if (length(selection$selected) > max_refit_terms) {
    cli::cli_warn(c(
      "A selection has {format_count(length(selection$selected))} terms, and at most {format_count(max_refit_terms)} can
       be refitted. It has no odds ratios, and its performance is that of its penalised model.",
      i = "Select fewer with a larger {.arg alpha}, or with {.code method = \"stability\"}."
    ))
    return(c(result, list(model = NULL, performance = result$penalised)))
  }
  model <- refit(selection, split, threads = threads)
  if (is_average(selection)) {
    return(c(result, list(model = model, performance = result$penalised, refitted = measure(model))))
  }
  c(result, list(model = model, performance = measure(model)))
}

#' Check the arguments that are passed on to `select_cuis()`
#' @param refused Character vector: those of `per_row_remedies` that cannot be used.
#' @noRd
pipeline_options <- function(..., refused, call = caller_env()) {
  options <- list(...)
  if (!rlang::is_named2(options)) {
    cli::cli_abort("Every argument for {.fn select_cuis} must be named.", call = call)
  }
  for (arg in intersect(names(drop_nulls(options)), refused)) {
    cli::cli_abort(c(
      "A study cannot use {.arg {arg}} here: a vector of values does not follow its rows into a split.",
      i = per_row_remedies[[arg]]
    ), call = call)
  }
  options
}

per_row_remedies <- c(
  offset = "Give the variable to {.fn cui_data} as one of {.arg covariates}.",
  weights = "Put them in the labels, and name that column in {.arg weights} of {.fn cui_data}.",
  foldid = "To keep rows in one fold, give {.fn cui_data} their {.arg group}."
)
