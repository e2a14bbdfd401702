data <- study_data()
study <- quick_study(data)

test_that("each model is what the pipeline's own steps give", {
  split <- split_data(filter_cuis(data, paper_semtypes("reduced")), seed = 1)
  selection <- select_cuis(split, repeats = 3, seed = 1)
  model <- suppressMessages(refit(selection, split))
  expect_gt(length(selection$selected), 0)
  expect_equal(study$selections$Reduced$selected, selection$selected)
  expect_equal(study$odds_ratios$Reduced, odds_ratios(model))
  expect_equal(study$performances$Reduced, evaluate(model, split))
  expect_equal(quick_study(split_data(data, seed = 1)), study)
})

test_that("a study holds no ids, records a drawn seed, and leaves a given stream alone", {
  expect_true(holds_secret(data))
  expect_false(holds_secret(study))
  withr::local_seed(5)
  drawn <- quick_study(data, list(All = NULL), seed = NULL)
  stream <- .Random.seed
  expect_equal(quick_study(data, list(All = NULL), seed = drawn$settings$seed), drawn)
  expect_identical(.Random.seed, stream)
})

test_that("Table 2 counts each type's concepts", {
  mentioned <- unique(simulated_mentions[!simulated_mentions$negated, c("cui", "semtypes")])
  table <- paper_table(study, 2)
  expect_setequal(table$semtype, paper_semtypes())
  expect_equal(table$concepts, unname(colSums(sapply(table$semtype, grepl, mentioned$semtypes))))
  expect_equal(study$candidates[["Full"]], sum(grepl(paste(paper_semtypes(), collapse = "|"), mentioned$semtypes)))
})

test_that("Table 3 has glm()'s training estimates and the test rows' frequencies", {
  skip_if_no_profiles()
  two <- quick_study(data, list(Full = c("C0038663", "C0020538", "C1306597"), Reduced = "C0038663"))
  table <- paper_table(two, 3)
  split <- split_data(data, seed = 1)
  x <- as.matrix(cui_matrix(split$train)[, table$cui[-1]])
  fit <- glm(split$train$y ~ x, binomial)
  expect_equal(table$full_or, unname(exp(coef(fit))), tolerance = 1e-6)
  expect_equal(table$full_low, unname(exp(suppressMessages(confint(fit))[, 1])), tolerance = 1e-3)
  stars <- cut(table$full_p, c(0, 0.001, 0.01, 0.05, 0.1, 1), c("***", "**", "*", ".", ""))
  expect_equal(table$full_stars, as.character(stars))
  expect_equal(table$test_cases[-1], as.vector(split$test$y %*% cui_matrix(split$test)[, table$cui[-1]]))
  expect_equal(!is.na(table$reduced_or), table$cui %in% c("(Intercept)", "C0038663"))
  expect_equal(setdiff(names(published$table3), names(table)), character())
})

test_that("the published numbers come out in the paper's own layout", {
  table <- paper_table(study, 3)
  shown <- format(structure(published$table3, layout = attr(table, "layout"), class = class(table)))
  expect_equal(shown$Full[c(1, 14, 19)], c("0.26** [0.12, 0.58]", "0.58(.) [0.32, 1.03]", "11.18*** [4.35, 29.76]"))
  expect_equal(shown$Reduced[6:7], c("", "11.49*** [6.83, 19.85]"))
  expect_equal(unname(unlist(shown[7, -(2:3)])), c("C0038663 Suicide Attempt", "82", "25", "Injury or Poisoning"))
})

test_that("Table 4 counts the test predictions at the threshold asked for", {
  strict <- quick_study(data, decision_threshold = 0.8)
  table <- paper_table(strict, 4)
  test <- split_data(data, seed = 1)$test
  flagged <- predict(strict$models$Full, test, type = "response") >= 0.8
  expect_named(table, names(published$table4))
  expect_equal(table$false_negative[1], sum(!flagged & test$y == 1))
  expect_equal(table$precision[1], mean(test$y[flagged]))
  expect_equal(format(table)$Full[2], as.character(table$false_negative[1]))
  expect_identical(class(table[1, ]), "data.frame")
})

test_that("results print within 80 columns, and lead with held-out intervals", {
  for (result in c(list(study, summary(study)), lapply(2:4, paper_table, study = study))) {
    expect_lte(max(nchar(capture.output(print(result)))), 80)
  }
  expect_match(capture.output(summary(study))[1], "held-out")
  expect_output(print(paper_table(study, 3)), "not\\s+adjusted\\s+for\\s+selection")
  expect_equal(unique(tidy(study)$rows), "held-out")
  expect_equal(tidy(study, "performance")$model, rep(c("Full", "Reduced"), each = 12))
  for (type in c("pr", "roc")) {
    expect_equal(sub(":.*", "", levels(autoplot(study, type)$data$model)), c("Full", "Reduced"))
  }
})

test_that("bad sets and numbers are refused", {
  expect_error(cui_study(data, list("dsyn")), "distinct names")
  expect_error(cui_study(data, list(a = "dsyn", A = "mobd")), "distinct names")
  expect_error(cui_study(data, list(a = "nope")), "unknown semantic type")
  expect_error(cui_study(data, list(a = "C0000001")), "No concept")
  expect_error(cui_study(data, list(a = NULL), 5), "must be named")
  expect_error(paper_table(study, 1), "at least 2")
})

test_that("a study refuses an offset before any work, and says what weights were used for", {
  example <- logistic_example()
  split <- split_data(as_notes(example$x, example$y), seed = 1)
  study <- function(...) cui_study(split, list(All = NULL), repeats = 2, seed = 1, threads = 2, ...)
  values <- rep_len(1:2, nrow(split$train))
  expect_error(study(offset = values), "cannot use `offset`")
  weighted <- suppressWarnings(study(weights = values, weighting = "tfidf"))
  expect_match(methods_text(weighted)[1], "used in the selection and the refit. The test rows had none")
  expect_output(print(weighted), "per unit")
})

test_that("a study says so when test rows have a new level, or nothing was selected", {
  d <- long_notes()
  site <- list(site = c("A", "B", "C"))
  split <- split_data(notes_data(d$x, d$y, site, covariates = "site", keep = "site"), test = site == "C")
  study <- suppressWarnings(suppressMessages(cui_study(split, repeats = 1, seed = 1)))
  expect_match(study$checks$message[study$checks$check == "new_level"], '"site" that 100 of the test rows')

  empty <- suppressWarnings(suppressMessages(cui_study(notes_data(d$x, d$y), lambda = c(9, 8), repeats = 1, seed = 1)))
  expect_match(methods_text(empty)[2], "0 for All. With no term, every row was given")
})
