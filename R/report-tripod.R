# The part of a report that says which items of the TRIPOD+AI checklist it helps with.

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
