tight <- glm.control(epsilon = 1e-14, maxit = 200)

test_that("the refit is glm()'s, on binary, count and badly scaled columns", {
  skip_if_no_profiles()
  for (seed in 1:5) {
    d <- logistic_example(n = 150 + 30 * seed, p = 2 + seed, seed = seed)
    withr::local_seed(seed)
    x <- cbind(d$x, count = rpois(nrow(d$x), 1), year = round(rnorm(nrow(d$x), 2015, 3)), dose = rexp(nrow(d$x), 1e-5))
    model <- refit_by_hand(x, d$y)
    reference <- glm(d$y ~ ., binomial, data.frame(x), control = tight)
    expect_false(model$firth)
    expect_equal(coef(model), coef(reference), tolerance = 1e-7)
    expect_equal(vcov(model), vcov(reference), tolerance = 1e-5)
    expect_equal(confint(model), suppressMessages(confint(reference)), tolerance = 1e-3)
  }
})

test_that("a concept found only in cases is named and fitted with Firth's penalty", {
  x <- cbind(overdose = rep(c(0, 0, 1), c(20, 20, 5)))
  y <- rep(c(0, 1, 1), c(20, 20, 5))
  expect_message(model <- refit(select_by_hand(x, y), x, y), "classes alone: overdose")
  expect_true(model$firth)
  expect_equal(unname(coef(model)), c(0, log(11)), tolerance = 1e-7)
})

test_that("separation by a combination of columns is found, and only they are named", {
  d <- logistic_example(n = 300, density = 0.5)
  y <- ifelse(d$x[, "C2"] == d$x[, "C4"], d$y, d$x[, "C2"])
  expect_message(model <- refit(select_by_hand(d$x, y), d$x, y), "classes together: C2, C4")
  expect_identical(model$separating, list(alone = character(), together = c("C2", "C4")))

  complete <- refit_by_hand(d$x, as.integer(rowSums(d$x) > 2))
  expect_identical(complete$separating$together, colnames(d$x))
  expect_true(all(is.finite(confint(complete))))

  age <- refit_by_hand(cbind(d$x, age = 1:300), rep(1:0, each = 150))
  expect_identical(age$separating, list(alone = "age", together = character()))
})

test_that("one contrary row is enough for maximum likelihood, however extreme the fit", {
  x <- cbind(value = c(1:200, 100.9, 100.1))
  y <- c(rep(0:1, each = 100), 0, 1)
  model <- refit_by_hand(x, y)
  expect_false(model$firth)
  expect_equal(unname(coef(model)), unname(coef(suppressWarnings(glm(y ~ x, binomial)))), tolerance = 1e-5)
})

test_that("the separated rows are those whose fitted values glm() drives to 0 or 1", {
  found <- vapply(1:60, function(seed) {
    d <- logistic_example(n = 30, p = 2 + seed %% 7, density = c(0.1, 0.5, 0.3), effects = c(2, -2), seed = seed)
    separated <- cpp_logit_separated(as_sparse(d$x), d$y, new_job(1))
    reference <- suppressWarnings(glm(d$y ~ d$x, binomial, control = glm.control(epsilon = 1e-11, maxit = 25)))
    expect_identical(separated, unname(abs(predict(reference)) > 15))
    any(separated)
  }, NA)
  expect_gt(min(table(found)), 10)
})

test_that("Firth's estimates are brglm2's", {
  skip_if_not_installed("brglm2")
  for (seed in 1:5) {
    d <- logistic_example(n = 120, p = 6, density = c(0.3, 0.3, 0.05), seed = seed)
    d$y[d$x[, 3] == 1] <- 1L
    model <- refit_by_hand(d$x, d$y)
    reference <- glm(d$y ~ ., binomial, data.frame(d$x), method = brglm2::brglmFit, type = "AS_mean", epsilon = 1e-10)
    expect_true(model$firth)
    expect_equal(coef(model), coef(reference), tolerance = 1e-6)
    expect_equal(vcov(model), vcov(reference), tolerance = 1e-5)
    expect_equal(anova(model)[["Resid. Dev"]], anova(reference)[["Resid. Dev"]], tolerance = 1e-5)
  }
})

test_that("penalised limits and tests agree with a general-purpose optimiser", {
  d <- logistic_example(n = 60, p = 4, density = c(0.4, 0.4, 0.08), seed = 2)
  d$y[d$x[, 3] == 1] <- 0L
  d$x[, 4] <- d$x[, 4] + 3
  model <- refit_by_hand(d$x, d$y)
  design <- cbind(1, d$x)
  penalised <- function(beta) {
    p <- plogis(drop(design %*% beta))
    sum(dbinom(d$y, 1, p, log = TRUE)) + determinant(crossprod(design * sqrt(p * (1 - p))))$modulus[[1]] / 2
  }
  statistic <- function(j, value) {
    held <- function(rest) -penalised(append(rest, value, j - 1))
    2 * (penalised(coef(model)) + nlminb(coef(model)[-j], held)$objective)
  }
  limits <- confint(model, level = 0.9)
  expect_equal(mapply(statistic, c(row(limits)), c(limits)), rep(qchisq(0.9, 1), 10), tolerance = 1e-4)
  expected <- mapply(statistic, 2:5, 0)
  expect_equal(drop1(model)$LRT, expected, tolerance = 1e-4)
  expect_equal(drop1(model, ~C2)$LRT, expected[2], tolerance = 1e-4)
  expect_equal(odds_ratios(model)$p.value, pchisq(expected, 1, lower.tail = FALSE), tolerance = 1e-4)
})

test_that("many rare concepts give a finite fit whose tests agree with its intervals", {
  d <- logistic_example(n = 150, p = 50, density = c(0.3, 0.01, 0.02, 0.05), effects = rep(c(2, -2), 10))
  model <- refit_by_hand(d$x, d$y)
  expect_no_warning(table <- odds_ratios(model))
  table <- table[table$cases + table$controls > 0, ]
  expect_true(all(is.finite(log(as.matrix(table[c("odds_ratio", "conf.low", "conf.high")])))))
  expect_identical(table$p.value < 0.05, table$conf.low > 1 | table$conf.high < 1)
  expect_identical(odds_ratios(model, threads = 1), odds_ratios(model, threads = 2))
})

test_that("identical columns are one term, and other dependent ones are left out", {
  d <- logistic_example()
  plain <- refit_by_hand(d$x, d$y)
  copied <- cbind(d$x, copy = d$x[, 1])
  expect_message(model <- refit(select_by_hand(copied, d$y), copied, d$y), "C1, copy")
  expect_equal(coef(model), coef(plain))

  redundant <- cbind(d$x, sum = d$x[, 1] + d$x[, 2], opposite = 1 - d$x[, 3], always = 0.1, never = 0)
  expect_message(model <- refit(select_by_hand(redundant, d$y), redundant, d$y), "sum, opposite, always,\\s+never")
  expect_equal(coef(model), coef(plain))
  expect_output(print(model), "4 more selected terms add nothing")
})

test_that("an empty selection and a single feature refit, predict, print and plot", {
  d <- logistic_example()
  for (terms in list(character(), "C1")) {
    model <- refit_by_hand(d$x, d$y, terms = terms)
    reference <- glm(y ~ ., binomial, data.frame(d$x[, terms, drop = FALSE], y = d$y))
    expect_equal(coef(model), coef(reference), tolerance = 1e-6)
    expect_equal(predict(model, d$x[3, , drop = FALSE]), unname(predict(reference)[3]), tolerance = 1e-6)
    expect_identical(dim(confint(model)), c(length(terms) + 1L, 2L))
    expect_identical(odds_ratios(model)$term, terms)
    expect_output(print(model), "Intercept")
    expect_output(print(odds_ratios(model)), "dds ratios")
    expect_no_warning(ggplot2::ggplot_build(autoplot(model)))
    expect_identical(nrow(augment(model)), 200L)
  }
  expect_equal(unname(coef(refit_by_hand(d$x[, 1], d$y))), unname(coef(reference)), tolerance = 1e-6)
})

test_that("the event keeps its meaning from selection to evaluation", {
  d <- logistic_example()
  plain <- refit_by_hand(d$x, d$y)
  cases <- ifelse(d$y == 1, "case", "control")
  expect_equal(coef(refit_by_hand(d$x, cases)), coef(plain))
  expect_output(print(refit_by_hand(d$x, cases)), "\"case\"")
  flipped <- refit_by_hand(d$x, cases, event = "control")
  expect_equal(coef(flipped), -coef(plain))
  expect_identical(evaluate(flipped, d$x, cases, resamples = 0)$y, 1L - d$y)
  expect_identical(evaluate(plain, d$x, cases, resamples = 0)$y, d$y)
  expect_error(evaluate(flipped, as_notes(d$x, cases)), "was \"control\" in training")
})

test_that("test rows change nothing about the fit", {
  d <- logistic_example()
  other <- logistic_example(seed = 2)
  changed <- list(x = rbind(d$x[1:140, ], 3 * other$x[141:200, ]), y = c(d$y[1:140], other$y[141:200]))
  for (weighting in weightings) {
    models <- lapply(list(d, changed), function(version) {
      refit_by_hand(split_at(as_notes(version$x, version$y), 1:140), weighting = weighting)
    })
    expect_false(identical(models[[1]]$held_out, models[[2]]$held_out))
    fitted <- setdiff(names(models[[1]]), c("held_out", "memories"))
    expect_identical(unclass(models[[1]])[fitted], unclass(models[[2]])[fitted])
  }
})

test_that("refit() says what is wrong with its input", {
  d <- logistic_example()
  selection <- select_by_hand(d$x, d$y)
  expect_identical(refit(selection = selection, x = d$x, y = d$y), refit(selection, d$x, d$y))
  expect_error(refit(selection), "`x`")
  expect_error(refit(selection, d$x), "`y` must be a vector")
  expect_error(refit(selection, d$x[, -2], d$y), "C2")
  expect_error(refit(selection, d$x, rep(1, 200)), "two classes")
  wide <- matrix(0, 2, max_refit_terms + 1)
  expect_error(refit_by_hand(wide, 0:1), "at most 2,000")
  notes <- as_notes(d$x, d$y)
  expect_says(refit(select_by_hand(notes, terms = "C1"), split_at(notes, 1:140)), "trained on 60 of this split's 60")
})

test_that("refit() says that it drops a selection's offset, and keeps its weights for the same rows", {
  example <- logistic_example()
  selection <- select_cuis(example$x, example$y, offset = example$x[, 5], repeats = 2, seed = 1, threads = 2)
  expect_warning(refit(selection, example$x, example$y), "made with an `offset`")
  weights <- rep_len(0:2, length(example$y))
  selection <- select_cuis(example$x, example$y, weights = weights, repeats = 2, seed = 1)
  reference <- glm(example$y ~ example$x[, selection$selected], binomial, weights = weights)
  expect_equal(unname(coef(refit(selection, example$x, example$y))), unname(coef(reference)), tolerance = 1e-6)
  expect_says(refit(selection, example$x[200:1, ], example$y[200:1]), "these rows have none", "warning")
})

test_that("a fit with as many terms as rows stops at Firth's known answer, though rounding keeps it from settling", {
  withr::local_seed(1)
  x <- matrix(rnorm(30 * 29), 30, dimnames = list(NULL, paste0("c", 1:29)))
  x[, 2] <- x[, 1] + 1e-3 * x[, 2]
  y <- rep(0:1, 15)
  fit <- fit_logistic(list(x = as_sparse(x), y = y), new_job(1))
  expect_equal(as.vector(plogis(cbind(1, x) %*% fit$coefficients)), 0.25 + y / 2, tolerance = 1e-4)
  expect_lt(fit$iterations, 100)
})

test_that("a large model's separated rows are found, whether they are all of them or a few", {
  withr::local_seed(1)
  x <- matrix(rnorm(1500 * 210), 1500)
  y <- as.integer(x %*% rnorm(210) > 0)
  expect_true(all(cpp_logit_separated(as_sparse(x), y, new_job(2))))
  noisy <- c(1L, 1L, rbinom(1498, 1, 0.5))
  x[, 1] <- rep(1:0, c(2, 1498))
  expect_identical(which(cpp_logit_separated(as_sparse(x), noisy, new_job(2))), 1:2)
})
