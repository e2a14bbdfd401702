# A study's methods, in sentences made from the settings that it really ran with.

#' @return Character vector of paragraphs.
#' @noRd
methods_text <- function(study) {
  paragraphs <- list(
    c(describe_candidates(study), describe_rows_used(study)),
    c(describe_selecting(study), describe_refitting(study)),
    c(describe_measuring(study), describe_software(study))
  )
  vapply(paragraphs, paste, "", collapse = " ")
}

describe_candidates <- function(study) {
  settings <- study$settings
  selection <- study$selections[[1]]$settings
  weighting <- c(
    binary = "as present or absent", count = "by its number of mentions",
    tfidf = "by TF-IDF, with weights learnt from the training rows"
  )
  sets <- vapply(settings$sets, function(set) {
    if (is.null(set)) {
      return("all that the data had")
    }
    types <- semtype_names(data.table::fcoalesce(semtype_abbreviation(set), set))
    if (is_cui_set(set)) "from a given list" else paste0("by semantic type (", paste(types, collapse = "; "), ")")
  }, "")
  # A study saved in format 1 does not record it.
  penalised <- if (!is.null(selection$penalize_covariates)) {
    if (selection$penalize_covariates) ", and were penalised like the concepts" else ", and were not penalised"
  }
  c(
    sprintf("The outcome was %s, with \"%s\" as a case.", settings$outcome, settings$event),
    describe_tagging(settings$tagging),
    if (identical(window_reach(settings$window), window_reach(settings$test_window))) {
      describe_window(settings$window)
    } else {
      c(
        sprintf("Training rows: %s", describe_window(settings$window)),
        sprintf("Test rows: %s", describe_window(settings$test_window))
      )
    },
    if (isTRUE(settings$merged > 0)) sprintf(
      "A given map pooled %s with others.", count_of(settings$merged, "concept")
    ),
    sprintf("The notes of each %s were pooled into one row.", settings$unit),
    sprintf("Each %sconcept was coded %s.", if (settings$umls) "UMLS " else "", weighting[[selection$weighting]]),
    describe_context(settings),
    sprintf("The %s model drew on %s, %s.", names(sets), vapply(study$candidates, count_of, "", "concept"), sets),
    sprintf("Only those in at least %s could be selected.", count_of(selection$min_docs, "training row")),
    if (length(settings$covariates) > 0) paste0("The covariates were ", toString(settings$covariates), penalised, "."),
    if (length(settings$imputed) > 0) {
      sprintf("Missing values of %s were given the training rows' mean or commonest level.", toString(settings$imputed))
    }
  )
}

# Only of the flags that some mention had.
describe_context <- function(settings) {
  negation <- c(
    drop = "Mentions marked as negated were left out.",
    separate = "Negated mentions were counted as separate concepts.",
    ignore = "Negated and affirmed mentions were counted alike."
  )
  marks <- c(other_person = "about another person", hypothetical = "hypothetical", historical = "historical")
  marks <- marks[names(marks) %in% settings$flags]
  omitted <- names(marks) %in% settings$omit
  sentence <- function(marks, fate) {
    if (length(marks) > 0) sprintf("Mentions marked as %s were %s.", paste(marks, collapse = " or "), fate)
  }
  c(
    if ("negated" %in% settings$flags) negation[[settings$negation]],
    sentence(marks[omitted], "left out"), sentence(marks[!omitted], "counted")
  )
}

describe_rows_used <- function(study) {
  weighted <- c(
    training = isTRUE(study$selections[[1]]$settings$weighted) &&
      any(vapply(study$models, function(model) is.null(model) || !is.null(model$training$weights), NA)),
    test = !is.null(study$performances[[1]]$weights)
  )
  uses <- c(
    training = "the selection and the refit", test = "the held-out odds ratios and every measure of performance"
  )
  c(
    describe_split(study$settings$split, study$cohort$rows[1:2], !is.null(study$cohort$groups)),
    if (any(weighted)) sprintf("Sampling weights were used in %s.", paste(uses[weighted], collapse = ", and in ")),
    if (sum(weighted) == 1) sprintf("The %s rows had none.", names(which(!weighted)))
  )
}

describe_selecting <- function(study) {
  further <- study$settings$further
  counts <- paste(format_count(vapply(study$selections, count_selected, 0L)), "for", names(study$selections))
  c(
    selection_method(study$selections[[1]]$method)$describe(study$selections),
    if (length(further) > 0) sprintf("Further options were: %s.", toString(paste(names(further), "=", further))),
    sprintf("The number of concepts selected was %s.", toString(counts))
  )
}

describe_refitting <- function(study) {
  held_out <- refitted(study$odds_ratios)
  penalised <- function(tables, rows) {
    sprintf("the %s rows of %s", rows, names(Filter(function(table) "Firth" %in% table$method, tables)))
  }
  firth <- c(penalised(study$training_odds_ratios, "training"), penalised(held_out, "test"))
  averaged <- is_average(study$selections[[1]])
  has_findings <- any(vapply(study$models, function(model) !is.null(model$members), NA))
  c(describe_unrefitted(study$odds_ratios), if (sum(vapply(held_out, nrow, 0L)) == 0) {
    if (length(held_out) > 0 && !averaged) "With no term, every row was given the training rows' share of cases."
  } else {
    c(
      "A logistic regression on the selected terms",
      if (length_term %in% unlist(lapply(held_out, `[[`, "term"))) "and note length",
      if (averaged) "was fitted to the training rows," else "was fitted to the training rows for prediction,",
      "and again to the test rows for odds ratios that the selection does not bias. Fits were by maximum",
      if (length(firth) == 0) "likelihood." else
        sprintf("likelihood, but with Firth's penalty for %s (separated, or few for so many terms).", toString(firth)),
      if (has_findings) "A finding was one term, which a row had if it had any of the finding's concepts.",
      if (any(grepl("near-duplicate", unlist(lapply(held_out, `[[`, "note"))))) {
        sprintf(
          "On the test rows, concepts with a correlation of at least %g in training were one term.", near_correlation
        )
      },
      sprintf("Held-out odds ratios have 95%% %s,", describe_intervals(held_out)),
      "and p-values from the tests that these invert,",
      "with no adjustment for multiple testing.", describe_design(attr(held_out[[1]], "design"))
    )
  })
}

describe_design <- function(design) {
  if (length(design) == 0) {
    return("They treat the test rows as independent.")
  }
  causes <- c(weights = "the weights", groups = "the likeness of rows from one group or copied note")
  paste0(
    "To allow for ", paste(causes[design], collapse = " and for "),
    ", each test statistic was divided by its term's design effect, a ratio of sandwich variances corrected for ",
    "leverage, and referred to an F distribution with Satterthwaite's degrees of freedom."
  )
}

describe_measuring <- function(study) {
  performance <- study$performances[[1]]
  target <- study$settings$decision_threshold
  paste0(
    if (is_average(study$selections[[1]])) {
      sprintf("Predictions were the mean probability of %d posterior draws. ", ncol(study$selections[[1]]$draws))
    },
    "Performance was measured on the test rows, predicting a case at a probability of at least ",
    for_each_selection(study$performances, function(performance) performance$threshold),
    ", with ", describe_resamples(performance$level, performance$resamples, performance$group), ".",
    if (is_target(target)) sprintf(
      " That threshold was chosen for a %s of %g in five-fold out-of-fold predictions of the training rows, %s",
      names(target), target, "with the selection repeated in each fold."
    ),
    if (length(study$settings$by) > 0) sprintf(
      " Performance was also measured within levels of %s.", toString(study$settings$by)
    ),
    " Calibration and net benefit were assessed on the same rows.",
    if (length(study$models) > 1) paste0(
      " ROC areas were compared by DeLong's test", if (anyDuplicated(performance$group)) " for clustered data",
      ", and the other measures by a paired bootstrap."
    )
  )
}

describe_software <- function(study) {
  sprintf(
    "The analysis used cuiselect %s in R %s, with seed %d (%s generator, %s sampling).", study$versions[["cuiselect"]],
    study$versions[["R"]], study$settings$seed, study$settings$rng[1], study$settings$rng[3]
  )
}
