#' Simulate a hospital with dated notes and billing codes
#'
#' Makes data for trying a phenotyping study from end to end, as `vignette("phenotyping")` does. Nothing in it comes
#' from a patient, and its effects are invented.
#'
#' * Each patient has an index date, and a few notes from two years before it to two months after. In the year before
#'   it, true cases have the concepts of the paper's Table 3 (see [published]) far more often than others do. After it,
#'   their notes name the outcome, so a model that saw those would look better than it is.
#' * The billing code has a sensitivity of 70% and a specificity of 99.5%.
#' * Age is missing for 5% of patients.
#'
#' @param n Whole number, from 10 to 1,000,000: the number of patients.
#' @param prevalence Number between 0 and 1: the share of true cases.
#' @param site String: a prefix for every id, so that two hospitals share none.
#' @inheritParams simulate_cohort
#' @return A list of data frames:
#' * `patients`: `patient`, `index_date`, `code` (0 or 1), `age` and `sex`.
#' * `notes`: `note_id`, `patient`, `date` and `text`.
#' * `reviews`: `patient` and `case`, which is what a review of the chart would find.
#' * `dictionary`: the terms, for [read_dictionary()]. Every hospital has the same.
#' @examples
#' hospital <- simulate_hospital(100, seed = 1)
#' head(hospital$patients)
#' cat(hospital$notes$text[1])
#' @export
simulate_hospital <- function(n = 5000, prevalence = 0.03, site = "A", seed = NULL) {
  check_number(n, 10, 1e6, whole = TRUE)
  check_number(prevalence, 0, 1, open = TRUE)
  check_string(site)
  concepts <- withr::with_seed(1, simulated_concepts(vocabulary = 400, others = 100), .rng_kind = "Mersenne-Twister")
  concepts$rate <- concepts$rate * 12 / sum(concepts$rate)
  hospital <- with_optional_seed(seed, {
    case <- stats::rbinom(n, 1, prevalence)
    patients <- data.frame(
      patient = sprintf("%s%07d", site, seq_len(n)), index_date = as.Date("2021-01-01") + sample.int(730, n, TRUE),
      code = stats::rbinom(n, 1, ifelse(case == 1, 0.7, 0.005)),
      age = replace(18 + round(stats::rgamma(n, 4, scale = 7.5 - 1.5 * case)), stats::runif(n) < 0.05, NA),
      sex = ifelse(stats::runif(n) < 0.5, "female", "male")
    )
    list(
      patients = patients, notes = draw_dated_notes(patients, case, concepts),
      reviews = data.frame(patient = patients$patient, case = case)
    )
  })
  c(hospital, list(dictionary = data.frame(simulated_terms(concepts), row.names = NULL)))
}

draw_dated_notes <- function(patients, case, concepts) {
  owner <- rep(seq_along(case), 1 + stats::rpois(length(case), 3))
  day <- 60 - floor(790 * stats::runif(length(owner))^1.7)
  is_telling <- case[owner] == 1 & day >= -365
  mentions <- draw_mentions(as.integer(is_telling), concepts)
  # The paper's controls had all overdosed. A hospital's have its concepts far less often.
  is_planted <- concepts$rate[mentions$concept] == 0
  kept <- matrix(stats::runif(length(owner) * 18) < ifelse(is_telling, 0.7, 0.04), length(owner))
  mentions <- mentions[!is_planted | kept[cbind(mentions$doc, pmin(mentions$concept, 18))], ]
  text <- simulated_notes(mentions)
  data.frame(
    note_id = paste0(patients$patient[owner], "-", data.table::rowid(owner)), patient = patients$patient[owner],
    date = patients$index_date[owner] + day,
    text = ifelse(is_telling & day > 0, paste0(text, "Seen after a suicide attempt.\n"), text)
  )
}
