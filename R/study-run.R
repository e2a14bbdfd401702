#' Run the paper's protocol
#'
#' Splits the data once. Then, for each set of candidate concepts, it selects on the training rows, refits, and measures
#' on the test rows. Every set gets the same split and the same folds, so their results can be compared in pairs.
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
#' @param seed Whole number. `NULL` draws one from R's random stream; the study records it either way.
#' @param threads Whole number. The default is `getOption("cuiselect.threads", parallelly::availableCores())`.
#' @return A `cui_study`, which holds no ids and no text from the notes. These fields are lists, named as `sets` is:
#'   * `$selections`, `$models`;
#'   * `$odds_ratios`, from the held-out rows, and `$training_odds_ratios`, the paper's;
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

has_semtypes <- function(concepts) {
  !all(concepts$semtypes %in% c(NA, ""))
}

#' What the methods text must know of the data
#' @noRd
describe_inputs <- function(split) {
  train <- split$train
  list(
    outcome = train$outcome, event = train$event, negation = train$negation, omit = train$omit,
    flags = union(train$flags, split$test$flags), covariates = names(train$covariates),
    tagging = shared_tagging(list(train$tagging, split$test$tagging)), unit = if (!is.null(train$notes)) train$id,
    window = train$window, test_window = split$test$window, merged = length(train$merged),
    imputed = unique(names(Filter(anyNA, c(train$covariates, split$test$covariates)))),
    umls = has_semtypes(train$concepts) && all(grepl(cui_pattern, train$concepts$cui)),
    weighted = c(train = !is.null(train$weights), test = !is.null(split$test$weights))
  )
}

#' How many documents there are, and how many the four patients with the most have between them
#' @noRd
count_documents <- function(split) {
  sizes <- unlist(lapply(list(split$train, split$test), function(side) {
    notes <- if (is.null(side$notes)) rep(1, nrow(side)) else tabulate(match(side$notes, rownames(side)), nrow(side))
    # With no groups, copies of a note are all that is known to be one patient's.
    rowsum(notes, side$group %||% link_rows(row_table(side), rownames(side))$cluster)
  }))
  c(all = sum(sizes), largest_patients = sum(utils::head(sort(sizes, decreasing = TRUE), 4)))
}

check_sets <- function(sets, call = caller_env()) {
  valid <- is.list(sets) && length(sets) > 0 && rlang::is_named(sets) &&
    all(vapply(sets, are_strings, NA, min.len = 1, null.ok = TRUE))
  if (!valid || anyDuplicated(column_prefix(names(sets)))) {
    cli::cli_abort(c(
      "{.arg sets} must be a list of character vectors, with distinct names.",
      i = "For example, {.code list(Mental = c(\"mobd\", \"menp\"), All = NULL)}."
    ), call = call)
  }
}

# A model's name as it starts a column's name.
column_prefix <- function(name) {
  fold_case(make.names(name))
}

cui_pattern <- "^C[0-9A-Z][0-9]{6}"

is_cui_set <- function(set) {
  any(grepl(cui_pattern, set))
}

#' @return A logical vector: is each concept in the set?
#' @noRd
concepts_in_set <- function(concepts, set, name, call) {
  by_cui <- is_cui_set(set)
  if (!is.null(set) && !by_cui && !has_semtypes(concepts)) {
    cli::cli_abort(c(
      "The set {.val {name}} is of semantic types, and no concept has one.",
      i = "Leave out {.arg sets} to use every concept, or add the types with {.fn name_cuis}."
    ), call = call)
  }
  kept <- if (by_cui) concepts$cui %in% set | concepts$term %in% set else kept_concepts(concepts, set, NULL, call)
  if (!any(kept)) {
    cli::cli_abort("No concept in the data belongs to the set {.val {name}}.", call = call)
  }
  unknown <- if (by_cui) setdiff(set, c(concepts$cui, concepts$term))
  if (length(unknown) > 0) {
    cli::cli_inform("Not in the data, from the set {.val {name}}: {some_of(unknown)}.")
  }
  kept
}

count_cohort <- function(split) {
  count <- function(side) c(rows = nrow(side), cases = sum(side$y), groups = length(unique(side$group)))
  counts <- rbind(count(split$train), count(split$test))
  cohort <- data.frame(part = c("Training", "Test", "All"), rbind(counts, colSums(counts)))
  if (is.null(split$train$group) || is.null(split$test$group)) cohort[1:3] else cohort
}

#' Table 2's counts
#' @param semtypes Character vector: each candidate concept's types.
#' @noRd
count_semtypes <- function(semtypes, sets) {
  types <- unlist(strsplit(semtypes[!is.na(semtypes)], ",", fixed = TRUE))
  by_type <- !any(vapply(sets, function(set) is.null(set) || is_cui_set(set), NA))
  listed <- unique(if (by_type) check_semtypes(unlist(sets, use.names = FALSE), also = types) else types)
  concepts <- tabulate(match(types, listed), length(listed))
  table <- data.frame(
    semtype = as.character(listed), name = semtype_names(listed), concepts = concepts,
    percent = 100 * concepts / length(semtypes)
  )
  structure(table[order(-concepts), ], row.names = seq_along(listed), total = length(semtypes))
}

#' Full names for comma-joined abbreviations
#' @noRd
semtype_names <- function(semtypes) {
  vapply(strsplit(as.character(semtypes), ",", fixed = TRUE), function(types) {
    full <- semantic_types$name[match(types, semantic_types$abbreviation)]
    paste(stats::na.omit(data.table::fcoalesce(full, types)), collapse = "; ")
  }, "")
}
