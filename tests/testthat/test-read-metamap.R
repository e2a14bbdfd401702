test_that("each note gets a file that read_mmi() names by its id", {
  for (name in c("metamap20", "metamaplite.sh")) {
    command <- local_stand_in(name)
    out <- withr::local_tempdir()
    notes <- data.frame(note_id = c(100000, 7, 8), text = c("An attempt.\n\nno fever", "fever", "Nothing."))
    run <- run_metamap(notes, out, command)
    expect_equal(run$status, rep("done", 3))
    expect_setequal(list.files(out, all.files = TRUE, no.. = TRUE), c("100000.mmi", "7.mmi", "8.mmi"))
    mentions <- suppressMessages(read_mmi(out))
    expect_setequal(
      paste(mentions$doc_id, mentions$cui, mentions$count),
      c("100000 C0038663 1", "100000 C0015967 1", "7 C0015967 1", "8 NA 0")
    )
  }
})

test_that("each program gets its own flags, once", {
  command <- local_stand_in()
  run_metamap(c(a = "fever"), withr::local_tempdir(), command, args = c("-N", "-y"))
  expect_match(stand_in_record(command, "calls"), " -N -E --silent -y \\S+txt \\S+mmi$")
  lite <- local_stand_in("metamaplite.sh")
  run_metamap(c(a = "fever"), withr::local_tempdir(), lite, args = "--usecontext")
  expect_match(stand_in_record(lite, "calls"), paste0(basename(dirname(lite)), " --outputformat=mmi --usecontext "))
})

test_that("failures leave no file, are listed, and alone are retried", {
  command <- local_stand_in()
  out <- withr::local_tempdir()
  notes <- c(good = "fever", a = "fever CRASH", b = "fever STOP", c = "fever TAGGER", d = "LOSE", e = NA)
  expect_warning(run <- run_metamap(notes, out, command), "5 of 6 notes failed")
  expect_equal(list.files(out, all.files = TRUE, no.. = TRUE), "good.mmi")
  Map(expect_match, run$reason[-1], c("status 3", "end marker", "socket_client_open", "no MMI file", "missing"))
  expect_output(print(run), "1 done, 0 skipped as already done, 5 failed")
  expect_identical(class(tidy(run)), "data.frame")

  notes[] <- "fever"
  expect_equal(run_metamap(notes, out, command)$status, c("skipped", rep("done", 5)))
  expect_length(stand_in_record(command, "calls"), 10)
  expect_equal(run_metamap(notes, out, command)$status, rep("skipped", 6))
})

test_that("a note that overruns is stopped with its children while the others go on", {
  command <- local_stand_in()
  out <- withr::local_tempdir()
  local_clock(function() file.exists(file.path(out, "b.mmi")) && hung_child_runs(command))
  expect_warning(run_metamap(c(a = "fever HANG", b = "fever"), out, command, timeout = 2), "after 2 seconds")
  expect_equal(list.files(out), "b.mmi")
  expect_false(hung_child_runs(command))
})

test_that("an interruption stops the running note and keeps the finished ones", {
  skip_if_not_installed("callr")
  skip_on_cran()
  command <- local_stand_in("metamaplite.sh")
  out <- withr::local_tempdir()
  session <- callr::r_bg(
    function(...) tryCatch(cuiselect::run_metamap(..., threads = 1), interrupt = function(condition) "interrupted"),
    list(c(a = "fever", b = "fever HANG", c = "fever"), out, command)
  )
  withr::defer(session$kill_tree())
  awaited <- c(file.path(dirname(command), "pid"), file.path(out, "a.mmi"))
  while (session$is_alive() && !isTRUE(all(file.size(awaited) > 0))) {
    Sys.sleep(0.05)
  }
  session$interrupt()
  session$wait(50000)
  expect_equal(session$get_result(), "interrupted")
  expect_false(hung_child_runs(command))
  expect_equal(run_metamap(c(a = "", b = "", c = ""), out, command)$status, c("skipped", "done", "done"))
})

test_that("ids and notes stay off the command line, and files are private", {
  command <- local_stand_in()
  out <- file.path(withr::local_tempdir(), "new")
  mask <- Sys.umask()
  run <- run_metamap(c("O'Neil $HOME; -x" = "fever `date`"), out, command)
  expect_equal(basename(run$file), "O'Neil $HOME; -x.mmi")
  expect_false(grepl("Neil|fever", stand_in_record(command, "calls")))
  expect_equal(format(file.mode(c(out, run$file))), c("700", "600"))
  expect_equal(Sys.umask(), mask)
  words <- strsplit(stand_in_record(command, "calls"), " ")[[1]]
  scratch <- grep("[.](txt|mmi)$", words, value = TRUE)
  expect_identical(file.exists(scratch), c(FALSE, FALSE))
})

test_that("input is ASCII text that MetaMap cannot take for a citation", {
  command <- local_stand_in()
  note <- "38 \u4e2d\tC\r\n\r\n.\nx\n\nPMID- 12"
  run_metamap(c(a = note), withr::local_tempdir(), command)
  input <- stand_in_record(command, "input")
  expect_match(input[1], "^38 \\?+ C$")
  expect_equal(input[-1], c("", " .", "x", "", "PMID: 12", ""))
  run_metamap(c(a = note), withr::local_tempdir(), command, ascii = FALSE)
  expect_equal(stand_in_record(command, "input")[1], "38 \u4e2d C")
})

test_that("bad arguments are refused before anything runs", {
  command <- local_stand_in()
  out <- withr::local_tempdir()
  expect_error(run_metamap(c("../a" = "x"), out, command), "cannot name a file")
  expect_error(run_metamap(c(a = "x", A = "y"), out, command), "its own id")
  expect_error(run_metamap("x", out, command), "named by id")
  expect_error(run_metamap(data.frame(id = 1, text = "x"), out, command), "note_id")
  expect_error(run_metamap(c(a = "x"), out, paste(command, "-y")), "not a program")
  expect_error(run_metamap(c(a = "x"), out, command, args = 1), "character vector")
  expect_error(run_metamap(c(a = "x"), command, command), "Cannot write")
  expect_false(file.exists(file.path(dirname(command), "calls")))
})

test_that("a failure gives the program's own reason, and none of the note", {
  command <- local_stand_in()
  notes <- c(
    a = "ECHO Canary is not Zebediah", b = "ABORT. Could not walk.", c = "USAGE unknown", d = "LAST: Canary, 34"
  )
  expect_discreet(run_metamap(notes, withr::local_tempdir(), command), "4 of 4 notes failed")
  expect_identical(suppressWarnings(run_metamap(notes, withr::local_tempdir(), command))$reason, c(
    "### MetaMap ERROR: process_text/4 failed on ... for [...]",
    "Could not set Tagger Server hosts and port. Aborting.",
    "It ended with status 1. It said: unknown option: --bogus", "It ended with status 2. It said: ..."
  ))
  expect_discreet(run_metamap(data.frame(text = "CANARY took\ntablets"), tempfile(), command, id = "text"), "note 1")
  expect_discreet(run_metamap(data.frame(`CANARY took tablets` = 1), tempfile(), command), "lacks the columns")
})

test_that("MetaMapLite leaves no note in its own folder", {
  command <- local_stand_in("metamaplite.sh")
  withr::local_envvar(`_JAVA_OPTIONS` = "-Xmx2g")
  log <- write_output("From another run.", "logs/MetaMapLiteDebug.log", dirname(command))
  run_metamap(c(a = "fever"), withr::local_tempdir(), command)
  expect_match(stand_in_record(command, "java_options"), "^-Xmx2g -Dlog4j.configurationFile=file:///\\S+log4j2.xml ")
  expect_true(file.exists(log))
  run_metamap(c(a = "fever LOG"), withr::local_tempdir(), command)
  expect_false(file.exists(log))
})

test_that("ASCII input is the same in every locale, whether or not the note is marked as UTF-8", {
  command <- local_stand_in()
  note <- "M\u00e9ni\u00e8re\u2019s, \u2265 5 \u00b5g/m\u00b2"
  in_odd_locales(function() {
    for (text in c(note, rawToChar(charToRaw(note)), iconv("\u00e9", "UTF-8", "latin1"))) {
      run_metamap(c(a = text), withr::local_tempdir(), command)
      expected <- if (Encoding(text) == "latin1") "e" else "Meniere's, >= 5 ug/m2"
      expect_identical(stand_in_record(command, "input")[1], expected)
    }
  })
})

test_that("a script that cannot be started is refused, and a folder may end in a backslash", {
  command <- local_stand_in()
  out <- withr::local_tempdir()
  run_metamap(c(a = "fever"), paste0(out, "\\"), command)
  expect_equal(list.files(out, all.files = TRUE, no.. = TRUE), "a.mmi")
  Sys.chmod(command, "600")
  expect_error(run_metamap(c(b = "fever"), out, command), "not a program")
})

test_that("MetaMapLite gets batches, which give what single notes give", {
  notes <- rlang::set_names(rep(c("fever", "no fever", "Nothing.", "attempt"), 3), letters[1:12])
  run <- function(name, ...) {
    command <- local_stand_in(name)
    files <- run_metamap(notes, withr::local_tempdir(), command, ...)$file
    list(outputs = lapply(files, readLines), calls = length(stand_in_record(command, "calls")))
  }
  alone <- run("lite", batch_size = 1)
  expect_equal(alone$calls, 12)
  expect_equal(run("lite", threads = 2), list(outputs = alone$outputs, calls = 2))
  expect_equal(run("lite", threads = 1, batch_size = 5), list(outputs = alone$outputs, calls = 3))
  expect_equal(run("lite-nolist", threads = 1), list(outputs = alone$outputs, calls = 13))
})

test_that("a bad note fails alone, wherever it is in its batch", {
  command <- local_stand_in("metamaplite.sh")
  reasons <- c(CRASH = "status 3", TAGGER = "socket_client_open", LOSE = "no MMI file", HANG = "after 2 seconds")
  local_clock(function() hung_child_runs(command))
  for (fault in names(reasons)) {
    for (place in if (fault == "HANG") 3 else c(1, 3, 6)) {
      out <- withr::local_tempdir()
      notes <- replace(rlang::set_names(rep("fever", 6), letters[1:6]), place, paste("fever", fault))
      expect_warning(run <- run_metamap(notes, out, command, threads = 1, timeout = 2), "1 of 6 notes")
      expect_match(run$reason[place], reasons[[fault]])
      expect_equal(levels(read_mmi(out)$doc_id), letters[1:6][-place])
    }
  }
  expect_false(hung_child_runs(command))
})

test_that("the time limit is for a note, not for its batch", {
  command <- local_stand_in("metamaplite.sh")
  waiting <- file.path(dirname(command), "waiting")
  # Each note takes one second.
  clock <- local_clock(function() file.exists(waiting) && file.remove(waiting))
  notes <- rlang::set_names(rep("SLOW", 6), letters[1:6])
  run <- run_metamap(notes, withr::local_tempdir(), command, threads = 1, timeout = 3)
  expect_identical(run$status, rep("done", 6))
  expect_length(stand_in_record(command, "calls"), 1)
  expect_identical(clock(), 6)
})

test_that("the real clock runs out too", {
  command <- local_stand_in()
  expect_warning(run_metamap(c(a = "HANG"), withr::local_tempdir(), command, timeout = 0.1), "after 0.1 seconds")
})
