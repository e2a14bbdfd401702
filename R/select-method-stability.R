# Complementary-pairs stability selection (Shah and Samworth 2013).

#' @section Options of stability selection:
#' `method = "stability"` bounds the expected number of false selections. It fits both halves of `pairs` random splits
#' until `q` concepts have entered, and keeps those that a share `cutoff` of the halves have.
#' * `q`, `cutoff`, `pfer`: numbers, of which `pfer` is the bound. Any two give the third. Those left out are filled in
#'   with `pfer = 1`, then `cutoff = 0.65`.
#' * `pairs`: a whole number, how many times to halve the rows. The default is 50. Each half is stratified by the
#'   outcome.
#' * `assumption`: what the bound assumes of the selection frequencies of noise concepts: `"unimodal"` (the default),
#'   `"r-concave"` (a smaller bound) or `"none"` (Meinshausen and Buhlmann's).
#' @name select_cuis
NULL

method_stability <- function() {
  list(
    run = run_stability, summarise = summarise_stability, describe = describe_stability, advise = advise_stability,
    min_docs = 1, plots = list(frequency = plot_half_shares, path = plot_selection_path)
  )
}

run_stability <- function(task, alpha, ..., q = NULL, cutoff = NULL, pfer = NULL, pairs = 50,
                          assumption = c("unimodal", "r-concave", "none"), scaling = NULL) {
  call <- task$call
  refuse_arguments(intersect(task$given, c("dfmax", "pmax")), "stability", call)
  setup <- selection_setup(task, alpha, scaling, ...)
  check_number(pairs, 2, 1e5, whole = TRUE, call = call)
  assumption <- rlang::arg_match(assumption, error_call = call)
  control <- stability_control(q, cutoff, pfer, candidate_count(setup), pairs, assumption, call)
  halves <- draw_folds(setup$y, task$input$group, 2, pairs, TRUE, call)
  found <- select_by_stability(setup, task$input, halves, control, task$threads, call)
  c(found, list(foldid = halves, settings = c(list(alpha = alpha), control, setup$settings)))
}

#' @param setup,input The results of `enet_setup()` and `model_input()`.
#' @param halves Matrix of 1s and 2s with a column for each pair.
#' @param control The result of `stability_control()`.
#' @noRd
select_by_stability <- function(setup, input, halves, control, threads, call) {
  if (setup$alpha == 0) {
    cli::cli_abort("Stability selection needs {.arg alpha} above 0: ridge keeps every column.", call = call)
  }
  check_training_classes(halves, setup, "Stability selection fits halves of the data, so it needs more rows.", call)
  check_class_sizes(setup, call)
  setup$pmax <- control$q + sum(setup$penalty == 0)
  setup$stop_on_plateau <- FALSE
  tallies <- over_workers(
    fold_plans(halves, setup), cpp_tally_selections,
    setup = for_workers(setup), threads = threads, label = "Fitting halves", grain = cpp_grains()$pairs, call = call
  )
  total <- function(field) Reduce(`+`, lapply(tallies, `[[`, field))
  if (total("unconverged") > 0) {
    abort_unconverged(setup, "The fit to a half", call)
  }
  terms <- input$features$terms$term
  frequency <- stats::setNames(total("counts") / (2 * ncol(halves)), terms)
  path <- training_path(setup, call)
  if (length(path$lambda) == 0) {
    report_path(path, setup, call)
  }
  beta <- path_coefficients(path, terms)
  list(
    selected = terms[frequency >= control$cutoff - rounding_slack | setup$penalty == 0 & frequency > 0],
    lambda = numeric(), frequency = frequency, penalised = penalised_model(path, beta, ncol(beta)),
    path = list(lambda = path$lambda, beta = beta[frequency > 0, , drop = FALSE])
  )
}

# A column that is never non-zero cannot be selected, and must not dilute the bound.
candidate_count <- function(setup) {
  sum(setup$penalty > 0 & is.finite(setup$penalty) & document_counts(setup$x) > 0)
}

summarise_stability <- function(selection) {
  settings <- selection$settings
  c(
    sprintf(
      "Rule: among the first %d to enter in at least %g%% of %d half-samples, with alpha = %g.",
      as.integer(settings$q), 100 * settings$cutoff, 2L * as.integer(settings$pairs), settings$alpha
    ),
    sprintf("Expected false selections: at most %.2g (assumption: %s).", settings$pfer, settings$assumption)
  )
}

advise_stability <- function(selection) {
  "Try a larger `pfer`, or method = \"bayes\" if near-duplicates split the vote. tidy() lists the nearest misses."
}

describe_stability <- function(selections) {
  settings <- selections[[1]]$settings
  setting <- function(name) for_each_selection(selections, function(selection) selection$settings[[name]])
  c(describe_elastic_net(selections), paste0(
    "Stability selection used ", count_of(settings$pairs, "complementary pair"), " of half-samples",
    sprintf(", with %s kept whole", whole_units(settings)), ". The number of concepts taken from each was at most ",
    setting("q"), ", and the share of half-samples needed to keep a concept was ", setting("cutoff"),
    ". The bound on the expected number of false selections (assumption: ", settings$assumption, ") was ",
    setting("pfer"), "."
  ))
}

plot_half_shares <- function(selection, max_terms) {
  plot_frequencies(selection, max_terms, selection$settings$cutoff, "Share of half-samples")
}
