# What each call says in a new R process that cannot make a file larger than 8 KiB, as on a disk that fills up.
said_on_a_full_disk <- function(calls) {
  skip_on_os("windows")
  skip_on_cran()
  script <- withr::local_tempfile(lines = c(
    sprintf(".libPaths(%s)", deparse1(.libPaths())),
    'tell <- function(error) writeLines(gsub("[[:space:]]+", " ", conditionMessage(error)))',
    sprintf("invisible(tryCatch(%s, error = tell))", vapply(calls, deparse1, "", "\n"))
  ))
  command <- paste("trap '' XFSZ; ulimit -f 8; exec", shQuote(file.path(R.home("bin"), "Rscript")), shQuote(script))
  system2("sh", c("-c", shQuote(command)), stdout = TRUE, stderr = FALSE)
}

everything_in <- function(folder) {
  list.files(folder, all.files = TRUE, recursive = TRUE, include.dirs = TRUE)
}

test_that("lines and bytes are written exactly, and replace what was there", {
  path <- withr::local_tempfile(lines = "old")
  write_whole(c("a", "\u00e9"), path)
  expect_identical(readBin(path, "raw", 99), charToRaw("a\n\u00e9\n"))
  write_whole(as.raw(0:3), path)
  expect_identical(readBin(path, "raw", 99), as.raw(0:3))
  write_whole(character(), path)
  expect_equal(file.size(path), 0)
  expect_error(write_whole("a", file.path(path, "b")), class = "cuiselect_write_failed")
})

test_that("a file keeps its permissions, and a link its target", {
  skip_on_os("windows")
  path <- withr::local_tempfile(lines = "old")
  Sys.chmod(path, "600")
  link <- withr::local_tempfile()
  file.symlink(path, link)
  write_whole("new", link)
  expect_identical(readLines(path), "new")
  expect_identical(format(file.mode(path)), "600")
})

test_that("a failed write leaves the old file, no part of a cohort, and no part of a note for MetaMap", {
  path <- write_output("old", "report.html")
  folder <- withr::local_tempdir()
  command <- local_stand_in()
  said <- said_on_a_full_disk(rlang::exprs(
    # The first overflows only when the file is closed.
    cuiselect:::write_whole(raw(8200), !!path),
    cuiselect:::write_whole(raw(1e6), !!path),
    cuiselect::simulate_cohort(!!folder, n = 20, seed = 1),
    cuiselect::run_metamap(c(a = strrep("fever ", 1e4)), !!folder, !!command)
  ))
  expect_identical(grepl("Cannot write", said), rep(TRUE, 4), info = toString(said))
  expect_identical(readLines(path), "old")
  expect_identical(everything_in(dirname(path)), "report.html")
  expect_length(everything_in(folder), 0)
  expect_false(file.exists(file.path(dirname(command), "calls")))
})
