# A selection of chosen terms, so that tests of the refit do not depend on what select_cuis() would pick.
select_by_hand <- function(x, y = NULL, terms = NULL, weighting = NULL, event = NULL) {
  rows <- as_rows(x, y, event = event)
  features <- learn_features(rows, weighting)
  new_result(
    list(
      selected = terms %||% features$terms$term, features = features, event = rows$event,
      n = length(rows$y), events = sum(rows$y), memories = list(remember_rows(rows, features))
    ),
    "cui_selection"
  )
}

refit_by_hand <- function(x, y = NULL, ...) {
  suppressMessages(refit(select_by_hand(x, y, ...), x, y))
}

# Independent 0/1 columns C1, C2, ..., and an outcome that depends on the first few.
logistic_example <- function(n = 200, p = 5, density = 0.3, effects = c(1.5, -1), seed = 1) {
  withr::local_seed(seed)
  x <- matrix(rbinom(n * p, 1, rep(rep_len(density, p), each = n)), n, p, dimnames = list(NULL, paste0("C", 1:p)))
  list(x = x, y = rbinom(n, 1, plogis(-0.3 + x %*% c(effects, numeric(p))[1:p])))
}

# The same counts as notes, with ids "note1", "note2", ... and names "Concept C1", "Concept C2", ...
as_notes <- function(x, y, extra = NULL, ...) {
  ids <- paste0("note", seq_len(nrow(x)))
  at <- which(x != 0, arr.ind = TRUE)
  cui <- colnames(x)[at[, 2]]
  mentions <- rbind(
    data.frame(doc_id = ids[at[, 1]], cui = cui, name = paste("Concept", cui), count = x[at]),
    data.frame(doc_id = ids, cui = "C0", name = "Note", count = 1)
  )
  labels <- data.frame(c(list(admission = ids, outcome = y), extra))
  cui_data(mentions, labels, id = "admission", outcome = "outcome", ...)
}

split_at <- function(data, train) {
  split_data(data, test = !seq_len(nrow(data)) %in% train)
}

split_model <- function(x, y, train = 1:250) {
  refit_by_hand(split_at(as_notes(x, y), train), terms = colnames(x))
}

# confint() of a glm came from MASS before R 4.4.
skip_if_no_profiles <- function() {
  if (getRversion() < "4.4") skip_if_not_installed("MASS")
}

# Calibrated probabilities with many ties, and a worse set with none.
tied_scores <- function(n = 120, seed = 1) {
  withr::local_seed(seed)
  probability <- round(runif(n, 0.06, 0.94), 1)
  list(y = rbinom(n, 1, probability), probability = probability, noisy = plogis(qlogis(probability) + rnorm(n)))
}

# 60 terms with long, wide or broken names, half of them negated.
awkward_split <- function() {
  example <- logistic_example(n = 900, p = 60, effects = rep(c(1, -1), 30))
  at <- which(example$x != 0, arr.ind = TRUE)
  names <- rep_len(c(strrep("Poisoning by drugs ", 6), strrep("\u81ea\u6bba", 20), "Line\nbreak"), 60)
  mentions <- data.frame(
    doc_id = at[, 1], cui = sprintf("C%07d", at[, 2]), name = names[at[, 2]], negated = at[, 2] %% 2 == 0
  )
  labels <- data.frame(doc_id = 1:900, y = example$y)
  split_data(cui_data(mentions, labels, outcome = "y", negation = "separate"), seed = 1)
}
