labels <- transform(cuiselect::simulated_labels, site = c("north", "south", "west")[hadm_id %% 3 + 1])
data <- cui_data(cuiselect::simulated_mentions, labels, "hadm_id", "attempt", covariates = c("age", "site", "sex"))
model <- refit("C0038663", data)
frame <- data.frame(labels, C0038663 = cui_matrix(data)[, "C0038663"])
reference <- glm(attempt ~ C0038663 + age + site + sex, binomial, frame, control = glm.control(epsilon = 1e-12))

test_that("emmeans() gives glm()'s means for a factor covariate", {
  skip_if_not_installed("emmeans")
  for (specs in c(~site, ~ C0038663 | sex)) {
    means <- function(fit, ...) as.data.frame(summary(emmeans::emmeans(fit, specs, type = "response", ...)))
    expect_equal(means(model), means(reference, data = frame), tolerance = 1e-6, ignore_attr = TRUE)
  }
})

test_that("what marginaleffects is given has the factors, and predicts as glm() does", {
  rows <- model_data(model)
  expect_identical(levels(rows$site), c("north", "south", "west"))
  expect_setequal(all.vars(model_formulas(model)$conditional), names(rows))
  rows$site[] <- "west"
  expect_equal(model_predictions(model, rows)$estimate, unname(predict(reference, rows, type = "response")))
})
