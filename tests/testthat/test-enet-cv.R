expect_same_cv <- function(arguments, floats = FALSE, label = NULL) {
  arguments$keep <- TRUE
  theirs <- withr::with_seed(1, tight_glmnet(arguments, glmnet::cv.glmnet))
  compare <- function(thresh, tolerance, fields) {
    values <- function(cv) lapply(unclass(cv)[fields], as.vector)
    run <- function() values(withr::with_seed(1, do.call(cv_enet, c(arguments, thresh = thresh))))
    expect_gt(min(lengths(values(theirs))), 0)
    for (ours in kernel_results(run)) {
      expect_equal(ours, values(theirs), tolerance = tolerance, info = paste(label, "at", thresh))
    }
  }
  curve <- c("lambda", "cvm", "cvsd", "name")
  compare(1e-16, 1e-4, c(curve, "index", "fit.preval", "foldid"))
  if (floats) compare(1e-9, 1e-3, curve)
}

test_that("curves equal glmnet's over random shapes and options, in doubles and in floats", {
  skip_if_not_installed("glmnet")
  for (seed in 101:125) {
    arguments <- c(random_arguments(seed), list(
      nfolds = c(3, 5, 17)[seed %% 3 + 1], type.measure = c("deviance", "mse", "mae", "default")[seed %% 4 + 1],
      grouped = seed %% 5 > 0 && seed %% 3 < 2, alignment = if (seed %% 7 == 0) "fraction" else "lambda"
    ))
    expect_same_cv(arguments, floats = TRUE, label = seed)
  }
})

test_that("class error, AUC, a user's grid and a fold's own default ratio are glmnet's", {
  skip_if_not_installed("glmnet")
  toy <- toy_problem()
  x <- toy$x + withr::with_seed(1, rnorm(length(toy$x), 0, 0.1))
  shared <- list(y = toy$y, family = "binomial", alpha = 0.5, nfolds = 4, nlambda = 30)
  expect_same_cv(c(shared, list(x = x, type.measure = "class")))
  expect_same_cv(c(shared, list(x = x, type.measure = "auc", weights = rep_len(1:3, 83))))
  expect_same_cv(c(shared, list(x = toy$sparse, lambda = c(0.3, 0.1, 0.02))))
  expect_same_cv(c(shared, list(x = x[, 1:80])))
})

test_that("an exclude function is called for each fold", {
  skip_if_not_installed("glmnet")
  toy <- toy_problem()
  rare <- function(x, y, weights) which(colSums(x) < 11)
  expect_same_cv(list(
    x = toy$x, y = toy$y, family = "binomial", alpha = 0.5, exclude = rare, penalty.factor = rep(c(1, 3), 60),
    nlambda = 20
  ))
})

test_that("it uses the random stream as glmnet does, and threads change nothing", {
  toy <- toy_problem()
  run <- function(threads) {
    withr::with_seed(7, list(cv_enet(toy$x, toy$y, nfolds = 10, keep = TRUE, threads = threads), runif(1)))
  }
  expect_equal(run(1)[[1]]$foldid[1:12], c(2, 1, 6, 5, 8, 7, 10, 2, 7, 9, 9, 2))
  expect_equal(run(1)[[2]], withr::with_seed(7, c(sample(83), runif(1))[84]))
  expect_identical(run(1), run(2))
})

test_that("a rare class that leaves a training fold is named, and stratifying is the remedy", {
  toy <- toy_problem()
  y <- rep(1:0, c(3, 80))
  expect_error(
    cv_enet(toy$x, y, foldid = c(1, rep_len(1:10, 82))),
    "fold 1 of repeat 1 leaves 1 event and 72 non-events.*stratify"
  )
  expect_length(capture_warnings(select_cuis(toy$x, y, repeats = 20, stratify = TRUE, seed = 1)), 1)
})

test_that("folds may have any labels, and bad ones are refused", {
  toy <- toy_problem()
  fold <- rep_len(1:4, 83)
  expect_equal(cv_enet(toy$x, toy$y, foldid = 2 * fold - 2)$cvm, cv_enet(toy$x, toy$y, foldid = fold)$cvm)
  expect_error(cv_enet(toy$x, toy$y, foldid = fold %% 2), "at least 3")
  expect_error(cv_enet(toy$x, toy$y, foldid = fold[-1]), "82 values")
  expect_error(cv_enet(toy$x, toy$y, foldid = replace(fold, 1, NA)), "every row")
  expect_error(cv_enet(toy$x, toy$y, foldid = cbind(fold, fold)), "must be a vector")
  expect_error(cv_enet(toy$x, toy$y, nfolds = 84), "84 folds need")
  expect_error(cv_enet(toy$x, toy$y, lambda = 1), "at least 2 values")
  expect_error(cv_enet(toy$x, toy$y, foldid = toy$y * 2 + fold %% 2, type.measure = "auc"), "both classes")
})

test_that("fallbacks and failed folds are reported", {
  toy <- toy_problem()
  withr::local_seed(1)
  expect_warning(cv <- cv_enet(toy$x, toy$y, type.measure = "auc"), "deviance is used")
  expect_named(cv$name, "deviance")
  expect_warning(cv_enet(toy$x, toy$y, nfolds = 83, nlambda = 5), "grouped = FALSE")
  expect_warning(cv_enet(toy$x, toy$y, lambda = 2:1 / 10, alignment = "fraction"), "aligned by lambda")
  expect_match(capture_warnings(cv_enet(toy$x, toy$y, maxit = 60)), "folds? ended early", all = FALSE)
})

test_that("methods use lambda.1se unless told otherwise", {
  toy <- toy_problem()
  cv <- withr::with_seed(1, cv_enet(toy$x, toy$y, alpha = 0.5))
  expect_equal(coef(cv)[, 1], coef(cv$glmnet.fit)[, cv$index[2]])
  expect_equal(predict(cv, toy$x, s = "lambda.min")[, 1], predict(cv$glmnet.fit, toy$x)[, cv$index[1]])
  expect_equal(coef(cv, s = 0.07), coef(cv$glmnet.fit, s = 0.07))
})

test_that("a function as `penalty.factor` is called for each fold's own rows", {
  skip_if_not_installed("glmnet")
  d <- logistic_example(n = 150, p = 12)
  adaptive <- function(x, y, ...) c(0, Inf, 1 / (0.02 + abs(stats::cor(x, y)[-(1:2)])))
  foldid <- rep_len(1:5, 150)
  ours <- cv_enet(d$x, d$y, penalty.factor = adaptive, alpha = 0.5, foldid = foldid, keep = TRUE, thresh = 1e-12)
  fit <- function(rows) {
    factors <- adaptive(d$x[rows, ], d$y[rows])
    glmnet::glmnet(d$x[rows, ], d$y[rows], "binomial", alpha = 0.5, penalty.factor = factors, thresh = 1e-13)
  }
  steps <- 2:30
  expect_equal(ours$lambda[steps], fit(TRUE)$lambda[steps], tolerance = 1e-6)
  for (fold in 1:5) {
    expected <- predict(fit(foldid != fold), d$x[foldid == fold, ], s = ours$lambda[steps])
    expect_equal(ours$fit.preval[foldid == fold, steps], expected, tolerance = 1e-3, ignore_attr = TRUE)
  }
  selection <- select_cuis(d$x, d$y, penalty.factor = adaptive, foldid = foldid)
  expect_equal(selection$lambda, ours$lambda.1se, tolerance = 1e-6)
  expect_error(enet(d$x, d$y, penalty.factor = function(...) 1:2), "each of the 12 columns")
})

test_that("`control` ends a path where glmnet's does", {
  skip_if_not_installed("glmnet")
  withr::defer(glmnet::glmnet.control(factory = TRUE))
  d <- logistic_example(n = 150, p = 12)
  controls <- list(
    list(fdev = 0), list(fdev = 1e-3), list(devmax = 0.05), list(devmax = 0.01, mnlam = 9), list(eps = 0.2)
  )
  for (control in controls) {
    glmnet::glmnet.control(factory = TRUE)
    do.call(glmnet::glmnet.control, control)
    expected <- glmnet::glmnet(d$x, d$y, "binomial", thresh = 1e-14)$lambda
    expect_equal(enet(d$x, d$y, control = c(control, pmin = 1e-9, itrace = 0))$lambda, expected, info = names(control))
  }
  expect_error(enet(d$x, d$y, control = list(fdve = 0)), "fdve")
})
