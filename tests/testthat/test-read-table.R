label_ids <- c("007", "100000", "123456789012")
clean_lines <- c("hadm_id,attempt,age", "007,1,45.5", "100000,0,30", "123456789012,0,61")

labels_from <- function(path, covariates = "age", ...) {
  data <- cui_data(data.frame(doc_id = label_ids, cui = "C1"), path, "hadm_id", "attempt", covariates = covariates, ...)
  data.frame(id = rownames(data), y = data$y, data$covariates)
}

labels_from_lines <- function(lines, ..., end = "\n", saved_as = "UTF-8") {
  path <- withr::local_tempfile(fileext = ".csv")
  writeBin(iconv(paste(lines, collapse = end), "UTF-8", saved_as, toRaw = TRUE)[[1]], path)
  labels_from(path, ...)
}

with_ages <- function(ages, ...) {
  labels_from_lines(c("hadm_id;attempt;age", paste(label_ids, c(1, 0, 0), ages, sep = ";")), ...)$age
}

expected_labels <- data.frame(id = label_ids, y = c(1L, 0L, 0L), age = c(45.5, 30, 61))

test_that("a table gives the same labels however it was saved", {
  saved <- list(
    clean = clean_lines,
    semicolons = c("sep=;", chartr(",.", ";,", clean_lines)),
    tabs = chartr(",", "\t", clean_lines),
    title = c("Attempt, by hadm_id; \"final", "", "attempt,,", clean_lines),
    empty_rows = c(clean_lines[1:2], "", ",,", "  ", clean_lines[3:4], "", ""),
    spaces = paste0(" ", gsub(",", "\u00a0, ", clean_lines)),
    header = c("\ufeff\"HADM ID\",Attempt,AGE", clean_lines[-1]),
    trailing_separator = c(clean_lines[1], paste0(clean_lines[-1], ",")),
    joined_files = clean_lines[c(1, 2, 1, 3, 4)],
    free_text = paste0(clean_lines, c(",note", ",\"a, \"\"b\"\"\nc\"", ",5\" tall", "")),
    from_r = c('"","hadm_id","attempt","age"', '"1","007",T,45.5', '"2",1e+05,F,30', '"3",123456789012,F,61'),
    from_pandas = c(clean_lines[1], "007,1.0,45.5", "100000.0,0.0,30.0", "123456789012.0,0.0,61.0"),
    exponents = c(clean_lines[1], "007,1.00E+00,45.5", "100000,0.00E+00,30", "123456789012,0E+00,61"),
    words = c(clean_lines[1], "007,Case,45.5", "100000,CONTROL,30", "123456789012,control,61")
  )
  for (name in names(saved)) {
    for (end in c("\n", "\r\n", "\r")) {
      expect_identical(labels_from_lines(saved[[name]], end = end), expected_labels, label = name)
    }
  }
})

test_that("a compressed file is read", {
  path <- withr::local_tempfile(fileext = ".csv.gz")
  withr::with_connection(list(file = gzfile(path, "w")), writeLines(clean_lines, file))
  expect_identical(labels_from(path), expected_labels)
})

test_that("a compressed file that is cut off anywhere is refused", {
  path <- withr::local_tempfile(fileext = ".csv.gz")
  withr::with_connection(list(file = gzfile(path, "w")), writeLines(clean_lines, file))
  bytes <- readBin(path, "raw", file.size(path))
  for (size in c(0, 1, 5, length(bytes) - c(20, 9, 8, 1))) {
    writeBin(bytes[seq_len(size)], path)
    expect_says(labels_from(path), "cut off or damaged")
  }
  withr::with_connection(list(file = bzfile(path, "w")), writeLines(clean_lines, file))
  expect_says(labels_from(path), "bzip2")
})

test_that("a workbook's table is found below a title on a later sheet", {
  skip_if_not_installed("readxl")
  expect_identical(labels_from(test_path("fixtures", "labels.xlsx")), expected_labels)
  path <- withr::local_tempfile(lines = clean_lines, fileext = ".xlsx")
  expect_says(labels_from(path), "Cannot read the label file")
})

test_that("another encoding matters only where it is used, and can be named", {
  lines <- paste0(clean_lines, c(",site", ",Z\u00fcrich", ",Bern", ",Bern"))
  expect_identical(labels_from_lines(lines, saved_as = "latin1"), expected_labels)
  expect_says(labels_from_lines(lines, "site", saved_as = "latin1"), "Line 2 is not UTF-8 text, in the column site")
  expect_says(labels_from_lines(lines, saved_as = "UTF-16"), "encoding = \"UTF-16\"")
  for (encoding in c("latin1", "UTF-16")) {
    sites <- labels_from_lines(lines, "site", saved_as = encoding, encoding = encoding)$site
    expect_identical(levels(sites), c("Bern", "Z\u00fcrich"))
  }
})

test_that("broken files are refused with the cause", {
  expect_says(labels_from("nowhere.csv"), "Cannot find the label file")
  expect_says(labels_from_lines(""), "It is empty")
  expect_says(labels_from_lines(clean_lines[1]), "no rows")
  expect_says(labels_from_lines(clean_lines[-1]), 'named "hadm_id"; it has 0')
  expect_says(labels_from_lines(paste0(clean_lines, ",attempt")), 'named "attempt"; it has 2')
  expect_says(labels_from_lines(sub("45.5", "45,5", clean_lines)), "1 row has more cells.*line 2")
  expect_says(labels_from_lines(sub(",0,", ",#N/A,", clean_lines)), "attempt is missing for 2 rows")
  expect_says(labels_from_lines(c(clean_lines, "Total,,136.5")), 'missing for 1 row of `labels`: "Total"')
})

test_that("a bad row deep in a long file never loses the rows after it", {
  lines <- c("doc_id,y,note", sprintf("%d,%d,x", 1:3000, 0:1))
  mentions <- data.frame(doc_id = 1:3000, cui = "C1")
  read <- function(bad) cui_data(mentions, withr::local_tempfile(lines = replace(lines, 1501, bad)), outcome = "y")
  expect_says(read("1500,1,x,y"), "more cells than the header.s 3, first on line 1501")
  expect_identical(nrow(read("1500,1")), 3000L)
  expect_identical(nrow(read("1500,1,x,,")), 3000L)
  expect_says(read("1500,1,\"x"), "Line 1501 has a quote that does not close")
  lines[c(10, 1600)] <- c("9,0,\"two\nlines\"", "1599,0,\"a, b\"")
  expect_says(read("1500,1,\"x"), "Line 1502 has a quote that does not close")
})

test_that("numbers are read in either convention, and never guessed", {
  expect_identical(with_ages(c("1,234.5", "2", "-3e2")), c(1234.5, 2, -300))
  expect_identical(with_ages(c("1.234,5", "2", "1 000")), c(1234.5, 2, 1000))
  expect_identical(with_ages(c("1,234", "2,5", "3")), c(1.234, 2.5, 3))
  expect_identical(with_ages(c("1.234", "2", "3")), c(1.234, 2, 3))
  expect_says(with_ages(c("1,234", "2", "3")), 'not plainly a number: "1,234", first for "007"')
  expect_says(with_ages(c("45", ">89", "30")), 'not plainly a number: ">89"')
  expect_message(ages <- with_ages(c("01", "02", "10")), "leading zeros")
  expect_identical(ages, c(1, 2, 10))
})

test_that("spellings of one category are pooled", {
  expect_message(ages <- with_ages(c("OLD.", "old", "old")), 'read "OLD." as "old"')
  expect_identical(ages, factor(rep("old", 3)))
  expect_identical(nlevels(with_ages(c("A+", "A-", "A"))), 3L)
})

test_that("any text survives a round trip through write.table()", {
  withr::local_seed(1)
  path <- withr::local_tempfile()
  for (separator in rep(c(",", ";", "\t", "|"), 5)) {
    noise <- function(...) replicate(20, paste(sample(c("\"", ",", ";", "\t", "|", " ", "\\", ...), 4), collapse = ""))
    labels <- data.frame(note = noise("\n"), doc_id = paste0("<", noise(), 1:20), y = 0:1)
    utils::write.table(labels, path, sep = separator, row.names = FALSE, qmethod = "double")
    mentions <- data.frame(doc_id = labels$doc_id, cui = "C1")
    expect_identical(cui_data(mentions, path, outcome = "y"), cui_data(mentions, labels, outcome = "y"))
  }
})

test_that("a file may be a bare list of ids", {
  path <- withr::local_tempfile(lines = c("doc_id", "d", "", "c", "b", "a"))
  expect_identical(rownames(cui_data(toy_mentions(), path)), c("d", "c", "b", "a"))
})

test_that("a workbook gives its values, not how it stores them", {
  skip_if_not_installed("readxl")
  withr::local_options(OutDec = ",")
  withr::local_timezone("Pacific/Auckland")
  read <- function(name, wanted) read_whole_table(test_path("fixtures", name), wanted, "UTF-8", "table", NULL)
  expect_setequal(read("java-numbers.xlsx", "hadm_id")$hadm_id, c("20001234", "20005678", "9999999"))
  expect_identical(read("dates.xlsx", "id"), data.frame(
    id = c("1", "100000", "007"), when = c("2020-01-31", "2020-01-31 12:00:00", "06:00:00"),
    value = c("0.1", "TRUE", NA)
  ))
})

test_that("no row is lost or cut where one chunk meets the next", {
  withr::local_seed(1)
  pieces <- c("a", ",", "\"", "\n", "\\", " ", "'", "#", "\u00e9")
  text <- replicate(60, paste(sample(pieces, 20, TRUE), collapse = ""))
  quoted <- paste0("\"", gsub("\"", "\"\"", text, fixed = TRUE), "\"")
  saved <- gsub("\n", "\r\n", paste0(c("skipped,text", paste(rev(quoted), quoted, sep = ",")), "\n", collapse = ""))
  for (encoding in c("UTF-8", "UTF-16")) {
    file <- write_output(iconv(saved, "UTF-8", encoding, toRaw = TRUE)[[1]], "notes.csv.gz")
    for (bytes in c(1, 50, 333)) {
      chunks <- read_table(file, "text", encoding, verbatim = "text", chunk_bytes = bytes)
      expect_identical(unlist(lapply(chunks, `[[`, "text")), text)
      expect_lt(max(vapply(chunks, nrow, 1L)), 12)
    }
  }
})

test_that("stray quotes swallow no row, and errors give the file's own line in any chunk", {
  lines <- c("Title", "id,note", "1,5\" tall", "2,\"two", "lines\"", "", "3,6\" or \"more\"", "4,x")
  read <- function(lines, bytes) do.call(rbind, read_table(write_output(lines, "a.csv"), "id", chunk_bytes = bytes))
  for (bytes in c(16, 1000)) {
    expect_identical(read(lines, bytes)$note, c("5\" tall", "two lines", "6\" or \"more\"", "x"))
    expect_discreet(read(c(lines, "5,\"CANARY", "6,x"), bytes), "a.csv.*Line 9 has a quote")
    expect_discreet(read(c(lines, "5,\"CANARY\" said", "6,x"), bytes), "Line 9 has a quote")
    expect_discreet(read(c(lines, "5,CANARY,,,said", "6,x"), bytes), "more cells.*line 9")
    expect_discreet(read(c(lines, "CANARY", "6,x"), bytes), "fewer cells.*line 9")
  }
})

test_that("a table is read alike in every locale", {
  path <- write_output(c("\ufeffID,SITE", "1,Z\u00fcrich\u00a0"), "a.csv")
  in_odd_locales(function() {
    expect_identical(
      read_whole_table(path, c("id", "site"), "UTF-8", "table", NULL), data.frame(ID = "1", SITE = "Z\u00fcrich")
    )
  })
})
