test_that("a record cut anywhere before its last field is an error, whether or not its type is wanted", {
  records <- c(
    'n1|MM|7|Coughing|C0010200|[sosy]|["Cough"-tx-2-"secret","Cough"-tx-1-"Cough"]|TX|30:5|0:5',
    'n1|MMI|7|Coughing|C0010200|[sosy]|["Cough"-tx-2-"secret"-noun-1,"Cough"-tx-1-"Cough"-noun-0]|TX|30/5;0/5|',
    'n1|MMI|1.4|Coughing|C0010200|[sosy]|"Cough"-text-0-"secret"-NN-0|10/5|',
    'n1|MMI|1.4|Coughing|C0010200|[sosy]|"Cough"-text-0-"secret\nwords"-NN-0|text|10/5|'
  )
  file <- write_output("")
  # The core's verdict, which is much quicker to get than an error message.
  failed_line <- function(text, semtypes) {
    unlink(file)
    writeBin(charToRaw(paste0(fever_record(), "\n", text)), file)
    found <- parse_mmi_batch(rlang::set_names(1, file), semtypes, TRUE, "UTF-8", new_job(1))$files
    found$failed * found$problem_line
  }
  for (record in records) {
    cuts <- substring(record, 1, seq_len(nchar(record) - 1))
    for (semtypes in list(character(), "dsyn")) {
      expect_equal(failed_line(record, semtypes), 0)
      expect_setequal(vapply(cuts, failed_line, 0, semtypes), 2)
      expect_setequal(vapply(paste0(cuts[-(1:2)], "\n", lite_record()), failed_line, 0, semtypes), 2)
      expect_setequal(vapply(paste0(c(cuts[-(1:2)], record), lite_record()), failed_line, 0, semtypes), 2)
    }
  }
})

test_that("the error names the file, line and cause, and quotes no text", {
  causes <- c(
    "name, CUI" = "n1|MMI|1|secret|C00", "triggers" = 'n1|MMI|1|A|C0000001|[sosy]|["secret"-tx-1-"secret',
    "positions" = 'n1|MMI|1|A|C0000001|[sosy]|["A"-tx-1-"secret"-noun-0]|TX|1/2;3/4|',
    "part of a record" = 'secret"-noun-0]|TX|3/5|', "part of a record" = "n1|AA|secret",
    "run together" = paste0(fever_record(text = "secret"), fever_record())
  )
  for (i in seq_along(causes)) {
    text <- condition_text(read_mmi_lines(c(lite_record(text = "two\nlines"), causes[[i]], fever_record())))
    expect_match(text, paste0("note.mmi', line 3.*", names(causes)[i]))
    expect_false(grepl("secret", text))
  }
})

test_that("the first fault is the one reported, at any thread count", {
  folder <- withr::local_tempdir()
  write_output(replace(rep(fever_record(), 4e4), c(25000, 39000), "n1|MMI|1"), "a.mmi", folder)
  write_output("n2|MMI|1", "b.mmi", folder)
  for (threads in 1:2) {
    expect_match(condition_text(read_mmi(folder, threads = threads)), "a.mmi', line 25000")
  }
})

test_that("damaged and unreadable files are errors", {
  file <- write_output(fever_record(1:500), "note.mmi.gz")
  bytes <- readBin(file, raw(), file.size(file))
  wrong_checksum <- replace(bytes, length(bytes) - 5, !bytes[length(bytes) - 5])
  for (damaged in list(raw(), bytes[1], bytes[1:300], utils::head(bytes, -1), wrong_checksum)) {
    writeBin(damaged, file)
    expect_match(condition_text(read_mmi(file)), "note.mmi.gz.*cut off or damaged")
  }
  record <- charToRaw(paste0(fever_record(), "\n"))
  expect_match(condition_text(read_mmi_lines(c(record, raw(100)))), "line 2.*not UTF-8 text")
  record[15] <- as.raw(0xe9)
  expect_match(condition_text(read_mmi_lines(record, encoding = "ASCII")), "line 1.*not ASCII")

  skip_on_os("windows")
  folder <- withr::local_tempdir()
  file.symlink("nowhere", file.path(folder, "link.mmi"))
  expect_match(condition_text(read_mmi(folder)), "link.mmi.*permission")
  folder <- withr::local_tempdir()
  close(fifo(file.path(folder, "pipe"), "w+"))
  expect_match(condition_text(read_mmi(folder)), "not a regular file")
})

test_that("input past a limit is refused, and input just inside it is read", {
  expect_equal(read_mmi_lines(lite_record(text = strrep("\"|", 2^21 - 100)))$count, 1)
  expect_equal(read_mmi_lines(lite_record(text = strrep("\n", 9999)))$count, 1)
  expect_match(condition_text(read_mmi_lines(lite_record(text = strrep("\n", 10000)))), "10,000 lines")
  for (text in list(strrep("\"|", 2^21), strrep("x", 2^24), strrep(paste0(strrep("x", 2^12), "\n"), 2^12))) {
    expect_match(condition_text(read_mmi_lines(lite_record(text = text))), "line 1.*4 MiB")
  }
  expect_match(condition_text(read_mmi_lines(strrep("x", 2^23))), "line 1.*4 MiB")

  file <- withr::local_tempfile(fileext = ".gz")
  connection <- gzfile(file, "wb")
  writeLines(rep(paste0(fever_record(), strrep("x", 2^16)), 256), connection)
  close(connection)
  writeBin(rep(readBin(file, raw(), file.size(file)), 200), file)
  expect_match(condition_text(read_mmi(file)), "expands past the limit")
})
