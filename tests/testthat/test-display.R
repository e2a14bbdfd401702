test_that("long, wide and negated names print in a screenful", {
  skip_if_not(l10n_info()$`UTF-8`)
  withr::local_options(width = 80)
  split <- awkward_split()
  selection <- select_cuis(split, repeats = 2, seed = 1, threads = 2)
  model <- suppressMessages(refit(selection, split))
  expect_gt(length(selection$selected), 30)
  for (result in list(selection, model, summary(model), odds_ratios(model, "training", threads = 2))) {
    lines <- capture.output(print(result))
    expect_lte(length(lines), 26)
    expect_lte(max(nchar(lines, "width")), 80)
  }
  expect_equal(concept_label("C1_negated", "Line\nbreak (negated)"), "Line break (C1_negated)")
})

test_that("a plot of more selected concepts than it can name shows the largest coefficients", {
  selection <- select_cuis(awkward_split(), repeats = 2, seed = 1, threads = 2)
  expect_setequal(autoplot(selection)$data$term, names(sort(-abs(coef(selection)[selection$selected])))[1:30])
  axis <- ggplot2::layer_scales(autoplot(selection, max_terms = 60))$y
  expect_match(axis$get_labels(), "\\(C0")
  expect_error(autoplot(selection, tpye = "cv"), "must be empty")
})

test_that("plot() draws what autoplot() gives, and coef() is the penalised model", {
  withr::local_pdf(NULL)
  example <- logistic_example()
  selection <- select_cuis(example$x, example$y, repeats = 2, seed = 1, threads = 2)
  expect_equal(plot(selection, type = "cv")$data, autoplot(selection, "cv")$data)
  beta <- coef(selection)
  expect_equal(c(cbind(1, example$x[, names(beta)[-1]]) %*% beta), unname(predict(selection, example$x)))
})

test_that("a path names the first concepts to enter before terms that were never out", {
  beta <- Matrix::Matrix(rbind(1, upper.tri(diag(7))[1:6, ]), sparse = TRUE, dimnames = list(c("age", 1:6), NULL))
  figure <- plot_path(2^-(1:7), beta, data.frame(term = rownames(beta), name = NA))
  expect_equal(levels(figure$data$label), as.character(1:6))
})

test_that("odds ratios have no exponents, a readable axis, and a stated unit", {
  ratios <- c(3e-5, 3e-4, 0.0052, 2, 2e5, NA)
  expect_equal(format_ratio(ratios), c("<0.0001", "0.0003", "0.0052", "2.00", ">99999", "NA"))
  for (limits in list(c(0.95, 1.8), c(0.99, 1.04), c(0.3, 1.1))) {
    breaks <- ratio_breaks(limits)
    expect_true(1 %in% breaks)
    expect_gt(sum(breaks >= limits[1] & breaks <= limits[2]), 1)
  }
  example <- logistic_example()
  heading <- function(x) describe_odds_ratios(odds_ratios(refit_by_hand(x, example$y), threads = 2)[1:2, ])
  expect_match(heading(example$x * 2), "per unit")
  expect_false(grepl("per unit", heading(example$x)))
})
