#' The paper's published tables
#'
#' These are the numbers in Tables 2 to 4 of the paper whose method this package follows, to set beside your own
#' results. They come from 810 MIMIC-III admissions for drug overdose, split into 567 for training and 243 for testing.
#'
#' @format A list of three data frames.
#' \describe{
#'   \item{`table2`}{The number of candidate `concepts` of each `semtype`. A concept can have several types.}
#'   \item{`table3`}{The intercept and the 18 selected concepts: `cui`, `name` and `semtype`; the odds ratio, its 95%
#'     limits and its significance stars in the Full model (`full_or`, `full_low`, `full_high`, `full_stars`) and in the
#'     Reduced (`reduced_or` and so on, `NA` for a concept not in it); and how many of the 109 `test_cases` and 134
#'     `test_controls` have the concept.}
#'   \item{`table4`}{For each `model`, the test confusion matrix (`true_positive`, `false_negative`, `false_positive`,
#'     `true_negative`), `precision`, `recall`, `f1`, `auc_pr` and `auc_roc`; and, from the paper's text, the numbers of
#'     selected `features` and of `candidates`, and `mean_lambda_1se`.}
#' }
#' @source Buckland RS, Hogan JW, Chen ES. Selection of Clinical Text Features for Classifying Suicide Attempts.
#'   AMIA Annual Symposium Proceedings 2020:273-282. <https://pubmed.ncbi.nlm.nih.gov/33936399/>
#' @examples
#' published$table4
#' @docType data
#' @keywords datasets
#' @usage published
#' @name published
NULL

#' A small simulated cohort
#'
#' 300 simulated admissions, drawn as [simulate_cohort()] draws them but with shorter notes and fewer invented concepts.
#' Nothing in them comes from a patient.
#'
#' @format `simulated_mentions` is a data frame like [read_mmi()]'s, with a row per document, concept, trigger and
#'   negation: `doc_id`, `cui`, `name`, `semtypes`, `trigger`, `negated` and `count`.
#'
#'   `simulated_labels` is a data frame with a row per admission: `hadm_id` (which matches `doc_id`), `subject_id` (the
#'   patient), `attempt` (0 or 1), `age` in years, and `sex`. Cases tend to be younger and are more often female; those
#'   effects are invented.
#' @examples
#' head(simulated_mentions)
#' head(simulated_labels)
#' cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id", covariates = c("age", "sex")
#' )
#' @docType data
#' @keywords datasets
#' @usage simulated_mentions
#' @name simulated_mentions
NULL

#' @rdname simulated_mentions
#' @usage simulated_labels
#' @name simulated_labels
NULL
