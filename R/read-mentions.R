# From what any reader found to the table of mentions.
#
# A reader returns a batch for each run of consecutive files. It is a list of:
# - `files`: columns with an element a file, for the reader's own reports;
# - `file` and `id`: each distinct id in each file, as written, with the file's place in the batch;
# - `cui`, `name` and `semtypes`: the entries;
# - `trigger`: the distinct matched texts;
# - `rows`: an integer matrix with a column a mention. It holds the places, from 0, of its id, entry and trigger; its
#   `context_code()`; and its count.

# In the order of src/core/mentions/context.h.
mention_flags <- c("negated", "other_person", "hypothetical", "historical")

#' A mention's flags as one number: a digit each in base 4, which is 0, 1, or 2 for unknown
#' @param flags A list of logical vectors, one for each of `mention_flags`.
#' @noRd
context_code <- function(flags) {
  Reduce(function(code, flag) 4L * code + data.table::fcoalesce(as.integer(flag), 2L), flags, 0L)
}

#' Check the arguments that all readers share
#' @return The abbreviations of `semtypes`; none if it is `NULL`.
#' @noRd
check_reading <- function(semtypes, encoding, triggers, call = caller_env()) {
  check_encoding(encoding, call)
  check_flag(triggers, call = call)
  if (is.null(semtypes)) character() else check_semtypes(semtypes, call = call)
}

gather_batches <- function(batches, field) {
  unlist(lapply(batches, `[[`, field), use.names = FALSE)
}

#' The `files` of all batches, as one table
#' @noRd
file_summaries <- function(batches) {
  data.table::rbindlist(lapply(batches, `[[`, "files"))
}

#' The place among all files of the file of each id
#' @noRd
batch_files <- function(batches) {
  sizes <- vapply(batches, function(batch) length(batch$files[[1]]), 0L)
  unlist(Map(function(batch, before) batch$file + before, batches, cumsum(sizes) - sizes))
}

#' @param paths Character vector: the files of all batches.
#' @param usable Logical vector: the files that stand for documents. One that holds no id is a document with no concept.
#' @param rule String: see `document_ids()`.
#' @param flags Character vector: those of `mention_flags` that the format has.
#' @param prefixes Character vector: the folder that each file says its note came from, or `""`.
#' @noRd
mentions_table <- function(batches, paths, usable, rule, triggers, threads, flags = "negated",
                           prefixes = character(length(paths)), call = caller_env()) {
  text <- function(field) valid_text(gather_batches(batches, field))
  file <- batch_files(batches)
  empty <- empty_documents(paths, usable, file)
  file <- c(file, empty)
  record <- c(text("id"), character(length(empty)))
  id <- rep(NA_character_, length(file))
  id[usable[file]] <- document_ids(record[usable[file]], file[usable[file]], paths, rule, prefixes, call)
  documents <- sorted_factor(id)

  entries <- list(cui = text("cui"), name = text("name"), semtypes = standard_semtypes(text("semtypes")))
  entries <- lapply(entries, sorted_factor)
  ranked <- order(entries$cui, entries$name, entries$semtypes, method = "radix")
  matched <- if (triggers) sorted_factor(text("trigger"))

  by_batch <- function(codes, field) {
    sizes <- lengths(lapply(batches, `[[`, field))
    Map(function(size, before) .subset(codes, before + seq_len(size)), sizes, cumsum(sizes) - sizes)
  }
  coded <- Map(
    list, rows = lapply(batches, `[[`, "rows"), documents = by_batch(documents, "id"),
    entries = by_batch(order(ranked), "cui"), triggers = if (triggers) by_batch(matched, "trigger") else 1L
  )
  list2DF(cpp_pool_batches(
    coded, levels(documents), lapply(entries, `[`, ranked), levels(matched),
    rlang::set_names(match(flags, mention_flags), flags), new_job(threads, call = call)
  ))
}

#' @param semtypes The result of `check_reading()`.
#' @return `mentions`.
#' @noRd
warn_if_filtered_out <- function(mentions, semtypes) {
  if (length(semtypes) > 0 && nlevels(mentions$cui) == 0) {
    cli::cli_warn(c(
      "No mention has any of the {.arg semtypes} {.val {semtypes}}, so every document is empty.",
      i = "Read the files without {.arg semtypes} to see which types they have."
    ), class = "cuiselect_no_mentions")
  }
  mentions
}

#' The usable files that hold no id. An empty note that lies beside its own output is not a second document.
#' @noRd
empty_documents <- function(paths, usable, file) {
  empty <- setdiff(which(usable), file)
  notes <- empty[grepl("\\.txt$", paths[empty], useBytes = TRUE)]
  if (length(notes) == 0) {
    return(empty)
  }
  setdiff(empty, notes[file_ids(paths[notes]) %in% file_ids(paths[setdiff(which(usable), notes)])])
}
