# The fixtures come from tools/save_fixtures.R, and are of the simulated cohort.
saved_path <- function(version) normalizePath(test_path("fixtures", sprintf("saved-format-%d.rds", version)))
by_format <- lapply(seq_len(format_version), function(version) readRDS(saved_path(version))$objects)
old <- by_format[[1]]
marked <- transform(study_mentions(), trigger = paste("SECRET", trigger))
today <- filter_cuis(study_data(marked), paper_semtypes("reduced"))

# serialize() shows its hook every external pointer, and every environment but the global one and packages'.
reference_count <- function(object) {
  count <- 0
  serialize(object, NULL, refhook = function(reference) {
    count <<- count + 1
    NULL
  })
  count
}

test_that("objects saved in every format load, print and predict in a new R process", {
  skip_if_not_installed("callr")
  paths <- vapply(seq_len(format_version), saved_path, "")
  used <- callr::r(function(paths) {
    library(cuiselect)
    lapply(paths, function(path) {
      objects <- readRDS(path)$objects
      printed <- lapply(objects, function(object) utils::capture.output(print(object)))
      fits <- c(objects[c("selection", "model")], study = list(objects$study$models$Reduced))
      predict_rows <- function(fit) unname(stats::predict(fit, objects$data[1:20, ], type = "response"))
      list(printed = printed, predictions = lapply(fits, predict_rows))
    })
  }, list(paths))

  for (version in seq_along(paths)) {
    fresh <- used[[version]]
    expect_equal(fresh$predictions, readRDS(paths[version])$predictions, tolerance = 1e-10)
    expect_gt(min(vapply(fresh$predictions, stats::sd, 0)), 0)
    expect_named(fresh$printed, c("data", "selection", "model", "study"))
    expect_gt(min(lengths(fresh$printed)), 1)
    # R's fallback for a list without a print method.
    expect_no_match(unlist(fresh$printed), "^attr\\(")
  }
})

for (version in seq_len(format_version)) {
  objects <- by_format[[version]]

  test_that(sprintf("data saved in format %d is the data that is made today, and runs a study", version), {
    for (field in c("counts", "concepts", "y", "group", "event", "omit", "flags")) {
      expect_gt(length(today[[field]]), 0)
      expect_identical(objects$data[[field]], today[[field]])
    }
    expect_identical(rbind(objects$data[1:9, ], objects$data[10:300, ])$group, today$group)
    again <- quick_study(objects$data, list(Reduced = paper_semtypes("reduced")))
    expect_equal(tidy(again, "performance")[1:9, ], tidy(objects$study, "performance")[1:9, ])
    expect_says(evaluate(again$models$Reduced, split_data(objects$data, seed = 2)), "not held out")
  })

  test_that(sprintf("fits saved in format %d work on their own split, and refuse another", version), {
    own <- split_data(objects$data, seed = 1)
    study <- objects$study
    expect_gt(length(coef(objects$model)), 1)
    expect_equal(coef(suppressMessages(refit(objects$selection, own))), coef(objects$model))
    expect_equal(tidy(study$selections$Reduced), tidy(objects$selection))
    expect_equal(tidy(evaluate(objects$model, own))[1:9, ], tidy(study$performances$Reduced)[1:9, ])
    expect_equal(tidy(evaluate(objects$selection, own))[1:9, ], tidy(study$penalised$Reduced)[1:9, ])
    expect_equal(tidy(odds_ratios(objects$model)), tidy(study$odds_ratios$Reduced))
    training <- odds_ratios(objects$model, "training", intercept = TRUE)
    expect_equal(tidy(training), tidy(study$training_odds_ratios$Reduced))
    refusal <- if (version == 1) "another split" else "was trained on"
    expect_says(refit(objects$selection, split_data(objects$data, seed = 2)), refusal)
    expect_says(evaluate(objects$model, split_data(objects$data, seed = 2)), refusal)
  })

  test_that(sprintf("a study saved in format %d still gives its report", version), {
    skip_if_no_reports()
    file <- write_report(objects$study, withr::local_tempfile(fileext = ".html"), study_mentions())
    expect_match(report_source(file), "were split at\\s+random")
  })
}

test_that("a fit saved in format 1, which remembers no rows, warns of a split of another size", {
  expect_says(evaluate(old$model, split_data(old$data, 0.5, seed = 1)), "not made on the split's", "warning")
})

test_that("saved and new objects carry a version, and no references, ids or text", {
  study <- quick_study(today, sets = list(Reduced = paper_semtypes("reduced")))
  new <- list(data = today, selection = study$selections$Reduced, model = study$models$Reduced, study = study)
  expect_gt(reference_count(list(new.env())), 0)

  versions <- c(seq_along(by_format), format_version)
  for (k in seq_along(versions)) {
    objects <- c(by_format, list(new))[[k]]
    expect_equal(unname(vapply(objects, .subset2, 0, "format_version")), rep(versions[k], 4))
    expect_equal(vapply(objects, reference_count, 0), c(data = 0, selection = 0, model = 0, study = 0))
    expect_equal(vapply(objects, holds_secret, NA), c(data = TRUE, selection = FALSE, model = FALSE, study = FALSE))
  }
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
