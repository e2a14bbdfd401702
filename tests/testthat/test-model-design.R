# A case-control sample with further uneven weights, and three notes a patient.
sampled <- withr::with_seed(1, {
  patient <- rep(1:400, each = 3)
  x <- matrix(rbinom(400 * 4, 1, 0.3), 400, dimnames = list(NULL, paste0("C", 1:4)))[patient, ]
  x[] <- rbinom(length(x), 1, 0.05 + 0.8 * x)
  y <- rbinom(1200, 1, plogis(-0.5 + x %*% c(1.2, -1, 0, 0) + rnorm(400, sd = 1.5)[patient]))
  w <- ifelse(y == 1, 1, 5) * sample(3, 400, TRUE)[patient]
  data.frame(x, y = y, patient = patient, w = w, test = patient > 200)
})

sampled_split <- function(scale = 1, ...) {
  columns <- list(w = scale * sampled$w, patient = sampled$patient)
  split_data(notes_data(as.matrix(sampled[1:4]), sampled$y, columns, weights = "w", ...), test = sampled$test)
}

survey_fit <- function(rows, ids) {
  design <- survey::svydesign(ids, weights = ~w, data = sampled[rows, ])
  survey::svyglm(y ~ C1 + C2 + C3 + C4, design, family = stats::quasibinomial(), epsilon = 1e-12)
}

test_that("a weighted refit and its odds ratios are the survey package's", {
  skip_if_not_installed("survey")
  for (group in list(NULL, "patient")) {
    ids <- if (is.null(group)) ~1 else ~patient
    model <- refit_by_hand(sampled_split(group = group))
    reference <- survey_fit(!sampled$test, ids)
    expect_equal(coef(model), coef(reference), tolerance = 1e-7)
    expect_equal(vcov(model), vcov(reference), tolerance = 1e-5)
    expect_equal(anova(model)["C4", "Wald"], unname(coef(summary(reference))["C4", "t value"]^2), tolerance = 1e-5)

    reference <- survey_fit(sampled$test, ids)
    for (interval in c("profile", "wald")) {
      table <- odds_ratios(model, interval = interval)
      expect_equal(log(table$odds_ratio), unname(coef(reference)[-1]), tolerance = 1e-7)
      widths <- log(table$conf.high / table$conf.low) / apply(confint(reference)[-1, ], 1, diff)
      expect_lt(max(abs(widths - 1)), 0.08)
    }
  }
})

test_that("weights have no scale, and equal weights change nothing", {
  results <- function(split) {
    model <- quick_model(split)
    list(coef(model), vcov(model), tidy(odds_ratios(model, firth = TRUE)), tidy(evaluate(model, split)))
  }
  expect_equal(results(sampled_split(1e-4)), results(sampled_split(50)), tolerance = 1e-5)
  equal <- unweighted <- sampled_split()
  equal$train$weights <- rep(7, 600)
  equal$test$weights <- rep(7, 600)
  unweighted$train$weights <- unweighted$test$weights <- NULL
  expect_equal(results(equal), results(unweighted))
})

test_that("the selection and enet() use the data's weights", {
  split <- sampled_split()
  x <- cui_matrix(split$train)
  expected <- quick_selection(x, split$train$y, weights = split$train$weights)
  expect_equal(coef(quick_selection(split)), coef(expected))
  expect_equal(enet(split)$beta, enet(x, split$train$y, weights = split$train$weights)$beta)
  expect_says(quick_selection(split, weights = sampled$w[1:600]), "already has its sampling weights")
})

test_that("a weighted Firth fit is brglm2's at the same scale", {
  skip_if_not_installed("brglm2")
  rows <- sampled[sampled$test, ]
  rows$w <- likelihood_weights(rows$w, rows$y)
  reference <- suppressWarnings(glm(y ~ C1 + C2 + C3 + C4, binomial, rows, w, method = brglm2::brglmFit))
  table <- odds_ratios(refit_by_hand(sampled_split()), firth = TRUE)
  expect_equal(log(table$odds_ratio), unname(coef(reference)[-1]), tolerance = 1e-5)
})

test_that("weighted metrics and curves are those of rows repeated by their weights", {
  split <- sampled_split()
  model <- refit_by_hand(split)
  weighted <- evaluate(model, split, threshold = 0.2)
  copies <- rep(1:600, split$test$weights)
  repeated <- score_predictions(split$test$y[copies], weighted$probability[copies], 0.2)
  expect_equal(glance(weighted)[-1], glance(repeated)[-1])
  for (type in c("pr", "roc")) {
    expect_equal(autoplot(weighted, type)$data[-1], autoplot(repeated, type)$data[-1])
  }
  expect_equal(calibration_bins(weighted, 1)[2:3], calibration_bins(repeated, 1)[2:3])
  expect_true(all(with(tidy(weighted), conf.high - conf.low) > with(tidy(repeated), conf.high - conf.low)))
  expect_says(compare_models(weighted, score_predictions(split$test$y, weighted$probability)), "weights differ")
})

test_that("weighted intervals of metrics agree with the survey package", {
  skip_if_not_installed("survey")
  split <- sampled_split(group = "patient")
  performance <- evaluate(refit_by_hand(split), split, threshold = 0.2)
  rows <- transform(sampled[sampled$test, ], flagged = as.numeric(performance$probability >= 0.2))
  precision <- survey::svyratio(~ I(y * flagged), ~flagged, survey::svydesign(~patient, weights = ~w, data = rows))
  ours <- tidy(performance)[1, ]
  expect_equal(ours$estimate, unname(coef(precision)))
  expect_equal(ours$conf.high - ours$conf.low, diff(c(confint(precision))), tolerance = 0.05)

  other <- score_predictions(rows$y, plogis(rows$C1), group = rows$patient, weights = rows$w, resamples = 0)
  delong <- tidy(compare_models(performance, other))[5, ]
  draws <- bootstrap_metrics(list(performance, other), 2000, 1, 2)
  expect_equal((delong$conf.high + delong$conf.low) / 2, delong$estimate)
  spread <- sd(draws[[1]]["auc_roc", ] - draws[[2]]["auc_roc", ])
  expect_lt(abs((delong$conf.high - delong$conf.low) / (3.92 * spread) - 1), 0.1)
})

test_that("weights follow their rows through resampling", {
  data <- notes_data(as.matrix(sampled[1:4]), sampled$y, sampled["w"], weights = "w")
  resamples <- resample_pipeline(data, times = 2, repeats = 2, seed = 1)
  seed <- resamples$splits$seed[2]
  split <- split_data(data, seed = seed)
  expect_equal(split$test$weights, sampled$w[match(rownames(split$test), rownames(data))])
  model <- refit(select_cuis(split, repeats = 2, seed = seed), split)
  expect_equal(resamples$splits$brier[2], estimate_of(evaluate(model, split), "brier"))
  expect_says(resample_pipeline(data, weights = sampled$w), "does not follow its rows.*cui_data")
  expect_says(cui_study(data, weights = sampled$w), "does not follow its rows")
  expect_says(toy_data(weights = "w", labels = transform(toy_labels(), w = c(1, 0, 2, -1))), 'above 0.*"b", "d"')
})

test_that("with six notes a patient, null concepts are significant at the stated rate", {
  p_values <- function(seed, group) {
    withr::local_seed(seed)
    patient <- rep(1:200, each = 6)
    chronic <- matrix(rbinom(1000, 1, 0.3), 200)[patient, ]
    x <- matrix(rbinom(6000, 1, 0.02 + 0.88 * chronic), 1200, dimnames = list(NULL, paste0("C", 1:5)))
    data <- notes_data(x, rbinom(200, 1, 0.4)[patient], list(patient = patient), group = group)
    table <- odds_ratios(refit_by_hand(split_data(data, test = patient > 80)))
    expect_identical(table$p.value < 0.05, table$conf.low > 1 | table$conf.high < 1)
    table$p.value
  }
  expect_lt(mean(unlist(lapply(1:60, p_values, "patient")) < 0.05), 0.08)
  expect_gt(mean(unlist(lapply(1:20, p_values, NULL)) < 0.05), 0.2)
})

test_that("groups of one row, and the paper's training intervals, are left as they are", {
  x <- as.matrix(sampled[1:4])
  ratios <- function(patient, ...) {
    data <- notes_data(x, sampled$y, list(patient = patient), group = "patient")
    odds_ratios(refit_by_hand(split_data(data, test = sampled$test)), ...)
  }
  ungrouped <- split_data(notes_data(x, sampled$y), test = sampled$test)
  expect_identical(ratios(1:1200), odds_ratios(refit_by_hand(ungrouped)))
  expect_identical(ratios(sampled$patient, "training"), ratios(1:1200, "training"))
  raised <- ratios(sampled$patient)$p.value - ratios(1:1200)$p.value
  expect_true(all(raised >= 0) && any(raised > 0))
  expect_setequal(ratios(sampled$test)$note, "All the held-out rows are of one group.")
})

test_that("six notes of one patient are no evidence for a concept", {
  patient <- rep(1:200, each = 6)
  x <- cbind(C1 = patient %% 3 == 0, C2 = patient %in% c(2, 200)) + 0
  data <- notes_data(x, 1 - patient %% 2, list(patient = patient), group = "patient")
  table <- expect_silent(odds_ratios(refit_by_hand(split_data(data, test = patient > 80))))
  expect_gt(table$p.value[2], 0.3)
  expect_gt(table$conf.high[2], 1e6)
  expect_equal(range(10^unlist(ggplot2::layer_data(autoplot(table), 2)[c("x", "xend")])), c(1e-3, 1e3))
})
