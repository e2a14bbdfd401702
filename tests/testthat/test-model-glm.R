d <- logistic_example()
colnames(d$x)[5] <- "sex=M"
model <- refit_by_hand(d$x, d$y)
frame <- data.frame(d$x, check.names = FALSE)
reference <- glm(d$y ~ ., binomial, frame, control = glm.control(epsilon = 1e-14))

expect_same_numbers <- function(object, expected) {
  testthat::expect_equal(unname(unlist(c(object))), unname(unlist(c(expected))), tolerance = 1e-5)
}

test_that("tools for a glm give glm()'s answers", {
  expect_s3_class(model, c("cui_model", "glm", "lm"), exact = TRUE)
  tools <- list(
    AIC, BIC, logLik, nobs, deviance, df.residual, fitted, residuals, weights, hatvalues, cooks.distance, rstandard,
    rstudent, dfbeta, model.matrix, model.frame, confint.default, extractAIC,
    function(fit) residuals(fit, "pearson"), function(fit) residuals(fit, "partial"), function(fit) coef(summary(fit)),
    function(fit) coef(summary.glm(fit)), function(fit) anova(fit, test = "Chisq"),
    function(fit) drop1(fit, test = "LRT"), function(fit) predict(fit, type = "response", se.fit = TRUE),
    function(fit) predict(fit, frame[1:3, ], se.fit = TRUE), function(fit) predict(fit, type = "terms", se.fit = TRUE)
  )
  for (tool in tools) {
    expect_same_numbers(tool(model), tool(reference))
  }
  smaller <- refit_by_hand(d$x, d$y, terms = "C1")
  expect_same_numbers(anova(smaller, model), anova(glm(d$y ~ C1, binomial, frame), reference))
  expect_identical(rownames(confint(model, c(2, 6))), c("C1", "sex=M"))
  expect_error(confint(model, "C9"), "among the model's terms")
  expect_error(update(model, . ~ . - C1), "new selection")
})

test_that("tidy(), glance() and augment() give broom's columns", {
  skip_if_not_installed("broom")
  skip_if_no_profiles()
  expected <- broom::tidy(reference, conf.int = TRUE, exponentiate = TRUE)[-1]
  ours <- broom::tidy(model, conf.int = TRUE, exponentiate = TRUE)
  expect_equal(as.list(ours[names(expected)]), as.list(expected), tolerance = 1e-3)
  expected <- broom::glance(reference)
  expect_same_numbers(broom::glance(model)[names(expected)], expected)
  columns <- c(".fitted", ".se.fit", ".resid", ".std.resid", ".hat", ".cooksd")
  expect_same_numbers(broom::augment(model, se_fit = TRUE)[columns], broom::augment(reference, se_fit = TRUE)[columns])
  expect_same_numbers(broom::augment(model, newdata = frame, type.predict = "response")$.fitted, fitted(reference))
})

test_that("new columns are matched by name, in any order and container", {
  expected <- unname(predict(reference))
  expect_same_numbers(predict(model, d$x[, 5:1]), expected)
  expect_same_numbers(predict(model, as_sparse(cbind(extra = 1, d$x))), expected)
  expect_same_numbers(predict(model, cbind(id = "text", unknown = NA, frame[5:1])), expected)
  expect_same_numbers(predict(model, unname(d$x)), expected)
  expect_length(predict(model, d$x[0, ]), 0)
  expect_error(predict(model, d$x[, -1]), "lacks 1 column.*C1")
  expect_error(predict(model, frame[-1]), "lacks 1 column.*C1")
  expect_error(predict(model, replace(d$x, 2, NA)), "row 2, column 1")
  expect_error(predict(model, x = d$x), "newdata")

  one <- refit_by_hand(d$x, d$y, terms = "C2")
  expect_identical(predict(one, d$x[, "C2", drop = FALSE]), predict(one, d$x))
})

test_that("a concept that new notes never mention counts as zero", {
  example <- logistic_example()
  fit <- refit_by_hand(as_notes(example$x, example$y))
  new <- cui_data(data.frame(doc_id = c("a", "b", "b"), cui = c("C9", "C2", "C2")))
  expect_equal(predict(fit, new), c(a = coef(fit)[[1]], b = sum(coef(fit)[c("(Intercept)", "C2")])))
  expect_named(augment(fit, new), c("doc_id", paste0("C", 0:5), ".fitted", ".probability"))
})

test_that("weightings and covariates reach the fit and its predictions", {
  example <- logistic_example()
  withr::local_seed(1)
  counts <- example$x * (1 + rpois(1000, 1))
  extra <- data.frame(age = rnorm(200, 50, 10), sex = sample(c("F", "M"), 200, TRUE))
  notes <- as_notes(counts, example$y, extra, covariates = names(extra))
  for (weighting in weightings) {
    fit <- refit_by_hand(notes, terms = c("C1", "C2", "age", "sex=M"), weighting = weighting)
    columns <- as.matrix(weight_counts(notes$counts, weighting))[, c("C1", "C2")]
    expected <- glm(example$y ~ columns + age + sex, binomial, extra)
    expect_same_numbers(coef(fit), coef(expected))
    tables <- list(
      notes, model.frame(fit), data.frame(C0 = 1, counts, extra),
      cbind(C0 = 1, counts, age = extra$age, "sex=M" = extra$sex == "M")
    )
    for (table in tables) {
      expect_same_numbers(predict(fit, table), predict(expected))
    }
  }
  expect_identical(is.na(odds_ratios(fit)$cases), c(FALSE, FALSE, TRUE, FALSE))
})

test_that("augment() gives each admission's id, concepts and prediction", {
  example <- logistic_example()
  split <- split_at(as_notes(example$x, example$y), 61:200)
  fit <- refit_by_hand(split, terms = c("C1", "C2"))
  table <- augment(fit, split)
  expect_named(table, c("admission", ".rows", "outcome", "C1", "C2", ".fitted", ".probability"))
  table <- table[match(paste0("note", 1:200), table$admission), ]
  expect_identical(table$.rows, rep(c("held-out", "training"), c(60, 140)))
  expect_equal(table$outcome, example$y)
  expect_equal(table$C2, example$x[, "C2"])
  expect_equal(table$.probability[1:60], unname(predict(fit, split, type = "response")))
  expect_identical(augment(fit, cui_matrix(split$test))$.rownames, rownames(split$test$counts))
})

test_that("printing names the concepts and warns of selection", {
  example <- logistic_example()
  fit <- refit_by_hand(as_notes(example$x, example$y))
  expect_output(print(fit), "Concept C1 (C1)", fixed = TRUE)
  expect_output(print(summary(fit)), "Concept C1.*not adjusted for selection")
  expect_identical(tidy(fit)$name, c("(Intercept)", paste("Concept", colnames(example$x))))
})

test_that("a saved model has no ids or environments, and works in a new process", {
  example <- logistic_example()
  split <- split_at(as_notes(example$x, example$y), 1:140)
  fit <- suppressMessages(do.call(refit, list(select_by_hand(split), split)))
  captured <- 0
  bytes <- serialize(list(fit, odds_ratios(fit), evaluate(fit, split)), NULL, refhook = function(reference) {
    captured <<- captured + !inherits(reference, "srcfile")
    "reference"
  })
  expect_identical(captured, 0)
  expect_length(grepRaw("note[0-9]", bytes), 0)

  skip_if_not_installed("callr")
  file <- withr::local_tempfile()
  saveRDS(fit, file)
  loaded <- callr::r(function(file, x) {
    loadNamespace("cuiselect")
    fit <- readRDS(file)
    list(utils::capture.output(fit), stats::predict(fit, x), cuiselect::odds_ratios(fit, threads = 1))
  }, list(file, example$x))
  expect_match(loaded[[1]], "Concept C1", all = FALSE)
  expect_identical(loaded[-1], list(predict(fit, example$x), odds_ratios(fit)))
})

test_that("new rows under another name, or as mentions, are refused", {
  example <- logistic_example()
  model <- refit_by_hand(example$x, example$y)
  expect_error(predict(model, newx = example$x[1:3, ]), "not `newx`")
  expect_error(predict(model, data = example$x[1:3, ]), "not `data`")
  expect_error(predict(model, simulated_mentions), "table of mentions")
  expect_error(select_cuis(simulated_mentions), "table of mentions")
})
