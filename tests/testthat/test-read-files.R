test_that("a record's id names its document, unless it is a placeholder", {
  named <- function(record, name = "file.txt.mmi", ...) {
    levels(read_mmi(write_output(fever_record(record), name), ...)$doc_id)
  }
  for (id in c("007", "007.txt", "007.tx", "'007'", " 007 ", "D:\\notes\\007.txt", "/notes/007.TXT")) {
    expect_equal(named(id), "007")
  }
  for (id in c("USER", "", "0", "00000000", "00000000.tx", ".tx", "tmpab12cd", "text_000N_12345")) {
    expect_equal(named(id), "file")
  }
  expect_equal(named("100000"), "100000")
  expect_equal(named("NA"), "NA")
  expect_equal(named("USER", "1.2.out.gz"), "1.2")
  expect_equal(named("007", id = "file"), "file")
  expect_equal(named("USER", id = "record"), "USER")
  expect_equal(named(0:2), c("0", "1", "2"))
  expect_warning(expect_equal(named(c("text_1", "text_2")), "file"), "pooled")
  expect_error(named(c("a/1.txt", "b/1.txt")), "different folders")
  skip_if_not(l10n_info()[["UTF-8"]])
  expect_equal(named("USER", "M\u00fcller.mmi"), "M\u00fcller")
})

test_that("one id in two files is an error naming both", {
  folder <- withr::local_tempdir()
  write_output(fever_record(c("n1", "n2")), "a.mmi", folder)
  write_output(fever_record(c("n1.txt", "n2")), "sub/b.mmi", folder)
  expect_match(condition_text(read_mmi(folder)), "\"n1\" is in more than one file.*a.mmi'.*b.mmi'.*1 more")
  expect_equal(read_mmi(folder, id = "file")$count, c(2, 2))
  write_output(character(), "sub/a.mmi", folder)
  expect_match(condition_text(read_mmi(folder, id = "file")), "different names")
})

test_that("a folder's other files are passed over and listed", {
  folder <- withr::local_tempdir()
  write_output(fever_record("USER"), "deep/er/1", folder)
  write_output(character(), "2.mmi", folder)
  write_output(character(), "2.txt", folder)
  others <- c(
    write_output(c("Processing the news", "of a fever."), "1.txt", folder),
    write_output(c("id|diagnosis|", "1|MM|yes"), "labels.csv", folder),
    write_output(as.raw(0:255), "index.mmi", folder),
    write_output(character(), ".DS_Store", folder),
    write_output(fever_record("USER"), ".checkpoints/1", folder)
  )
  expect_setequal(rlang::catch_cnd(read_mmi(folder), "cuiselect_passed_over")$files, others)
  read <- suppressMessages(read_mmi(c(paste0(folder, "/"), file.path(folder, "deep"))))
  expect_equal(rlang::set_names(read$count, read$doc_id), c("1" = 1, "2" = 0))
  for (other in others[1:3]) {
    expect_match(condition_text(read_mmi(c(folder, other))), "1 file is not MMI output")
  }
})

test_that("a path with nothing to read is an error", {
  folder <- withr::local_tempdir()
  expect_match(condition_text(read_mmi(file.path(folder, "{x}"))), "does not exist.*\\{x\\}")
  expect_error(read_mmi(folder), "no files")
  write_output(iconv(fever_record(), "UTF-8", "UTF-16", toRaw = TRUE)[[1]], "a.mmi", folder)
  expect_match(condition_text(read_mmi(folder)), "not MMI output.*UTF-16")
})

test_that("a folder that cannot be listed is an error, not a folder with no notes", {
  skip_on_os(c("windows", "mac", "solaris"))
  folder <- dirname(write_output(fever_record()))
  expect_equal(read_mmi(folder)$count, 1)
  closed <- file.path(folder, "closed")
  dir.create(closed, mode = "0000")
  if (file.access(closed, 5) != 0) {
    expect_says(read_mmi(folder), "Cannot open the folder.*closed")
  }
  Sys.chmod(closed, "0700")

  # Permissions do not bind root, but nobody can list a working folder that has been deleted.
  withr::local_dir(closed)
  unlink(closed, recursive = TRUE)
  expect_says(read_mmi(c(folder, ".")), "Cannot open the folder '[.]'")
})

test_that("a folder for each patient can name the notes", {
  top <- withr::local_tempdir()
  write_output(fever_record("USER"), "p1/note.mmi", top)
  write_output(character(), "p2/note.mmi", top)
  expect_says(read_mmi(top), "set `id = \"folder\"`")
  read <- read_mmi(top, id = "folder")
  expect_equal(rlang::set_names(read$count, read$doc_id), c("p1/note" = 1, "p2/note" = 0))
  expect_equal(levels(withr::with_dir(file.path(top, "p2"), read_clamp(".", id = "folder"))$doc_id), "p2/note")
})

test_that("a closing backslash, an empty subfolder and the locale do not matter", {
  folder <- dirname(write_output(fever_record("USER"), "n1.MMI"))
  dir.create(file.path(folder, "empty"))
  in_odd_locales(function() {
    expect_equal(as.character(read_mmi(paste0(folder, "\\"), semtypes = c("SOSY", "FINDING"))$doc_id), "n1")
  })
  expect_identical(trim_path(c("C:\\", "/", "\\\\host\\share\\")), c("C:\\", "/", "\\\\host\\share"))
})

test_that("text in place of a path or an id is not quoted", {
  expect_discreet(read_mmi(fever_record(text = "CANARY")), "looks like text")
  files <- c(write_output(fever_record("CANARY took tablets")), write_output(fever_record("CANARY took tablets")))
  expect_discreet(read_mmi(files), "more than one file")
})

test_that("an encoding that holds a letter back, in case an accent follows, loses none at the end of a file", {
  expect_identical(cpp_read_text(write_output(charToRaw("ab"), "t.txt"), "windows-1258", 1e6)$text, "ab")
})
