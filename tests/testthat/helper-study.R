# The simulated cohort, with ids that a search of saved bytes can find.
study_mentions <- function() {
  transform(cuiselect::simulated_mentions, doc_id = paste0("SECRET", cuiselect::simulated_mentions$doc_id))
}

study_data <- function(mentions = study_mentions(), ...) {
  labels <- cuiselect::simulated_labels
  labels[c("hadm_id", "subject_id")] <- lapply(labels[c("hadm_id", "subject_id")], function(id) paste0("SECRET", id))
  cui_data(mentions, labels, id = "hadm_id", outcome = "attempt", group = "subject_id", ...)
}

quick_study <- function(data = study_data(), ..., seed = 1) {
  suppressMessages(cui_study(data, ..., repeats = 3, seed = seed))
}

holds_secret <- function(object) {
  length(grepRaw("SECRET", serialize(object, NULL), fixed = TRUE)) > 0
}
