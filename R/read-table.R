# Tables as people save them: delimited text or a workbook. Every cell is read as text, so that no id is altered.

# How R, spreadsheets, databases, SAS and Stata write a missing value.
missing_cells <- c("", "NA", "N/A", "n/a", "#N/A", "NULL", "NaN", "nan", "\\N", ".")

# The header is looked for in this many lines.
header_reach <- 100

#' Read a table a chunk of rows at a time
#' @param path String: an existing file.
#' @param wanted Character vector: the names of the columns needed, which tell the header from a title above it.
#' @param reduce Function of one chunk: a data frame of trimmed character columns, with `NA` for missing cells. Its
#'   attribute `lines` has the line on which each row starts.
#' @param verbatim Character vector: the columns, such as a note's text, whose cells are left exactly as they are.
#' @param as_written Character vector: the columns in which "NA" and the like are text.
#' @param ragged Flag: may a row of text stop short of the header's last column?
#' @param what String: what to call the file in an error.
#' @param chunk_bytes Whole number: about how much text makes a chunk.
#' @return A list of the results of `reduce`; at least one.
#' @noRd
read_table <- function(path, wanted, encoding = "UTF-8", reduce = identity, verbatim = character(), ragged = FALSE,
                       what = "table", chunk_bytes = 2^20, as_written = character(), call = caller_env()) {
  check_encoding(encoding, call)
  results <- list()
  header <- NULL
  take <- function(cells, lines) {
    header <<- header %||% trim_space(valid_text(vapply(cells, `[`, "", 1)))
    results[[length(results) + 1]] <<- reduce(tidy_cells(cells, lines, header, wanted, verbatim, as_written))
  }
  tryCatch(
    if (fold_case(tools::file_ext(path)) %in% c("xlsx", "xlsm", "xls")) {
      rlang::check_installed("readxl", "to read an Excel file.", call = call)
      cells <- workbook_cells(path, wanted)
      take(cells, seq_along(cells[[1]]))
    } else {
      stream_delimited(path, wanted, encoding, ragged, chunk_bytes, take)
    },
    cuiselect_bad_table = function(problem) {
      cli::cli_abort(
        c("Cannot read the {what} {.file {path}}.", x = "{problem$cause}", i = problem$remedy), call = call
      )
    }
  )
  results
}

#' @param cause String: what is wrong, without quoting the file.
#' @param remedy String: a cli template.
#' @noRd
refuse_table <- function(cause, remedy = NULL) {
  rlang::abort(cause, class = "cuiselect_bad_table", cause = cause, remedy = remedy)
}

#' @param cells A list of character vectors, one a column.
#' @param lines Numeric vector: the line on which each row starts.
#' @noRd
tidy_cells <- function(cells, lines, header, wanted, verbatim, as_written) {
  for (k in which(!fold_name(header) %in% fold_name(verbatim))) {
    garbled <- lines[!validUTF8(cells[[k]])]
    # Bytes of another encoding do no harm in a column that is not used.
    if (length(garbled) > 0 && fold_name(header[k]) %in% fold_name(wanted)) {
      refuse_table(
        sprintf("Line %.0f is not UTF-8 text, in the column %s.", garbled[1], header[k]),
        "Name its {.arg encoding}. Excel on Windows often saves as {.val windows-1252}."
      )
    }
    cells[[k]] <- per_distinct(cells[[k]], function(x) trim_space(gsub("\n", " ", valid_text(x), fixed = TRUE)))
  }
  # Files joined end to end repeat their header.
  repeats <- function(column, name) {
    is_short <- nchar(column, "bytes") <= nchar(name, "bytes") + 8
    replace(is_short, is_short, per_distinct(column[is_short], function(x) trim_space(valid_text(x)) == name))
  }
  is_verbatim <- fold_name(header) %in% fold_name(verbatim)
  is_header <- Map(
    function(column, name, as_is) if (as_is) repeats(column, name) else column == name, cells, header, is_verbatim
  )
  is_header <- Reduce(`&`, is_header[nzchar(header)])
  keep <- !is_header & Reduce(`|`, lapply(cells, nzchar))
  cells <- Map(function(column, as_is) {
    replace(column, if (!as_is) column %in% missing_cells, NA)[keep]
  }, cells, fold_name(header) %in% fold_name(c(verbatim, as_written)))
  structure(list2DF(rlang::set_names(cells, header)), lines = lines[keep])
}

#' Which row has the most of the wanted names? Failing any, the fullest.
#' @param rows A list of character vectors.
#' @noRd
best_header <- function(rows, wanted) {
  found <- vapply(rows, function(cells) sum(fold_name(wanted) %in% fold_name(cells[nchar(cells, "bytes") < 1000])), 0L)
  filled <- vapply(rows, function(cells) sum(grepl("\\S", cells, perl = TRUE, useBytes = TRUE)), 0L)
  if (all(filled == 0)) {
    refuse_table("It is empty.")
  }
  which.max(if (any(found > 0)) found else filled)
}

#' A whole table, with `wanted` as in `read_table()`
#' @param whole Flag: keep the columns that are not `wanted` too?
#' @return A data frame of character columns.
#' @noRd
read_whole_table <- function(path, wanted, encoding, what, call, whole = TRUE) {
  check_not_text(path, call = call)
  if (!utils::file_test("-f", path)) {
    cli::cli_abort("Cannot find the {what}: {some_absent_files(path)}.", call = call)
  }
  reduce <- function(rows) if (whole) rows else rows[fold_name(names(rows)) %in% fold_name(wanted)]
  chunks <- read_table(path, wanted, encoding, reduce, ragged = TRUE, what = what, call = call)
  list2DF(lapply(data.table::rbindlist(chunks, use.names = FALSE), plain_whole_numbers)) |>
    rlang::set_names(names(chunks[[1]]))
}

# Spreadsheets and pandas write the whole number 1 as 1.0, 1,00 or 1.00E+00.
plain_whole_numbers <- function(column) {
  plain <- sub("(([.,]0+)?[Ee]\\+00?|[.,]00?)$", "", column, perl = TRUE)
  if (all(is.na(column) | grepl("^[0-9]+$", plain, perl = TRUE))) plain else column
}

find_column <- function(name, names, call, arg = "labels") {
  position <- which(names == name)
  if (length(position) == 0) {
    position <- which(fold_name(names) == fold_name(name))
  }
  if (length(position) != 1) {
    cli::cli_abort(c(
      "{.arg {arg}} must have one column named {some_names(name)}; it has {length(position)}.",
      # A number for a name means that the first row is a patient's.
      i = if (any(grepl("^X?[0-9.]+$", names))) "Does it lack a header?" else "Its columns are {some_cells(names, 20)}."
    ), call = call)
  }
  position
}

#' A data frame, or a file's table
#' @param whole Flag: keep a file's other columns too?
#' @noRd
as_table <- function(table, wanted, encoding, arg, call, whole = TRUE, what = paste("table of", arg)) {
  if (rlang::is_string(table)) {
    return(read_whole_table(table, wanted, encoding, what, call, whole))
  }
  check_value(table, is.data.frame(table), "a data frame or a file's path", arg = arg, call = call)
  new_table(c(table), nrow(table))
}
