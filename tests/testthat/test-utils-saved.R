# The fixtures come from tools/save_fixtures.R, and are of the simulated cohort.
saved_path <- function(version) normalizePath(test_path("fixtures", sprintf("saved-format-%d.rds", version)))
old <- readRDS(saved_path(1))$objects

# serialize() shows its hook every external pointer, and every environment but the global one and packages'.
reference_count <- function(object) {
  count <- 0
  serialize(object, NULL, refhook = function(reference) {
    count <<- count + 1
    NULL
  })
  count
}

for (version in seq_len(format_version)) {
  test_that(sprintf("objects saved in format %d load, print and predict in a new R process", version), {
    saved <- readRDS(saved_path(version))
    skip_if_not_installed("callr")
    fresh <- callr::r(function(path) {
      library(cuiselect)
      objects <- readRDS(path)$objects
      printed <- lapply(objects, function(object) utils::capture.output(print(object)))
      fits <- c(objects[c("selection", "model")], study = list(objects$study$models$Reduced))
      predict_rows <- function(fit) unname(stats::predict(fit, objects$data[1:20, ], type = "response"))
      list(printed = printed, predictions = lapply(fits, predict_rows))
    }, list(saved_path(version)))

    expect_equal(fresh$predictions, saved$predictions, tolerance = 1e-10)
    expect_gt(min(vapply(fresh$predictions, stats::sd, 0)), 0)
    for (name in names(saved$objects)) {
      expect_gt(length(fresh$printed[[name]]), 1)
      # R's fallback for a list without a print method.
      expect_false(any(startsWith(fresh$printed[[name]], "attr(")))
    }
  })
}

test_that("saved and new objects carry a version, and no references, ids or text", {
  data <- filter_cuis(study_data(transform(study_mentions(), trigger = paste("SECRET", trigger))), paper_semtypes())
  study <- quick_study(data, sets = list(Reduced = paper_semtypes("reduced")))
  new <- list(data = data, selection = study$selections$Reduced, model = study$models$Reduced, study = study)
  expect_gt(reference_count(list(new.env())), 0)

  for (objects in list(old, new)) {
    expect_setequal(vapply(objects, .subset2, 0, "format_version"), if (identical(objects, old)) 1 else 2)
    expect_equal(vapply(objects, reference_count, 0), c(data = 0, selection = 0, model = 0, study = 0))
    expect_equal(vapply(objects, holds_secret, NA), c(data = TRUE, selection = FALSE, model = FALSE, study = FALSE))
  }
})

test_that("data saved in format 1 is the data that is made today, and runs a study", {
  today <- filter_cuis(study_data(), paper_semtypes("reduced"))
  for (field in c("counts", "concepts", "y", "group", "event", "omit", "flags")) {
    expect_identical(old$data[[field]], today[[field]])
  }
  expect_identical(rbind(old$data[1:9, ], old$data[10:300, ])$group, today$group)
  again <- quick_study(old$data, list(Reduced = paper_semtypes("reduced")))
  expect_equal(tidy(again, "performance")[1:9, ], tidy(old$study, "performance"))
  expect_says(evaluate(again$models$Reduced, split_data(old$data, seed = 2)), "not held out")
})

test_that("fits saved in format 1 work on their own split, and refuse another", {
  own <- split_data(old$data, seed = 1)
  expect_equal(coef(suppressMessages(refit(old$selection, own))), coef(old$model))
  expect_equal(tidy(evaluate(old$model, own))[1:9, ], tidy(old$study$performances$Reduced))
  expect_equal(tidy(odds_ratios(old$model)), tidy(old$study$odds_ratios$Reduced))
  expect_says(refit(old$selection, split_data(old$data, seed = 2)), "another split")
  expect_says(evaluate(old$model, split_data(old$data, seed = 2)), "another split")
  expect_says(evaluate(old$model, split_data(old$data, 0.5, seed = 1)), "not made on the split's", "warning")
})

test_that("a study saved in format 1 still gives its report", {
  skip_if_not_installed("htmltools")
  file <- write_report(old$study, withr::local_tempfile(fileext = ".html"), study_mentions())
  expect_match(readLines(file), "split at random", all = FALSE)
})

test_that("an object from a newer release is refused", {
  newer <- lapply(old, function(object) {
    structure(replace(unclass(object), "format_version", 3L), class = class(object))
  })
  for (object in newer) {
    expect_says(print(object), "saved by a newer cuiselect.*version 3.*Update")
  }
  expect_says(predict(newer$model, old$data), "newer cuiselect")
  expect_says(predict(old$selection, newer$data), "newer cuiselect")
})

test_that("a study saved in any format can still be written up", {
  skip_if_not(requireNamespace("rmarkdown", quietly = TRUE) && rmarkdown::pandoc_available())
  for (version in seq_len(format_version)) {
    file <- write_report(readRDS(saved_path(version))$objects$study, withr::local_tempfile(fileext = ".html"))
    expect_match(paste(readLines(file), collapse = " "), "were split at\\s+random")
  }
})
