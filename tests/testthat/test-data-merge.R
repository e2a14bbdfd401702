d <- logistic_example(n = 300, p = 6)
data <- as_notes(d$x, d$y)

test_that("counts are pooled into the top of each chain, negated ones apart", {
  merged <- merge_cuis(
    data, data.frame(cui = c("C2", "C3", "C4"), into = c("C1", "C2", "New"), name = c(NA, NA, "Mine"))
  )
  expect_identical(colnames(merged), c("C0", "C1", "C5", "C6", "New"))
  expect_equal(unname(merged$counts[, "C1"]), rowSums(d$x[, 1:3]))
  expect_identical(merged$concepts$name[c(2, 5)], c("Concept C1", "Mine"))
  expect_identical(merge_cuis(merge_cuis(data, list(C2 = "C3")), list(C1 = "C2", New = "C4"))$counts, merged$counts)

  mentions <- data.frame(doc_id = 1, cui = c("C1", "C2", "C2"), negated = c(FALSE, FALSE, TRUE))
  both <- merge_cuis(cui_data(mentions, negation = "separate"), list(C1 = "C2"))
  expect_identical(both$counts[1, ], c(C1 = 2, C1_negated = 1))
  expect_says(merge_cuis(data, list(A = "C1", B = "C1")), "\"C1\" into two concepts")
  expect_says(merge_cuis(data, list(C1 = "C2", C2 = "C1")), "circle")
  expect_warning(merge_cuis(data, list(A = "fever")), "No concept")
})

test_that("a fit pools new rows as its training rows were", {
  merged <- merge_cuis(split_at(data, 1:200), list(Both = c("C1", "C3")))
  model <- refit(c("C3", "C2"), merged)
  expect_named(coef(model), c(intercept_term, "Both", "C2"))
  expect_identical(predict(model, data[201:300, ]), predict(model, merged))
  expect_says(predict(model, merge_cuis(data, list(C2 = "C4"))), "pooled otherwise")
  mentions <- data.frame(doc_id = 1:2, cui = c("C1", "C3"), trigger = c("one", "three"))
  audit <- suppressWarnings(tidy(triggers(select_by_hand(merged, terms = "Both"), mentions)))
  expect_identical(audit$trigger, c("one", "three"))
})

test_that("concepts with close embeddings are pooled by the vignette's recipe", {
  withr::local_seed(1)
  embeddings <- matrix(rnorm(7 * 50), 7, dimnames = list(colnames(data), NULL))
  embeddings[c("C4", "C6"), ] <- rbind(3 * embeddings["C2", ], embeddings["C2", ]) + rnorm(100, sd = 0.1)
  unit <- embeddings / sqrt(rowSums(embeddings^2))
  cluster <- cutree(hclust(as.dist(1 - tcrossprod(unit)), "complete"), h = 0.1)
  pooled <- merge_cuis(data, data.frame(cui = names(cluster), into = names(cluster)[match(cluster, cluster)]))
  expect_identical(colnames(pooled), c("C0", "C1", "C2", "C3", "C5"))
  expect_equal(unname(pooled$counts[, "C2"]), rowSums(d$x[, c(2, 4, 6)]))
})

test_that("bare concepts get a dictionary's names and types", {
  bare <- cui_data(data.frame(doc_id = 1, cui = c("C1", "C2", "C3"), name = c(NA, "Own", NA)))
  dictionary <- read_dictionary(data.frame(cui = c("C2", "C1"), term = c("cough", "fever"), semtypes = "T184"))
  named <- name_cuis(bare, dictionary)$concepts
  expect_identical(named$name, c("fever", "Own", "C3"))
  expect_identical(named$semtypes, c("sosy", "sosy", NA))
  expect_says(cui_study(data, list(Full = paper_semtypes())), "Leave out `sets`.*name_cuis")
})
