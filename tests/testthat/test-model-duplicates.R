d <- logistic_example(n = 400, effects = c(3, -1))

test_that("a synonym that differs in one note shares its concept's odds ratio", {
  alone <- odds_ratios(split_model(d$x, d$y))
  for (side in list(1:250, 251:400)) {
    synonym <- replace(d$x[, "C1"], side[d$x[side, "C1"] == 1 & d$y[side] == 1][1], 0)
    table <- odds_ratios(split_model(cbind(d$x, synonym), d$y))
    expect_equal(tidy(table)[3:6], tidy(alone)[c(1:5, 1), 3:6], ignore_attr = TRUE)
    expect_match(table$note[1], "near-duplicate Concept synonym")
    expect_match(table$note[6], "near-duplicate Concept C1")
  }
})

test_that("the training rows' table keeps near-duplicates apart", {
  x <- cbind(d$x, synonym = replace(d$x[, "C2"], 1:8, 1 - d$x[1:8, "C2"]))
  expected <- exp(coef(glm(d$y[1:250] ~ x[1:250, ], binomial)))[-1]
  expect_equal(odds_ratios(split_model(x, d$y), "training")$odds_ratio, unname(expected), tolerance = 1e-6)
})

test_that("pairs are those that cor() finds, and a chain does not join its ends", {
  withr::local_seed(1)
  x <- matrix(rbinom(400, 1, 0.4), 400, 12)
  for (j in 2:12) x[, j] <- abs(x[, j - 1] - (runif(400) < 0.025))
  close <- which(cor(x) >= 0.9 & upper.tri(cor(x)), arr.ind = TRUE)
  expect_equal(as.matrix(correlated_pairs(as_sparse(x), 0.9)[1:2]), close, ignore_attr = TRUE)
  lead <- lead_columns(as_sparse(x), as_sparse(x), 1:12)
  expect_true(all(cor(x)[cbind(1:12, lead)] >= 0.9))
  expect_true(length(unique(lead)) %in% 2:8)
})
