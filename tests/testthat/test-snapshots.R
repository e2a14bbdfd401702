# What users read. Each result comes from the simulated cohort.
data <- filter_cuis(study_data(covariates = "sex"), paper_semtypes())
split <- split_data(data, seed = 1)
selection <- select_cuis(split, repeats = 3, seed = 1)
model <- suppressMessages(refit(selection, split))
study <- quick_study(data)

test_that("results print as they should", {
  expect_snapshot({
    data
    summary(data)
    split
    selection
    select_cuis(split, method = "stability", seed = 1)
    triggers(selection, study_mentions())
    model
    summary(model)
    odds_ratios(model)
    odds_ratios(model, "training")
    evaluate(model, split)
    compare_models(evaluate(model, split), evaluate(selection, split))
    resample_pipeline(data, times = 2, repeats = 2, seed = 1)
    study
    summary(study)
    paper_table(study, 2)
    paper_table(study, 3)
    paper_table(study, 4)
  })
})

test_that("errors name the cause and the remedy", {
  expect_snapshot(error = TRUE, {
    cui_data(toy_mentions(), toy_labels(), id = "id", outcome = "death")
    toy_data(covariates = "y")
    toy_data(unit = "patient", covariates = "age")
    split_data(cui_data(toy_mentions()))
    split_data(data, prop = 70)
    select_cuis(split, method = "stability", repeats = 10)
    select_cuis(split, repeets = 10)
    select_cuis(simulated_mentions)
    predict(model, newx = split)
    evaluate(model)
    odds_ratios(selection)
    cui_study(data, list("dsyn"))
  })
})

test_that("the report reads as it should", {
  skip_if_no_reports()
  local_blank_figures()
  study$versions[] <- "0.0"
  file <- write_report(study, withr::local_tempfile(fileext = ".html"), study_mentions())
  prose <- xml2::xml_find_all(xml2::read_html(file), "//h1 | //h2 | //h3 | //p | //li | //caption | //figcaption")
  expect_snapshot(writeLines(strwrap(xml2::xml_text(prose), 100, exdent = 2)))
})
