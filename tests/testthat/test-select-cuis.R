test_that("it selects what the glmnet loop selects, from the same seed", {
  skip_if_not_installed("glmnet")
  problem <- concept_problem(1)
  arguments <- c(problem, family = "binomial", alpha = 0.5)
  fits <- withr::with_seed(1, replicate(4, tight_glmnet(arguments, glmnet::cv.glmnet), simplify = FALSE))
  for (rule in c("lambda.1se", "lambda.min")) {
    kept <- vapply(fits, function(fit) coef(fit, s = rule)[-1, 1] != 0, logical(600))
    for_each_kernel(function() {
      ours <- withr::with_seed(1, select_cuis(problem$x, problem$y, repeats = 4, rule = rule, thresh = 1e-9))
      expect_equal(ours$lambda, vapply(fits, `[[`, 0, rule))
      expect_equal(ours$frequency, rowMeans(kept))
      expect_equal(ours$selected, names(which(rowMeans(kept) == 1)))
    })
  }
})

test_that("searching the curve gives the whole path's answer", {
  copied <- concept_problem(5, effect = 0)
  copied <- list(x = copied$x[c(1:200, 1:80), ], y = copied$y[c(1:200, 1:80)])
  problems <- list(
    concept_problem(2), concept_problem(3, effect = 0), concept_problem(4, n = 400, base = -3.5), copied,
    concept_problem(6, n = 500, p = 8), concept_problem(7, n = 150, p = 140, effect = 6)
  )
  for (problem in problems) {
    for (rule in c("lambda.1se", "lambda.min")) {
      select <- function() select_cuis(problem$x, problem$y, repeats = 6, rule = rule, thresh = 1e-11, seed = 1)
      expect_equal(select()$lambda, withr::with_options(list(cuiselect.whole_paths = TRUE), select())$lambda)
    }
  }
})

test_that("one seed gives one answer at any thread count, and leaves the caller's stream", {
  toy <- toy_problem()
  withr::local_seed(9)
  before <- .Random.seed
  one <- select_cuis(toy$sparse, toy$y, repeats = 20, seed = 1, threads = 1)
  expect_identical(.Random.seed, before)
  expect_identical(select_cuis(toy$sparse, toy$y, repeats = 20, seed = 1, threads = 2), one)
  expect_identical(select_cuis(toy$sparse, toy$y, foldid = one$foldid)$lambda, one$lambda)
  expect_gt(length(unique(one$lambda)), 1)
  expect_output(print(one), "lambda.1se: mean .* from .* to")
})

test_that("options reach the folds as they do in cv_enet()", {
  toy <- toy_problem()
  foldid <- cbind(rep_len(1:4, 83), rep(1:4, each = 21)[1:83])
  options <- list(
    list(weights = rep_len(1:3, 83), offset = (1:83) / 50), list(penalty.factor = c(x005 = 0), lower.limits = 0),
    list(type.measure = "auc"), list(lambda = 20:1 / 80), list(standardize = FALSE, intercept = FALSE),
    list(exclude = function(x, ...) which(colSums(x) < 8)), list(dfmax = 8, pmax = 120), list(grouped = FALSE)
  )
  for (option in options) {
    arguments <- c(list(toy$x, toy$y, alpha = 0.5, thresh = 1e-12), option)
    expected <- apply(foldid, 2, function(fold) do.call(cv_enet, c(arguments, list(foldid = fold)))$lambda.1se)
    expect_equal(do.call(select_cuis, c(arguments, list(foldid = foldid)))$lambda, expected, label = names(option)[1])
  }
})

test_that("a lower threshold keeps more, and alpha is tuned on shared folds", {
  problem <- concept_problem(1)
  select <- function(...) select_cuis(problem$x, problem$y, repeats = 6, seed = 1, ...)
  half <- select(threshold = 0.5)
  expect_equal(half$selected, names(which(half$frequency >= 0.5)))
  expect_gt(length(half$selected), sum(half$frequency == 1))
  tuned <- select(alpha = c(0.05, 1))
  expect_equal(tuned$tuning$loss[2], select(alpha = 1, rule = "lambda.min")$tuning$loss)
  expect_equal(tuned$settings$alpha, tuned$tuning$alpha[which.min(tuned$tuning$loss)])
  expect_identical(tuned$selected, select(alpha = tuned$settings$alpha)$selected)
  expect_equal(ggplot2::layer_data(autoplot(tuned, "alpha"), 1)$y, tuned$tuning$loss)
})

test_that("case and control mean what they say, and other labels need the event", {
  toy <- toy_problem()
  select <- function(y, ...) select_cuis(toy$x, y, repeats = 3, seed = 1, ...)
  expected <- predict(select(toy$y), toy$x)
  expect_equal(predict(select(ifelse(toy$y == 1, "Case", "control")), toy$x), expected)
  expect_equal(predict(select(ifelse(toy$y == 1, "a", "b"), event = "a"), toy$x), expected)
  expect_error(select(ifelse(toy$y == 1, "a", "b")), "Name it with `event`")
})

test_that("an empty selection is a result", {
  toy <- toy_problem()
  noise <- withr::with_seed(3, rbinom(83, 1, 0.5))
  selection <- select_cuis(toy$x, noise, repeats = 1, seed = 7)
  expect_identical(selection$selected, character())
  expect_output(print(selection), "1 of 1 repeats chose the model with no concepts")
  expect_equal(predict(selection, toy$x, "response"), rep(mean(noise), 83))
  expect_equal(nrow(tidy(selection)), 0)
  expect_match(ggplot2::layer_data(autoplot(selection))$label, "No concept")
  expect_match(ggplot2::layer_data(autoplot(selection, "path"))$label, "No coefficient")
})

test_that("groups stay in one fold, covariates are unpenalised, and no id is kept", {
  data <- cui_data(
    simulated_mentions, simulated_labels,
    id = "hadm_id", outcome = "attempt", group = "subject_id", covariates = c("age", "sex")
  )
  selection <- select_cuis(data, repeats = 5, stratify = TRUE, seed = 1)
  expect_gt(anyDuplicated(data$group), 0)
  expect_equal(selection$foldid, selection$foldid[match(data$group, data$group), ])
  expect_true(all(c("age", "sex=male") %in% selection$selected))
  expect_false("sex=male" %in% select_cuis(data, repeats = 5, seed = 1, penalize_covariates = TRUE)$selected)
  expect_true("C0038663" %in% selection$selected)
  expect_false("C0038663" %in% select_cuis(data, repeats = 2, seed = 1, exclude = "C0038663")$selected)
  expect_length(grepRaw(rownames(data)[1], serialize(selection, NULL), fixed = TRUE), 0)
  expect_error(select_cuis(data, foldid = seq_along(data$y)), "one group in different folds")
  expect_error(select_cuis(data, group = data$y), "only for a matrix")

  expect_equal(glance(selection)$selected, sum(tidy(selection)$selected))
  expect_equal(nrow(tidy(selection, all = TRUE)), length(selection$frequency))
  expect_equal(ggplot2::layer_data(autoplot(selection))$xmax[1:5], rep(1, 5))
  expect_equal(ggplot2::layer_data(autoplot(selection, "cv"), 3)$y, selection$curve$estimate)
  expect_equal(ggplot2::layer_data(autoplot(selection, "path"), 3)$xintercept, -log10(median(selection$lambda)))
})

test_that("the penalised model is the path's at the median lambda", {
  toy <- toy_problem()
  selection <- select_cuis(toy$x, toy$y, repeats = 5, group = rep_len(1:40, 83), seed = 1)
  fit <- enet(toy$x, toy$y, alpha = 0.5, thresh = 1e-16)
  expect_equal(predict(selection, toy$x), predict(fit, toy$x, s = median(selection$lambda))[, 1], tolerance = 1e-5)
})

test_that("failures and contradictions are errors", {
  toy <- toy_problem()
  refuses <- function(pattern, ...) expect_error(select_cuis(toy$x, toy$y, ...), pattern)
  refuses("all training rows failed", maxit = 20)
  refuses("A fold of repeat [0-9]+ failed", maxit = 8, lambda = c(9, 0.3), nfolds = 3, seed = 1)
  refuses("`q` does not apply", q = 5)
  refuses("`repeats` does not apply", method = "stability", repeats = 5)
  refuses("Leave out `repeats`", foldid = rep_len(1:5, 83), repeats = 3)
  refuses("not both", scaling = "sd", standardize = TRUE)
  refuses("`alpha` must be", alpha = c(0.5, 2))
  refuses("`group` has 1 missing", group = c(NA, 2:83))
  refuses("`threads` must be", threads = 0)
})

test_that("at the default threshold every kernel has tight glmnet's lambda.1se in all but one repeat of 48", {
  skip_if_not_installed("glmnet")
  copied <- concept_problem(5, n = 150, p = 300)
  copied <- list(x = copied$x[c(1:150, 1:50), ], y = copied$y[c(1:150, 1:50)])
  problems <- list(concept_problem(8, p = 300), concept_problem(9, p = 300, effect = 0.8), copied)
  # The step of lambda.1se in 16 runs of tight cv.glmnet() 4.1-6 from seed 1. They are slow, so only the first is rerun.
  steps <- list(
    c(19, 21, 22, 21, 19, 20, 23, 22, 23, 19, 19, 20, 21, 20, 21, 20),
    c(1, 6, 1, 1, 1, 1, 1, 1, 1, 1, 3, 1, 1, 1, 1, 1),
    c(42, 49, 42, 42, 37, 32, 38, 43, 40, 40, 42, 36, 42, 49, 38, 41)
  )
  expected <- Map(problems, steps, f = function(problem, step) {
    first <- withr::with_seed(1, tight_glmnet(c(problem, family = "binomial", alpha = 0.5), glmnet::cv.glmnet))
    expect_identical(first$lambda.1se, first$glmnet.fit$lambda[step[1]])
    first$glmnet.fit$lambda[step]
  })
  for (whole_paths in c(FALSE, TRUE)) {
    withr::local_options(cuiselect.whole_paths = whole_paths)
    for_each_kernel(function() {
      ours <- lapply(problems, function(problem) select_cuis(problem$x, problem$y, repeats = 16, seed = 1)$lambda)
      expect_identical(lengths(ours), lengths(steps))
      expect_lte(sum(abs(unlist(ours) / unlist(expected) - 1) > 1e-6), 1)
    })
  }
})
