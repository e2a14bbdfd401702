#' Write a study's report, as HTML or Word
#'
#' One file to send to a co-author: the cohort's counts and checks, held-out odds ratios, test performance with the
#' comparison between models, the figures, the paper's Tables 2 to 4, and a methods section written from the settings
#' that the study ran with. Tables of over 100 rows go to an appendix.
#' Nothing is fetched when it is written or read.
#'
#' The report holds no ids. The only words from the notes are triggers, and only those that at least 5 patients have.
#' A study keeps no ids, so a trigger must be in more documents than its four largest groups have between them, plus any
#' documents of `mentions` that are not in the study. With no `group`, each row, with its copies, is taken for a
#' patient. Small counts of cases and controls are shown as they are, so check them against your data use agreement.
#'
#' It needs the packages htmltools and knitr. Word also needs rmarkdown and the program pandoc, which RStudio includes.
#'
#' @param study A [cui_study()].
#' @param file String: the path to write, ending in `.html` or `.docx`. An existing file is replaced.
#' @param mentions The mentions that the study's data was made from, to add the audit of [triggers()]; or `NULL`.
#' @param title String.
#' @param cohort The result of [mimic_cohort()], to add how many admissions each criterion removed; or `NULL`.
#' @param threads Whole number. The default is `getOption("cuiselect.threads", parallelly::availableCores())`.
#' @return `file`, invisibly.
#' @examplesIf rlang::is_installed(c("htmltools", "knitr"))
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' study <- cui_study(data, list(Full = paper_semtypes()), repeats = 5, seed = 1, threads = 2)
#' write_report(study, tempfile(fileext = ".html"), simulated_mentions,
#'   title = "A simulated cohort", threads = 2
#' )
#' @export
write_report <- function(study, file, mentions = NULL, title = "Concept selection study", cohort = NULL,
                         threads = default_threads()) {
  check_class(study, "cui_study", "cui_study")
  check_string(file)
  check_string(title)
  if (!is.null(cohort)) {
    check_class(cohort, "mimic_cohort", "mimic_cohort")
  }
  word <- report_is_word(file)
  body <- list(
    overview_section(study), cohort_section(study, cohort), checks_section(study$checks), findings_section(study),
    odds_ratio_section(study), performance_section(study, threads),
    if (!is.null(mentions)) trigger_section(study, mentions),
    paper_section(study), report_section("Methods", lapply(methods_text(study), htmltools::p))
  )
  page <- report_page(title, with_appendix(body), heading = !word)
  write_whole(if (word) as_word(page) else page, file)
}

#' @param page String of HTML.
#' @return The bytes of a Word document.
#' @noRd
as_word <- function(page, call = caller_env()) {
  source <- write_whole(page, withr::local_tempfile(fileext = ".html"), call)
  document <- withr::local_tempfile(fileext = ".docx")
  styles <- c("--reference-doc", system.file("report-styles.docx", package = "cuiselect"))
  rmarkdown::pandoc_convert(source, from = "html", to = "docx", output = document, options = styles)
  readBin(document, "raw", file.size(document))
}

report_is_word <- function(file, call = caller_env()) {
  extension <- fold_case(tools::file_ext(file))
  if (!extension %in% c("html", "htm", "docx") || dir.exists(file)) {
    cli::cli_abort("{.arg file} must name an {.file .html} or a {.file .docx} file; it is {.file {file}}.", call = call)
  }
  if (!dir.exists(dirname(file))) {
    cli::cli_abort("The folder {.file {dirname(file)}} does not exist.", call = call)
  }
  word <- extension == "docx"
  rlang::check_installed(c("htmltools", "knitr", if (word) "rmarkdown"), "to write the report.", call = call)
  if (word && !rmarkdown::pandoc_available("2.0")) {
    cli::cli_abort(c("A Word report needs pandoc 2 or later.", i = "Install it, or write {.file .html}."), call = call)
  }
  word
}

overview_section <- function(study) {
  caption <- "The concepts in each model, and its test performance with 95% intervals"
  notes <- c(describe_unrefitted(study$odds_ratios), describe_average(study))
  report_section("In brief", report_table(study_overview(study), caption, notes))
}

cohort_section <- function(study, cohort) {
  counts <- study$cohort
  shown <- data.frame(
    Part = counts$part, Rows = format_count(counts$rows),
    "Cases (%)" = sprintf("%s (%.1f)", format_count(counts$cases), 100 * counts$cases / counts$rows),
    Controls = format_count(counts$rows - counts$cases), check.names = FALSE
  )
  shown$Groups <- if (!is.null(counts$groups)) format_count(counts$groups)
  attrition <- if (!is.null(cohort)) {
    steps <- tidy(cohort)
    data.frame(Criterion = steps$criterion, Removed = format_count(steps$removed), Left = format_count(steps$remaining))
  }
  report_section(
    "Cohort",
    if (!is.null(attrition)) report_table(attrition, "Admissions after each criterion"),
    report_table(shown, sprintf("Outcome: %s (a case is \"%s\")", study$settings$outcome, study$settings$event),
                 if (any(study$settings$weighted)) "These are counts of rows, without their sampling weights.")
  )
}

checks_section <- function(checks) {
  found <- if (is.null(checks)) {
    htmltools::p("This study was saved without them.")
  } else if (nrow(checks) == 0) {
    htmltools::p(
      "None found a problem. They look for copied notes, a rare outcome, rows with no concept, a predictor that gives",
      "the outcome away, a difference in note length, a dominant group, unusable covariates and very uneven weights."
    )
  } else {
    htmltools::tags$ul(lapply(checks$message, htmltools::tags$li))
  }
  report_section("Checks of the data", found)
}

findings_section <- function(study) {
  selections <- Filter(function(selection) !is.null(selection$groups), study$selections)
  figures <- Map(function(selection, name) {
    report_figure(autoplot(selection), paste("Posterior probabilities of the likeliest findings,", name), height = 7)
  }, selections, names(selections))
  if (length(figures) > 0) report_section("How sure each finding is", unname(figures))
}

odds_ratio_section <- function(study) {
  one_model <- function(table, name) {
    if (NROW(table) == 0) {
      why <- if (is.null(table)) describe_unrefitted(study$odds_ratios[name]) else "No concepts were selected."
      return(report_section(name, htmltools::p(why), level = 3))
    }
    label <- concept_label(table$term, table$name, Inf)
    absent <- (table$cases + table$controls) %in% 0
    shown <- data.frame(
      Concept = label, "Odds ratio (95% CI)" = format_odds_ratios(table), p = format_p_value(table$p.value),
      Cases = table$cases, Controls = table$controls, check.names = FALSE
    )
    notes <- c(
      "Cases, Controls: how many have the concept. The odds ratio of a term that is not 0 or 1 is per unit.",
      sprintf("%s: %s", label, table$note)[!is.na(table$note) & !absent],
      if (any(absent)) paste0("Selected, but in no held-out row: ", paste(label[absent], collapse = "; "), ".")
    )
    report_section(
      name,
      report_table(shown[!absent, ], describe_odds_ratios(table), notes, table$p.value[!absent], name),
      report_figure(autoplot(table), paste("Held-out odds ratios,", name), height = 1.4 + 0.22 * min(nrow(table), 30)),
      level = 3
    )
  }
  report_section(
    "Odds ratios from the held-out rows",
    htmltools::p("The test rows took no part in choosing the concepts, so these are the intervals to report."),
    unname(Map(one_model, study$odds_ratios, names(study$odds_ratios)))
  )
}

performance_section <- function(study, threads) {
  comparisons <- lapply(unname(summary(study, threads = threads)$comparisons), function(comparison) {
    table <- tidy(comparison)
    shown <- data.frame(
      Measure = metric_labels[table$metric],
      "Difference (95% CI)" = format_interval(table$estimate, table$conf.low, table$conf.high),
      p = format_p_value(table$p.value), Method = table$method, check.names = FALSE
    )
    caption <- paste0(paste(names(comparison$performances), collapse = " minus "), ", on the same rows")
    report_table(shown, caption, "P-values are not adjusted for the number of measures.")
  })
  figures <- c(
    pr = "Precision-recall curves (the paper's Figure 5)", roc = "ROC curves (the paper's Figure 6)",
    calibration = "Calibration"
  )
  models <- if (is_average(study$selections[[1]])) {
    list("The model averages" = study$performances, "The models refitted to the selected findings" = study$refitted)
  } else {
    list("The refitted models" = study$performances, "The penalised models that made the selections" = study$penalised)
  }
  captions <- paste0(names(models), ", with 95% intervals")
  report_section(
    "Performance on the test rows",
    report_table(metric_table(models[[1]]), captions[1], describe_unrefitted(study$odds_ratios)),
    comparisons, report_table(metric_table(refitted(models[[2]])), captions[2]),
    lapply(names(figures), function(type) report_figure(autoplot(study, type), figures[[type]], height = 4.8))
  )
}

trigger_section <- function(study, mentions, most = 8) {
  # One pass over the mentions serves every model.
  pooled <- study$selections[[1]]
  pooled$selected <- sort(unique(unlist(lapply(study$selections, selected_concepts))), method = "radix")
  pooled$groups <- NULL
  pooled$features$terms <- do.call(rbind, lapply(study$selections, function(selection) selection$features$terms))
  if (length(pooled$selected) == 0) {
    return(NULL)
  }
  min_docs <- safe_min_docs(study, mentions)
  audit <- tidy(triggers(pooled, mentions, min_docs = min_docs))
  words <- vapply(split(audit, factor(audit$term, unique(audit$term))), function(rows) {
    quoted <- sprintf("\"%s\" (%s)", rows$trigger, format_count(rows$documents))
    more <- if (nrow(rows) > most) sprintf("and %d more", nrow(rows) - most)
    if (anyNA(rows$trigger)) "none to show" else toString(c(utils::head(quoted, most), more))
  }, "")
  concepts <- audit[!duplicated(audit$term), ]
  shown <- data.frame(
    Concept = concept_label(concepts$term, concepts$name, Inf), Documents = format_count(concepts$concept_documents),
    "Triggers (documents)" = words, Flag = concepts$flag, check.names = FALSE
  )
  report_section("The words behind each concept", report_table(shown, "Triggers of the selected concepts", paste(
    "Triggers in fewer than", format_count(min_docs), "documents are hidden, so that each one shown is from at least 5",
    if (is.null(study$cohort$groups)) "rows that are not copies." else "groups, such as patients.",
    "A flag marks a concept found almost only through a number or a short abbreviation, which may be a mapping error:",
    "check it before reading its odds ratio."
  )))
}

#' The fewest documents that must come from five patients. Words that fewer patients have could point to one of them.
#' @noRd
safe_min_docs <- function(study, mentions, call = caller_env()) {
  extra <- max(length(gather_batches(code_batches(mentions, call = call), "documents")) - study$documents[["all"]], 0)
  min_docs <- study$documents[["largest_patients"]] + extra + 1
  if (extra > 0) {
    cli::cli_inform(c(
      "{.arg mentions} has {extra} document{?s} more than the study, which could all be one patient's, so a trigger is
       shown only if {min_docs} documents have it.",
      i = "To show more, pass only the mentions of the study's documents."
    ))
  }
  min_docs
}

paper_section <- function(study) {
  tables <- lapply(c(if (nrow(study$semtypes) > 0) 2, 3:4), function(number) {
    table <- paper_table(study, number)
    caption <- attr(table, "layout")$caption
    report_table(format(table), caption[1], caption[2])
  })
  source <- paste(
    "These follow Buckland RS, Hogan JW, Chen ES. Selection of Clinical Text Features for Classifying Suicide",
    "Attempts. AMIA Annu Symp Proc 2020:273-282. The numbers are this study's."
  )
  report_section("Tables in the paper's layout", htmltools::p(source), tables)
}
