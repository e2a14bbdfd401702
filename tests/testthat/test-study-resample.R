data <- filter_cuis(study_data(covariates = "age"), paper_semtypes())
resample <- function(...) resample_pipeline(data, times = 4, repeats = 2, seed = 1, ...)
resamples <- resample()

test_that("a split's seed gives its result again", {
  seed <- resamples$splits$seed[3]
  split <- split_data(data, seed = seed)
  selection <- select_cuis(split, repeats = 2, seed = seed)
  expect_equal(resamples$selected[[3]], setdiff(selection$selected, "age"))
  expect_equal(resamples$splits$auc_roc[3], glance(evaluate(suppressMessages(refit(selection, split)), split))$auc_roc)
  counts <- table(unlist(resamples$selected))
  expect_equal(tidy(resamples)$frequency, as.vector(counts[tidy(resamples)$term]) / 4)
  expect_equal(tidy(resamples, "performance")$sd[5], sd(resamples$splits$auc_roc))
})

test_that("the stability indices match their pairwise definitions", {
  withr::local_seed(1)
  for (size in c(2, 5, 11)) {
    sets <- replicate(6, sample(12, size, prob = (1:12)^2), simplify = FALSE)
    chosen <- vapply(sets, tabulate, numeric(12), nbins = 12)
    shared <- combn(sets, 2, function(pair) length(intersect(pair[[1]], pair[[2]])))
    expect_equal(mean_jaccard(chosen), mean(shared / (2 * size - shared)))
    # For selections of one size, Nogueira's index is the mean of Kuncheva's.
    expect_equal(nogueira_index(rowMeans(chosen), 6), mean((shared - size^2 / 12) / (size - size^2 / 12)))
  }
  expect_identical(c(nogueira_index(c(0, 0), 3), mean_jaccard(matrix(0, 2, 3))), c(NA_real_, NA_real_))
})

test_that("what workers get holds no id", {
  expect_true(holds_secret(data))
  expect_false(holds_secret(without_ids(data)))
})

test_that("threads and workers change nothing, under any generator", {
  expect_identical(resample(threads = 1), resamples)
  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG")
  stream <- .Random.seed
  local <- resample()
  expect_identical(.Random.seed, stream)
  local_shared_workers()
  expect_no_warning(spread <- resample())
  expect_identical(spread, local)
})

test_that("it prints and plots, also with nothing selected", {
  expect_output(print(resamples), "over 4 splits")
  expect_equal(nrow(ggplot2::layer_data(autoplot(resamples, max_terms = 3))), 3)
  expect_equal(nrow(ggplot2::layer_data(autoplot(resamples, "performance"), 2)), 7 * 4)
  noise <- filter_cuis(study_data(), "socb")
  noise$y <- withr::with_seed(2, sample(noise$y))
  empty <- resample_pipeline(noise, times = 2, repeats = 3, seed = 1)
  expect_equal(nrow(tidy(empty)), 0)
  expect_output(print(empty), "median of 0")
  expect_match(ggplot2::layer_data(autoplot(empty))$label, "No split")
  expect_error(resample_pipeline(data, times = 1), "at least 2")
})
