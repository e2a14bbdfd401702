# The sampler against numerical integration, and on inputs that could break it.

expect_integral <- function(selection, newdata, exact) {
  candidates <- seq_along(exact$inclusion)
  expect_true(all(exact$inclusion > 0.05 & exact$inclusion < 0.95))
  expect_lt(max(abs(selection$frequency[candidates] - exact$inclusion)), 0.01)
  expect_lt(max(abs(predict(selection, newdata, "response") - exact$probability)), 0.03)
}

long_run <- function(...) {
  select_bayes(..., chains = 20, sweeps = 10000, min_docs = 1)
}

test_that("inclusion probabilities are the integral's, for common, correlated and rare columns", {
  withr::local_seed(4)
  common <- rbinom(70, 1, 0.45)
  x <- cbind(a = common, b = replace(common, 1:10, 1 - common[1:10]), rare = rep(1:0, c(8, 62))[sample(70)])
  y <- rbinom(70, 1, plogis(-0.7 + 1.3 * x[, 1] + 1.5 * x[, 3]))
  expect_integral(long_run(x, y), x, integrate_slab(x, y))
  # A coefficient changes its sign when it is handed to an opposite column.
  x[, 2] <- 1 - x[, 2]
  expect_integral(long_run(x, y), x, integrate_slab(x, y))
})

test_that("so they are with sampling weights, counts and a covariate", {
  withr::local_seed(2)
  x <- cbind(C1 = rbinom(90, 1, 0.5) * sample(3, 90, TRUE), C2 = rbinom(90, 1, 0.15) * sample(2, 90, TRUE))
  rownames(x) <- 1:90
  labels <- data.frame(doc_id = 1:90, old = rbinom(90, 1, 0.4), w = runif(90, 1, 6))
  labels$y <- rbinom(90, 1, plogis(-1 + 0.5 * x[, 1] + x[, 2] + labels$old))
  data <- cui_data(x, labels, outcome = "y", weights = "w", covariates = "old")
  scaled <- ave(labels$w, labels$y, FUN = function(w) w * sum(w) / sum(w^2))
  exact <- integrate_slab(cbind(in_prior_units(x), labels$old), labels$y, scaled, 1)
  exact$probability <- plogis(predict(glm(y ~ offset(qlogis(exact$probability)), quasibinomial, labels, w)))
  expect_integral(long_run(data, weighting = "count"), data, exact)
})

test_that("so they are with measurements far from zero, and repeated patients", {
  withr::local_seed(5)
  x <- cbind(year = 2000 + rnorm(80, 0, 3), signed = rnorm(80) * rbinom(80, 1, 0.7) / 1000)
  y <- rbinom(80, 1, plogis((x[, 1] - 2000) / 4 + 700 * x[, 2]))
  patient <- sample(60, 80, TRUE)
  exact <- integrate_slab(in_prior_units(x), y, 1 / ave(y, patient, FUN = length))
  expect_integral(long_run(x, y, group = patient), x, exact)
})

test_that("correlations are cor()'s", {
  withr::local_seed(1)
  x <- matrix(rpois(50 * 140, 0.4), 50)
  x[, 1:6] <- cbind(1e9 + x[, 7], -x[, 8], x[, 9] == 0, 0, 0.1, x[, 140])
  expected <- suppressWarnings(cor(x))
  at <- which(upper.tri(expected) & abs(expected) >= 0.3 - 1e-9, arr.ind = TRUE)
  expect_equal(
    correlated_pairs(as_sparse(x), 0.3, threads = 2),
    data.frame(first = at[, 1], second = at[, 2], correlation = expected[at]),
    tolerance = 1e-6
  )
})

test_that("the results depend on the seed, and not on the threads", {
  d <- duplicated_example()
  withr::local_seed(9)
  before <- .Random.seed
  selection <- select_bayes(d$x, d$y, threads = 1)
  expect_identical(.Random.seed, before)
  expect_identical(select_bayes(d$x, d$y, threads = 2), selection)
  expect_false(identical(select_cuis(d$x, d$y, method = "bayes", seed = 2)$frequency, selection$frequency))
})

test_that("separation, rare outcomes and extreme values give finite answers", {
  d <- logistic_example(n = 3000, p = 30, density = 0.05)
  separated <- select_bayes(d$x, d$x[, 1])
  expect_identical(separated$selected, "C1")
  expect_true(all(is.finite(predict(separated, d$x * 1e6))))
  expect_lt(max(abs(predict(separated, d$x, "response") - d$x[, 1])), 0.1)

  withr::local_seed(2)
  rare <- rbinom(3000, 1, plogis(-4.6 + log(22) * d$x[, 2]))
  expect_identical(select_bayes(d$x, rare, fdr = 0.02)$selected, "C2")

  value <- rnorm(3000)
  x <- cbind(huge = 1e150 * value, tiny = 1e-150 * rnorm(3000), outlier = c(1e9, rnorm(2999)), constant = 3, d$x)
  extreme <- suppressWarnings(select_bayes(x, value > 0, sweeps = 200))
  expect_identical(extreme$selected, "huge")
  expect_identical(extreme$frequency[["constant"]], 0)
  expect_gt(mean((predict(extreme, x) > 0) == (value > 0)), 0.99)
})

test_that("chains run until they agree, and it is said if they do not", {
  withr::local_seed(1)
  x <- matrix(rbinom(150 * 400, 1, 0.1), 150)
  y <- x[, 1:40] %*% rep(c(1, -1), 20) > 0
  selection <- select_bayes(x, y)
  expect_true(selection$convergence$converged)
  expect_gt(selection$convergence$sweeps, first_sweeps)
  expect_gt(max(selection$trace$sweep), 0.99 * selection$convergence$sweeps)
  expect_warning(short <- select_bayes(x, y, sweeps = 100), "do not agree")
  expect_prints(short, "do not agree")
  expect_match(describe_bayes(list(All = short)), "did not agree for All", all = FALSE)
})

test_that("chains that are stuck apart do not pass for agreeing", {
  stuck <- function(term) list(p = 2L * 0:100, i = rep(c(0L, term), 100), x = rep(1, 200), log_likelihood = sin(1:100))
  problem <- list(terms = c("a", "b"), shares = c(1, 1), close = data.frame(first = 1, second = 2, correlation = 0.9))
  expect_true(summarise_chains(list(stuck(1L), stuck(2L)), problem, 100, 1)$convergence$converged)
  problem$close <- problem$close[0, ]
  expect_false(summarise_chains(list(stuck(1L), stuck(2L)), problem, 100, 1)$convergence$converged)
  higher <- replace(stuck(1L), "log_likelihood", list(sin(1:100) + 2))
  expect_false(summarise_chains(list(stuck(1L), higher), problem, 100, 1)$convergence$converged)
})
