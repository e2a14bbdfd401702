test_that("the comparison of ROC areas is pROC's DeLong test", {
  skip_if_not_installed("pROC")
  for (seed in 1:3) {
    d <- tied_scores(seed = seed)
    curves <- lapply(d[-1], pROC::roc, response = d$y, direction = "<", levels = 0:1)
    expected <- pROC::roc.test(curves[[1]], curves[[2]], method = "delong")
    found <- tidy(compare_models(score_predictions(d$y, d$probability), score_predictions(d$y, d$noisy)))[5, ]
    expect_equal(found$p.value, expected$p.value)
    expect_equal(c(found$conf.low, found$conf.high), c(expected$conf.int))
  }
})

test_that("comparisons are paired, and count groups rather than rows", {
  d <- tied_scores()
  exact <- score_predictions(d$y, d$probability)
  noisy <- score_predictions(d$y, d$noisy)
  same <- tidy(compare_models(exact, exact))
  expect_true(all(same[c("estimate", "conf.low", "conf.high")] == 0 & same$p.value == 1))

  comparison <- compare_models(exact, noisy)
  table <- tidy(comparison)
  expect_equal(table$estimate, tidy(exact)$estimate - tidy(noisy)$estimate)
  losses <- t.test((d$y - d$probability)^2, (d$y - d$noisy)^2, paired = TRUE)
  expect_lt(max(abs(c(table$conf.low[8], table$conf.high[8]) - losses$conf.int)), 0.3 * losses$stderr)
  expect_lt(abs(qnorm(table$p.value[8] / 2) - qnorm(losses$p.value / 2)), 0.3)
  expect_output(print(comparison), "exact against noisy")

  copies <- rep(1:120, 3)
  copied <- compare_models(
    score_predictions(d$y[copies], d$probability[copies]),
    score_predictions(d$y[copies], d$noisy[copies], group = copies)
  )
  expect_equal(tidy(copied)[2:7], table[2:7], tolerance = 0.01)
  expect_identical(tidy(copied)$method[5], "DeLong, clustered")
})

test_that("only performances of the same rows can be compared", {
  d <- tied_scores()
  score <- function(y = d$y, ...) score_predictions(y, d$noisy, ..., resamples = 0)
  expect_error(compare_models(score(), score(rev(d$y))), "outcomes differ")
  expect_error(compare_models(score(group = rep(1:60, 2)), score(group = rep(1:40, 3))), "groups differ")
  expect_error(compare_models(score(), d), "evaluate")
  expect_error(compare_models(score(), score(), names = c("a", "a")), "two different")
})
