# Finding an NLP tool's output files. Every reader shares these rules.

# By the names that src/file_problem.h gives them.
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

#' Refuse a path so long that it may be a note, which R's own warning would quote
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

#' Workers need not share this process's working directory
#' @noRd
absolute_paths <- function(paths) {
  folders <- dirname(paths)
  distinct <- unique(folders)
  paste(normalizePath(distinct, mustWork = FALSE)[match(folders, distinct)], basename(paths), sep = "/")
}
