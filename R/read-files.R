# Finding an NLP tool's output files, and naming the documents in them. Every reader shares these rules.

# By the names that src/read_files.cpp gives them.
file_problems <- c(
  not_text = "It holds bytes that are not {encoding} text.",
  unreadable = "It is not a regular file that you have permission to read.",
  bad_gzip = "The gzip data are cut off or damaged.",
  expands_too_far = "It expands past the limit of 64 MiB plus 100 times its size."
)

check_encoding <- function(encoding, call = caller_env()) {
  check_string(encoding, call = call)
  is_known <- is.null(rlang::catch_cnd(iconv("", encoding, "UTF-8"), "error"))
  check_value(encoding, is_known, "one of {.fn iconvlist}", call = call)
}

#' Drop a closing slash or backslash, with which Windows does not find a folder. A root keeps its own.
#' @noRd
trim_path <- function(path) {
  sub("(?<=[^:/\\\\])[/\\\\]+$", "", path, perl = TRUE)
}

#' R's own warning about a path that is too long would quote it
#' @noRd
check_not_text <- function(path, arg = caller_arg(path), call = caller_env()) {
  if (any(nchar(path, "bytes") > 1000)) {
    cli::cli_abort(c(
      "{.arg {arg}} has what looks like text, not a file's name.", i = "Notes themselves must be named by their ids."
    ), call = call)
  }
}

#' @param path Character vector of files and folders.
#' @return A list: `path`, `size` and `named` (was it named outright?), with an element a file; and `hidden`, the paths
#'   of the hidden files in those folders.
#' @noRd
find_output_files <- function(path, call = caller_env()) {
  if (!are_strings(path, min.len = 1)) {
    cli::cli_abort("{.arg path} must name files or folders; it is {describe_value(path)}.", call = call)
  }
  check_not_text(path, call = call)
  path <- enc2native(path.expand(trim_path(unname(path))))
  absent <- path[!file.exists(path)]
  if (length(absent) > 0) {
    cli::cli_abort("{.arg path} names what does not exist: {some_absent_files(absent)}.", call = call)
  }
  is_folder <- dir.exists(path)
  inside <- lapply(path[is_folder], list.files, all.files = TRUE, recursive = TRUE, include.dirs = TRUE)
  found <- c(path[!is_folder], paste(rep(path[is_folder], lengths(inside)), unlist(inside), sep = "/"))
  hidden <- c(logical(sum(!is_folder)), grepl("(^|/)\\.", unlist(inside), perl = TRUE, useBytes = TRUE))
  info <- file.info(found, extra_cols = FALSE)
  is_file <- !info$isdir %in% TRUE

  folders <- c(path[is_folder], found[!is_file & !hidden])
  # Even an empty folder lists "." and "..". file.access() would refuse Windows network drives that can be read.
  closed <- Filter(function(folder) length(list.files(folder, all.files = TRUE)) == 0, setdiff(folders, dirname(found)))
  if (length(closed) > 0) {
    cli::cli_abort("Cannot open the folder {some_files(closed)}. Check its permissions.", call = call)
  }
  keep <- which(is_file & !hidden)
  if (length(path) > 1) {
    keep <- keep[!duplicated(normalizePath(found[keep], mustWork = FALSE))]
  }
  if (length(keep) == 0) {
    cli::cli_abort("There are no files in {some_files(path)}.", call = call)
  }
  list(
    path = found[keep], size = data.table::fcoalesce(info$size[keep], 0), named = keep <= sum(!is_folder),
    hidden = found[is_file & hidden]
  )
}

#' Refuse the files named outright that are not a tool's output, and report those that were found in folders
#' @param files The result of `find_output_files()`.
#' @param foreign Logical vector: the files that are not.
#' @param format String: what the files should be.
#' @param hint String: a cli template that says what else to try.
#' @noRd
report_foreign_files <- function(files, foreign, format, hint, call = caller_env()) {
  refused <- files$path[foreign & (files$named | all(foreign))]
  if (length(refused) > 0) {
    cli::cli_abort(c(
      "{length(refused)} file{?s} {?is/are} not {format}: {some_files(refused)}.", i = hint
    ), call = call)
  }
  passed <- c(files$path[foreign], files$hidden)
  if (length(passed) > 0) {
    cli::cli_inform(
      "Passed over {length(passed)} file{?s} that {?is/are} hidden or not {format}: {some_files(passed)}.",
      class = "cuiselect_passed_over", files = passed
    )
  }
}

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

#' Workers need not share this process's working directory
#' @noRd
absolute_paths <- function(paths) {
  folders <- dirname(paths)
  distinct <- unique(folders)
  paste(normalizePath(distinct, mustWork = FALSE)[match(folders, distinct)], basename(paths), sep = "/")
}
