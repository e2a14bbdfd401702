# The parts of a report that give its models and their performance.

threshold_metrics <- c("precision", "recall", "specificity", "f1", "npv")

#' Has the confusion matrix a small cell, which the metrics at its threshold would give away?
#' @noRd
has_small_cell <- function(performance, least, threshold = performance$threshold) {
  any(is_small(table(performance$y, performance$probability >= threshold), least))
}

performance_section <- function(study, least, replicates, threads) {
  hide <- function(shown, performances, columns) {
    hidden <- vapply(performances, has_small_cell, NA, least)
    shown[shown$Measure %in% metric_labels[threshold_metrics], columns(hidden)] <- withheld
    shown
  }
  measures <- function(performances, caption, notes = NULL) {
    performances <- refitted(performances)
    shown <- hide(metric_table(performances), performances, function(hidden) which(hidden) + 1)
    report_table(shown, paste0(caption, ", with 95% intervals"), notes)
  }
  comparisons <- lapply(unname(summary(study, threads = threads)$comparisons), function(comparison) {
    table <- tidy(comparison)
    shown <- data.frame(
      Measure = metric_labels[table$metric],
      "Difference (95% CI)" = format_interval(table$estimate, table$conf.low, table$conf.high),
      p = format_p_value(table$p.value), Method = table$method, check.names = FALSE
    )
    shown <- hide(shown, comparison$performances, function(hidden) if (any(hidden)) 2:3 else integer())
    caption <- paste0(paste(names(comparison$performances), collapse = " minus "), ", on the same rows")
    report_table(shown, caption, "P-values are not adjusted for the number of measures.")
  })
  figures <- c(
    pr = paste0("Precision-recall curves", if (replicates) " (the paper's Figure 5)"),
    roc = paste0("ROC curves", if (replicates) " (the paper's Figure 6)"), calibration = "Calibration",
    decision = "Decision curves"
  )
  averaged <- is_average(study$selections[[1]])
  report_section(
    "Performance on the test rows",
    measures(
      study$performances, if (averaged) "The model averages" else "The refitted models",
      describe_unrefitted(study$odds_ratios)
    ),
    comparisons,
    if (averaged) {
      measures(study$refitted, "The models refitted to the selected findings")
    } else {
      measures(study$penalised, "The penalised models that made the selections")
    },
    lapply(names(figures), function(type) report_figure(autoplot(study, type), figures[[type]], height = 4.8)),
    unname(Map(threshold_report, study$performances, names(study$performances), least)),
    unname(Map(subgroup_report, study$performances, names(study$performances), least))
  )
}

threshold_report <- function(performance, name, least) {
  table <- threshold_table(performance)
  table <- table[table$true_positive + table$false_positive > 0, ]
  if (least > 1) {
    # Two rows that differ by a few would give that difference away.
    counts <- threshold_table(replace(performance, "weights", list(NULL)), table$threshold)[2:5]
    kept <- integer()
    for (row in order(table$threshold != performance$threshold)) {
      steps <- abs(as.matrix(counts[kept, ]) - rep(unlist(counts[row, ]), each = length(kept)))
      kept <- c(kept, if (!any(is_small(c(unlist(counts[row, ]), steps), least))) row)
    }
    table <- table[sort(kept), ]
  }
  decimals <- function(x) sprintf("%.3f", x)
  shown <- list2DF(c(
    list(Threshold = as.character(signif(table$threshold, 3))),
    lapply(stats::setNames(table[2:5], table4_labels[names(table)[2:5]]), function(counts) format_count(round(counts))),
    lapply(stats::setNames(table[c(6, 7, 9, 10)], c("Precision", "Recall", "NPV", "Net benefit")), decimals)
  ))
  report_table(shown, paste("Performance at each threshold,", name), paste0(
    "A threshold that is picked from this table will do worse on new rows.",
    if (!is.null(performance$weights)) " Counts use the sampling weights.",
    if (least > 1) " Thresholds that would give away a small count are left out."
  ))
}

subgroup_report <- function(performance, name, least) {
  subgroups <- performance$subgroups
  if (is.null(subgroups)) {
    return(NULL)
  }
  shown <- format_subgroups(subgroups)
  first <- subgroups[subgroups$metric == "auc_roc", ]
  if (least > 1) {
    smaller <- pmax(pmin(first$cases, first$rows - first$cases), first$rows < least)
    shown[stats::ave(smaller, first$by, FUN = function(counts) hidden_parts(counts, least)) == 1, -1] <- withheld
    shown[c("Recall", "Precision")] <- NULL
  }
  report_table(shown, paste("Performance in subgroups, with 95% intervals,", name))
}

equation_section <- function(study, least) {
  tables <- Map(function(model, name) {
    terms <- names(stats::coef(model))
    shown <- data.frame(
      Term = concept_label(terms, term_names(model, terms), Inf), Coefficient = sprintf("%.6g", stats::coef(model))
    )
    report_table(
      shown, paste("The equation of the refitted model,", name), describe_terms(model, study$settings$imputed, least)
    )
  }, refitted(study$models), names(refitted(study$models)))
  if (length(tables) > 0) {
    report_section("The models", htmltools::p(
      "The predicted probability is 1 / (1 + exp(-L)), where L is the intercept plus each term's value times its",
      "coefficient. These are the training rows' coefficients, for prediction and not for inference.",
      if (is_average(study$selections[[1]])) "The model average is too long to print; write_model() gives it."
    ), unname(tables))
  }
}

#' @param imputed Character vector: the covariates that had missing values. The mean of a rare one gives its count away.
#' @noRd
describe_terms <- function(model, imputed, least) {
  features <- model$features
  coding <- c(
    binary = "1 if the row has it and otherwise 0", count = "its number of mentions",
    tfidf = "its TF-IDF, whose weights are in the model's file from write_model()"
  )
  fill <- vapply(
    features$fill[imputed], function(value) if (least > 1) "its mean or commonest level" else format(value, digits = 6),
    ""
  )
  paste(c(
    sprintf("A concept's value is %s.", coding[[features$weighting]]),
    if (length(features$members) > 0) "A finding's is the largest of its members'; the odds ratios list them.",
    if (length_term %in% names(stats::coef(model))) sprintf(
      "Note length is (log(1 + n) - %.6g) / %.6g, where the row has n of the %s concepts that could be selected.",
      features$length[["centre"]], features$length[["scale"]], format_count(sum(!features$terms$covariate))
    ),
    if (length_term %in% names(stats::coef(model))) "The file from write_model() lists those.",
    if (length(features$merged) > 0) "The file from write_model() lists the members of each pooled concept.",
    if (length(fill) > 0) sprintf(
      "A missing covariate is taken as: %s.", paste(names(fill), fill, sep = ", ", collapse = "; ")
    )
  ), collapse = " ")
}

# Items as numbered by Collins and others (2024).
tripod_section <- function(study, has_flow) {
  has_subgroups <- length(study$settings$by) > 0
  items <- rbind(
    c("7", "Data preparation and checks", "Checks of the data; Methods"),
    c("9a, 12b", "Candidate predictors and their coding", "Methods"),
    c("11", "Missing data", if (length(study$settings$imputed) > 0) "Methods; Cohort" else "No covariate was missing"),
    c("12a, 12c, 12e", "Partition, model building and measures", "Methods"),
    c("15", "Output and threshold", "Methods; Performance on the test rows"),
    if (has_flow) c("20a", "Flow of participants", "Cohort"),
    if (!is.null(study$baseline)) c("20b, 20c", "Characteristics, for training and test rows", "Cohort"),
    c("21", "Numbers of rows and events", "Cohort"),
    if (length(refitted(study$models)) > 0) c("22", "The full model", "The models, with write_model()'s file"),
    c(
      "23a", paste0("Performance with intervals", if (has_subgroups) ", and in subgroups"),
      "Performance on the test rows"
    )
  )
  left <- c(
    "1-6 (title, background, data sources and eligibility)",
    "8, 9b and 9c (how the outcome and predictors were assessed)",
    "10 (sample size)", "12d and 23b (clusters)", "12f, 12g, 13 and 24 (updating and imbalance)", "14 (fairness)",
    "16-19 (settings, ethics, open science and involvement)", if (!has_flow) "20a (flow)",
    if (!has_subgroups) "subgroups in 23a", "25-27 (discussion)"
  )
  report_section("TRIPOD+AI", report_table(
    stats::setNames(as.data.frame(items), c("Item", "Topic", "Where")),
    "The checklist's items that this report helps with",
    c(
      paste0("Left to the authors: ", paste(left, collapse = "; "), "."),
      "Collins GS and others. TRIPOD+AI statement. BMJ 2024;385:e078378."
    )
  ))
}
