odds_ratio_columns <- c(
  "term", "name", "odds_ratio", "conf.low", "conf.high", "p.value", "cases", "controls", "semtypes", "rows", "method",
  "note"
)

#' Odds ratios of the selected concepts
#'
#' Gives each selected term's odds ratio, adjusted for the other terms, with its interval. If the model was refitted on
#' a split, they are estimated afresh on the held-out rows, which took no part in the selection, so the intervals and
#' p-values mean what they say. `rows = "training"` gives those of Buckland, Hogan and Chen (2020), from the rows that
#' chose the concepts: those odds ratios are too far from 1 and their intervals cover the truth too rarely.
#'
#' The fit is by maximum likelihood or, if the rows are separated, with Firth's penalty and penalised profile intervals.
#' Held-out rows get the penalty also when they are few for the model (it has more than 8 terms, and for each term there
#' are under 5 groups with the rarer outcome), because maximum-likelihood intervals then cover too rarely. Where many
#' terms separate the rows together, the penalised likelihood can have several peaks; the limits follow the peak of the
#' estimate, and the widest of them say only that the effect is not known. With hundreds of terms, rounding can decide
#' which peak is reached, so another processor may give other estimates for the rarest concepts.
#'
#' P-values are from the test that the intervals invert, so an interval leaves out 1 exactly when the p-value is below
#' `1 - level`. Neither is adjusted for multiple testing.
#'
#' A term that the rows cannot estimate is `NA`, and `note` says why. With `weighting = "count"` or `"tfidf"`, and for a
#' numeric covariate, an odds ratio is per unit.
#'
#' @section Repeated patients and sampling weights:
#' A patient's rows, and copied notes, are not independent. On held-out rows each term's test statistic is therefore
#' divided by its design effect: the sandwich variance by group over that by row, both corrected for leverage, and at
#' least 1. It is then referred to an F distribution with Satterthwaite's degrees of freedom.
#' Independent rows are left as they are.
#'
#' With sampling weights the estimates are those of `survey::svyglm()`, and the design effect allows for the weights
#' too. `cases` and `controls` still count rows. On training rows with no weights, rows are treated as independent, as
#' in the paper.
#'
#' @section Near-duplicates:
#' Two names for one finding would share its effect, and neither would show it. So on held-out rows, concepts whose
#' correlation on the training rows is at least 0.9 are one term, which a row has if it has any of them. Each keeps its
#' own row of the table, and `note` names the others. If the held-out rows tell them apart (a correlation below 0.5),
#' they are estimated apart. On training rows only identical columns are one term. The findings of a Bayesian
#' selection are one term on any rows, and are listed in the same way.
#'
#' @param model A `cui_model`, from [refit()][refit.cui_selection()].
#' @param rows String: `"held-out"` (or `"test"`) or `"training"`. `NULL` means the held-out rows if there are any.
#' @param level Number between 0 and 1: the confidence level.
#' @param intercept Flag: add a first row for the intercept, the odds when every term is zero?
#' @param firth Flag: `TRUE` always uses Firth's penalty, and `FALSE` only for separated rows. `NULL` is the rule above.
#' @param interval String: `"profile"` for profile-likelihood intervals, or `"wald"`. `NULL` profiles models of up to
#'   50 terms; past that, profiling is slow and Wald intervals cover as well.
#' @param threads Whole number: how many threads to use. The default is the option `cuiselect.threads`, or else every
#'   available core.
#' @return A data frame of class `cui_odds_ratios`, with a row for each selected term:
#'   * `term`, `name`, `semtypes`: the concept or covariate;
#'   * `odds_ratio`, `conf.low`, `conf.high`, `p.value`;
#'   * `cases`, `controls`: how many of the rows used, with and without the event, have the term (`NA` for a numeric
#'     covariate);
#'   * `rows`: `"held-out"` or `"training"`;
#'   * `method`: `"maximum likelihood"` or `"Firth"`;
#'   * `note`: `NA`, or what the reader must know about this row.
#' @seealso [autoplot.cui_odds_ratios()] for the forest plot.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' split <- split_data(data, seed = 1)
#' model <- refit(select_cuis(split, repeats = 5, seed = 1, threads = 2), split)
#' odds_ratios(model, threads = 2)
#' odds_ratios(model, rows = "training", threads = 2)
#' @export
odds_ratios <- function(model, rows = NULL, level = 0.95, intercept = FALSE, firth = NULL,
                        threads = default_threads(), interval = NULL) {
  check_class(model, "cui_model", "refit")
  check_number(level, 0, 1, open = TRUE)
  check_flag(intercept)
  check_flag(firth, null_ok = TRUE)
  rows <- choose_rows(model, rows)
  sample <- if (rows == "training") model$training else model$held_out
  job <- new_job(threads, "Profiling the likelihood")

  table <- model$selected
  table$same_as <- shared_terms(model, sample, near = rows == "held-out")
  table[c("cases", "controls")] <- count_by_outcome(sample, table$covariate)
  if (intercept) {
    table <- rbind(data.frame(
      term = intercept_term, name = intercept_term, semtypes = NA, covariate = FALSE, same_as = intercept_term,
      cases = sum(sample$y), controls = sum(sample$y == 0)
    ), table)
  }
  joined <- replace(sample, "x", list(join_columns(sample$x, table$same_as[table$term %in% colnames(sample$x)])))
  fit <- odds_ratio_fit(model, joined, rows, firth, job)
  interval <- choose_interval(interval, fit)
  estimates <- estimate_terms(model, fit, joined, unique(table$same_as), rows, level, interval, job)
  estimates <- estimates[match(table$same_as, estimates$term), ]
  estimates$note <- note_members(model, table, estimates$note, sample)
  table <- data.frame(table, estimates[-1], rows = rep(rows, nrow(table)), row.names = NULL)[odds_ratio_columns]
  structure(
    with_members(table, model),
    level = level, sample = describe_rows(sample$y, model$event, rows), format_version = format_version,
    per_unit = any(column_totals(sample$x, sample$x@x != 1)[colnames(sample$x) != length_term] > 0),
    interval = interval, design = design_of(sample),
    class = c("cui_odds_ratios", "data.frame")
  )
}

#' @return The result of `fit_logistic()`, or else a list with the `problem` that rules out a fit.
#' @noRd
odds_ratio_fit <- function(model, sample, rows, firth, job, call = caller_env()) {
  if (length(unique(sample$y)) < 2) {
    return(list(problem = sprintf("All the %s rows have the same outcome.", rows)))
  }
  if (length(unique(sample$group)) == 1) {
    return(list(problem = sprintf("All the %s rows are of one group.", rows)))
  }
  firth <- firth %||% (rows == "held-out" && is_crowded(sample))
  if (rows == "training" && (model$firth || !firth)) {
    dependent <- if (ncol(sample$x) >= model$rank) find_dependent(sample$x, job)
    return(c(training_fit(model), list(dependent = dependent)))
  }
  fit_logistic(sample, job, firth, call)
}

choose_rows <- function(model, rows, call = caller_env()) {
  rows <- rows %||% if (is.null(model$held_out)) "training" else "held-out"
  if (rlang::arg_match(rows, c("held-out", "test", "training"), error_call = call) == "training") {
    return("training")
  }
  if (is.null(model$held_out)) {
    cli::cli_abort(c(
      "The model has no held-out rows.",
      i = "Give {.fn select_cuis} and {.fn refit} a split from {.fn split_data}, or use {.code rows = \"training\"}."
    ), call = call)
  }
  "held-out"
}

count_by_outcome <- function(sample, covariate) {
  measured <- covariate & column_totals(sample$x, sample$x@x != 1) > 0
  lapply(class_counts(sample$x, sample$y), replace, measured, NA)
}

#' @param fit The result of `odds_ratio_fit()` for `sample`.
#' @param terms Character vector: the sample's columns, and perhaps the intercept.
#' @return A data frame with a row for each of `terms`.
#' @noRd
estimate_terms <- function(model, fit, sample, terms, rows, level, interval, job) {
  blank <- function(value) rep(value, length(terms))
  table <- list2DF(list(
    term = terms, odds_ratio = blank(NA_real_), conf.low = blank(NA_real_), conf.high = blank(NA_real_),
    p.value = blank(NA_real_), method = blank(NA_character_), note = blank(NA_character_)
  ))
  if (!is.null(fit$problem)) {
    table$note <- blank(fit$problem)
    return(table)
  }
  # On the training rows we report the model as it was fitted. On others, only what those rows can tell.
  unknown <- if (rows == "training") names(fit$dependent) else entangled_terms(fit$dependent)
  known <- !terms %in% unknown
  limits <- logistic_intervals(fit, sample, terms[known], level, interval, job)
  table$odds_ratio[known] <- exp(fit$coefficients[terms[known]])
  table$conf.low[known] <- exp(limits[, "low"])
  table$conf.high[known] <- exp(limits[, "high"])
  table$p.value[known] <- limits[, "p.value"]
  table$method[known] <- if (fit$firth) "Firth" else "maximum likelihood"

  entangled <- terms %in% entangled_terms(fit$dependent)
  too_few <- length(fit$coefficients) == length(sample$y)
  table$note[entangled] <- vapply(terms[entangled], function(term) {
    note_dependence(model, term, fit$dependent, term %in% unknown, rows, too_few)
  }, "")
  table
}

# With more terms than this, and fewer groups of the rarer outcome for each, maximum-likelihood intervals cover too
# rarely and Firth's do not.
crowded_terms <- 8
groups_per_term <- 5

is_crowded <- function(sample) {
  terms <- sum(diff(sample$x@p) > 0)
  groups <- split(sample$group %||% seq_along(sample$y), sample$y)
  terms > crowded_terms && min(lengths(lapply(groups, unique))) < groups_per_term * terms
}

note_dependence <- function(model, term, dependent, unknown, rows, too_few) {
  combined <- dependent[[term]] %||% names(Filter(function(terms) term %in% terms, dependent))
  others <- list_terms(model, setdiff(combined, intercept_term))
  if (!unknown) {
    sprintf("Includes effects of %s, left out as redundant.", others)
  } else if (length(combined) == 0) {
    sprintf("Absent from the %s rows.", rows)
  } else if (identical(combined, intercept_term)) {
    sprintf("The same in all the %s rows.", rows)
  } else if (too_few) {
    sprintf("There are more terms than %s rows.", rows)
  } else {
    sprintf("The %s rows cannot tell it from %s.", rows, others)
  }
}

#' @export
tidy.cui_odds_ratios <- function(x, ...) {
  data.frame(as.list(x), check.names = FALSE)
}

# Taking rows keeps a table of odds ratios; taking columns leaves a plain data frame.
#' @export
`[.cui_odds_ratios` <- function(x, ...) {
  part <- NextMethod()
  if (!is.data.frame(part)) {
    return(part)
  }
  if (!identical(names(part), names(x))) {
    return(structure(part, class = "data.frame"))
  }
  described <- setdiff(names(attributes(x)), c("names", "row.names", "class"))
  attributes(part)[described] <- attributes(x)[described]
  part
}

#' @method print cui_odds_ratios
#' @export
print.cui_odds_ratios <- function(x, ...) {
  # A table that the user has extended, or bound to another, may no longer fit the heading.
  if (!identical(names(x), odds_ratio_columns) || length(unique(x$rows)) > 1) {
    return(NextMethod())
  }
  if (nrow(x) == 0) {
    print_text("No odds ratios: there are no terms.")
    return(invisible(x))
  }
  print_text(describe_odds_ratios(x))
  print_terms(x$term, x$name, mark = ifelse(is.na(x$note), "", "*"), list(
    "odds ratio" = format_odds_ratios(x), p = format_p_value(x$p.value),
    "cases/controls" = ifelse(is.na(x$cases), "", paste0(x$cases, "/", x$controls))
  ))
  noted <- which(!is.na(x$note))
  for (i in utils::head(noted, 2)) {
    print_text("* ", x$name[i], ": ", x$note[i])
  }
  if (length(noted) > 2) {
    print_text("* See $note for ", length(noted) - 2, " more.")
  }
  invisible(x)
}

describe_odds_ratios <- function(x) {
  paste0(
    "Odds ratios with ", 100 * attr(x, "level"), "% ", interval_phrase(attr(x, "interval")), " intervals, estimated ",
    estimator_phrase("Firth" %in% x$method), " on ", attr(x, "sample"), ".",
    if ("weights" %in% attr(x, "design")) " The rows have their sampling weights.",
    if ("groups" %in% attr(x, "design")) " Intervals allow for rows of one group being alike.",
    if (isTRUE(attr(x, "per_unit"))) " The ratios for counts, TF-IDF and numeric covariates are per unit.",
    if (length_term %in% x$term) " The ratio for note length is per standard deviation of log(1 + concepts).",
    if ("training" %in% x$rows) " Not adjusted for selection: effects and significance are overstated."
  )
}

format_odds_ratios <- function(table) {
  shown <- format_interval(table$odds_ratio, table$conf.low, table$conf.high, format_ratio)
  replace(shown, is.na(table$odds_ratio), "not estimable")
}
