# The forms that notes come in. Each is handed on a batch at a time, so that memory does not grow with the text.

# About this much text is read before it is tagged.
note_batch_bytes <- 2^24

#' Apply `tag_batch()` to all of `notes`
#' @param tagger The result of `new_tagger()`.
#' @return A list of its results, in order.
#' @noRd
over_notes <- function(notes, tagger, id, text, encoding, threads, call = caller_env()) {
  check_encoding(encoding, call)
  check_string(id, null_ok = TRUE, call = call)
  check_string(text, call = call)
  spread <- function(items, fun, ...) {
    # Each piece takes the index with it, so there is one for each worker.
    workers <- if (planned_pieces() > 0) future::nbrOfWorkers() else 1
    over_workers(
      items, fun, tagger = tagger, ..., threads = threads, label = "Finding concepts",
      grain = max(1, ceiling(length(items) / workers)), call = call
    )
  }
  is_path <- is.character(notes) && is.null(names(notes))
  if (is_path) {
    check_not_text(notes, call = call)
  }
  batches <- if (!is_path) {
    spread(named_texts(notes, id, text, function(row) sprintf("row %d", row), call), tag_batch)
  } else if (is_table_file(notes, c(id, note_ids, text), encoding)) {
    job <- new_job(threads, call = call)
    tag_rows <- function(rows) {
      place <- function(row) sprintf("line %.0f of %s", attr(rows, "lines")[row], some_files(notes))
      tag_batch(named_texts(rows, id, text, place, call), tagger, job)
    }
    read_table(notes, c(id %||% note_ids, text), encoding, tag_rows, verbatim = text, what = "notes", call = call)
  } else {
    unlist(spread(note_files(notes, id, call), tag_files, encoding = encoding), recursive = FALSE)
  }
  ids <- gather_batches(batches, "ids")
  if (length(ids) == 0) {
    cli::cli_abort("{.arg notes} has no notes.", call = call)
  }
  if (anyDuplicated(ids)) {
    cli::cli_abort(c(
      "Each note needs its own id; repeated: {some_cells(repeated_values(ids))}.",
      i = "Name the notes' own column in {.arg id}. {.code cui_data(unit =)} then pools an admission's notes."
    ), call = call)
  }
  batches
}

note_ids <- c("note_id", "doc_id", "row_id", "id")

# A .txt file is a table if it has a header: bare names, of which one is a column that is wanted.
is_table_file <- function(path, columns, encoding) {
  is_file <- length(path) == 1 && utils::file_test("-f", path)
  if (!is_file || !grepl("\\.txt$", fold_case(path))) {
    return(is_file)
  }
  top <- readLines(withr::local_connection(file(path, encoding = encoding)), 10, warn = FALSE, skipNul = TRUE)
  cells <- strsplit(gsub("\"", "", valid_text(top), fixed = TRUE), "[,;\t|]")
  is_header <- function(line) {
    length(line) > 1 && any(fold_name(line) %in% fold_name(columns)) && !any(grepl("^ |(\\S+ ){3}|[.:]$", line))
  }
  any(vapply(cells, is_header, NA))
}

#' @param notes A data frame or a named character vector.
#' @param place Function from a note's number to where it is, for a message.
#' @return A character vector of UTF-8, named by id.
#' @noRd
named_texts <- function(notes, id, text, place, call) {
  if (is.data.frame(notes)) {
    id <- id %||% c(intersect(note_ids, fold_name(names(notes))), "note_id")[1]
    column <- function(name) notes[[find_column(name, names(notes), call, "notes")]]
    ids <- as_id(column(id), id, call)
    notes <- if (is.factor(column(text))) as.character(column(text)) else column(text)
  } else {
    ids <- if (is.character(notes)) as_id(names(notes), "names", call)
  }
  if (!is.character(notes)) {
    cli::cli_abort(c(
      "The text of {.arg notes} must be character; it is a {class(notes)[1]}.",
      i = "Give a data frame, a character vector named by id, a table file or a folder of text files."
    ), call = call)
  }
  notes <- as_utf8(as.vector(notes))
  problems <- list(
    "no id" = is.na(ids), "text that is NA. Remove those, or write \"\" for a note that is truly empty" = is.na(notes),
    "text that is not UTF-8. Name its encoding when it is read, often \"windows-1252\"" = !validUTF8(notes),
    "text past the limit of 256 MiB" = nchar(notes, "bytes") > max_text_bytes
  )
  for (problem in names(Filter(any, problems))) {
    rows <- which(problems[[problem]])
    cli::cli_abort(
      "{length(rows)} note{?s}, first on {place(rows[1])}, {cli::qty(length(rows))}{?has/have} {problem}.", call = call
    )
  }
  rlang::set_names(notes, valid_text(ids))
}

#' @param id `"folder"` to put each file's folder in its id.
#' @return A character vector of paths, named by id.
#' @noRd
note_files <- function(paths, id, call) {
  if (length(paths) > 0 && !any(file.exists(paths))) {
    cli::cli_abort(c(
      "{.arg notes} names no file or folder: {some_absent_files(paths)}.",
      i = "If it is the notes themselves, name them by id."
    ), call = call)
  }
  files <- find_output_files(paths, call)
  is_note <- grepl("(\\.te?xt|^[^.]*|\\.[0-9]+)(\\.gz)?$", fold_case(basename(files$path)))
  report_foreign_files(files, !is_note, "a text file", "Save each note as {.file .txt}, or give one table.", call)
  paths <- sort(files$path[is_note], method = "radix")
  rule <- if (identical(id, "folder")) "folder" else "file"
  ids <- document_ids(character(length(paths)), seq_along(paths), paths, rule, call = call)
  rlang::set_names(absolute_paths(paths), ids)
}

#' @param paths The result of `note_files()`.
#' @return A list of batches.
#' @noRd
tag_files <- function(paths, tagger, encoding, job) {
  rounds <- split(paths, cumsum(data.table::fcoalesce(file.size(paths), 0) + 1000) %/% note_batch_bytes)
  lapply(seq_along(rounds), function(k) {
    part <- replace(job, "progress", list(function(fraction) job$progress((k - 1 + fraction) / length(rounds))))
    part$progress(0)
    tag_batch(vapply(rounds[[k]], read_note, "", encoding), tagger, part)
  })
}

read_note <- function(path, encoding) {
  read <- cpp_read_text(path, encoding, max_text_bytes)
  problem <- if (!validUTF8(read$text)) "not_text" else read$problem
  if (nzchar(problem)) {
    cli::cli_abort(c(
      "Cannot read {some_files(path)}.", x = c(file_problems, too_long = "It is past the limit of 256 MiB.")[[problem]],
      i = if (problem == "not_text") "Set {.arg encoding}, often to {.val windows-1252} or {.val UTF-16}."
    ), call = NULL)
  }
  read$text
}
