#' Run the paper's protocol
#'
#' Runs a whole study as Buckland, Hogan and Chen (2020) did. It splits the data once. Then, for each set of candidate
#' concepts, it selects on the training rows, refits, and measures on the test rows. Every set gets the same split and
#' the same folds, so their results can be compared in pairs.
#'
#' Each model is what [split_data()], [filter_cuis()], [select_cuis()], [refit()][refit.cui_selection()] and
#' [evaluate()][evaluate.cui_model()] give when those that take a seed are given `seed`.
#'
#' It first runs the checks of [summary.cui_data()]. A selection with more terms than `refit()` takes is kept, with a
#' warning: its model and odds ratios are `NULL`, and its performance is that of its penalised model.
#'
#' @param data A [cui_data()] with an outcome, or a split of one, such as your own by site or time.
#' @param sets A named list of concept sets. Each is a character vector of semantic types, a character vector of CUIs,
#'   or `NULL` for every concept. The default is the paper's two models, or every concept if none has a semantic type.
#' @param ... Passed to [select_cuis()], such as `repeats` or `method`.
#' @param prop Number between 0 and 1: the share of rows for training. Not used if `data` is a split.
#' @param decision_threshold Number between 0 and 1: a test row with at least this probability is predicted to be a
#'   case. Or a target, such as `c(precision = 0.9)` or `c(recall = 0.8)`, for which [choose_threshold()] finds each
#'   model's.
#' @param by Character vector: kept columns or covariates whose subgroups are described and measured.
#' @param seed Whole number that fixes the split, the folds and the intervals. `NULL` draws one from R's random stream;
#'   the study records it either way.
#' @param threads Whole number: how many threads to use. The default is the option `cuiselect.threads`, or else every
#'   available core.
#' @return A `cui_study`, which holds no ids and no text from the notes. These fields are lists, named as `sets` is:
#'   * `$selections`, `$models`;
#'   * `$odds_ratios`, from the held-out rows, and `$training_odds_ratios`, from the training rows as in the paper;
#'   * `$performances` of the refitted models, and `$penalised`, those of the selections' own models. With
#'     `method = "bayes"`, both are the model average's, and the refitted models' are `$refitted`.
#'
#'   `$cohort` counts the rows on each side of the split, and `$checks` has what the data's checks found.
#'   `$flow` counts what was left out, and `$baseline` describes the rows.
#'   `$settings` and `$versions` say how the study was run.
#' @seealso [summary.cui_study()], [paper_table()], [write_report()], [resample_pipeline()]
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' study <- cui_study(data, repeats = 5, seed = 1, threads = 2)
#' study
#' paper_table(study, 4)
#' @export
cui_study <- function(data, sets = list(Full = paper_semtypes(), Reduced = paper_semtypes("reduced")), ...,
                      prop = 0.7, decision_threshold = 0.5, by = NULL, seed = NULL, threads = default_threads()) {
  check_class(data, c("cui_data", "cui_split"), "cui_data")
  is_split <- inherits(data, "cui_split")
  if (missing(sets) && !has_semtypes(training_side(data)$concepts)) {
    sets <- list(All = NULL)
  }
  check_sets(sets)
  options <- pipeline_options(..., refused = c("offset", if (!is_split) c("weights", "foldid")))
  check_threshold(decision_threshold, targets = TRUE)
  settings <- list(seed = seed %||% sample.int(1e6, 1), decision_threshold = decision_threshold, resamples = 2000)
  split <- if (is_split) checked_split(data) else split_data(data, prop, seed = settings$seed)
  settings$by <- by
  baseline <- count_baseline(split, by)
  call <- rlang::current_env()
  kept <- Map(function(set, name) {
    concepts_in_set(split$train$concepts, if (!is.null(set)) as_merged(set, split$train$merged), name, call)
  }, sets, names(sets))
  whole <- whole_data(split)
  checks <- rbind(data_problems(whole, examples = FALSE), level_problems(split))
  if (nrow(checks) > 0) {
    inform_plainly("The data's checks found this, which the report will show:", checks$message)
  }

  fits <- lapply(kept, function(columns) {
    fit <- run_pipeline(if (all(columns)) split else take_concepts(split, columns), options, settings, threads)
    ratios <- function(...) if (!is.null(fit$model)) odds_ratios(fit$model, ..., threads = threads)
    list(
      selections = fit$selection, models = fit$model, odds_ratios = ratios(),
      training_odds_ratios = ratios("training", intercept = TRUE), performances = fit$performance,
      penalised = fit$penalised, refitted = fit$refitted
    )
  })
  fields <- lapply(rlang::set_names(names(fits[[1]])), function(field) lapply(fits, `[[`, field))

  occurs <- document_counts(whole$counts) > 0
  new_result(c(fields, list(
    cohort = count_cohort(split), documents = count_documents(split), checks = checks, baseline = baseline,
    flow = count_flow(split), candidates = vapply(kept, function(columns) sum(columns & occurs), 1L),
    semtypes = count_semtypes(whole$concepts$semtypes[Reduce(`|`, kept) & occurs], sets),
    settings = c(
      list(sets = sets, split = split$settings, rng = RNGkind()), settings, describe_inputs(split),
      list(further = fields$selections[[1]]$settings$further)
    ),
    versions = c(cuiselect = format(utils::packageVersion("cuiselect")), R = format(getRversion()))
  )), "cui_study")
}
