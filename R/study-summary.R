#' Summarise, tabulate and plot a study
#'
#' These methods give the odds ratios from the held-out rows, whose intervals are valid. Those from the training rows,
#' as in the paper, are in `paper_table(study, 3)`.
#'
#' @param object,x A [cui_study()].
#' @param type String. For `tidy()`, `"odds_ratios"` or `"performance"`. For `autoplot()`, one of the types of
#'   [autoplot.cui_performance()]; `"pr"` is the paper's Figure 5, and `"roc"` its Figure 6.
#' @param threads Whole number: how many threads to use. The default is the option `cuiselect.threads`, or else every
#'   available core.
#' @param ... Must be empty.
#' @return `summary()` gives a list of the study's `odds_ratios` and `performances`, and `comparisons`: the result of
#'   [compare_models()] for the first model against each other one. `tidy()` gives the data frame of [odds_ratios()] or
#'   of the test metrics, with a column for the `model`. `autoplot()` gives a ggplot with a curve for each model.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' study <- cui_study(data, repeats = 5, seed = 1, threads = 2)
#' summary(study, threads = 2)
#' tidy(study, "performance")
#' autoplot(study, "roc")
#' @method summary cui_study
#' @export
summary.cui_study <- function(object, ..., threads = default_threads()) {
  rlang::check_dots_empty()
  performances <- object$performances
  comparisons <- lapply(rlang::set_names(names(performances)[-1]), function(name) {
    pair <- c(names(performances)[1], name)
    compare_models(performances[[1]], performances[[name]], pair, seed = object$settings$seed, threads = threads)
  })
  fields <- list(odds_ratios = object$odds_ratios, performances = performances, comparisons = comparisons)
  fields$refitted <- object$refitted
  new_result(fields, "summary.cui_study")
}

#' @rdname summary.cui_study
#' @export
tidy.cui_study <- function(x, type = c("odds_ratios", "performance"), ...) {
  rlang::check_dots_empty()
  tables <- lapply(refitted(if (rlang::arg_match(type) == "odds_ratios") x$odds_ratios else x$performances), tidy)
  model <- rep(as.character(names(tables)), vapply(tables, nrow, 1L))
  data.frame(c(list(model = model), do.call(rbind, unname(tables))))
}

#' Leave out the results of the sets that had too many terms to refit
#' @noRd
refitted <- function(results) {
  drop_nulls(results)
}

describe_unrefitted <- function(odds_ratios) {
  sprintf(
    "%s has too many terms to refit, so it has no odds ratios, and its performance is that of its penalised model.",
    setdiff(names(odds_ratios), names(refitted(odds_ratios)))
  )
}

# `NULL` unless the study's models are averages.
describe_average <- function(study) {
  if (!is.null(study$refitted[[1]])) {
    "Performance is that of the model average, which uses more than the selected concepts."
  }
}

describe_empty <- function(selections) {
  empty <- Filter(function(selection) count_selected(selection) == 0, selections)
  sprintf("The %s model selected no concept. %s", names(empty), vapply(empty, advice_for, ""))
}

#' @export
tidy.summary.cui_study <- tidy.cui_study

#' @rdname summary.cui_study
#' @export
autoplot.cui_study <- function(object, type = c("pr", "roc", "calibration", "decision", "subgroups"), ...) {
  rlang::check_dots_empty()
  plot_performances(object$performances, rlang::arg_match(type))
}

#' @method print cui_study
#' @export
print.cui_study <- function(x, ...) {
  print_text(
    "Study of ", x$settings$outcome, " in ", format_count(x$cohort$rows[3]), " rows: ", format_count(x$cohort$rows[1]),
    " for training and ", format_count(x$cohort$rows[2]), " held out (seed ", sprintf("%d", x$settings$seed), ")."
  )
  print_held_out(x$odds_ratios, rows = 10)
  cat("\n")
  print_top(study_overview(x))
  lapply(describe_average(x), print_text)
  lapply(describe_empty(x$selections), print_text)
  if (NROW(x$checks) > 0) {
    print_text("The data's checks found: ", toString(x$checks$check), "; see $checks.")
  }
  print_text("See summary(), paper_table(), autoplot() and write_report().")
  invisible(x)
}

#' @method print summary.cui_study
#' @export
print.summary.cui_study <- function(x, ...) {
  print_held_out(x$odds_ratios, rows = 20)
  cat("\nPerformance on the held-out rows:\n")
  print_top(metric_table(x$performances))
  lapply(describe_average(x), print_text)
  for (comparison in x$comparisons) {
    area <- tidy(comparison)[tidy(comparison)$metric == "auc_roc", ]
    print_text(
      "ROC area, ", paste(names(comparison$performances), collapse = " minus "), ": ",
      format_interval(area$estimate, area$conf.low, area$conf.high), "; p-value ", format_p_value(area$p.value), "."
    )
  }
  invisible(x)
}

print_held_out <- function(odds_ratios, rows) {
  lapply(describe_unrefitted(odds_ratios), print_text)
  odds_ratios <- refitted(odds_ratios)
  terms <- union_of_terms(odds_ratios)
  if (NROW(terms) == 0) {
    return(if (!is.null(terms)) print_text("No concepts were selected."))
  }
  per_unit <- any(unlist(lapply(odds_ratios, attr, "per_unit")))
  print_text("Odds ratios", if (per_unit) " (per unit)", " with 95% intervals, from the held-out rows:")
  columns <- lapply(odds_ratios, function(table) {
    shown <- format_odds_ratios(table)[match(terms$term, table$term)]
    replace(shown, is.na(shown), "")
  })
  strongest <- order(do.call(pmin, c(
    unname(lapply(odds_ratios, function(table) table$p.value[match(terms$term, table$term)])),
    na.rm = TRUE
  )))
  print_terms(terms$term[strongest], terms$name[strongest], lapply(columns, `[`, strongest), "Concept", rows = rows)
  if (any(vapply(odds_ratios, notes_a_finding, NA))) {
    print_text("Concepts with the same odds ratio may be one finding; see the notes of tidy().")
  }
}

#' Every term of several tables of odds ratios, once, in order of CUI
#' @noRd
union_of_terms <- function(tables) {
  terms <- do.call(rbind, lapply(unname(tables), `[`, c("term", "name", "semtypes", "cases", "controls")))
  terms <- terms[!duplicated(terms$term), ]
  terms[order(as.character(terms$term), method = "radix"), ]
}

#' Metrics with their intervals, as text: a row for each metric and a column for each model
#' @noRd
metric_table <- function(performances, metrics = performances[[1]]$metrics$metric) {
  columns <- lapply(performances, function(performance) {
    rows <- performance$metrics[match(metrics, performance$metrics$metric), ]
    format_interval(rows$estimate, rows$conf.low, rows$conf.high)
  })
  list2DF(c(list(Measure = unname(metric_labels[metrics])), columns))
}

study_overview <- function(study) {
  columns <- Map(
    function(selection, candidates) format_count(c(candidates, count_selected(selection))),
    study$selections, study$candidates
  )
  counts <- list2DF(c(list(Measure = c("Candidate concepts", "Selected concepts")), columns))
  rbind(counts, metric_table(study$performances, c("auc_roc", "auc_pr")))
}
