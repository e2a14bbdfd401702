withr::local_seed(1)
risk <- round(plogis(rnorm(3000, -4, 1.7)), 3) + 1e-4
y <- rbinom(3000, 1, risk / 2)
performance <- score_predictions(y, risk, 0.1, resamples = 200)

test_that("the table over thresholds is pROC's", {
  skip_if_not_installed("pROC")
  table <- threshold_table(performance)
  wanted <- c("tp", "fn", "fp", "tn", "ppv", "sensitivity", "specificity", "npv")
  reference <- pROC::coords(pROC::roc(y, risk, direction = "<", quiet = TRUE), table$threshold, ret = wanted)
  expect_equal(unname(as.matrix(table[2:9])), unname(as.matrix(reference)))
  expect_equal(glance(performance)$npv, table$npv[table$threshold == 0.1])
})

test_that("net benefit is that of dcurves", {
  skip_if_not_installed("dcurves")
  thresholds <- c(0.01, 0.0501, 0.3)
  reference <- as.data.frame(suppressMessages(dcurves::dca(y ~ risk, data.frame(y, risk), thresholds))$dca)
  table <- threshold_table(performance, thresholds)
  expect_equal(table$net_benefit, reference$net_benefit[reference$variable == "risk"])
  expect_equal(table$net_benefit_all, reference$net_benefit[reference$variable == "all"])
  curve <- autoplot(performance, "decision")$data
  curve <- curve[curve$strategy == "The model", ]
  expect_equal(curve$net_benefit, threshold_table(performance, curve$threshold)$net_benefit)
})

test_that("calibration in the large is glm()'s, also with weights", {
  for (weights in list(rep(1, 3000), 1 + 1:3000 %% 4)) {
    found <- glance(score_predictions(y, risk, weights = weights, resamples = 0))
    shifted <- glm(y ~ offset(qlogis(risk)), binomial, weights = weights, control = glm.control(1e-12))
    expect_equal(found$calibration_intercept, coef(shifted)[[1]], tolerance = 1e-7)
    expect_equal(found$observed_expected, exp(coef(glm(y ~ offset(log(risk)), poisson, weights = weights))[[1]]))
  }
  rows <- rep(1:3000, weights)
  weighted <- threshold_table(score_predictions(y, risk, weights = weights, resamples = 0))
  expect_equal(weighted, threshold_table(score_predictions(y[rows], risk[rows], resamples = 0)))
  limits <- unlist(tidy(performance)[12, c("conf.low", "conf.high")])
  expect_equal(unname(limits), confint.default(glm(y ~ offset(qlogis(risk)), binomial))[1:2], tolerance = 0.12)
})

test_that("a rare outcome's calibration bins reach its high risks", {
  bins <- autoplot(performance, "calibration")$data
  expected <- bins$n * bins$predicted
  expect_lt(max(expected) / min(expected), 1.3)
  expect_equal(sum(bins$n * bins$observed), sum(y))
})

d <- logistic_example(n = 3000, p = 8, density = 0.15, effects = c(3, 2.5, 2, 1.5, 1))
d$y <- rbinom(3000, 1, plogis(-5 + d$x[, 1:5] %*% c(3, 2.5, 2, 1.5, 1)))
extra <- list(site = c("a", "b", NA)[1:3000 %% 3 + 1], mrn = (1:3000 + 1) %/% 2, age = rnorm(3000))
data <- as_notes(d$x, d$y, extra, keep = c("site", "mrn"), group = "mrn", covariates = "age")
split <- split_at(data, 1:2000)
model <- refit(paste0("C", 1:5), split)

test_that("a subgroup's metrics are those of its rows alone", {
  found <- evaluate(model, split, threshold = 0.2, by = "site", resamples = 100)
  table <- tidy(found)
  expect_identical(unique(table$subgroup), c("All", "a", "b", "(missing)"))
  alone <- evaluate(model, split$test[split$test$kept$site %in% "b", ], threshold = 0.2, resamples = 100)
  expect_equal(table[table$subgroup == "b", names(tidy(alone))], tidy(alone), ignore_attr = TRUE)
  expect_identical(glance(found), glance(evaluate(model, split, threshold = 0.2, resamples = 0)))
  expect_prints(found, "site: b 333")
  expect_identical(as.data.frame(found), table)
  expect_says(evaluate(model, split, by = "age"), "does not make subgroups")
  expect_says(evaluate(model, split, by = "race"), "no column \"race\".*keep")
})

test_that("a chosen threshold is that of glm()'s out-of-fold predictions", {
  frame <- data.frame(y = d$y, d$x[, 1:5], age = extra$age)[1:2000, ]
  fold <- withr::with_seed(3, draw_folds(frame$y, extra$mrn[1:2000], 5, 1, TRUE))[, 1]
  held <- unsplit(
    lapply(1:5, function(k) predict(glm(y ~ ., binomial, frame[fold != k, ]), frame[fold == k, ], "response")), fold
  )
  ranked <- frame$y[order(-held)]
  flagged <- function(...) sum(held >= choose_threshold(model, split, ..., seed = 3))
  expect_identical(flagged(recall = 0.8), which(cumsum(ranked) >= 0.8 * sum(ranked))[1])
  expect_identical(flagged(precision = 0.6), max(which(cumsum(ranked) >= 0.6 * seq_along(ranked) & ranked == 1)))
  expect_says(choose_threshold(model, split), "one of `precision` and `recall`")
  expect_says(choose_threshold(model, split, recall = 80), "`recall` must be a number")
})

test_that("the selection is repeated in each fold, and the test rows play no part", {
  noise <- logistic_example(n = 300, p = 500, density = 0.1, effects = 0)
  loose <- split_at(as_notes(noise$x, noise$y), 1:240)
  overfit <- suppressMessages(
    refit(select_cuis(loose, repeats = 1, lambda = c(0.05, 0.04), rule = "lambda.min", seed = 1), loose)
  )
  expect_gt(glance(evaluate(overfit, loose$train, resamples = 0))$auc_roc, 0.95)
  outcome <- rlang::catch_cnd(choose_threshold(overfit, loose, precision = 0.9, seed = 1))
  expect_match(conditionMessage(outcome), "No threshold reaches|rests on only")

  for (fit in list(select_bayes(split), select_cuis(split, method = "stability", q = 5, seed = 1))) {
    threshold <- choose_threshold(fit, split, recall = 0.8, seed = 1)
    expect_identical(choose_threshold(fit, split$train, recall = 0.8, seed = 1), threshold)
    flagged <- predict(fit, split, type = "class", threshold = threshold)
    expect_equal(mean(flagged[split$test$y == 1]), 0.8, tolerance = 0.15)
  }
  bare <- quick_selection(d$x, d$y, weights = d$y + 1)
  expect_says(choose_threshold(bare, d$x, y = d$y, recall = 0.8), "`weights` cannot be repeated")
  expect_lt(choose_threshold(quick_selection(d$x, d$y), d$x, y = d$y, recall = 0.8), 0.5)
})
