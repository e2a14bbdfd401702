skip_if_no_reports()

local_report <- function(study, ..., extension = ".html", envir = parent.frame()) {
  write_report(study, withr::local_tempfile(fileext = extension, .local_envir = envir), ...)
}

page_text <- function(file) {
  xml2::xml_text(xml2::read_html(file))
}

markup <- "<b>x</b> &amp; *y* $z$ `r 1` [a](b) {c} \\n | \"q\""
mentions <- study_mentions()
mentions[c("name", "trigger")] <- lapply(mentions[c("name", "trigger")], as.character)
attempts <- which(mentions$cui == "C0038663" & !mentions$negated)
attempts <- attempts[!duplicated(mentions$doc_id[attempts])]
mentions$name[mentions$cui == "C0038663"] <- paste("name", markup)
# The four patients with the most notes have 9 between them.
mentions$trigger[attempts[1:19]] <- rep(c("only four", paste("five", markup)), 9:10)
study <- quick_study(study_data(mentions))
html <- local_report(study, mentions, title = markup)

test_that("an HTML report stands alone, keeps text as text, and hides ids and rare triggers", {
  page <- xml2::read_html(html)
  text <- xml2::xml_text(page)
  for (wanted in c(paste("name", markup), paste("five", markup), "Full minus Reduced", "Table 3", "with seed 1")) {
    expect_match(text, wanted, fixed = TRUE)
  }
  expect_length(xml2::xml_find_all(page, "//b | //script | //link | //a"), 0)
  expect_match(xml2::xml_text(xml2::xml_find_all(page, "//@src")), "^data:image/png;base64,")
  expect_no_match(report_source(html), "SECRET|only four")
})

test_that("a Word report has the same text, tables and figures", {
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available("2.0"))
  file <- local_report(study, mentions, extension = ".docx")
  document <- xml2::read_xml(unz(file, "word/document.xml"))
  expect_match(xml2::xml_text(document), paste("five", markup), fixed = TRUE)
  page <- xml2::read_html(html)
  expect_length(xml2::xml_find_all(document, "//w:tbl"), length(xml2::xml_find_all(page, "//table")))
  expect_length(grep("^word/media/", utils::unzip(file, list = TRUE)$Name), length(xml2::xml_find_all(page, "//img")))
})

test_that("the methods tell the settings that were used", {
  data <- study_data(covariates = "age", negation = "ignore")
  changed <- quick_study(
    data, list(Mine = "mobd"),
    alpha = 0.8, nfolds = 5, threshold = 0.6, weighting = "count", standardize = FALSE, prop = 0.6, seed = 100000
  )
  text <- paste(methods_text(changed), collapse = " ")
  for (wanted in c("alpha = 0.8", "5 folds", "3 times", "60% of repeats", "number of mentions", "seed 100000",
                   "180 for training", "covariates were age", "counted alike", "standardize = FALSE",
                   "left unscaled")) {
    expect_match(text, wanted, fixed = TRUE)
  }
  expect_false(grepl("DeLong", text))
  expect_match(methods_text(quick_study(data, alpha = c(0.5, 1)))[2], "tuned among 0.5, 1 ", fixed = TRUE)
  stable <- suppressMessages(cui_study(data, method = "stability", seed = 1))
  expect_match(methods_text(stable)[2], "Stability selection used [0-9]+ complementary pairs")
  expect_equal(paper_table(stable, 4)$mean_lambda_1se, c(NA_real_, NA_real_))
})

test_that("a study that selects nothing still prints and reports", {
  data <- study_data()
  data$y <- withr::with_seed(2, sample(data$y))
  empty <- quick_study(data, list(Noise = "socb"))
  expect_length(empty$selections$Noise$selected, 0)
  expect_output(print(empty), "No concepts were selected")
  expect_output(print(paper_table(empty, 3)), "Intercept")
  expect_match(page_text(local_report(empty, mentions)), "No concepts were selected")
})

test_that("a path that cannot take a report is refused", {
  expect_error(write_report(study, "report.pdf"), "docx")
  expect_error(write_report(study, file.path(tempfile(), "report.html")), "does not exist")
})

test_that("MIMIC-shaped tables go through the stand-in MetaMap to a report", {
  local_blank_figures()
  command <- local_stand_in()
  withr::local_seed(1)
  n <- 60
  case <- rep(0:1, n / 2)
  says <- function(word, chance) ifelse(runif(n) < chance, word, paste("no", word))
  admissions <- data.frame(HADM_ID = 500000 + 1:n, SUBJECT_ID = 700000 + 1:n %% 50, HOSPITAL_EXPIRE_FLAG = 1:n <= 4)
  diagnoses <- data.frame(HADM_ID = admissions$HADM_ID, ICD9_CODE = ifelse(case == 1, "E9500", "E8502"))
  notes <- data.frame(ROW_ID = 1:(n + 1), HADM_ID = admissions$HADM_ID[c(1:n, n)], CATEGORY = "Discharge summary")
  notes$TEXT <- c(
    paste(says("attempt", 0.1 + 0.8 * case), says("fever", 0.5), says("hypertension", 0.4), sep = ".\n\n"), "cirrhosis"
  )
  cohort <- mimic_cohort(admissions, diagnoses, notes)
  folder <- withr::local_tempdir()
  run_metamap(cohort, folder, command)
  found <- suppressMessages(read_mmi(folder))
  data <- cui_data(found, cohort, id = "note_id", outcome = "outcome", unit = "hadm_id", group = "subject_id")
  expect_equal(dim(data), c(56, 4))
  expect_equal(as.vector(cui_matrix(data)[, "C0038663"]), as.numeric(startsWith(notes$TEXT[5:n], "attempt")))

  text <- page_text(local_report(quick_study(data), found, cohort = cohort))
  expect_match(text, "Discharged alive\\s+4\\s+56")
  expect_match(text, "Suicide attempt \\(C0038663\\)\\s+[0-9]+\\s+\"attempt\"")
  expect_false(grepl("[57]000[0-9]{2}", text))
})

test_that("one patient's copied-forward words are never shown", {
  local_blank_figures()
  own <- unique(as.character(mentions$doc_id[attempts]))[1:12]
  mentions$trigger[mentions$doc_id %in% own & mentions$cui == "C0038663"] <- "private words"
  labels <- transform(simulated_labels, hadm_id = paste0("SECRET", hadm_id))
  report <- function(labels) {
    data <- cui_data(mentions, labels, "hadm_id", "attempt", group = "subject_id")
    page_text(local_report(quick_study(data, list(Full = paper_semtypes())), mentions))
  }
  expect_match(report(labels), "private words")
  labels$subject_id[labels$hadm_id %in% own] <- 0
  # That patient is in the study, and then only in the mentions.
  for (rows in list(TRUE, labels$subject_id != 0)) {
    text <- suppressMessages(report(labels[rows, ]))
    expect_false(grepl("private words", text))
    expect_match(text, '"suicide attempt" (', fixed = TRUE)
  }
})

test_that("the report says only what is true of a matrix, split by site, with weights and repeated patients", {
  d <- long_notes()
  d$x[1, ] <- 0
  columns <- list(site = rep(1:2, c(200, 100)), w = rep_len(1:3, 300), patient = rep(1:150, each = 2))
  data <- notes_data(d$x, d$y, columns, weights = "w", keep = "site", group = "patient", ids = paste0("SECRET", 1:300))
  expect_message(study <- cui_study(split_data(data, test = site == 2), repeats = 2, seed = 1), "checks found")
  expect_identical(study$checks$check, tidy(summary(data))$check)
  text <- page_text(local_report(study))
  for (wanted in c('rows by "site"', "Sampling weights were used", "design effect", "No concept is in 1 row.")) {
    expect_match(text, wanted, fixed = TRUE)
  }
  expect_false(grepl("at random|UMLS|[Nn]egat(ed|ion)|paper's|SECRET", text))
})

test_that("a study with too many terms to refit keeps its selections and their performance", {
  d <- logistic_example(n = 150, p = max_refit_terms + 1)
  colnames(d$x) <- sprintf("C%07d", seq_len(ncol(d$x)))
  data <- notes_data(d$x, d$y)
  for (sets in list(list(All = NULL), list(All = NULL, Few = colnames(d$x)[1:3]))) {
    expect_warning(large <- quick_study(data, sets, alpha = 0, lambda = c(20, 10)), "at most 2,000")
    expect_length(large$selections$All$selected, max_refit_terms + 1)
    expect_identical(large$performances$All, large$penalised$All)
    expect_identical(unique(tidy(large)$model), names(sets)[-1])
    expect_output(print(large), "All has too many terms")
    expect_output(print(paper_table(large, 3)), "Intercept")
    expect_match(page_text(local_report(large)), "All has too many terms")
  }
})

test_that("long tables are cut short in place, and whole in an appendix", {
  local_blank_figures()
  d <- long_notes(600)
  long <- suppressMessages(cui_study(notes_data(d$x, d$y), lambda = c(0.02, 0.015), repeats = 1, seed = 1))
  ratios <- subset(tidy(long$odds_ratios$All), cases + controls > 0)
  page <- xml2::read_html(local_report(long))
  terms <- function(side, caption) {
    path <- "//h2[starts-with(., 'Appendix')]/%s::table[contains(caption, '%s')]/tbody/tr/td[1]"
    xml2::xml_text(xml2::xml_find_all(page, sprintf(path, side, caption)))
  }
  expect_identical(terms("preceding", "Odds ratios"), ratios$term[order(ratios$p.value)][1:30])
  expect_identical(terms("following", "All: Odds ratios"), ratios$term)
  expect_no_match(page_text(html), "Appendix")
})
