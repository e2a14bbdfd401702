conso <- c(
  conso_rows("C0000002", "Pyrexia", status = "S|L1|PF|S1|Y", source = "SNOMEDCT_US"),
  conso_rows("C0000002", "fever", status = "P|L1|VC|S1|Y"), conso_rows("C0000002", "Fever"),
  conso_rows("C0000002", "Fever"),
  conso_rows("C0000002", "Fi\u00e8vre", "FRE"), conso_rows("C0000002", "Ague", status = "S|L1|PF|S1|Y", suppress = "O"),
  conso_rows("C0000001", "\"NA\" level"), conso_rows("C0000003", "Untyped thing")
)
sty <- c("C0000001|T059|||AT1||", "C0000002|T184|A2|Sign or Symptom|AT2|256|", "C0000002|T033|||AT3||")
expected <- data.frame(
  cui = c(rep("C0000002", 3), "C0000001", "C0000003"),
  term = c("Pyrexia", "fever", "Fever", "\"NA\" level", "Untyped thing"),
  preferred = c(FALSE, TRUE, TRUE, TRUE, TRUE), name = c(rep("Fever", 3), "\"NA\" level", "Untyped thing"),
  semtypes = c(rep("fndg,sosy", 3), "lbpr", "")
)

test_that("UMLS is read whole, gzipped, or in parts that end in mid-line", {
  expect_identical(tidy(read_dictionary(local_files(MRCONSO.RRF = conso, MRSTY.RRF = sty))), expected)
  bytes <- charToRaw(enc2utf8(paste(conso, collapse = "\r\n")))
  for (cut in c(20, 69, 70, grepRaw("vre", bytes) - 2)) {
    folder <- local_files(
      `META/MRCONSO.RRF.ab.gz` = bytes[-(1:cut)], `META/MRCONSO.RRF.aa.gz` = bytes[1:cut], `META/mrsty.rrf.gz` = sty
    )
    expect_identical(tidy(read_dictionary(folder)), expected)
  }
})

test_that("UMLS is filtered by language, source, suppression and type", {
  folder <- local_files(`2026AA/MRCONSO.RRF` = conso, `2026AA/MRSTY.RRF` = sty) |> file.path("2026AA")
  terms <- function(...) tidy(read_dictionary(folder, ...))$term
  expect_identical(terms(languages = "fre"), "Fi\u00e8vre")
  expect_identical(terms(vocabularies = "SNOMEDCT_US"), "Pyrexia")
  expect_identical(setdiff(terms(suppressed = TRUE), terms()), "Ague")
  expect_identical(terms("Finding"), expected$term[-4])
  expect_prints(read_dictionary(file.path(folder, "MRCONSO.RRF")), "UMLS 2026AA (3 concepts, 5 terms)")
  expect_says(terms(vocabularies = "SNOMED"), "has \"SNOMED\", which .* lacks.*SNOMEDCT_US")
  expect_says(terms(languages = "English"), "It has \"ENG\", \"FRE\"")
})

test_that("MedGen's columns are taken from its headers", {
  folder <- local_files(
    MGCONSO.RRF.gz = c(
      "#CUI|TS|STT|ISPREF|AUI|SAUI|SCUI|SDUI|SAB|TTY|CODE|STR|SUPPRESS|", "CN000001|P|PF|Y|A1||||HPO|PT|1|Fever|N|",
      "CN000001|S|PF|Y|A1||||HPO|PT|1|Ague|Y|"
    ),
    MGSTY.RRF.gz = c("#CUI|TUI|STN|STY|ATUI|", "CN000001|T184|A2|Sign or Symptom|AT1|")
  )
  expect_identical(
    tidy(read_dictionary(folder)),
    data.frame(cui = "CN000001", term = "Fever", preferred = TRUE, name = "Fever", semtypes = "sosy")
  )
})

test_that("a broken or incomplete UMLS is refused, with its file and line", {
  refuses <- function(pattern, ...) expect_says(read_dictionary(local_files(...)), pattern)
  refuses("MRCONSO.RRF.*Line 3 has 5 fields", MRCONSO.RRF = replace(conso, 3, substr(conso[3], 1, 22)), MRSTY.RRF = sty)
  refuses("MRSTY.RRF.*Line 2 has 18 fields", MRCONSO.RRF = conso, MRSTY.RRF = c(sty[1], conso))
  refuses("Line 1 is not UTF-8", MRCONSO.RRF = iconv(conso[5], "UTF-8", "latin1", toRaw = TRUE)[[1]], MRSTY.RRF = sty)
  refuses("RRF.aa.gz.*Line 1 has", MRCONSO.RRF.aa.gz = charToRaw(conso[1])[1:30], MRSTY.RRF = sty)
  refuses("lacks the part 'ab'", MRCONSO.RRF.aa = conso, MRCONSO.RRF.ac = conso, MRSTY.RRF = sty)
  refuses("must hold one MRSTY.RRF", MRCONSO.RRF = conso)
  folder <- local_files(MRCONSO.RRF.gz = rep(conso, 50), MRSTY.RRF = sty)
  path <- file.path(folder, "MRCONSO.RRF.gz")
  writeBin(readBin(path, "raw", file.size(path) - 20), path)
  expect_says(read_dictionary(folder), "cut off or damaged")
})

obo <- c(
  "format-version: 1.2", "data-version: 2020-01-01", "", "[Term]", "id: X:1",
  "name: high fever {source=\"a\"} ! comment",
  "synonym: \"the \\\"ague\\\"!\" EXACT OMO:1 [ref:1] {a=\"b\"}", "synonym: \"illness\" BROAD []",
  "xref: UMLS_CUI:C0000002 \"label\"", "xref: MESH:D1", "", "[Term]", "id: X:2", "name: gone", "is_obsolete: true", "",
  "[Typedef]", "id: part_of", "name: part of", "[Term]", "id: NCIT:C3", "name: cough",
  "property_value: NCIT:P207 \"C0000003\" xsd:string", "property_value: NCIT:P106 \"Sign or Symptom\" xsd:string",
  "[Term]", "id: X:4", "name: rash"
)

test_that("OBO gives names and exact synonyms, under CUIs where it has them", {
  path <- file.path(local_files(a.obo.gz = obo), "a.obo.gz")
  expect_identical(tidy(read_dictionary(path)), data.frame(
    cui = c("C0000002", "C0000002", "C0000003", "X:4"), term = c("high fever", "the \"ague\"!", "cough", "rash"),
    preferred = c(TRUE, FALSE, TRUE, TRUE), name = c("high fever", "high fever", "cough", "rash"),
    semtypes = c("", "", "sosy", "")
  ))
  expect_true("illness" %in% tidy(read_dictionary(path, scopes = c("EXACT", "BROAD")))$term)
  expect_prints(read_dictionary(path), "a.obo.gz, version 2020-01-01")
  broken <- function(line, text) read_dictionary(file.path(local_files(a.obo = replace(obo, line, text)), "a.obo"))
  expect_says(broken(8, "synonym: \"cut off"), "a.obo.*Line 8 lacks a quote")
  expect_says(broken(1, "<!DOCTYPE html>"), "Line 1 is not of the form")
  expect_says(broken(26, ""), "Line 27 .* does not start with its id")
})

test_that("a table is read as people save it, and a bad row is named", {
  terms <- data.frame(cui = c("C1", "C1", "C2"), term = c("low sodium", "NA", "fever"), preferred = "Hyponatremia")
  terms$preferred[3] <- "Fever"
  folder <- local_files(
    a.csv = c(
      "My terms", "", "CUI;Term;Preferred", "C1;low sodium;Hyponatremia", ";;", "C1;NA;Hyponatremia", "C2; fever ;Fever"
    ),
    b.csv = c("cui,term", "C1,fever", "", "C2,")
  )
  expect_identical(tidy(read_dictionary(file.path(folder, "a.csv"))), tidy(read_dictionary(terms)))
  expect_identical(tidy(read_dictionary(terms))$name, terms$preferred)
  expect_identical(tidy(read_dictionary(expected)), expected)
  expect_says(read_dictionary(file.path(folder, "b.csv")), "Line 4 of .*b.csv' has no term")
  expect_says(read_dictionary(transform(terms, cui = c("C1", NA, "C2"))), "Row 2 of `source` has no cui")
  expect_says(read_dictionary(data.frame(id = "C1", term = "fever")), "one column named \"cui\"")
  expect_says(read_dictionary(terms, paper_semtypes()), "has no semantic types")
  expect_says(read_dictionary(data.frame(cui = "fever", term = 1)), "no term that could be matched")
  expect_says(read_dictionary(data.frame(cui = "C1", term = "fever|pyrexia")), "its own row")
  expect_says(read_dictionary(transform(terms, preferred = c("1", "?", "0"))), "Row 2 .* has no flag")
  expect_says(read_dictionary("nowhere"), "does not exist")
})

test_that("a saved dictionary works, even if its index is another release's", {
  dictionary <- read_dictionary(expected)
  path <- withr::local_tempfile()
  saveRDS(dictionary, path)
  expect_identical(tags_of("Pyrexia", readRDS(path)), "C0000002")
  dictionary$index <- list(stamp = "older")
  expect_message(tags <- tags_of("Pyrexia", dictionary), "indexed again")
  expect_identical(tags, "C0000002")
})
