d <- duplicated_example()
split <- split_at(as_notes(d$x, d$y), 1:400)
selection <- select_bayes(split)
finding <- c("C1", "C3", "C4")

test_that("near-duplicates are one finding, and every member is shown", {
  groups <- selection$groups[selection$groups$selected, ]
  expect_setequal(groups$term, c(finding, "C2"))
  expect_setequal(selection$selected, groups$lead)
  expect_length(selection$selected, 2)
  expect_gt(min(groups$probability), 0.99)
  expect_equal(groups$correlation, diag(cor(d$x[1:400, groups$term], d$x[1:400, groups$lead])), ignore_attr = TRUE)

  table <- tidy(selection)
  expect_setequal(table$term[table$selected], groups$term)
  for (term in groups$term) expect_prints(selection, sprintf("(%s)", term))
  expect_true(all(groups$term %in% autoplot(selection)$data$term))
  mentions <- data.frame(doc_id = "a", cui = colnames(d$x), trigger = "words")
  expect_setequal(tidy(triggers(selection, mentions))$term, groups$term)
})

test_that("the refit has a term for each finding and for note length, with glm()'s odds ratios", {
  model <- refit(selection, split)
  size <- log1p(rowSums(d$x) + 1)
  rows <- data.frame(
    y = d$y, any = apply(d$x[, finding], 1, max), C2 = d$x[, 2], size = (size - mean(size[1:400])) / sd(size[1:400])
  )
  for (part in c("training", "held-out")) {
    reference <- glm(y ~ any + C2 + size, binomial, rows[if (part == "training") 1:400 else 401:600, ])
    table <- odds_ratios(model, part)
    found <- table$odds_ratio[match(c(finding, "C2", length_term), table$term)]
    expect_equal(found, unname(exp(coef(reference)[c(2, 2, 2, 3, 4)])), tolerance = 1e-6)
  }
  expect_match(table$note[table$term == "C4"], "One finding with Concept C. \\(C.\\), Concept C.")
  expected <- predict(glm(y ~ any + C2 + size, binomial, rows[1:400, ]), rows[401:600, ])
  counts <- as.matrix(cui_matrix(split$test))
  for (new in list(split, counts, as.data.frame(counts))) {
    expect_equal(unname(predict(model, new)), unname(expected), tolerance = 1e-6)
  }
  expect_equal(predict(model, model.frame(model)), predict(model), ignore_attr = TRUE)
  expect_error(predict(model, counts[, 1:10]), "lacks")
})

test_that("correlated measurements are one finding, but are not merged into one column", {
  withr::local_seed(1)
  grams <- rnorm(300, 3000, 500)
  x <- cbind(grams, pounds = grams / 454 + rnorm(300, 0, 0.1), other = rnorm(300))
  y <- rbinom(300, 1, plogis((grams - 3000) / 400))
  chosen <- select_bayes(x, y)
  table <- odds_ratios(refit(chosen, x, y))
  expect_setequal(table$term, c("grams", "pounds"))
  expect_equal(table$odds_ratio, c(exp(coef(glm(y ~ x[, chosen$selected], binomial))[[2]]), NA), tolerance = 1e-6)
})

test_that("predictions average the draws' probabilities", {
  counts <- as.matrix(cui_matrix(split$test))
  size <- (log1p(rowSums(counts)) - selection$features$length[["centre"]]) / selection$features$length[["scale"]]
  columns <- cbind(`(Intercept)` = 1, counts, `(Note length)` = size)[, rownames(selection$draws)]
  expected <- rowMeans(plogis(columns %*% as.matrix(selection$draws)))
  expect_equal(predict(selection, split, "response"), expected)
  expect_equal(predict(selection, split$test[3, ]), qlogis(expected[3]))
  expect_equal(glance(evaluate(selection, split, resamples = 0))$brier, mean((expected - split$test$y)^2))
  expect_equal(coef(selection), rowMeans(as.matrix(selection$draws)))
})

test_that("note length, repeated patients, copied notes and templates raise no false finding", {
  withr::local_seed(1)
  lengths <- runif(600, 0.2, 3)
  long <- duplicated_example(lengths = lengths)$x
  y <- rbinom(600, 1, plogis(2 * as.vector(scale(log1p(rowSums(long))))))
  expect_length(select_bayes(long, y)$selected, 0)
  expect_gt(length(select_bayes(long, y, adjust_length = FALSE)$selected), 3)

  rows <- rep(1:100, each = 6)
  noise <- rbinom(100, 1, 0.5)[rows]
  notes <- logistic_example(n = 100, p = 200, density = 0.2, seed = 2)$x[rows, ]
  expect_length(select_bayes(notes, noise, group = rows)$selected, 0)
  expect_length(suppressMessages(select_bayes(as_notes(notes, noise)))$selected, 0)
  expect_gt(length(suppressWarnings(select_bayes(notes, noise, sweeps = 1000, fdr = 0.5))$selected), 3)

  template <- matrix(rbinom(600, 1, 0.2), 600, 300, dimnames = list(NULL, paste0("T", 1:300)))
  groups <- select_bayes(cbind(d$x, template), d$y, adjust_length = FALSE)$groups
  expect_lt(groups$probability[groups$term == "T1"], 0.3)
})

test_that("probabilities are calibrated for notes when cases have more of them", {
  rows <- rep(1:600, ifelse(d$y == 1, 4, 1))
  fit <- select_bayes(d$x[rows, ], d$y[rows], group = rows)
  expect_equal(mean(predict(fit, d$x[rows, ], "response")), mean(d$y[rows]), tolerance = 1e-3)
})

test_that("case-control weights raise no false finding, and give the population's probabilities", {
  for (seed in 1:3) {
    noise <- logistic_example(n = 400, p = 300, density = 0.05, effects = 0, seed = seed)
    weight <- ifelse(noise$y == 1, 1, 20)
    data <- as_notes(noise$x, noise$y, list(weight = weight), weights = "weight")
    fit <- select_bayes(data)
    expect_length(fit$selected, 0)
    expect_equal(
      weighted.mean(predict(fit, data, "response"), weight), weighted.mean(noise$y, weight), tolerance = 1e-3
    )
  }
})

test_that("covariates, counts and TF-IDF are taken", {
  age <- 50 + 10 * d$y + 15 * sin(1:600)
  data <- as_notes(d$x * (1 + 1:600 %% 3), d$y, list(age = age, site = letters[1:600 %% 3 + 1]),
                   covariates = c("age", "site"))
  for (weighting in weightings) {
    fit <- select_bayes(data, weighting = weighting, fdr = 0.02)
    expect_setequal(selected_terms(fit), c(finding, "C2", "age", "site=b", "site=c"))
    expect_prints(fit, "age always in")
    expect_gt(coef(fit)[["age"]], 0.05)
    expect_setequal(odds_ratios(refit(fit, data))$term, c(selected_terms(fit), length_term))
  }
  penalised <- select_bayes(data, penalize_covariates = TRUE, fdr = 0.02)
  expect_setequal(selected_terms(penalised), c(finding, "C2", "age"))
})

test_that("the list is the longest within the false discovery rate", {
  groups <- data.frame(term = letters[1:5], lead = letters[c(1, 1, 3:5)], probability = c(0.9, 0.9, 0.7, 0.6, 0.49))
  selected <- function(fdr) sum(select_findings(groups, fdr)$selected)
  expect_identical(vapply(c(0, 0.1, 0.2, 0.26, 0.27, 1), selected, 0L), c(0L, 2L, 3L, 3L, 4L, 4L))
})

test_that("an empty selection says what to try, and still predicts and refits", {
  noise <- rep(0:1, 300)
  for (method in selection_methods()) {
    empty <- select_cuis(d$x[, 5:8], noise, method = method, seed = 1)
    empty$selected <- character()
    expect_prints(empty, "No concept was selected. ")
  }
  empty <- select_bayes(d$x, noise)
  expect_prints(empty, "The likeliest is C")
  expect_equal(mean(predict(empty, d$x, "response")), 0.5, tolerance = 0.02)
  expect_named(coef(refit(empty, d$x, noise)), intercept_term)
  constant <- select_bayes(cbind(a = rep(1, 600)), noise)
  expect_length(constant$selected, 0)
  expect_s3_class(autoplot(constant), "ggplot")
})

test_that("a study leads with the average, and its methods say what was done", {
  study <- suppressMessages(cui_study(split, method = "bayes", seed = 1))
  expect_identical(study$performances$All, evaluate(selection, split))
  expect_identical(study$refitted$All, evaluate(refit(selection, split), split))
  expect_prints(study, "that of the model average")
  text <- paste(methods_text(study), collapse = " ")
  for (words in c(
    "spike-and-slab", "at least 5 training rows", "and note length", "any of the finding's", "250 post"
  )) {
    expect_match(text, words, fixed = TRUE)
  }
  expect_no_match(text, "elastic|for prediction|counted once")
  expect_true(all(finding %in% paper_table(study, 3)$cui))

  resamples <- resample_pipeline(as_notes(d$x, d$y), times = 2, method = "bayes", seed = 1)
  expect_identical(unname(resamples$frequency[finding]), rep(1, 3))
  again <- split_data(as_notes(d$x, d$y), seed = resamples$splits$seed[1])
  average <- select_cuis(again, method = "bayes", seed = resamples$splits$seed[1])
  expect_equal(resamples$splits$brier[1], glance(evaluate(average, again, resamples = 0))$brier)

  skip_if_no_reports()
  page <- report_source(write_report(study, withr::local_tempfile(fileext = ".html")))
  expect_match(page, "The model averages, with")
  expect_no_match(page, "penalised models")
})

test_that("other methods' options are refused", {
  expect_error(select_bayes(split, alpha = 1), "`alpha` does not apply")
  expect_error(select_bayes(split, thresh = 1e-3), "`thresh` does not apply")
  expect_error(select_bayes(d$x, d$y, weights = d$y + 1), "Give `cui_data\\(\\)` the `weights`")
  expect_error(select_cuis(split, fdr = 0.1), "`fdr` does not apply")
  expect_error(select_bayes(split, fdr = 20), "`fdr` must be a number")
  expect_error(select_bayes(split, chains = 1), "`chains` must be")
})
