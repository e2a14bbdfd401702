planted_matrix <- function(seed, n = 160, p = 200) {
  withr::local_seed(seed)
  x <- matrix(stats::rbinom(n * p, 1, rep(stats::runif(p, 0.1, 0.4), each = n)), n)
  colnames(x) <- paste0("x", 1:p)
  list(x = x, y = stats::rbinom(n, 1, stats::plogis(-1 + 4 * x[, 1] + 4 * x[, 2] - 4 * x[, 3])))
}

stable <- function(data, ..., seed = 1) select_cuis(data$x, data$y, method = "stability", ..., seed = seed)

test_that("the bounds are those of stabs 0.6-4", {
  expect_equal(false_selection_bound(1000, 50, 0.6, 50, "none"), 12.5)
  expect_equal(false_selection_bound(1000, 50, 0.6, 50, "unimodal"), 6.578947, tolerance = 1e-6)
  expect_equal(false_selection_bound(1000, 50, 0.6, 50, "r-concave"), 2.605329, tolerance = 1e-5)
  expect_equal(false_selection_bound(5866, 50, 0.9, 50, "none"), 0.532731, tolerance = 1e-6)
  expect_equal(false_selection_bound(5866, 50, 0.9, 50, "unimodal"), 0.1838444, tolerance = 1e-6)
})

test_that("the r-concave bound is reached by a distribution that exceeds stabs's value", {
  # stabs searches an interval narrower than optimize()'s default tolerance, so it stops short of the maximum.
  expect_reached <- function(p, q, cutoff, last, stabs) {
    # The number of the 50 pairs that select a noise column twice. Its mass to the power -1/2 is linear, hence convex.
    mass <- function(a) proportions((a + 0:last)^-2)
    a <- stats::uniroot(function(a) sum(0:last * mass(a)) - 50 * (q / p)^2, c(1e-4, 10), tol = 1e-14)$root
    reached <- p * sum(mass(a)[0:last >= round(50 * (2 * cutoff - 1))])
    expect_gt(reached, stabs)
    expect_equal(false_selection_bound(p, q, cutoff, 50, "r-concave"), reached, tolerance = 1e-7)
  }
  expect_reached(1000, 50, 0.6, last = 45, stabs = 2.6053291)
  expect_reached(5866, 50, 0.9, last = 50, stabs = 0.0259221)
})

test_that("any two of q, cutoff and pfer give the most generous third", {
  for (assumption in c("none", "unimodal", "r-concave")) {
    bound <- function(q, cutoff) false_selection_bound(2000, q, cutoff, 20, assumption)
    control <- function(q = NULL, cutoff = NULL, pfer = NULL) stability_control(q, cutoff, pfer, 2000, 20, assumption)
    expect_equal(control(q = 30, cutoff = 0.8)$pfer, bound(30, 0.8))

    found <- control(cutoff = 0.8, pfer = 2)
    expect_equal(found$pfer, bound(found$q, 0.8))
    expect_lte(found$pfer, 2)
    expect_gt(bound(found$q + 1, 0.8), 2)

    found <- control(q = 50, pfer = 1.5)
    expect_equal(found$pfer, bound(50, found$cutoff))
    expect_lte(found$pfer, 1.5)
    expect_gt(bound(50, found$cutoff - 1 / 40), 1.5)
  }
})

test_that("the defaults find strong effects within a bound of one false selection", {
  selection <- stable(planted_matrix(1))
  expect_equal(selection$selected, c("x1", "x2", "x3"))
  expect_lte(selection$settings$pfer, 1)
  expect_equal(selection$selected, names(which(selection$frequency >= selection$settings$cutoff)))
})

test_that("empty and unpenalised columns do not dilute the bound", {
  data <- planted_matrix(2)
  data$x[, 101:200] <- 0
  selection <- stable(data, penalty.factor = replace(rep(1, 200), 50, 0))
  expect_equal(selection$settings$candidates, 99)
  expect_true("x50" %in% selection$selected)
})

test_that("halves are stratified, and keep groups whole", {
  data <- planted_matrix(3)
  halves <- stable(data, pairs = 20)$foldid
  expect_equal(dim(unique(halves, MARGIN = 2)), c(160, 20))
  for (class in 0:1) {
    expect_lte(max(abs(colSums(halves[data$y == class, ] == 1) - sum(data$y == class) / 2)), 0.5)
  }

  group <- rep(1:80, each = 2)
  halves <- stable(data, pairs = 20, group = group)$foldid
  expect_equal(halves[!duplicated(group), ], halves[duplicated(group), ])
  expect_lte(max(abs(colSums(halves[data$y == 1, ] == 1) - sum(data$y) / 2)), 1.5)
})

test_that("frequencies are those of glmnet with pmax on the same halves", {
  skip_if_not_installed("glmnet")
  data <- planted_matrix(4)
  for (scaling in names(scale_powers)) {
    selection <- stable(data, q = 12, cutoff = 0.8, pairs = 8, scaling = scaling, thresh = 1e-12)
    kept <- function(rows, ...) {
      x <- data$x[rows, ]
      x <- scale(x, FALSE, (colMeans(x) * (1 - colMeans(x)))^(scale_powers[[scaling]] / 2))
      # glmnet warns when it reaches pmax.
      fit <- suppressWarnings(
        glmnet::glmnet(x, data$y[rows], "binomial", alpha = 0.5, standardize = FALSE, thresh = 1e-12, ...)
      )
      nonzero <- as.matrix(fit$beta) != 0
      entered <- colSums(t(apply(nonzero, 1, cummax)))
      nonzero[, sum(entered <= 12)]
    }
    halves <- cbind(selection$foldid == 1, selection$foldid == 2)
    expect_equal(selection$frequency, rowMeans(apply(halves, 2, kept, pmax = 40)), info = scaling)
    # glmnet's pmax also counts columns that are non-zero only on the way to a solution, so it can stop a step sooner.
    expect_lte(max(abs(selection$frequency - rowMeans(apply(halves, 2, kept, pmax = 12)))), 1 / 16)
    expect_lte(sum(selection$frequency), 12)
  }
})

test_that("a seed gives one answer, for any threads and for sparse input", {
  data <- planted_matrix(5)
  selection <- stable(data, threads = 1)
  expect_identical(stable(data, threads = 2), selection)
  expect_equal(stable(list(x = as_sparse(data$x), y = data$y))$frequency, selection$frequency)
  expect_false(identical(stable(data, seed = 2)$frequency, selection$frequency))
})

test_that("settings that give no bound are refused", {
  data <- planted_matrix(6)
  expect_says(stable(data, q = 5, cutoff = 0.8, pfer = 1), "at most two")
  expect_says(stable(data, cutoff = 0.5), "`cutoff` must be")
  expect_says(stable(data, q = 200), "`q` must be")
  expect_says(stable(data, pfer = 0), "`pfer` must be")
  expect_says(stable(data, pairs = 1), "`pairs` must be")
  expect_says(stable(data, q = 100, pfer = 0.01), "no bound")
  expect_says(stable(data, pfer = 1e-9), "no bound")
  expect_says(stable(data, q = 150, cutoff = 0.9, assumption = "unimodal"), "no bound")
  expect_says(stable(data, alpha = 0), "above 0")
  expect_says(stable(data, repeats = 5), "does not apply")
  expect_says(stable(list(x = data$x[, 1, drop = FALSE], y = data$y)), "at least 2 penalised")
  expect_says(stable(list(x = data$x, y = rep(1:0, c(2, 158)))), "needs more rows")
})
