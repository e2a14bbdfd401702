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

skip_if_no_reports <- function() {
  for (package in c("htmltools", "knitr", "xml2")) skip_if_not_installed(package)
}

# Drawing takes most of a report's time. Tests of its words make each plot, but draw a blank under its caption.
local_blank_figures <- function(frame = parent.frame()) {
  real <- report_figure
  local_replacement("report_figure", frame = frame, function(plot, caption, height) {
    force(plot)
    real(ggplot2::ggplot() + ggplot2::theme_void(), caption, 0.1)
  })
}

# A report's HTML without its images, in whose code any short word can turn up by chance.
report_source <- function(file) {
  gsub("base64,[^\"]*", "", paste(readLines(file, encoding = "UTF-8"), collapse = "\n"), perl = TRUE)
}
