flag_of <- function(trigger, name = "Some Concept", doc_id = seq_along(trigger)) {
  tidy(triggers("C1", data.frame(doc_id = doc_id, cui = "C1", name = name, trigger = trigger)))$flag[1]
}

# The fields of a selection that triggers() reads.
selection_of <- function(data, selected) {
  structure(list(selected = selected, features = learn_features(as_rows(data))), class = "cui_selection")
}

test_that("the paper's artefacts are flagged, and nothing else in its Table 3", {
  audit <- triggers(published$table3$cui[-1], simulated_mentions)
  flagged <- tidy(audit)[!is.na(tidy(audit)$flag), ]
  expect_identical(audit$flagged, c("C1535939", "C3838679", "C4084795"))
  expect_identical(flagged$trigger, c("PCP", "4", "5"))
  expect_identical(flagged$flag, c("abbreviation", "number", "number"))
  printed <- utils::capture.output(print(audit))
  expect_lte(max(nchar(printed)), 80)
  expect_match(printed[3], "C1535939.*abbreviation \"PCP\"")
})

test_that("documents are counted as a plain tabulation counts them, in batches too", {
  cuis <- levels(simulated_mentions$cui)[1:40]
  affirmed <- unique(subset(simulated_mentions, !negated & cui %in% cuis, c(doc_id, cui, trigger)))
  audit <- triggers(cuis, simulated_mentions)
  found <- tidy(audit)
  expect_equal(found$documents, table(affirmed$cui, affirmed$trigger)[cbind(found$cui, found$trigger)])
  expect_identical(sum(found$documents), nrow(affirmed))
  expect_identical(triggers(cuis, split(simulated_mentions, as.integer(simulated_mentions$doc_id) %% 3)), audit)
})

test_that("a flag needs nine documents in ten to have only doubtful triggers", {
  expect_identical(flag_of(c(rep("4+", 9), "four")), "number")
  expect_identical(flag_of(c(rep("4", 8), "four", "four")), NA_character_)
  expect_identical(flag_of(c("PCP", "pneumocystis"), doc_id = 1), NA_character_)
  expect_identical(flag_of(c("PCP", "pcp", "P.C.P.")), "abbreviation")
  expect_identical(flag_of("mg"), "abbreviation")
  expect_identical(flag_of("PAIN", "Chest Pain"), NA_character_)
  expect_identical(flag_of("gout"), NA_character_)
  expect_identical(flag_of(NA), NA_character_)
})

test_that("spellings are pooled, and rare triggers can be hidden", {
  mentions <- data.frame(
    doc_id = c(1, 1, 2, 3, 4, 1), cui = rep(c("C1", "C2"), c(5, 1)),
    trigger = c("Chest\npain", "chest pain", "chest pain", "chest  pain", "a rare phrase", "another rare phrase")
  )
  audit <- triggers(c("C1", "C2"), mentions)
  expect_equal(tidy(audit)[1, c("trigger", "documents", "share")],
               data.frame(trigger = "chest pain", documents = 3, share = 0.75))
  hidden <- triggers(c("C1", "C2"), mentions, min_docs = 3)
  expect_identical(tidy(hidden)$trigger, c("chest pain", NA))
  expect_identical(tidy(audit, min_docs = 3), tidy(hidden))
  expect_length(grepRaw("rare", serialize(audit, NULL)), 1)
  expect_length(grepRaw("rare", serialize(hidden, NULL)), 0)
  expect_output(print(hidden), "fewer than 3 documents are hidden")
})

test_that("triggers follow the selection's negation, and pass over covariates", {
  mentions <- transform(toy_mentions(), trigger = c("seen", "denied", "one", "one", "three", "seen", NA))
  audit <- function(negation, selected) {
    tidy(triggers(selection_of(toy_data(negation = negation, covariates = "age"), selected), mentions))
  }
  expect_identical(audit("drop", c("C2", "age"))$trigger, "seen")
  expect_identical(audit("ignore", "C2")$trigger, c("seen", "denied"))
  expect_identical(
    unlist(audit("separate", "C2_negated")[1:4]),
    c(term = "C2_negated", cui = "C2", name = "Two (negated)", trigger = "denied")
  )
})

test_that("an empty selection has an empty audit", {
  audit <- triggers(character(), simulated_mentions)
  expect_identical(tidy(audit), tidy(triggers("C0038663", simulated_mentions))[0, ])
  expect_output(print(audit), "0 concepts")
})

test_that("mentions that cannot answer are reported", {
  expect_says(triggers("C1", toy_mentions()), "no trigger column")
  expect_says(triggers(1, simulated_mentions), "select_cuis")
  expect_warning(triggers("C1", simulated_mentions), "no mention of 1 concept")
})
