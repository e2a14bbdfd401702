# Each split is built from mentions and labels, so that a leak through the vocabulary or the levels would show too.

leakage_inputs <- function() {
  labels <- simulated_labels
  labels$hadm_id <- as.character(labels$hadm_id)
  labels$sex <- as.character(labels$sex)
  mentions <- simulated_mentions[c("doc_id", "cui", "name", "semtypes", "negated", "count")]
  mentions[1:4] <- lapply(mentions[1:4], as.character)
  list(mentions = mentions, labels = labels, train = labels$hadm_id[labels$subject_id %in% labels$subject_id[1:190]])
}

# Other test rows, with other outcomes, covariates, counts and negations, and a new concept that gives the outcome away.
change_test_rows <- function(inputs) {
  withr::local_seed(1)
  labels <- inputs$labels[seq_len(300) <= 280 | inputs$labels$hadm_id %in% inputs$train, ]
  test <- !labels$hadm_id %in% inputs$train
  labels$attempt[test] <- 1 - labels$attempt[test]
  labels$age[test] <- labels$age[test] + 40
  labels$sex[test] <- sample(c("Another", unique(labels$sex)), sum(test), TRUE)

  mentions <- inputs$mentions
  changed <- !mentions$doc_id %in% inputs$train
  mentions$doc_id[changed] <- sample(labels$hadm_id[test], sum(changed), TRUE)
  mentions$count[changed] <- 5L * mentions$count[changed]
  mentions$negated[changed] <- !mentions$negated[changed]
  giveaway <- data.frame(
    doc_id = labels$hadm_id[test & labels$attempt == 1], cui = "C0000001", name = "Giveaway", semtypes = "fndg",
    negated = FALSE, count = 9L
  )
  list(mentions = rbind(giveaway, mentions), labels = labels, train = inputs$train)
}

split_inputs <- function(inputs, negation) {
  data <- cui_data(inputs$mentions, inputs$labels, "hadm_id", "attempt",
    group = "subject_id", covariates = c("age", "sex"), negation = negation
  )
  split_data(data, test = !rownames(data) %in% inputs$train)
}

quick_options <- list(
  paper = list(repeats = 1, nfolds = 3, nlambda = 20), stability = list(pairs = 8), bayes = list(chains = 2)
)

learnt_from <- function(split, method, ...) {
  selection <- rlang::inject(select_cuis(split, method = method, ..., !!!quick_options[[method]], seed = 1))
  # refit() warns of the level that only test rows have.
  model <- withCallingHandlers(unclass(suppressMessages(refit(selection, split))), warning = function(warning) {
    if (grepl("level of", conditionMessage(warning))) invokeRestart("muffleWarning")
  })
  # Fingerprints are taken among the whole cohort. They play no part in a fit.
  selection$memories <- NULL
  list(selection = selection, model = model[!names(model) %in% c("held_out", "memories")])
}

leakage_filters <- list(
  none = identity,
  semtypes = function(split) filter_cuis(split, semtypes = paper_semtypes()),
  exclude = function(split) filter_cuis(split, exclude = "C0038663")
)

negations <- c("drop", "separate", "ignore")

for (negation in negations) {
  test_that(sprintf("test rows change neither selection nor model, with negation = \"%s\"", negation), {
    inputs <- leakage_inputs()
    splits <- lapply(list(inputs, change_test_rows(inputs)), split_inputs, negation)
    cases <- expand.grid(
      weighting = weightings, method = selection_methods(), min_docs = c(1, 5), stringsAsFactors = FALSE
    )
    # The filters take turns, so that each meets every negation, and every case under one negation or another.
    turn <- seq_len(nrow(cases)) + (seq_len(nrow(cases)) - 1) %/% length(weightings) + match(negation, negations)
    cases$filter <- names(leakage_filters)[turn %% 3 + 1]
    for (case in split(cases, seq_len(nrow(cases)))) {
      filtered <- lapply(splits, leakage_filters[[case$filter]])
      learnt <- lapply(filtered, learnt_from, case$method, weighting = case$weighting, min_docs = case$min_docs)
      expect_identical(learnt[[2]], learnt[[1]], info = toString(case))
      expect_gt(sum(learnt[[1]]$selection$frequency > 0), 2)
    }
  })
}

test_that("the changed rows would alter the selection if they were trained on", {
  inputs <- change_test_rows(leakage_inputs())
  inputs$train <- inputs$labels$hadm_id[!inputs$labels$subject_id %in% inputs$labels$subject_id[1:10]]
  expect_true("C0000001" %in% learnt_from(split_inputs(inputs, "drop"), "stability")$selection$selected)
})
