# The part of a report that gives each model's equation.

equation_section <- function(study, least) {
  tables <- Map(function(model, name) {
    terms <- names(stats::coef(model))
    shown <- data.frame(
      Term = concept_label(terms, term_names(model, terms), Inf), Coefficient = sprintf("%.6g", stats::coef(model))
    )
    report_table(
      shown, paste("The equation of the refitted model,", name), describe_terms(model, study$settings$imputed, least)
    )
  }, refitted(study$models), names(refitted(study$models)))
  if (length(tables) > 0) {
    report_section("The models", htmltools::p(
      "The predicted probability is 1 / (1 + exp(-L)), where L is the intercept plus each term's value times its",
      "coefficient. These are the training rows' coefficients, for prediction and not for inference.",
      if (is_average(study$selections[[1]])) "The model average is too long to print; write_model() gives it."
    ), unname(tables))
  }
}

#' @param imputed Character vector: the covariates that had missing values. The mean of a rare one gives its count away.
#' @noRd
describe_terms <- function(model, imputed, least) {
  features <- model$features
  coding <- c(
    binary = "1 if the row has it and otherwise 0", count = "its number of mentions",
    tfidf = "its TF-IDF, whose weights are in the model's file from write_model()"
  )
  fill <- vapply(
    features$fill[imputed], function(value) if (least > 1) "its mean or commonest level" else format(value, digits = 6),
    ""
  )
  paste(c(
    sprintf("A concept's value is %s.", coding[[features$weighting]]),
    if (length(features$members) > 0) "A finding's is the largest of its members'; the odds ratios list them.",
    if (length_term %in% names(stats::coef(model))) sprintf(
      "Note length is (log(1 + n) - %.6g) / %.6g, where the row has n of the %s concepts that could be selected.",
      features$length[["centre"]], features$length[["scale"]], format_count(sum(!features$terms$covariate))
    ),
    if (length_term %in% names(stats::coef(model))) "The file from write_model() lists those.",
    if (length(features$merged) > 0) "The file from write_model() lists the members of each pooled concept.",
    if (length(fill) > 0) sprintf(
      "A missing covariate is taken as: %s.", paste(names(fill), fill, sep = ", ", collapse = "; ")
    )
  ), collapse = " ")
}
