# Writes the saved objects that test-utils-saved.R loads, with what they predicted when they were saved.
# They stand for users' old files: run this for a new format_version, never to make a failing test pass.
library(cuiselect)
source("tests/testthat/helper-study.R")

mentions <- transform(study_mentions(), trigger = paste("SECRET", trigger))
data <- filter_cuis(study_data(mentions), paper_semtypes("reduced"))
split <- split_data(data, seed = 1)
selection <- select_cuis(split, repeats = 3, seed = 1)
model <- refit(selection, split)
study <- quick_study(data, sets = list(Reduced = paper_semtypes("reduced")))
predictions <- lapply(list(selection = selection, model = model, study = study$models$Reduced), function(fit) {
  unname(predict(fit, data[1:20, ], type = "response"))
})

saveRDS(
  list(objects = list(data = data, selection = selection, model = model, study = study), predictions = predictions),
  sprintf("tests/testthat/fixtures/saved-format-%d.rds", selection$format_version),
  compress = "xz"
)
