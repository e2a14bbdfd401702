#' Run MetaMap or MetaMapLite over notes
#'
#' Runs your own installation over the notes, several at a time, and writes `<id>.mmi` for each. A file appears only
#' when its note is finished, and notes that already have one are skipped: after an interruption or a failure, make the
#' same call again. Use a new `out_dir` if the notes or the options change.
#'
#' @section How far it is tested:
#' Its flags and checks follow the National Library of Medicine's usage notes and source code, and its tests use a
#' stand-in executable. It has been tried with MetaMapLite 3.6.2rc8, a note at a time and on a small custom index. It
#' has not been tried with MetaMap, which needs a UMLS licence. Try a few notes first, and look at the files.
#'
#' @section What is run:
#' * MetaMap: `command -N -E --silent <args> <input> <output>`. Start its tagger first with `skrmedpostctl start` (and
#'   `wsdserverctl start` for `args = "-y"`). MetaMap can exit normally after an error, so a note counts as finished
#'   only if the output ends with the marker that `-E` asks for and no error was printed.
#' * MetaMapLite: `command --outputformat=mmi <args> --filelistfn=<list>`, or `<input>` for one note, from the folder of
#'   `command`, where it looks for its configuration. Java is slow to start, so each process is given a batch of notes.
#'   If a batch fails or overruns, the notes that may be the cause are run again alone, and the rest as a new batch.
#'   Each process may take gigabytes, so choose `threads` to suit your memory.
#'
#' @section Privacy:
#' The command line holds no note and no id. Each note goes to a temporary file with a fixed name, which is deleted
#' afterwards. On Unix only you can read the files and folders that this function makes; on Windows they inherit their
#' folder's permissions. MMI files quote words from the notes, so protect them as you do the notes.
#'
#' A failure's reason is the program's own message, with `...` in place of whatever it shares with the note.
#'
#' MetaMapLite 3.6.2rc3 to rc6 log each note to `logs/MetaMapLiteDebug.log` in their own folder. This function turns
#' log4j off through the environment variable `_JAVA_OPTIONS`, and deletes that file if a run writes to it all the same.
#' A log left by other runs is not touched, so look for one.
#'
#' @param notes A data frame with a row per note, such as the result of [mimic_cohort()], or a character vector named by
#'   id.
#' @param out_dir String: the folder for the MMI files. It is made if need be.
#' @param command String: the path of the start script, such as `public_mm/bin/metamap` or
#'   `public_mm_lite/metamaplite.sh`, or its name on the `PATH`.
#' @param args Character vector of further options, with one word in each element, such as `c("-R", "SNOMEDCT_US")`.
#' @param program String: `"metamap"` or `"metamaplite"`. `NULL` means MetaMapLite if the script's name contains "lite".
#' @param id,text Strings: the columns of `notes` with the ids and the text. Ids must be usable as file names.
#' @param ascii Flag: convert the text to ASCII, which MetaMap needs before its 2020 release? Accents are dropped,
#'   and characters with no likeness become `?`, in the same way in every locale.
#' @param timeout Number: the seconds allowed for one note, after which its process is stopped. A note that overruns
#'   in a batch gets as long again alone. May be `Inf`.
#' @param threads Whole number: how many processes to run at once. The default is the option `cuiselect.threads`, or
#'   else every available core.
#' @param batch_size Whole number: the most notes to give one MetaMapLite process. MetaMap always gets one.
#' @return A data frame with a row per note: `id`, `status` (`"done"`, `"skipped"` or `"failed"`), `reason` for a
#'   failure, and `file`. Failures also raise one warning.
#' @seealso [read_mmi()] to read `out_dir`.
#' @examplesIf .Platform$OS.type == "unix" && requireNamespace("processx", quietly = TRUE)
#' # A stand-in that finds one concept in every note. Give the path of your MetaMap in its place.
#' command <- tempfile("stand-in")
#' writeLines(c(
#'   "#!/bin/sh",
#'   "echo 'USER|MMI|5.18|Fever|C0015967|[sosy]|[\"Fever\"-tx-1-\"fever\"-noun-0]|TX|0/5|' > \"$5\"",
#'   "echo \"'EOT'.\" >> \"$5\""
#' ), command)
#' Sys.chmod(command, "700")
#'
#' out_dir <- tempfile("mmi")
#' run_metamap(c(first = "Fever.", second = "Fever again."), out_dir, command, threads = 2)
#' list.files(out_dir)
#' @export
run_metamap <- function(notes, out_dir, command, args = character(), program = NULL, id = "note_id", text = "text",
                        ascii = TRUE, timeout = 600, threads = default_threads(), batch_size = 100) {
  rlang::check_installed("processx", "to run MetaMap.")
  notes <- as_named_notes(notes, id, text)
  check_string(out_dir)
  out_dir <- trim_path(out_dir)
  check_flag(ascii)
  check_threads(threads)
  check_number(batch_size, min = 1, whole = TRUE)
  check_number(timeout, min = 0, open = TRUE, inf_ok = TRUE)
  tool <- metamap_tool(command, args, program)

  # MetaMap's processes inherit the mask.
  mask <- Sys.umask("077")
  withr::defer(Sys.umask(mask))
  dir.create(out_dir, showWarnings = FALSE, recursive = TRUE)
  trial <- tempfile(".trial", out_dir)
  if (!file.create(trial, showWarnings = FALSE) || !file.remove(trial)) {
    cli::cli_abort("Cannot write to the folder {.file {out_dir}}.")
  }
  files <- file.path(out_dir, sprintf("%s.mmi", names(notes)))
  skipped <- file.exists(files)
  reason <- rep(NA_character_, length(notes))
  reason[!skipped] <- run_note_queue(notes[!skipped], files[!skipped], tool, ascii, timeout, threads, batch_size)

  failed <- !is.na(reason)
  if (any(failed)) {
    cli::cli_warn(c(
      "{sum(failed)} of {length(notes)} note{?s} failed: {some_cells(names(notes)[failed])}.",
      x = "The first: {reason[failed][1]}",
      i = "The result gives each reason. The same call again retries only these."
    ))
  }
  result <- data.frame(
    id = names(notes), status = ifelse(skipped, "skipped", ifelse(failed, "failed", "done")), reason = reason,
    file = replace(files, failed, NA)
  )
  structure(result, class = c("metamap_run", "data.frame"))
}

as_named_notes <- function(notes, id, text, call = caller_env()) {
  if (is.data.frame(notes)) {
    check_string(id, call = call)
    check_string(text, call = call)
    absent <- setdiff(c(id, text), names(notes))
    if (length(absent) > 0) {
      cli::cli_abort(c(
        "{.arg notes} lacks the {cli::qty(absent)}column{?s} {some_names(absent)}.",
        i = "Name its columns with {.arg id} and {.arg text}; it has {some_cells(names(notes), 20)}."
      ), call = call)
    }
    notes <- stats::setNames(as.character(notes[[text]]), as_id(notes[[id]], id, call))
  }
  if (!is.character(notes) || is.null(names(notes))) {
    cli::cli_abort("{.arg notes} must be a data frame, or a character vector named by id.", call = call)
  }
  ids <- valid_text(as_utf8(names(notes)))
  forbidden <- if (.Platform$OS.type == "windows") "[/\\\\[:cntrl:]<>:\"|?*]" else "[/\\\\[:cntrl:]]"
  unusable <- is.na(ids) | !nzchar(ids) | startsWith(ids, ".") | grepl(forbidden, ids) | nchar(ids, "bytes") > 200
  if (any(unusable)) {
    cli::cli_abort(c(
      "{sum(unusable)} id{?s} cannot name a file, first that of note {which.max(unusable)}.",
      i = "An id has 1 to 200 bytes, no leading dot, and no slash or other character that file names forbid."
    ), call = call)
  }
  # Windows and macOS do not tell file names apart by case.
  repeated <- unique(ids[duplicated(fold_case(ids))])
  if (length(repeated) > 0) {
    cli::cli_abort("Each note needs its own id, ignoring case; repeated: {some_cells(repeated)}.", call = call)
  }
  as_utf8(notes)
}

#' @method print metamap_run
#' @export
print.metamap_run <- function(x, ...) {
  counts <- format_count(tabulate(match(x$status, c("done", "skipped", "failed")), 3))
  print_text("MetaMap run: ", counts[1], " done, ", counts[2], " skipped as already done, ", counts[3], " failed.")
  failures <- x[x$status == "failed", c("id", "reason")]
  failures$reason <- strtrim(failures$reason, 55)
  print_top(failures)
  invisible(x)
}

#' @export
tidy.metamap_run <- function(x, ...) {
  as.data.frame(x)
}

#' @export
`[.metamap_run` <- function(x, ...) {
  as.data.frame(x)[...]
}
