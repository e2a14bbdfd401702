#' Read MetaMap's MMI output
#'
#' Reads the fielded MMI output of MetaMap (`-N`, 2008 to 2020) and MetaMapLite (3.4 on) into a table of concept
#' mentions. Files may be gzipped, have any extension and line ending, and hold one note or many. Under a
#' [future::plan()], batches of files are read on the workers, which must see the same paths.
#'
#' @section Documents:
#' A document is named by the id in its records, without any folder, quotes, `.txt` or `.tx`. If that id is a
#' placeholder (`USER`, blank, zeros, `tmp...` or `text_...`), or the file is empty, the document is named after its
#' file, without the extensions `.mmi`, `.out`, `.txt`, `.json`, `.xmi` and `.gz`. In a file with several ids, an id of
#' up to seven zeros is a real one. Ids are text, so leading zeros stay. It is an error for two files to have the same
#' id.
#'
#' @section Counting:
#' MetaMapLite, and MetaMap before 2014, write one trigger for each mention. For later MetaMap a mention is a distinct
#' span in a record. Where an affirmed and a negated trigger share a list of positions, the file does not say which
#' spans were negated: one counts as negated and the rest, at least one, as affirmed. MetaMap 2014 and 2015 write
#' repeats within a sentence like the pieces of one mention, so they count once.
#'
#' MetaMap before 2014 has no negation flag, and MetaMapLite 3.4 marks everything as affirmed. By default MetaMap looks
#' for negation only in findings, diseases and similar types, not in drugs or procedures.
#'
#' @section What is left out:
#' A file that is not MMI is an error if you name it. In a folder it is passed over, as hidden files are, with a
#' message; the condition's `files` field lists them all. Acronym and banner lines are counted in a message.
#' MetaMap's own error lines, which mean that a note is missing, and lines that are not recognised give a warning. A
#' malformed or cut-off record is an error that names the file and line, whatever its semantic type. No message quotes
#' a note's text.
#'
#' @section Limits:
#' A record may take 4 MiB and 10,000 lines. A gzipped file may expand to 64 MiB plus 100 times its size. A table may
#' have 2^31 - 1 rows; `vignette("input", "cuiselect")` shows how to read a large corpus in batches.
#'
#' @param path Character vector of files and folders. Folders are searched to any depth.
#' @param semtypes Character vector of semantic types, as abbreviations, TUIs or full names: keep only the concepts that
#'   have one of them. `NULL` keeps all. A filter that leaves no mention gives a warning. See [paper_semtypes()].
#' @param id String: what names a document. `"auto"` follows the rule under Documents; `"file"` takes the file's name;
#'   `"record"` takes the id in the file, even a placeholder; `"folder"` joins the names of the file's folder and
#'   the file, as in `patient-1/note-1`.
#' @param encoding String: the files' encoding, such as `"windows-1252"` or `"UTF-16"`; see [iconvlist()]. With the
#'   default, bytes that are not UTF-8 are shown as hexadecimal codes, with a warning.
#' @param threads Whole number: how many threads to use. The default is the option `cuiselect.threads`, or else every
#'   available core. The result does not depend on it.
#' @param triggers Flag: keep the matched text? `FALSE` pools rows over it and leaves that column out, which saves
#'   memory and keeps the notes' words out of the table.
#' @return A data frame with a row for each document, concept, matched text and negation, sorted by those:
#' * `doc_id`, `cui`, `name`: factors.
#' * `semtypes`: a factor of sorted abbreviations joined by commas, such as `"orch,phsu"`.
#' * `trigger`: a factor of the matched text.
#' * `negated`: logical; `NA` where the format has no flag.
#' * `count`: an integer, the number of mentions.
#'
#' A document with no concepts, or none of the requested types, is one row with `cui` `NA` and `count` 0.
#' @seealso [cui_data()] for the next step; [other-readers] for other tools' output.
#' @examples
#' file <- tempfile(fileext = ".mmi")
#' writeLines(c(
#'   'n1|MMI|6.90|Fever|C0015967|[sosy]|["Fever"-tx-1-"febrile"-adj-1]|TX|20/7|',
#'   'n2|MMI|2.30|ibuprofen|C0020740|[orch, phsu]|"Ibuprofen"-text-0-"ibuprofen"-NN-0|text|8/9||'
#' ), file)
#' read_mmi(file, threads = 1)
#' read_mmi(file, semtypes = "sosy", triggers = FALSE, threads = 1)
#' @export
read_mmi <- function(path, semtypes = NULL, id = c("auto", "file", "record", "folder"), encoding = "UTF-8",
                     threads = default_threads(), triggers = TRUE) {
  semtypes <- check_reading(semtypes, encoding, triggers)
  id <- rlang::arg_match(id)
  files <- find_output_files(path)
  batches <- over_workers(
    rlang::set_names(files$size, absolute_paths(files$path)), parse_mmi_batch,
    semtypes = semtypes, triggers = triggers, encoding = encoding, threads = threads, label = "Reading MMI"
  )

  found <- file_summaries(batches)
  stop_at_first_problem(found, files, encoding)
  foreign <- found$records == 0 & (found$unknown > 0 | nzchar(found$problem))
  report_mmi_errors(found, files$path)
  report_foreign_files(files, foreign, "MMI output", hint = paste(
    "MetaMap writes MMI with {.code -N}. For a file saved as UTF-16, as PowerShell's {.code >} does, set",
    "{.code encoding = \"UTF-16\"}."
  ))
  report_skipped_lines(found[!foreign, ], files$path[!foreign])
  report_invalid_text(batches, files$path)
  failed_note <- found$records == 0 & found$errors > 0
  mentions <- mentions_table(batches, files$path, !foreign & !failed_note, id, triggers, threads)
  warn_if_filtered_out(mentions, semtypes)
}

#' @param sizes Numeric vector of the files' sizes, named by their paths.
#' @return A batch; see read-mentions.R.
#' @noRd
parse_mmi_batch <- function(sizes, semtypes, triggers, encoding, job) {
  cpp_parse_mmi(names(sizes), sizes, semtypes, triggers, encoding, job)
}

# By the names that src/read_mmi.cpp gives them.
record_problems <- c(
  bad_concept = "The record's name, CUI or semantic types are cut off or malformed.",
  bad_triggers = "The record's triggers are cut off or malformed.",
  bad_positions = "The record's positions are cut off or malformed.",
  fragment = "The line is only part of a record.",
  run_together = "Two records run together, as when a file with no final newline is joined to another.",
  too_long = "The record or line is longer than the limit of 4 MiB.",
  too_many_lines = "The record runs on past the limit of 10,000 lines."
)

stop_at_first_problem <- function(found, files, encoding, call = caller_env()) {
  first <- which(found$failed > 0 | files$named & found$problem == "too_long")[1]
  if (is.na(first)) {
    return()
  }
  remedy <- switch(found$problem[first],
    unreadable = "Check its permissions, and where it leads if it is a link.",
    not_text = "Set {.arg encoding} to the file's encoding. If that is right, the file is damaged.",
    expands_too_far = "If it really is MMI output, decompress it first.",
    "Copy the file again, or run MetaMap again on its notes."
  )
  cli::cli_abort(c(
    "Cannot read {file_and_line(files$path[first], found$problem_line[first])}.",
    x = c(record_problems, file_problems)[[found$problem[first]]], i = remedy
  ), call = call)
}

file_and_line <- function(path, line) {
  paste0(some_files(path), if (line > 0) sprintf(", line %.0f", line))
}

report_mmi_errors <- function(found, paths) {
  hit <- which(found$errors > 0)
  if (length(hit) > 0) {
    cli::cli_warn(c(
      "MetaMap wrote {count_of(sum(found$errors), 'error line')} in {length(hit)} file{?s}, so notes may be missing.",
      i = "The first is in {file_and_line(paths[hit[1]], found$error_line[hit[1]])}. Process those notes again."
    ), class = "cuiselect_metamap_errors", files = paths[hit])
  }
}

report_skipped_lines <- function(found, paths) {
  skipped <- c(
    "acronym or conjunction line" = sum(found$acronyms), "banner line" = sum(found$banners),
    "untyped record" = sum(found$untyped)
  )
  skipped <- skipped[skipped > 0]
  if (length(skipped) > 0) {
    cli::cli_inform("Skipped {unlist(Map(count_of, skipped, names(skipped)))}.", class = "cuiselect_skipped_lines")
  }
  hit <- which(found$unknown > 0)
  if (length(hit) > 0) {
    cli::cli_warn(c(
      "Skipped {count_of(sum(found$unknown), 'unrecognised line')} in {length(hit)} MMI file{?s}.",
      i = "The first is in {file_and_line(paths[hit[1]], found$unknown_line[hit[1]])}."
    ), class = "cuiselect_unknown_lines", files = paths[hit])
  }
}

report_invalid_text <- function(batches, paths) {
  affected <- unlist(lapply(batches, function(batch) {
    invalid <- lapply(batch[c("id", "name", "trigger")], function(text) which(!validUTF8(text)) - 1L)
    rows <- if (length(c(invalid$name, invalid$trigger)) > 0) {
      batch$rows[2, ] %in% invalid$name | batch$rows[3, ] %in% invalid$trigger
    }
    (seq_along(batch$id) - 1L) %in% c(invalid$id, batch$rows[1, rows])
  }))
  paths <- paths[sort(unique(batch_files(batches)[affected]))]
  if (length(paths) > 0) {
    cli::cli_warn(c(
      "Bytes that are not UTF-8 are shown like <e9>, in {some_files(paths)}.",
      i = "Counts are not affected. For the right letters set {.arg encoding}, often to {.val windows-1252}."
    ), class = "cuiselect_invalid_text")
  }
}
