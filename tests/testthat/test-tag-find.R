dictionary <- read_dictionary(
  data.frame(cui = c("C1", "C2"), term = c("Fever", "M\u00e9ni\u00e8re disease"), semtypes = c("T184", "dsyn")),
  name = "Mine"
)
notes <- c(`007` = "Fever, fever  and\tfever. No fever.", b = "", c = "Has \"M\u00e9ni\u00e8re\n disease\".")
mentions <- find_concepts(notes, dictionary)

test_that("mentions are pooled, and a note with none keeps its row", {
  expect_identical(lapply(mentions[c("doc_id", "cui", "name", "semtypes", "trigger")], as.character), list(
    doc_id = c("007", "007", "007", "b", "c"), cui = c("C1", "C1", "C1", NA, "C2"),
    name = c(rep("Fever", 3), NA, "M\u00e9ni\u00e8re disease"), semtypes = c(rep("sosy", 3), NA, "dsyn"),
    trigger = c("Fever", "fever", "fever", NA, "M\u00e9ni\u00e8re disease")
  ))
  expect_identical(mentions$count, c(1L, 2L, 1L, 0L, 1L))
  expect_identical(mentions$negated, c(FALSE, FALSE, TRUE, NA, FALSE))
  expect_identical(cui_data(find_concepts(notes, dictionary, spans = TRUE))$counts, cui_data(mentions)$counts)
  expect_identical(levels(find_concepts(notes, dictionary, ignore = "FEVER")$cui), "C2")
})

test_that("every form of notes gives the same mentions", {
  table <- data.frame(ROW_ID = names(notes), Text = factor(notes))
  expect_identical(find_concepts(table, dictionary), mentions)
  expect_identical(find_concepts(iconv(notes, "UTF-8", "latin1"), dictionary), mentions)
  rows <- paste0(names(notes), ";\"", gsub("\"", "\"\"", notes), "\"")
  folder <- local_files(
    notes.csv.gz = c("Export", "adm;body", rows), notes.txt = c("id;text ", rows), `n/007.txt` = notes[[1]],
    `n/b.TXT` = raw(), `n/c.txt.gz` = notes[[3]], `n/labels.csv` = "id,y"
  )
  expect_identical(find_concepts(file.path(folder, "notes.csv.gz"), dictionary, "adm", "body"), mentions)
  expect_identical(find_concepts(file.path(folder, "notes.txt"), dictionary), mentions)
  expect_message(found <- find_concepts(file.path(folder, "n"), dictionary), "Passed over 1 file")
  expect_identical(found, mentions)
  expect_identical(find_concepts(file.path(folder, "n", "007.txt"), dictionary)$count, c(1L, 2L, 1L))

  folder <- local_files(`p1/a.txt` = iconv(notes[[3]], "UTF-8", "UTF-16", toRaw = TRUE)[[1]], `p2/a.txt` = raw())
  expect_says(find_concepts(folder, dictionary), "id = \"folder\"")
  expect_says(find_concepts(folder, dictionary, "folder"), "a.txt.*Set `encoding`")
  expect_identical(as.character(find_concepts(folder, dictionary, "folder", encoding = "UTF-16")$cui), c("C2", NA))
})

test_that("a note that cannot be read is an error that does not quote it", {
  expect_says(find_concepts(c(notes, d = NA), dictionary), "1 note, first on row 4, has text that is NA")
  expect_says(find_concepts(c(notes, b = "x"), dictionary), "repeated: \"b\"")
  expect_says(find_concepts(data.frame(id = c(1, NA), text = "x"), dictionary), "row 2, has no id")
  expect_says(find_concepts(data.frame(id = 1, note = "x"), dictionary), "one column named \"text\"")
  expect_says(find_concepts(data.frame(id = 1, text = 5), dictionary), "must be character")
  expect_says(find_concepts(c(a = rlang::chr("caf\xe9") |> `Encoding<-`("UTF-8")), dictionary), "not UTF-8")
  expect_says(find_concepts(notes, data.frame(cui = "C1", term = "fever")), "read_dictionary")
  expect_says(find_concepts(notes[0], dictionary), "no notes")
  swapped <- data.frame(id = "SECRET was seen in the clinic today.", text = c("1", "2"))
  for (wrong in list(swapped, swapped$id)) {
    expect_no_match(conditionMessage(rlang::catch_cnd(find_concepts(wrong, dictionary), "error")), "SECRET")
  }
  expect_no_match(condition_text(find_concepts(strrep("SECRET ", 900), dictionary)), "SECRET")
  expect_no_match(condition_text(find_concepts(dictionary, swapped$id[1])), "SECRET")
  folder <- local_files(a.txt = c("id\tnote", "1\tfever"), b.txt = "Reached by phone, text, and email. Fever.")
  expect_says(find_concepts(file.path(folder, "a.txt"), dictionary), "one column named \"text\"")
  expect_identical(as.character(find_concepts(file.path(folder, "b.txt"), dictionary)$cui), "C1")
  expect_warning(find_concepts(data.frame(id = 1:20, text = "Discharge summary"), dictionary), "No concept was found")
})

cohort <- simulate_cohort(withr::local_tempdir(), n = 120, seed = 1)
simulated <- read_dictionary(file.path(cohort, "dictionary.csv"))
folder <- file.path(cohort, "notes")
found <- find_concepts(folder, simulated)

test_that("the simulated notes give the mentions of their MetaMap files", {
  both <- lapply(list(found, read_mmi(file.path(cohort, "mmi"))), function(table) {
    counts <- cui_matrix(cui_data(table, negation = "separate"), "count")
    counts[, startsWith(colnames(counts), "C99")]
  })
  expect_identical(both[[1]], both[[2]])
  expect_identical(unique(found$other_person[found$section %in% "family_history"]), TRUE)
})

test_that("threads, batches and workers change nothing", {
  expect_identical(find_concepts(folder, simulated, threads = 1), found)
  texts <- vapply(list.files(folder, full.names = TRUE), function(path) readChar(path, file.size(path)), "")
  path <- withr::local_tempfile(fileext = ".csv")
  table <- data.frame(id = sprintf("%04d", 1:360), text = unname(texts))
  utils::write.csv(table, path, row.names = FALSE)
  expect_gt(file.size(path), 2^21)
  expect_identical(find_concepts(path, simulated), find_concepts(table, simulated))
  local_shared_workers()
  expect_identical(find_concepts(folder, simulated), found)
  expect_identical(find_concepts(notes, dictionary), mentions)
})

test_that("the audit and the methods name the dictionary", {
  data <- cui_data(found, file.path(cohort, "labels.csv"), "hadm_id", "attempt")
  expect_prints(rbind(data[1:50, ], data[51:120, ]), "Dictionary: dictionary.csv (11,518 concepts")
  expect_prints(triggers("C0038663", found, min_docs = 1), "from dictionary.csv")
  text <- methods_text(quick_study(data))[1]
  expect_match(text, "dictionary tagger, with dictionary.csv", fixed = TRUE)
  expect_match(text, "another person were left out")
  tagging <- attr(
    find_concepts(notes, dictionary, sections = "past_history", ambiguous = "all", ignore = "x"), "tagging"
  )
  expect_match(toString(describe_tagging(tagging)), "with Mine.*all of them.*used: past history.*1 listed phrase")
  expect_null(cui_data(list(found, mentions))$tagging)
})

test_that("matches are shown in their sentences", {
  texts <- c(a = "Well. She has a high\nfever today. Home.", b = "No fever.", c = "Mother has fever.", d = "Fever")
  shown <- show_matches(c("C1", "C2"), texts, dictionary)
  expect_identical(tidy(shown)[c("doc_id", "before", "trigger", "after")], data.frame(
    doc_id = c("a", "d"), before = c("She has a high ", ""), trigger = c("fever", "Fever"), after = c(" today.", "")
  ))
  expect_prints(shown, "* She has a high [fever] today. * [Fever] No match of 1 concept: \"C2\"")
  expect_prints(show_matches("C1", texts, dictionary, counted = FALSE), "No [fever]. <negated>")
  expect_identical(tidy(show_matches("C1_negated", texts, dictionary))$doc_id, "b")
  expect_identical(nrow(tidy(show_matches("C0011570", folder, simulated, n = 3))), 3L)
  expect_error(show_matches("fever", texts, dictionary), "none of these concepts")
})
