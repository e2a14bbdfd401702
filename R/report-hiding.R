# Hiding small counts. A count from 1 to `least` - 1 is small; `least` is the `min_count` of write_report().

is_small <- function(counts, least) {
  !is.na(counts) & counts > 0 & counts < least
}

shown_counts <- function(counts, least) {
  ifelse(is.na(counts), "", ifelse(is_small(counts, least), paste0("<", least), format_count(round(counts))))
}

#' Which of some counts to hide, if their total is shown: the small ones, and another if one alone could be worked out
#' @noRd
hidden_parts <- function(counts, least) {
  hidden <- is_small(counts, least)
  replace(hidden, if (sum(hidden) == 1) which.min(replace(counts, hidden | counts == 0, NA)), TRUE)
}

#' Write "under 11" for each small count of rows in sentences
#' @noRd
hide_in_text <- function(text, least) {
  nouns <- "(test |training )?rows?|cases?|controls?|of the test rows"
  pattern <- sprintf("(?<![0-9,.])(?<!at least )(?<!than )[0-9]+(?= (%s)\\b)", nouns)
  found <- gregexpr(pattern, text, perl = TRUE)
  regmatches(text, found) <- lapply(regmatches(text, found), function(counts) {
    ifelse(is_small(as.numeric(counts), least), paste("under", least), counts)
  })
  text
}

#' A level's count among the odds ratios would undo what the baseline table hides
#' @noRd
is_hidden_covariate <- function(study, terms, least) {
  table <- study$selections[[1]]$features$terms
  least > 1 & terms %in% table$term[table$covariate]
}

withheld <- "withheld"

#' Has the confusion matrix a small cell, which the metrics at its threshold would give away?
#' @noRd
has_small_cell <- function(performance, least, threshold = performance$threshold) {
  any(is_small(table(performance$y, performance$probability >= threshold), least))
}
