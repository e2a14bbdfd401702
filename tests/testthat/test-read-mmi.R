test_that("the sample files give the counts of a separate parser", {
  folder <- test_path("fixtures", "mmi")
  expected <- utils::read.delim(file.path(folder, "expected.tsv"))
  for (file in unique(expected$file)) {
    got <- suppressMessages(read_mmi(file.path(folder, file), encoding = "windows-1252"))
    want <- expected[expected$file == file, ]
    tally <- function(state) vapply(want$cui, function(cui) sum(got$count[got$cui == cui & got$negated %in% state]), 0)
    expect_setequal(as.character(got$cui), want$cui)
    expect_equal(cbind(tally(FALSE), tally(TRUE), tally(NA)), as.matrix(want[3:5]), ignore_attr = TRUE, info = file)
  }
})

test_that("the table has the documented columns", {
  expect_identical(read_mmi_lines(c(lite_record("n2"), fever_record(), fever_record())), data.frame(
    doc_id = factor(c("n1", "n2")), cui = factor(c("C0015967", "C0020740")),
    name = factor(c("Fever", "ibuprofen"), c("Fever", "ibuprofen")), semtypes = factor(c("sosy", "orch,phsu")),
    trigger = factor(c("fever", "ibuprofen")), negated = c(FALSE, TRUE), count = 2:1
  ))
})

test_that("random records in every dialect are read back as they were written", {
  withr::local_seed(1)
  for (dialects in c(as.list(mmi_dialects), list(mmi_dialects))) {
    records <- lapply(1:120, function(i) random_record(sample(dialects, 1), sample(c("007", "a b", "n,1"), 1)))
    lines <- vapply(records, `[[`, "", "line")
    truth <- as.data.frame(data.table::rbindlist(lapply(records, `[[`, "mentions")))
    read <- read_mmi_lines(lines)
    expect_identical(mention_totals(read), mention_totals(truth), info = toString(dialects))
    expect_identical(nrow(read), length(mention_totals(truth)))
    expect_identical(read_mmi_lines(paste0(gsub("\n", "\r\n", rev(lines)), "\r")), read)
    expect_identical(
      mention_totals(suppressMessages(read_mmi_lines(lines, semtypes = c("fndg", "T121"), triggers = FALSE))),
      mention_totals(truth[grepl("fndg|phsu", truth$semtypes), names(truth) != "trigger"])
    )
  }
})

test_that("MetaMap's mentions are distinct spans", {
  counts <- function(flags, positions) {
    triggers <- paste0('"Fever"-tx-1-"fever"-noun-', flags, collapse = ",")
    read <- read_mmi_lines(sprintf("n1|MMI|1|Fever|C0015967|[sosy]|[%s]|TX|%s|", triggers, positions))
    c(sum(read$count[!read$negated]), sum(read$count[read$negated]))
  }
  expect_equal(counts(c(0, 0), "3/5;3/5"), c(1, 0))
  expect_equal(counts(c(0, 0), "[3/5],[30/5];30/5"), c(2, 0))
  expect_equal(counts(c(1, 1), "[3/5],[30/5];[3/5],[30/5]"), c(0, 2))
  expect_equal(counts(c(1, 0), "3/5;3/5"), c(1, 1))
  expect_equal(counts(c(1, 0, 1), paste(rep("[3/5],[30/5],[50/5]", 3), collapse = ";")), c(2, 1))
  expect_equal(read_mmi_lines('n1|MMI|1|A|C0000001|[sosy]|"A"-text-0-"a"-NN-0,"A"-text-0-"a"-NN-0|0/7,0/7|')$count, 2)
})

test_that("a document with nothing wanted is one empty row", {
  read <- read_mmi_lines(c(fever_record("a"), lite_record("b")), semtypes = "Sign or Symptom")
  expect_equal(as.character(read$doc_id), c("a", "b"))
  expect_equal(read$count, 1:0)
  expect_true(all(is.na(read[2, c("cui", "name", "semtypes", "trigger", "negated")])))
  for (triggers in c(TRUE, FALSE)) {
    expect_equal(read_mmi_lines(character(), triggers = triggers)$count, 0)
  }
})

test_that("records with no types are read, and counted when a filter drops them", {
  line <- 'n1|MM|7|Coughing|C0010200|["Cough"-tx-1-"cough"]|TX|0:5'
  expect_equal(as.character(read_mmi_lines(line)$semtypes), "")
  expect_message(read_mmi_lines(c(line, fever_record()), semtypes = "sosy"), "1 untyped record")
})

test_that("a filter that leaves no mention says so", {
  expect_warning(read <- read_mmi_lines(fever_record(), semtypes = "T047"), "No mention has any of.*dsyn")
  expect_equal(read$count, 0)
  expect_silent(read_mmi_lines(character()))
})

test_that("a file gives the same table however it was saved", {
  lines <- c(fever_record(text = "fi\u00e8vre"), lite_record(text = "ibu\nprofen"))
  text <- paste(lines, collapse = "\n")
  clean <- read_mmi_lines(lines)
  expect_equal(levels(clean$trigger), c("fi\u00e8vre", "ibu\nprofen"))
  expect_identical(read_mmi_lines(charToRaw(text)), clean)
  expect_identical(read_mmi_lines(charToRaw(gsub("\n", "\r", text))), clean)
  expect_identical(read_mmi_lines(paste0("\ufeff", lines)), clean)
  expect_identical(read_mmi_lines(c("", paste0(lines, "  "), " ")), clean)
  expect_identical(read_mmi(write_output(lines, "note.out.gz")), clean)
  for (encoding in c("windows-1252", "UTF-16", "UTF-16BE")) {
    expect_identical(read_mmi_lines(iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]], encoding = encoding), clean)
  }
})

test_that("characters that straddle two reads are decoded", {
  text <- paste0(fever_record(text = strrep("\u3042", 3e5)), "\n")
  for (padding in c("", "\n")) {
    bytes <- iconv(paste0(padding, text), "UTF-8", "EUC-JP", toRaw = TRUE)[[1]]
    expect_equal(levels(read_mmi_lines(bytes, encoding = "EUC-JP")$trigger), strrep("\u3042", 3e5))
  }
})

test_that("bytes that are not UTF-8 keep their counts and give valid strings", {
  expect_warning(read <- read_mmi(test_path("fixtures", "mmi", "windows-1252.mmi")), "windows-1252.mmi")
  expect_equal(levels(read$trigger), "M<e9>ni<e8>re disease")
  bytes <- c(as.raw(c(0xf4, 0x90, 0x80, 0x80)), charToRaw(fever_record()))
  expect_warning(read <- read_mmi_lines(bytes), class = "cuiselect_invalid_text")
  expect_equal(levels(read$doc_id), "<f4><90><80><80>n1")
})

test_that("other lines are counted", {
  lines <- c(
    "/opt/bin/SKRrun.20 -N", "Control options:", "  fielded_mmi_output", "Processing 0.tx.1: a | b",
    "n2|AA|SOB|short of breath|1|3|5|15|17:3", "n1|CONJ|lung|and|liver|", fever_record(), "<<< EOT >>>"
  )
  expect_message(read <- read_mmi_lines(lines), "2 acronym or conjunction lines and 5 banner lines")
  expect_equal(read$count, 1:0)
  expect_match(condition_text(read_mmi_lines(c(fever_record(), "", "what?"))), "1 unrecognised line.*note.mmi', line 3")
})

test_that("MetaMap's error lines are reported, and a failed note is not an empty one", {
  folder <- withr::local_tempdir()
  write_output(fever_record(), "a.mmi", folder)
  write_output(c("", "### MetaMap ERROR: secret words"), "b.mmi", folder)
  expect_match(condition_text(read_mmi(folder)), "1 error line in 1 file.*b.mmi', line 2")
  expect_equal(levels(suppressWarnings(read_mmi(folder))$doc_id), "n1")
  write_output(c("Control options:", "  Could not set the port.", "Aborting."), "b.mmi", folder)
  expect_warning(read <- read_mmi(folder), "1 error line")
  expect_equal(levels(read$doc_id), "n1")
})

test_that("threads, the number of files and workers do not change the table", {
  withr::local_seed(2)
  pool <- vapply(1:200, function(i) random_record(sample(mmi_dialects, 1), "")$line, "")
  ids <- sprintf("n%02d", sample(30, 2e4, TRUE))
  lines <- paste0(ids, sample(pool, 2e4, TRUE))
  folder <- withr::local_tempdir()
  for (id in unique(ids)) write_output(lines[ids == id], id, folder)
  one <- write_output(lines)
  expect_gt(file.size(one), 2^21)
  expected <- read_mmi(folder, threads = 1)
  expect_identical(read_mmi(folder, threads = 2), expected)
  expect_identical(read_mmi(one, threads = 1), expected)
  expect_identical(read_mmi(one, threads = 2), expected)
  expect_identical(read_mmi(write_output(lines, "all.gz"), threads = 2), expected)

  pooled <- read_mmi(folder, triggers = FALSE)
  clamp <- withr::local_tempdir()
  for (i in 1:3) write_output(sprintf("NamedEntity\t0\t1\tcui=C000000%d\tne=x", 1:i), paste0(i, ".txt"), clamp)
  local_clamp <- read_clamp(clamp)
  withr::local_options(cuiselect.jobs = 3)
  local_shared_workers()
  expect_identical(withr::with_dir(folder, read_mmi(".")), expected)
  expect_identical(read_mmi(folder, triggers = FALSE), pooled)
  expect_identical(read_clamp(clamp), local_clamp)
  write_output(fever_record("n01"), "z.mmi", folder)
  expect_match(condition_text(read_mmi(folder)), "more than one file.*n01'.*z.mmi'")
  write_output("z|MMI|1|", "z.mmi", folder)
  expect_match(condition_text(read_mmi(folder)), "z.mmi', line 1")
})

test_that("arguments are checked", {
  file <- write_output(fever_record())
  expect_error(read_mmi(1), "`path` must name")
  expect_error(read_mmi(file, semtypes = "nope"), "unknown semantic type")
  expect_error(read_mmi(file, id = "x"), "`id` must be")
  expect_error(read_mmi(file, encoding = "nope"), "`encoding` must be")
  expect_error(read_mmi(file, threads = 0), "`threads` must be")
  expect_error(read_mmi(file, triggers = NA), "`triggers` must be")
})
