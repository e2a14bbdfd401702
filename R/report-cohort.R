# The parts of a report that describe its rows.

cohort_section <- function(study, cohort, least) {
  counts <- study$cohort
  controls <- counts$rows - counts$cases
  shown <- data.frame(
    Part = counts$part, Rows = format_count(counts$rows),
    "Cases (%)" = sprintf("%s (%.1f)", format_count(counts$cases), 100 * counts$cases / counts$rows),
    Controls = format_count(controls), check.names = FALSE
  )
  if (any(is_small(c(counts$cases, controls), least))) {
    shown[3:4] <- withheld
  }
  shown$Groups <- if (!is.null(counts$groups)) format_count(counts$groups)
  weights_note <- if (any(study$settings$weighted)) "These are counts of rows, without their sampling weights."
  report_section(
    "Cohort",
    if (!is.null(cohort)) attrition_table(tidy(cohort), least),
    if (NROW(study$flow) > 2) flow_table(study$flow, least),
    report_table(
      shown, sprintf("Outcome: %s (a case is \"%s\")", study$settings$outcome, study$settings$event), weights_note
    ),
    if (!is.null(study$baseline)) report_table(
      baseline_table(study$baseline, least), "Baseline characteristics", weights_note
    )
  )
}

attrition_table <- function(steps, least) {
  left <- format_count(steps$remaining)
  if (any(is_small(steps$removed, least))) {
    left[-length(left)] <- withheld
  }
  shown <- data.frame(Criterion = steps$criterion, Removed = shown_counts(steps$removed, least), Left = left)
  report_table(shown, "Admissions after each criterion")
}

flow_table <- function(flow, least) {
  count <- shown_counts(flow$count, least)
  block <- cumsum(flow$step %in% c("Notes", "Labelled rows"))
  has_small <- block %in% block[is_small(flow$count, least) & startsWith(flow$step, "Left out")]
  count[has_small & !duplicated(block)] <- withheld
  report_table(data.frame(Step = flow$step, Count = count), "From the labels to the rows that were analysed")
}

baseline_table <- function(baseline, least) {
  is_mean <- is.na(baseline$level)
  label <- ifelse(
    is_mean, paste0(baseline$variable, ", mean (SD)"), paste0(baseline$variable, ": ", baseline$level, ", n (%)")
  )
  text <- ifelse(
    is_mean, sprintf("%.1f (%.1f)", baseline$mean, baseline$sd),
    sprintf("%s (%.1f)", format_count(baseline$count), 100 * baseline$count / baseline$rows)
  )
  hidden <- stats::ave(
    baseline$count, baseline$part, baseline$variable, FUN = function(counts) hidden_parts(counts, least)
  )
  text[hidden == 1 & (!is_mean | is_small(baseline$count, least))] <- withheld
  labels <- unique(label[order(match(baseline$variable, baseline$variable))])
  columns <- lapply(rlang::set_names(unique(baseline$part)), function(part) {
    data.table::fcoalesce(text[baseline$part == part][match(labels, label[baseline$part == part])], "0")
  })
  list2DF(c(list(Characteristic = labels), columns))
}

checks_section <- function(checks, least) {
  found <- if (is.null(checks)) {
    htmltools::p("This study was saved without them.")
  } else if (nrow(checks) == 0) {
    htmltools::p(
      "None found a problem. They look for copied notes, a rare outcome, rows with no concept, a predictor that gives",
      "the outcome away, a difference in note length, a dominant group, unusable covariates and very uneven weights."
    )
  } else {
    htmltools::tags$ul(lapply(hide_in_text(checks$message, least), htmltools::tags$li))
  }
  report_section("Checks of the data", found)
}
