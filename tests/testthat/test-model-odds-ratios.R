d <- logistic_example(n = 400)
train <- 1:250
test <- 251:400

test_that("odds ratios are glm()'s on the held-out rows, or on the training rows if asked", {
  skip_if_no_profiles()
  model <- split_model(d$x, d$y)
  for (rows in list(NULL, "training")) {
    used <- if (is.null(rows)) test else train
    reference <- glm(d$y[used] ~ ., binomial, data.frame(d$x[used, ]))
    table <- odds_ratios(model, rows, level = 0.9, intercept = TRUE)
    expect_identical(table$term, names(coef(reference)))
    expect_equal(table$odds_ratio, unname(exp(coef(reference))), tolerance = 1e-6)
    limits <- unname(exp(suppressMessages(confint(reference, level = 0.9))))
    expect_equal(cbind(table$conf.low, table$conf.high), limits, tolerance = 1e-3)
    expect_equal(table$p.value[-1], drop1(reference, test = "LRT")[-1, "Pr(>Chi)"], tolerance = 1e-5)
    expect_equal(rbind(table$controls, table$cases), unname(rowsum(cbind(1, d$x[used, ]), d$y[used])))
    expect_setequal(table$rows, rows %||% "held-out")
  }
  expect_identical(odds_ratios(model, "test"), odds_ratios(model))
})

test_that("the training rows' intervals are labelled as not adjusted for selection", {
  model <- refit_by_hand(d$x, d$y)
  expect_setequal(odds_ratios(model)$rows, "training")
  expect_output(print(odds_ratios(model)), "Not\\s+adjusted\\s+for\\s+selection")
  expect_error(odds_ratios(model, "held-out"), "no held-out rows")
  expect_error(odds_ratios(model, "all"), "must be one of")
  expect_error(odds_ratios(model, level = 95), "`level`")
  expect_error(odds_ratios(d), "refit")
})

test_that("a term that the held-out rows cannot estimate is NA, with the reason", {
  other <- logistic_example(n = 400, seed = 2)$x
  x <- cbind(d$x, absent = other[, 1], always = other[, 2], twin = other[, 3])
  x[test, c("absent", "always", "twin")] <- cbind(0, 1, x[test, "C5"])
  table <- odds_ratios(split_model(x, d$y))
  expect_identical(is.na(table$odds_ratio), rep(c(FALSE, TRUE), each = 4))
  expect_identical(table$note[5:8], c(
    "The held-out rows cannot tell it from Concept twin (twin).", "Absent from the held-out rows.",
    "The same in all the held-out rows.", "The held-out rows cannot tell it from Concept C5 (C5)."
  ))
  expect_equal(table$odds_ratio[1:4], odds_ratios(split_model(d$x, d$y))$odds_ratio[1:4])
  expect_output(print(table), "Absent from the held-out rows.*2 more")
})

test_that("too few held-out rows, or one class, give NA and not an error", {
  wide <- logistic_example(n = 400, p = 20, density = 0.5)
  table <- odds_ratios(split_model(wide$x, wide$y, 1:390))
  expect_true(all(is.na(table$odds_ratio)))
  expect_setequal(table$note, "There are more terms than held-out rows.")

  expect_warning(model <- split_model(d$x, replace(d$y, test, 0)), "lacks a class")
  table <- odds_ratios(model)
  expect_setequal(table$note, "All the held-out rows have the same outcome.")
  expect_no_warning(ggplot2::ggplot_build(autoplot(table)))
})

test_that("identical columns are all listed, and share an estimate until held-out rows tell them apart", {
  x <- cbind(d$x, copy = d$x[, "C1"])
  table <- odds_ratios(split_model(x, d$y))
  expect_identical(table$odds_ratio, odds_ratios(split_model(d$x, d$y))$odds_ratio[c(1:5, 1)])
  expect_identical(table$note[c(1, 6)], paste0("One term with the identical Concept ", c("copy (copy).", "C1 (C1).")))

  x[test, "copy"] <- rev(x[test, "copy"])
  expected <- exp(coef(glm(d$y[test] ~ x[test, ], binomial)))[-1]
  expect_equal(odds_ratios(split_model(x, d$y))$odds_ratio, unname(expected), tolerance = 1e-6)
})

test_that("a column left out of the training fit is NA, and the terms that absorb it say so", {
  table <- odds_ratios(refit_by_hand(cbind(d$x, sum = d$x[, 1] + d$x[, 2]), d$y))
  expect_identical(is.na(table$odds_ratio), table$term == "sum")
  expect_match(table$note[1:2], "Includes effects of sum")
})

test_that("held-out rows that are few for the model get Firth's penalty unless it is declined", {
  crowded <- logistic_example(n = 400, p = 20)
  model <- split_model(crowded$x, crowded$y)
  expect_setequal(odds_ratios(model)$method, "Firth")
  expect_setequal(odds_ratios(model, firth = FALSE)$method, "maximum likelihood")
  expect_setequal(odds_ratios(model, "training")$method, "maximum likelihood")
  expect_setequal(odds_ratios(model, "training", firth = TRUE)$method, "Firth")
})

test_that("held-out intervals cover the truth after selection, for rare concepts too", {
  effects <- c(rep(c(1.5, -1.5), 4), numeric(52))
  covered <- lapply(1:50, function(seed) {
    example <- logistic_example(n = 500, p = 60, density = c(0.3, 0.1, 0.01, 0.02), effects = effects, seed = seed)
    strongest <- order(-abs(suppressWarnings(cor(example$x[train, ], example$y[train]))))[1:8]
    chosen <- intersect(which(colSums(example$x[train, ]) > 0), c(1:8, strongest))
    table <- odds_ratios(split_model(example$x[, chosen], example$y))
    table$conf.low < exp(effects[chosen]) & exp(effects[chosen]) < table$conf.high
  })
  expect_gt(mean(unlist(covered), na.rm = TRUE), 0.92)
})

test_that("the table behaves as a data frame", {
  table <- odds_ratios(split_model(d$x, d$y))
  expect_identical(class(tidy(table)), "data.frame")
  expect_identical(class(table[c("term", "p.value")]), "data.frame")
  expect_identical(table[, "term"], colnames(d$x))
  expect_output(print(subset(table, term == "C2")), "95% profile.*150 held-out rows")
  table$adjusted <- p.adjust(table$p.value)
  expect_output(print(table), "adjusted")
})

test_that("the forest plot draws each interval under its concept's name", {
  table <- odds_ratios(split_model(d$x, d$y))
  figure <- autoplot(table)
  sorted <- table[order(table$odds_ratio), ]
  expect_equal(10^ggplot2::layer_data(figure, 2)$xend, sorted$conf.high)
  expect_identical(ggplot2::layer_scales(figure)$y$get_labels(), concept_label(sorted$term, sorted$name))
  expect_setequal(autoplot(table, max_terms = 2)$data$term, c("C1", "C2"))
  expect_setequal(autoplot(split_model(d$x, d$y), rows = "training")$data$rows, "training")
})
