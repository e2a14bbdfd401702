hospital <- simulate_hospital(2400, prevalence = 0.1, seed = 1)
window <- suppressMessages(window_notes(hospital$patients, hospital$notes, "patient", "index_date", "date", 365))
mentions <- find_concepts(hospital$notes, read_dictionary(hospital$dictionary))
data <- cui_data(mentions, window, outcome = "code", covariates = c("age", "sex"), impute = TRUE, copies = "ignore")
split <- split_data(merge_cuis(data, list(C0011570 = "C0344315")), 0.5, seed = 1)
selection <- select_bayes(split)
charts <- sample_charts(selection, split, 500, seed = 1)
reviewed <- split_data(relabel(charts, hospital$reviews, "case"), 0.6, seed = 1)

test_that("the charts' weights take them back to the cohort", {
  expect_identical(nrow(charts), 500L)
  expect_equal(as.vector(rowsum(charts$weights, charts$y)), tabulate(split$test$y + 1))
  truth <- hospital$reviews$case[match(rownames(split$test), hospital$reviews$patient)]
  model <- refit(selection, split)
  totals <- vapply(1:25, function(seed) {
    drawn <- relabel(sample_charts(model, split, 200, seed), hospital$reviews, "case")
    sum(drawn$weights * drawn$y)
  }, 0)
  expect_lt(abs(mean(totals) - sum(truth)), 3 * sd(totals) / 5)
  expect_identical(allocate_sample(c(3, 100, 400), 33), c(2L, 10L, 21L))
  expect_identical(allocate_sample(c(1, 5, 9), 15), c(1L, 5L, 9L))
  expect_says(sample_charts(selection, data, 100), "not held out")
  expect_says(relabel(charts, hospital$reviews[1:1000, ], "case"), "not in `labels`")
  expect_says(relabel(charts, hospital$patients, "code"), "a name of its own")
})

test_that("the likely missed cases are the controls that score highest", {
  missed <- missed_cases(selection, split, 10)
  probability <- predict(selection, data, "response")[data$y == 0]
  expect_equal(stats::setNames(missed$probability, missed$patient), sort(probability, TRUE)[1:10])
  expect_gt(mean(hospital$reviews$case[match(missed$patient, hospital$reviews$patient)]), 0.7)
})

test_that("recalibration is glm()'s regression on the log odds", {
  rows <- function(side) {
    data.frame(y = side$y, score = predict(selection, side), code = side$kept$code, w = side$weights)
  }
  cases <- list(list(y ~ score), list(y ~ offset(score), slope = FALSE), list(y ~ score + code, with = "code"))
  for (case in cases) {
    corrected <- do.call(recalibrate, c(list(selection, reviewed), case[-1]))
    reference <- glm(case[[1]], quasibinomial, rows(reviewed$train), weights = w, control = glm.control(1e-12))
    expect_equal(predict(corrected, reviewed), predict(reference, rows(reviewed$test)), tolerance = 1e-6)
  }
  expect_gt(glance(evaluate(corrected, reviewed, resamples = 0))$auc_roc, 0.9)
  expect_equal(predict(corrected, split)[rownames(reviewed$test)], predict(corrected, reviewed))
  expect_lt(choose_threshold(corrected, reviewed, recall = 0.9, seed = 1), 1)
})

test_that("no row that made a recalibrated fit passes as held out", {
  expect_says(recalibrate(selection, split), "not held out")
  corrected <- recalibrate(selection, reviewed, "code")
  expect_says(evaluate(corrected, relabel(charts, hospital$reviews, "case")), "not held out")
  expect_prints(evaluate(corrected, reviewed$train, resamples = 0), "These rows trained the model")
  expect_says(
    evaluate(corrected, split$test[!rownames(split$test) %in% rownames(charts), ]), "uses code as a predictor"
  )
})

test_that("codes that are not 0 and 1 are recalibrated by, but never misread", {
  window$kind <- window$code + 1
  coded <- cui_data(mentions, window, outcome = "kind", event = 2, copies = "ignore")
  model <- refit("C0038663", coded[1:1200, ])
  checked <- relabel(sample_charts(model, coded[1201:2400, ], 300, seed = 1), hospital$reviews, "case")
  expect_s3_class(evaluate(model, checked, resamples = 0), "cui_performance")
  corrected <- recalibrate(model, checked, "kind")
  expect_equal(predict(corrected, coded)[rownames(checked)], predict(corrected, checked))
  expect_says(predict(corrected, cui_data(mentions, window, keep = "kind")), "was 0 or 1")
})

test_that("a known patient's other rows, and a fit that cannot tell, are refused before any review", {
  d <- logistic_example(n = 400)
  notes <- as_notes(d$x, d$y, list(mrn = rep(1:20, 20)), group = "mrn", keep = "mrn")
  model <- refit("C1", notes[1:200, ])
  expect_says(sample_charts(model, notes[201:400, ], 50), "from a group")
  expect_says(recalibrate(model, notes[201:400, ]), "from a group")
  expect_says(evaluate(model, notes[1:200, ], by = "mrn"), "names the groups")
  old <- readRDS(test_path("fixtures", "saved-format-1.rds"))$objects
  expect_says(recalibrate(old$model, old$data), "Fit it again")
  expect_says(evaluate(model, notes[1:200, ], threshold = c(recall = 0.7)), "choose_threshold")
  expect_says(cui_study(notes, decision_threshold = c(sensitivity = 0.7)), "Name a target")
})

skip_if_not_installed("jsonlite")
path <- withr::local_tempfile(fileext = ".json")

test_that("every kind of fit predicts the same from its file, which has no row", {
  d <- duplicated_example()
  notes <- as_notes(d$x * (1 + 1:600 %% 2), d$y)
  cases <- list(
    list(selection, data), list(refit(selection, split), data), list(refit("C0038663", split), data),
    list(recalibrate(selection, reviewed, "code"), data), list(quick_selection(notes, weighting = "tfidf"), notes),
    list(refit(select_bayes(notes, weighting = "count"), notes), notes), list(quick_selection(d$x, d$y), d$x),
    list(quick_selection(unname(d$x), d$y), unname(d$x)), list(refit_by_hand(notes, terms = character()), notes)
  )
  for (case in cases) {
    read <- read_model(write_model(case[[1]], path))
    expect_equal(predict(read, case[[2]], "response"), predict(case[[1]], case[[2]], "response"), tolerance = 1e-12)
    expect_identical(readLines(write_model(read, withr::local_tempfile(fileext = ".json"))), readLines(path))
    expect_no_match(readLines(path), "A000|note[0-9]|memor")
  }
  expect_lt(file.size(write_model(cases[[2]][[1]], path)), 60000)
  expect_lt(file.size(write_model(cases[[3]][[1]], path)), 2000)
})

test_that("a model's file keeps its guards, and a damaged one is refused", {
  read <- read_model(write_model(refit(c("C0038663", "C0011570"), split), path))
  other <- cui_data(transform(mentions, cui = paste0("X", cui)), window, covariates = c("age", "sex"), impute = TRUE)
  expect_says(predict(read, other), "shares no concept")
  expect_says(predict(read, cui_data(mentions, window)), "lacks the covariates")
  expect_says(predict(read, cui_data(mentions, window, negation = "ignore")), "negation")
  lines <- readLines(path)
  edited <- function(lines) read_model(write_whole(lines, path))
  expect_says(edited(head(lines, -5)), "not a whole file")
  expect_says(edited(sub("\"version\": 1", "\"version\": 2", lines)), "newer cuiselect")
  expect_says(edited(sub("\"coefficients\": [", "\"coefficients\": [1, ", lines, fixed = TRUE)), "differ in number")
})

test_that("a file of version 1 still reads", {
  read <- read_model(test_path("fixtures", "model-version-1.json"))
  expect_equal(
    predict(read, data.frame(C1 = c(0, 3), age = 50)), 0.5 + 2 * (c(-2, -0.5) + 0.02 * 50), ignore_attr = TRUE
  )
})

test_that("the report has the flow, the baseline, the equation, thresholds and subgroups", {
  skip_if_no_reports()
  study <- suppressMessages(
    cui_study(split, method = "bayes", by = "sex", decision_threshold = c(recall = 0.7), chains = 2, seed = 1)
  )
  expect_identical(
    study$performances[[1]]$threshold, choose_threshold(study$selections[[1]], split, recall = 0.7, seed = 1)
  )
  flow <- stats::setNames(study$flow$count, study$flow$step)
  day <- hospital$notes$date - hospital$patients$index_date[match(hospital$notes$patient, hospital$patients$patient)]
  expect_equal(
    unname(flow[c("Left out: after the window", "Notes in the window")]), c(sum(day > 0), sum(day %in% -365:0))
  )
  expect_equal(flow[["Among them, with no note in the window"]], sum(is.na(window$note_id)))
  age <- study$baseline[study$baseline$variable == "age" & study$baseline$part == "Test", ]
  expect_equal(age$mean[1], mean(split$test$covariates$age, na.rm = TRUE))

  file <- withr::local_tempfile(fileext = ".html")
  page <- function(...) report_source(write_report(study, file, ...))
  text <- page()
  for (part in c(
    "Table 1. ", "Figure 1. ", "Baseline", "equation", "each threshold", "sex: female", "TRIPOD", "a recall of 0.7"
  )) {
    expect_match(text, part, fixed = TRUE)
  }
  expect_no_match(text, "paper's|A000|withheld")
  expect_match(text, sprintf("%.6g", coef(study$models[[1]])[[2]]), fixed = TRUE)
  cells <- function(text) as.integer(stringi::stri_match_all_regex(text, "<td>(\\d+)( \\([\\d.]+\\))?</td>")[[1]][, 2])
  counted <- function(text) cells(sub("(?s)^.*?<h2>Cohort(.*)<h2>TRIPOD.*", "\\1", text, perl = TRUE))
  expect_true(any(counted(text) %in% 1:19))
  local_blank_figures()
  hidden <- page(min_count = 20)
  expect_gt(length(counted(hidden)), 10)
  expect_false(any(counted(hidden) %in% 1:19))
  expect_match(hidden, "taken as: age, its mean or commonest level.", fixed = TRUE)
  expect_match(text, sprintf("n of the %d concepts", sum(!study$models[[1]]$features$terms$covariate)))
})

test_that("a small count cannot be worked out from the rest of its total", {
  expect_identical(hidden_parts(c(3, 50, 20, 0), 11), c(TRUE, FALSE, TRUE, FALSE))
  expect_identical(hidden_parts(c(3, 50, 4), 11), c(TRUE, FALSE, TRUE))
  expect_identical(
    hide_in_text("3 test rows and 1,003 rows had 40 cases, in at least 5 training rows.", 11),
    "under 11 test rows and 1,003 rows had 40 cases, in at least 5 training rows."
  )
})
