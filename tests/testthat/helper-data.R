# Small inputs for the tests of cui_data() and its companions.

toy_mentions <- function() {
  data.frame(
    doc_id = c("a", "a", "a", "b", "b", "c", "d"),
    cui = c("C2", "C2", "C1", "C1", "C3", "C2", NA),
    name = c("Two", "Two", "One", "One", "Three", "Two", NA),
    semtypes = c("fndg", "fndg", "dsyn,inpo", "dsyn,inpo", "phsu", "fndg", NA),
    negated = c(FALSE, TRUE, NA, TRUE, FALSE, FALSE, NA),
    count = c(2L, 1L, 1L, 3L, 1L, 4L, 0L)
  )
}

toy_labels <- function() {
  data.frame(
    id = c("a", "b", "c", "d"), y = c(1, 0, 1, 0), stay = c("s1", "s2", "s1", "s3"), patient = c(7, 8, 7, 8),
    age = c(30, 40, 30, 50), sex = c("m", "f", "m", "f")
  )
}

toy_data <- function(..., mentions = toy_mentions(), labels = toy_labels()) {
  cui_data(mentions, labels, id = "id", outcome = "y", ...)
}

# One concept a row, for tests that are about the labels.
data_with_outcome <- function(y, group = NULL) {
  labels <- data.frame(id = seq_along(y), y = y)
  labels$patient <- group
  cui_data(data.frame(doc_id = labels$id, cui = "C1"), labels, "id", "y", group = if (!is.null(group)) "patient")
}

random_mentions <- function(documents, concepts, rows) {
  data.frame(
    doc_id = sprintf("d%03d", c(seq_len(documents), sample.int(documents, rows - documents, replace = TRUE))),
    cui = sprintf("C%03d", sample.int(concepts, rows, replace = TRUE)),
    negated = sample(c(TRUE, FALSE, NA), rows, replace = TRUE), count = sample(0:3, rows, replace = TRUE)
  )
}

# cli wraps messages, so they are matched with their white space collapsed.
expect_says <- function(code, pattern, class = "error") {
  condition <- rlang::catch_cnd(code, class)
  said <- if (is.null(condition)) paste("no", class) else conditionMessage(condition)
  testthat::expect_match(gsub("\\s+", " ", said), pattern)
}

expect_prints <- function(object, text) {
  testthat::expect_match(gsub("\\s+", " ", testthat::capture_output(print(object))), text, fixed = TRUE)
}

# Replaces one of the package's own functions until the calling test ends.
local_replacement <- function(name, replacement, frame = parent.frame()) {
  real <- utils::getFromNamespace(name, "cuiselect")
  utils::assignInNamespace(name, replacement, "cuiselect")
  withr::defer(utils::assignInNamespace(name, real, "cuiselect"), frame)
  invisible(replacement)
}
