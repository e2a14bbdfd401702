# The parts of a report that give its models' performance.

threshold_metrics <- c("precision", "recall", "specificity", "f1", "npv")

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
