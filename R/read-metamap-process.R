# One MetaMap or MetaMapLite process, and its input.

# Both programs put their input's name in each record. This one is a placeholder to read_mmi(), which then takes the
# document's id from the name of the MMI file.
placeholder_id <- "00000000"

metamap_tool <- function(command, args, program, call = caller_env()) {
  check_string(command, call = call)
  path <- if (utils::file_test("-f", command)) command else Sys.which(command)
  if (!utils::file_test("-f", path)) {
    refuse_command(command, call)
  }
  check_value(args, are_strings(args), "a character vector", call = call)
  program <- program %||% if (grepl("lite", fold_case(basename(path)), fixed = TRUE)) "metamaplite" else "metamap"
  lite <- rlang::arg_match(program, c("metamap", "metamaplite"), error_call = call) == "metamaplite"
  own <- if (lite) "--outputformat=mmi" else c("-N", "-E", "--silent")
  # MetaMap's options are toggles, so none of ours may be given twice.
  args <- args[!args %in% c(own, "--fielded_mmi_output", "--indicate_citation_end")]
  list(path = normalizePath(path), args = c(own, args), lite = lite)
}

refuse_command <- function(command, call) {
  cli::cli_abort(c(
    "{.arg command} is not a program that can be run: {.file {command}}.",
    i = "Give the path of the start script alone, and its options in {.arg args}. You need permission to run it."
  ), call = call)
}

#' Keep MetaMapLite from logging notes in its own folder, as 3.6.2rc3 to rc6 do, until `envir` ends
#'
#' Its script names a log4j configuration on Java's command line, which only `_JAVA_OPTIONS` overrides.
#' @param scratch String: a folder for the configuration.
#' @return The environment variables for the process, as processx takes them.
#' @noRd
local_no_lite_log <- function(tool, scratch, call, envir = parent.frame()) {
  configuration <- file.path(normalizePath(scratch, "/"), "log4j2.xml")
  write_whole("<Configuration><Loggers><Root level=\"off\"/></Loggers></Configuration>", configuration, call)
  address <- paste0("file:///", utils::URLencode(sub("^/", "", configuration), repeated = TRUE))
  # For a script that sets the variable itself. Each run starts the log afresh, so a changed one holds only our notes.
  log <- file.path(dirname(tool$path), "logs", "MetaMapLiteDebug.log")
  state <- function() file.info(log, extra_cols = FALSE)[c("size", "mtime")]
  before <- state()
  withr::defer(if (!identical(state(), before)) unlink(log, expand = FALSE), envir)
  ours <- paste0("-D", c("log4j", "log4j2"), ".configurationFile=", gsub("'", "%27", address, fixed = TRUE))
  c("current", `_JAVA_OPTIONS` = trimws(paste(c(Sys.getenv("_JAVA_OPTIONS"), ours), collapse = " ")))
}

# Common in notes, and not in ICU's table of likenesses.
ascii_signs <- list(
  from = c("\u00b5", "\u03bc", "\u2264", "\u2265", "\u00d7", "\u2022"), to = c("u", "u", "<=", ">=", "x", "*")
)

as_ascii <- function(text) {
  text <- stringi::stri_replace_all_fixed(text, ascii_signs$from, ascii_signs$to, vectorize_all = FALSE)
  text <- stringi::stri_trans_general(text, "Latin-ASCII; NFKC; Latin-ASCII")
  stringi::stri_replace_all_regex(text, "[^\\x00-\\x7f]", "?")
}

#' A note as the lines of an input file
#' @noRd
metamap_input <- function(note, ascii) {
  if (ascii && !stringi::stri_enc_isascii(note)) {
    note <- as_ascii(note)
  }
  lines <- gsub("[\x01-\x1f\x7f]", " ", strsplit(note, "\r\n|\r|\n")[[1]])
  # MetaMap takes a paragraph that opens with a dot or "PMID-" for a fielded citation, not for text.
  opens <- c(TRUE, !grepl("[^ ]", lines))[seq_along(lines)]
  lines[opens] <- sub("^( *(PM[iI]D|U[iI]) *)-", "\\1:", sub("^\\.", " .", lines[opens]), ignore.case = TRUE)
  c(lines, "")
}

#' @param notes Character vector: one note, or for MetaMapLite a batch. Each gets a folder inside `folder`.
#' @return An environment: the `process`, the notes' `folders` and `inputs`, how many of them are `saved`, and when
#'   the last one `began`.
#' @noRd
start_metamap <- function(tool, notes, ascii, folder, call) {
  folders <- file.path(folder, seq_along(notes))
  files <- file.path(folders, paste0(placeholder_id, ".txt"))
  inputs <- lapply(notes, metamap_input, ascii)
  for (k in seq_along(notes)) {
    dir.create(folders[k], recursive = TRUE)
    write_whole(inputs[[k]], files[k], call)
  }
  if (length(notes) > 1) {
    files <- paste0("--filelistfn=", write_whole(files, file.path(folder, "list"), call))
  }
  log <- file.path(folder, "log")
  process <- tryCatch(
    processx::process$new(
      tool$path, c(tool$args, files, if (!tool$lite) file.path(folders, "output.mmi")),
      stdout = log, stderr = "2>&1", wd = if (tool$lite) dirname(tool$path), env = tool$env, poll_connection = TRUE
    ),
    error = function(error) refuse_command(tool$path, call)
  )
  rlang::new_environment(list(
    process = process, folder = folder, folders = folders, log = log, inputs = inputs, saved = 0, outputs = 0,
    began = elapsed_seconds()
  ))
}

elapsed_seconds <- function() {
  proc.time()[["elapsed"]]
}

# The start scripts run the real program as a child.
stop_metamap <- function(run) {
  run$process$kill_tree()
  run$process$kill()
  unlink(run$folder, recursive = TRUE)
}

# MetaMapLite names its own output, differently in different releases.
metamap_output <- function(folder) {
  output <- list.files(folder, "\\.mmi$", full.names = TRUE)
  if (length(output) == 1) output
}

#' Move the sound result of the run's note `k` to `file`
#' @param status Whole number: the exit status, or 0 if the process has gone on to the next note.
#' @param log Character vector: what it has printed.
#' @return Why the note failed, or `NA`.
#' @noRd
save_metamap <- function(tool, run, k, file, status, log) {
  output <- metamap_output(run$folders[k])
  lines <- if (!is.null(output)) readLines(output, warn = FALSE)
  reason <- metamap_failure(tool, status, lines, log, run$inputs[[k]])
  if (is.na(reason)) {
    failure <- rlang::catch_cnd(write_whole(readBin(output, "raw", file.size(output)), file), "cuiselect_write_failed")
    if (!is.null(failure)) {
      reason <- "Its MMI file could not be written. Check the free space."
    }
  }
  reason
}
