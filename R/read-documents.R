# Naming the documents in an NLP tool's output files. Every reader shares these rules.

#' Name the documents
#' @param record Character vector: the ids that the files hold, each once a file.
#' @param file Integer vector: the place in `paths` of the file that holds each.
#' @param rule String: `"auto"`, `"file"`, `"record"` or `"folder"`.
#' @param prefixes Character vector: the folder that each file says its note came from, or `""`.
#' @return A character vector like `record`.
#' @noRd
document_ids <- function(record, file, paths, rule, prefixes, call = caller_env()) {
  unquoted <- sub("^(['\"])(.*)\\1$", "\\2", trim_space(record), perl = TRUE)
  id <- sub("(\\.txt?)+$", "", sub("^.*[/\\\\]", "", unquoted, perl = TRUE), ignore.case = TRUE, perl = TRUE)
  has_company <- file %in% file[duplicated(file)]
  by_file <- switch(rule,
    file = ,
    folder = rep(TRUE, length(id)),
    record = !nzchar(id),
    # In a file of many notes, 0 is the first of a series.
    auto = grepl("^(USER|0*|tmp.*|text_.*)$", id, perl = TRUE) & !(has_company & grepl("^0{1,7}$", id))
  )
  if (rule == "auto") {
    warn_of_pooled_placeholders(paths[unique(file[by_file][duplicated(file[by_file])])])
  }
  id[by_file] <- file_ids(paths[file[by_file]])
  if (rule == "folder") {
    id <- paste(valid_text(basename(dirname(absolute_paths(paths[file])))), id, sep = "/")
  } else if (rule != "file") {
    id <- prefixed_if_needed(id, prefixes[file])
  }
  folder <- replace(sub("[^/\\\\]*$", "", unquoted, perl = TRUE), by_file, "")
  check_distinct_documents(id, file, folder, paths, rule, call)
  id
}

#' Put every note's folder before its id, if some id is in two folders
#' @noRd
prefixed_if_needed <- function(id, prefix) {
  if (all(prefix == prefix[match(id, id)])) {
    return(id)
  }
  id <- ifelse(nzchar(prefix), paste(prefix, id, sep = "/"), id)
  cli::cli_inform(
    "Notes in different folders share a name, so ids include the folder: {some_cells(id[nzchar(prefix)], 2)}.",
    class = "cuiselect_prefixed_ids"
  )
  id
}

# In Turkish, `ignore.case` does not pair i with I.
file_ids <- function(paths) {
  sub("(?<=.)(\\.([mx]m[iI]|out|txt|gz|json))+$", "", valid_text(basename(paths)), ignore.case = TRUE, perl = TRUE)
}

warn_of_pooled_placeholders <- function(paths) {
  if (length(paths) > 0) {
    cli::cli_warn(c(
      "Records with different placeholder ids were pooled under their file's name in {some_files(paths)}.",
      i = "If they are different notes, set {.code id = \"record\"}."
    ))
  }
}

check_distinct_documents <- function(id, file, folder, paths, rule, call) {
  first <- match(id, id)
  clashes <- which(file != file[first])
  if (length(clashes) > 0) {
    clash <- sort(id[clashes], method = "radix")[1]
    holders <- paths[sort(unique(file[id == clash]))]
    cli::cli_abort(c(
      "The document id {some_cells(clash)} is in more than one file: {some_files(holders)}.",
      x = if (any(id[clashes] != clash)) "So are {length(unique(id[clashes])) - 1} more.",
      i = if (rule != "folder" && !anyDuplicated(dirname(holders))) {
        "If each folder has its own notes, as with a folder for each patient, set {.code id = \"folder\"}."
      },
      i = if (rule %in% c("file", "folder") || anyDuplicated(file_ids(holders))) {
        "If they are different notes, give the files different names. If they are one note, read only one of them."
      } else {
        "If they are different notes, set {.code id = \"file\"}. If they are one note, read only one of them."
      }
    ), call = call)
  }
  clashes <- which(folder != folder[first])
  if (length(clashes) > 0) {
    clash <- clashes[order(id[clashes], method = "radix")[1]]
    cli::cli_abort(c(
      "{some_files(paths[file[clash]])} has notes from different folders with the one id {some_cells(id[clash])}.",
      i = "An id does not include its folder. Give the notes different names, without slashes."
    ), call = call)
  }
}
