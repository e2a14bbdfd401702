test_that("each of the processor's kernels is asked for once, whatever the user's options", {
  withr::local_options(cuiselect.portable = TRUE)
  d <- logistic_example()
  asked <- character()
  for_each_kernel(function() asked <<- c(asked, quick_selection(d$x, d$y)$settings$vectors))
  expect_identical(asked, c("portable", "avx2", "avx512")[seq_len(cpp_kernel_count())])
  withr::local_options(cuiselect.portable = NULL, cuiselect.vectors = "sse")
  expect_says(enet(d$x, d$y), "cuiselect.vectors.*must be one of")
})

test_that("paths are optimal and equal glmnet's, over random shapes and options", {
  skip_if_not_installed("glmnet")
  compared <- 0
  for (seed in 1:60) {
    arguments <- random_arguments(seed)
    theirs <- tight_glmnet(arguments)
    compared <- compared + (theirs$jerr == 0)
    for (ours in kernel_results(function() do.call(enet, c(arguments, thresh = 1e-18)))) {
      label <- paste("seed", seed)
      expect_lt(kkt_violation(ours, arguments), 1e-7, label = label)
      # Where glmnet does not converge, optimality is the whole test.
      if (theirs$jerr != 0) next
      expect_equal(ours$lambda, theirs$lambda, tolerance = 1e-6, label = label)
      expect_equal(ours$dev.ratio, theirs$dev.ratio, tolerance = 1e-5, label = label)
      expect_equal(ours$nulldev, theirs$nulldev, label = label)
      expect_equal(as.matrix(coef(ours)), as.matrix(coef(theirs)), tolerance = 1e-4, label = label)
    }
  }
  expect_gt(compared, 55)
})

test_that("the defaults and fields are glmnet's, and the default fit is no further from the optimum", {
  skip_if_not_installed("glmnet")
  toy <- toy_problem()
  ours <- enet(toy$sparse, toy$y, alpha = 0.5)
  theirs <- glmnet::glmnet(toy$sparse, toy$y, "binomial", alpha = 0.5)
  exact <- tight_glmnet(list(toy$sparse, toy$y, "binomial", alpha = 0.5))
  expect_equal(names(ours)[seq_along(theirs)], names(theirs))
  fields <- c("dim", "lambda", "nulldev", "jerr", "offset", "classnames", "nobs")
  expect_equal(unclass(ours)[fields], unclass(theirs)[fields])
  expect_equal(dimnames(ours$beta), dimnames(theirs$beta))
  expect_lte(max(abs(ours$beta - exact$beta)), max(abs(theirs$beta - exact$beta)))
  expect_equal(deviance(ours), deviance(exact), tolerance = 1e-3)
})

test_that("paths end where glmnet's do", {
  skip_if_not_installed("glmnet")
  toy <- toy_problem()
  tall <- list(x = toy$x[, 1:5], y = toy$y)
  separable <- list(x = cbind(toy$y + (1:83) / 500, toy$x[, 1:3]), y = toy$y)
  own_grid <- c(toy[c("x", "y")], list(lambda = c(0.01, 0.2, 0.05), dfmax = 2, pmax = 100))
  for (arguments in list(tall, separable, c(toy[c("x", "y")], dfmax = 10), own_grid)) {
    arguments$family <- "binomial"
    ours <- do.call(enet, c(arguments, thresh = 1e-14))
    expect_lt(length(ours$lambda), 100)
    expect_equal(ours$lambda, tight_glmnet(arguments)$lambda)
  }
  expect_warning(ours <- enet(toy$x, toy$y, pmax = 6), "pmax = 6")
  expect_equal(ours$jerr, tight_glmnet(list(toy$x, toy$y, "binomial", pmax = 6))$jerr)
})

test_that("a fit that does not converge is cut off and reported", {
  toy <- toy_problem()
  expect_warning(fit <- enet(toy$x, toy$y, control = list(maxit = 40)), "did not converge")
  expect_equal(fit$jerr, -length(fit$lambda) - 1)
  expect_error(enet(toy$x, toy$y, lambda = 0.001, maxit = 3), "did not converge")
})

test_that("a cold start far down the path converges for a rare outcome", {
  problem <- concept_problem(1, n = 600, base = -4.5)
  arguments <- c(problem, list(alpha = 0.9, lambda = c(1, 2e-4)))
  expect_lt(kkt_violation(do.call(enet, c(arguments, thresh = 1e-16)), arguments), 1e-7)
})

test_that("every kind of matrix gives one answer, whatever the columns' units", {
  toy <- toy_problem()
  fit <- function(x) enet(x, toy$y, alpha = 0.5, thresh = 1e-16)
  expected <- fit(toy$x)$beta
  kinds <- list(
    toy$sparse, toy$x == 1, as.data.frame(toy$x), methods::as(toy$sparse, "nMatrix"),
    methods::as(toy$sparse, "TsparseMatrix"), Matrix::Matrix(toy$x, sparse = FALSE)
  )
  for (x in kinds) expect_equal(fit(x)$beta, expected, tolerance = 1e-6)
  expect_equal(fit(toy$x * 1e-40)$beta * 1e-40, expected, tolerance = 1e-6)
  expect_equal(fit(1e6 - toy$x)$beta, -expected, tolerance = 1e-6)
})

test_that("identical columns share their coefficient, except under the lasso", {
  toy <- toy_problem()
  arguments <- list(x = unname(cbind(toy$x[, 1], 2 * toy$x[, 1], toy$x)), y = toy$y, alpha = 0.5)
  fit <- do.call(enet, c(arguments, thresh = 1e-16))
  expect_equal(fit$beta[1, ], fit$beta[3, ])
  expect_equal(fit$beta[1, ], 2 * fit$beta[2, ])
  expect_lt(kkt_violation(fit, arguments), 1e-7)
  expect_equal(sum(enet(arguments$x, toy$y)$beta[1:3, 20] != 0), 1)
})

test_that("the second level is the event, and unused levels are dropped", {
  toy <- toy_problem()
  expected <- enet(toy$x, toy$y)$beta
  expect_equal(enet(toy$x, ifelse(toy$y == 1, "case", "control"))$beta, -expected, tolerance = 1e-6)
  expect_equal(enet(toy$x, factor(toy$y, 0:2))$beta, expected)
  expect_error(enet(toy$x, rep(0, 83)), "two classes; it has 1: 0 \\(83\\)")
  expect_error(enet(toy$x, rep(0:1, c(82, 1))), "1 event and 82 non-events")
})

test_that("one column is enough", {
  toy <- toy_problem()
  fit <- enet(toy$sparse[, 1, drop = FALSE], toy$y, lambda = 0, thresh = 1e-16)
  expect_equal(coef(fit)[, 1], coef(glm(toy$y ~ x001, binomial, as.data.frame(toy$x))), tolerance = 1e-6)
  expect_equal(dim(predict(enet(toy$x[, 1], toy$y), toy$x[, 1], s = 0.1)), c(83, 1))
})

test_that("constant columns get zero, and no signal gives the null model", {
  toy <- toy_problem()
  fit <- enet(cbind(toy$sparse, one = 1)[1:64, ], toy$y[1:64], alpha = 0.5)
  expect_equal(fit$lambda, enet(toy$sparse[1:64, ], toy$y[1:64], alpha = 0.5)$lambda)
  expect_true(all(fit$beta["one", ] == 0))
  x <- cbind(rep(0:1, 16), rep(c(0, 0, 1, 1), 8))
  y <- rep(rep(0:1, each = 4), 4)
  expect_message(fit <- enet(x, y), "only the null model")
  expect_equal(as.vector(predict(fit, x, s = 0.1, type = "response")), rep(0.5, 32))
  expect_message(cv <- cv_enet(x, y), "only the null model")
  expect_equal(sum(coef(cv)[-1] != 0), 0)
  expect_message(selection <- select_cuis(matrix(1, 32, 2), y, repeats = 2), "only the null model")
  expect_length(selection$selected, 0)
})

test_that("missing values are refused, with their place", {
  toy <- toy_problem()
  expect_error(enet(replace(toy$x, 85, NA), toy$y), "1 missing or infinite value, the first at row 2, column 2")
  expect_error(enet(as_sparse(replace(toy$x, 85, Inf)), toy$y), "row 2, column 2")
  expect_error(enet(toy$x, replace(toy$y, 3, NA)), "`y` has 1 missing.*position 3")
  expect_error(enet(toy$x, toy$y, weights = c(NA, 2:83)), "`weights` has 1 missing")
  expect_error(enet(toy$x, toy$y, offset = c(Inf, 2:83)), "`offset` has 1 missing")
})

test_that("bad and unsupported arguments are named", {
  toy <- toy_problem()
  refuses <- function(pattern, ...) expect_error(enet(toy$x, toy$y, ...), pattern)
  refuses("`alpah` is not supported", alpah = 1)
  refuses("`relax` is not supported", relax = TRUE)
  refuses("`fdev` must be", control = list(fdev = -1))
  refuses("binomial", family = "gaussian")
  refuses("`alpha` must be", alpha = 2)
  refuses("`lambda` must be", lambda = -1)
  refuses("`lambda.min.ratio` must be", lambda.min.ratio = 1)
  refuses("`lower.limits` must be at most 0", lower.limits = 1)
  refuses("each of the 120 columns", penalty.factor = 1:3)
  refuses("above 0", penalty.factor = rep(0, 120))
  refuses("from 1 to 120", exclude = 121)
  refuses("must not be negative", weights = -(1:83))
  refuses("rows with weight", weights = toy$y)
  refuses("numeric vector", offset = "a")
  expect_error(enet(toy$x, toy$y[-1]), "82 values, but the data has 83 rows")
  expect_error(enet(toy$x, cbind(toy$y, -1)), "none below 0")
  expect_error(enet(toy$x[, 0], toy$y), "nothing to fit")
  expect_error(enet(letters, toy$y), "numeric matrix")
  broken <- toy$sparse
  broken@i[1] <- 500L
  expect_error(enet(broken, toy$y), "not a valid sparse matrix")
})
