#' Write a study's report, as HTML or Word
#'
#' Writes one file that you can send to a co-author. It has the flow of exclusions, baseline characteristics and the
#' data's checks; held-out odds ratios and each model's equation; test performance, with figures, thresholds and
#' subgroups; a methods section written from the settings that the study ran with; and the TRIPOD+AI items that it helps
#' with. A replication, which is the paper's method on its Full or Reduced concepts, also gets the paper's Tables 2 to
#' 4. Tables of over 100 rows go to an appendix. The file is self-contained: writing it and reading it need no network.
#'
#' The report holds no ids. The only words from the notes are triggers, and only those that at least 5 patients have.
#' A study keeps no ids, so a trigger must be in more documents than its four largest groups have between them, plus any
#' documents of `mentions` that are not in the study. With no `group`, each row, with its copies, is taken for a
#' patient.
#'
#' Small counts are shown as they are, unless you give `min_count`. Counts from 1 to just below it are then hidden in
#' tables and sentences, as are the cells and measures of the same table from which they could be worked out. Figures
#' still show single rows as steps, and tables can be combined, so check the report against your data use agreement.
#'
#' It needs the packages htmltools and knitr. Word also needs rmarkdown and the program pandoc, which RStudio includes.
#'
#' @param study A [cui_study()].
#' @param file String: the path to write, ending in `.html` or `.docx`. An existing file is replaced.
#' @param mentions The mentions that the study's data was made from, to add the audit of [triggers()]; or `NULL`.
#' @param title String: the report's title.
#' @param cohort The result of [mimic_cohort()], to add how many admissions each criterion removed; or `NULL`.
#' @param threads Whole number: how many threads to use. The default is the option `cuiselect.threads`, or else every
#'   available core.
#' @param min_count Whole number: the smallest count to show, such as 11.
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
                         threads = default_threads(), min_count = 1) {
  check_class(study, "cui_study", "cui_study")
  check_string(file)
  check_string(title)
  if (!is.null(cohort)) {
    check_class(cohort, "mimic_cohort", "mimic_cohort")
  }
  word <- report_is_word(file)
  check_number(min_count, min = 1, whole = TRUE)
  replicates <- is_replication(study)
  body <- list(
    overview_section(study), cohort_section(study, cohort, min_count), checks_section(study$checks, min_count),
    findings_section(study), odds_ratio_section(study, min_count), equation_section(study, min_count),
    performance_section(study, min_count, replicates, threads),
    if (!is.null(mentions)) trigger_section(study, mentions, min_count),
    if (replicates) paper_section(study, min_count),
    report_section("Methods", lapply(hide_in_text(methods_text(study), min_count), htmltools::p)),
    tripod_section(study, has_flow = !is.null(study$flow) || !is.null(cohort))
  )
  page <- report_page(title, with_appendix(body), heading = !word)
  write_whole(if (word) as_word(page) else page, file)
}

is_replication <- function(study) {
  is_papers <- function(set) setequal(set, paper_semtypes()) || setequal(set, paper_semtypes("reduced"))
  study$selections[[1]]$method == "paper" && all(vapply(study$settings$sets, is_papers, NA))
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

findings_section <- function(study) {
  selections <- Filter(function(selection) !is.null(selection$groups), study$selections)
  figures <- Map(function(selection, name) {
    report_figure(autoplot(selection), paste("Posterior probabilities of the likeliest findings,", name), height = 7)
  }, selections, names(selections))
  if (length(figures) > 0) report_section("How sure each finding is", unname(figures))
}

odds_ratio_section <- function(study, least) {
  one_model <- function(table, name) {
    if (NROW(table) == 0) {
      why <- if (is.null(table)) describe_unrefitted(study$odds_ratios[name]) else "No concepts were selected."
      return(report_section(name, htmltools::p(why), level = 3))
    }
    if (any(is_small(c(study$cohort$cases, study$cohort$rows - study$cohort$cases), least))) {
      attr(table, "sample") <- "the held-out rows"
    }
    label <- concept_label(table$term, table$name, Inf)
    absent <- (table$cases + table$controls) %in% 0
    table[is_hidden_covariate(study, table$term, least), c("cases", "controls")] <- NA
    shown <- data.frame(
      Concept = label, "Odds ratio (95% CI)" = format_odds_ratios(table), p = format_p_value(table$p.value),
      Cases = shown_counts(table$cases, least), Controls = shown_counts(table$controls, least), check.names = FALSE
    )
    notes <- c(
      "Cases, Controls: how many have the concept. The odds ratio of a term that is not 0 or 1 is per unit.",
      sprintf("%s: %s", label, table$note)[!is.na(table$note) & !absent],
      if (any(absent)) paste0("Selected, but in no held-out row: ", paste(label[absent], collapse = "; "), ".")
    )
    report_section(
      name,
      report_table(shown[!absent, ], describe_odds_ratios(table), notes, table$p.value[!absent], name),
      if (all(absent)) htmltools::p(notes[length(notes)]),
      if (!all(absent)) report_figure(
        autoplot(table), paste("Held-out odds ratios,", name), height = 1.4 + 0.22 * min(nrow(table), 30)
      ),
      level = 3
    )
  }
  report_section(
    "Odds ratios from the held-out rows",
    htmltools::p("The test rows took no part in choosing the concepts, so these are the intervals to report."),
    unname(Map(one_model, study$odds_ratios, names(study$odds_ratios)))
  )
}

paper_section <- function(study, least) {
  is_hidden <- any(vapply(study$performances, has_small_cell, NA, least))
  tables <- lapply(c(2:3, if (!is_hidden) 4), function(number) {
    table <- paper_table(study, number)
    shown <- format(table)
    if (number == 3) {
      shown[ncol(shown) - 2:1] <- lapply(tidy(table)[c("test_cases", "test_controls")], shown_counts, least)
      shown[is_hidden_covariate(study, table$cui, least), ncol(shown) - 2:1] <- ""
      names(shown) <- hide_in_text(
        sub("^(Cases|Controls) \\(n = (.*)\\)$", "Of \\2 \\L\\1", names(shown), perl = TRUE), least
      )
    }
    caption <- attr(table, "layout")$caption
    report_table(shown, sub("^(Table [0-9])\\. (.*)", "\\2 (the paper's \\1)", caption[1]), caption[2])
  })
  source <- paste(
    "These follow Buckland RS, Hogan JW, Chen ES. Selection of Clinical Text Features for Classifying Suicide",
    "Attempts. AMIA Annu Symp Proc 2020:273-282. The numbers are this study's."
  )
  report_section("Tables in the paper's layout", htmltools::p(source), tables)
}
