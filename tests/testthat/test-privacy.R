# Every id and every trigger holds "SECRET", and so does the frame that each result is made and plotted in.
mentions <- transform(study_mentions(), trigger = paste("SECRET", trigger))
data <- filter_cuis(study_data(mentions, keep = "subject_id"), paper_semtypes())
split <- split_data(data, seed = 1)
x <- cui_matrix(split$train)
y <- stats::setNames(split$train$y, rownames(x))

beside_a_note <- function(code) {
  frame <- rlang::env(caller_env(), note = "SECRET")
  suppressMessages(eval(substitute(code), frame))
}

results <- beside_a_note({
  selection <- do.call(select_cuis, list(split, repeats = 2, seed = 1, exclude = function(x, ...) 1))
  model <- do.call(refit, list(selection, split))
  performance <- evaluate(model, split)
  study <- do.call(cui_study, list(split, repeats = 2, seed = 1))
  list(
    selection, select_cuis(x, y, method = "stability", weights = y + 1, group = rownames(x)), model, summary(model),
    select_cuis(split, method = "bayes", seed = 1), odds_ratios(model), performance,
    score_predictions(y, y / 2, group = names(y), weights = y + 1),
    compare_models(performance, evaluate(selection, split)), study, summary(study), paper_table(study, 3),
    resample_pipeline(data, times = 2, repeats = 2, seed = 1), terms_of("fever"),
    recalibrate(selection, split$test),
    do.call(enet, list(x, y, weights = y + 1, nlambda = 5, exclude = function(x, ...) 1)),
    do.call(cv_enet, list(x, y, nlambda = 5, keep = TRUE, foldid = y * 0 + rep_len(1:3, length(y))))
  )
})

# These are the data itself, or are asked for in order to see ids or words.
holding_data <- c(
  "cui_data", "cui_split", "summary.cui_data", "cui_triggers", "cui_matches", "mimic_cohort", "metamap_run"
)

test_that("every class of the package is tested here, or is known to hold data", {
  methods <- getNamespaceInfo("cuiselect", "S3methods")
  classes <- setdiff(unlist(methods[, 2]), c("matrix", "Matrix", "data.frame", "character"))
  expect_setequal(classes, c(vapply(results, function(result) class(result)[1], ""), holding_data))
})

plot_types <- function(result) {
  if (inherits(result, "cui_selection")) {
    return(names(selection_method(result$method)$plots))
  }
  method <- utils::getS3method("autoplot", class(result)[1], optional = TRUE)
  if (!is.null(method)) eval(formals(method)$type) %||% NA
}

for (result in results) {
  test_that(sprintf("a %s and its plots hold no id and no text", class(result)[1]), {
    expect_false(holds_secret(result))
    for (type in plot_types(result)) {
      figure <- beside_a_note(if (is.na(type)) autoplot(result) else autoplot(result, type))
      expect_false(holds_secret(figure), info = type)
    }
  })
}

test_that("every class that can be plotted is, and the search finds a frame that a plot has kept", {
  methods <- getNamespaceInfo("cuiselect", "S3methods")
  plotted <- Filter(function(result) length(plot_types(result)) > 0, results)
  expect_setequal(
    vapply(plotted, function(result) class(result)[1], ""),
    setdiff(unlist(methods[methods[, 1] == "autoplot", 2]), holding_data)
  )
  expect_true(holds_secret(beside_a_note(ggplot2::ggplot(mapping = ggplot2::aes(1)))))
})

test_that("errors about labels do not quote a note", {
  said <- function(code) conditionMessage(rlang::catch_cnd(code, "error"))
  notes <- paste("SECRET took", 1:4, "tablets at home")
  file <- withr::local_tempfile(lines = paste(1:4, 0:1, notes, sep = ","))
  labels <- transform(toy_labels(), text = notes, dose = c("1", "2", "3", notes[1]))
  errors <- c(
    said(toy_data(labels = file)), said(cui_data(toy_mentions(), labels, "id", "text")),
    said(toy_data(labels = labels, covariates = "dose")), said(toy_data(labels = labels, weights = "text")),
    said(cui_data(toy_mentions(), labels, "text", "y")), said(cui_data(utils::read.csv(file, check.names = FALSE))),
    said(cui_data(data.frame(doc_id = 1:4, cui = "C1", negated = notes)))
  )
  expect_length(errors, 7)
  expect_false(any(grepl("SECRET", errors)))
})

test_that("a note in place of an id or a column's name is not quoted", {
  note <- "The patient took an overdose of aspirin today."
  dictionary <- read_dictionary(data.frame(cui = "C1", term = "fever"))
  mentions <- data.frame(doc_id = note, cui = "C1", trigger = "fever")
  hidden <- "not shown"
  expect_error(find_concepts(data.frame(note_id = 1, text = note), dictionary, text = note), hidden)
  expect_error(cui_data(matrix(1, 2, 1, dimnames = list(c(note, note), "a"))), hidden)
  expect_error(cui_data(list(mentions, mentions)), hidden)
  expect_error(rbind(cui_data(mentions), cui_data(mentions)), hidden)
  expect_warning(triggers(note, mentions), hidden)
})
