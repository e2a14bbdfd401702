# Delimited text, a chunk at a time. scan() splits the cells, and neither memory nor a temporary file holds the whole.

# Twice the stated limit on a line, since a chunk doubles until it holds a whole one.
max_row_bytes <- 2^26
line_end <- charToRaw("\n")

#' @param take Function of each chunk's columns and the line on which each row starts. The first row is the header.
#' @noRd
stream_delimited <- function(path, wanted, encoding, ragged, chunk_bytes, take) {
  file <- cpp_open_lines(enc2native(path.expand(path)), encoding, chunk_bytes)
  withr::defer(cpp_close_lines(file))
  bytes <- next_lines(file, encoding)
  layout <- find_layout(bytes, wanted)
  bytes <- drop_bytes(bytes, layout$offset)
  line <- layout$line
  shape <- NULL
  cli::cli_progress_bar("Reading lines")
  while (length(bytes) > 0) {
    rows <- whole_rows(bytes, layout$separator)
    more <- next_lines(file, encoding)
    if (rows$size > 0) {
      chunk <- scan_rows(rows$bytes, layout$separator, line, shape, ragged)
      take(chunk$cells, chunk$lines)
      shape <- chunk$shape
      line <- chunk$next_line
    } else if (length(more) == 0 || length(bytes) > max_row_bytes) {
      refuse_table(
        sprintf("Line %.0f has a quote that does not close where its cell ends.", line),
        "If the file is cut off, copy it again. If not, close the quote, and double any quote inside a quoted cell."
      )
    }
    bytes <- c(drop_bytes(bytes, rows$size), more)
    cli::cli_progress_update(set = line)
  }
}

drop_bytes <- function(bytes, count) {
  if (count == 0) bytes else bytes[seq.int(count + 1, length.out = length(bytes) - count)]
}

next_lines <- function(file, encoding) {
  read <- cpp_next_lines(file)
  if (nzchar(read$problem)) {
    refuse_table(cli::format_inline(file_problems[[read$problem]]), switch(read$problem,
      not_text = "If it was saved as Unicode text, pass {.code encoding = \"UTF-16\"}. Unpack zip, bzip2 or xz first.",
      bad_gzip = "Copy or download it again."
    ))
  }
  if (length(read$bytes) > max_row_bytes) {
    refuse_table("It has a line longer than the limit of 32 MiB.")
  }
  read$bytes
}

#' @return A list: the `separator`, and the header's `line` and `offset`.
#' @noRd
find_layout <- function(bytes, wanted) {
  if (identical(bytes[1:3], charToRaw("BZh"))) {
    refuse_table("It is compressed with bzip2.", "Unpack it, or use gzip.")
  }
  lines <- readLines(withr::local_connection(rawConnection(bytes)), n = header_reach)
  tried <- expand.grid(separator = c(",", ";", "\t", "|"), line = seq_along(lines), stringsAsFactors = FALSE)
  unquoted <- gsub("\"", "", valid_text(lines), fixed = TRUE)
  best <- tried[best_header(strsplit(unquoted[tried$line], tried$separator, fixed = TRUE), wanted), ]
  list(separator = best$separator, line = best$line, offset = sum(nchar(lines[seq_len(best$line - 1)], "bytes") + 1))
}

#' The rows before the first quoted cell that does not close
#'
#' scan() takes any quote to open a string, so two stray ones would silently swallow the rows between them.
#' @return A list: the `size` that those rows take in `bytes`, and their `bytes` as scan() needs them.
#' @noRd
whole_rows <- function(bytes, separator) {
  opening <- sprintf("(?<![^%s\n]) *\"", separator)
  cell <- sprintf("%s(?:[^\"]++|\"\")*+\" *(?=[%s\n])", opening, separator)
  pattern <- sprintf("%s(*SKIP)(*FAIL)|(%s)|[\"\n]", cell, opening)
  found <- gregexpr(pattern, rawToChar(bytes), perl = TRUE, useBytes = TRUE)[[1]]
  outside <- found[found > 0 & cumsum(attr(found, "capture.start") > 0) == 0]
  size <- max(0, outside[bytes[outside] == line_end])
  stray <- outside[bytes[outside] != line_end & outside < size]
  bytes <- readBin(bytes, "raw", size)
  # Four quotes are a string that holds one, which keeps the inches in 5" tall.
  list(size = size, bytes = if (length(stray) > 0) rep(bytes, replace(rep(1L, size), stray, 4L)) else bytes)
}

#' @param line Number: the line of the file on which `bytes` start.
#' @param shape A list: how many `columns` the header has, and the last that is `named`. `NULL` if it is the first row.
#' @noRd
scan_rows <- function(bytes, separator, line, shape, ragged) {
  read <- function(reader, ...) {
    connection <- withr::local_connection(rawConnection(bytes))
    reader(connection, sep = separator, quote = "\"", blank.lines.skip = FALSE, comment.char = "", ...)
  }
  # A row's count is given at its last line.
  counts <- read(utils::count.fields)
  ends <- which(!is.na(counts))
  lines <- line + c(0, ends[-length(ends)])
  counts <- counts[ends]
  cells <- read(
    scan, what = rep(list(""), max(counts, shape$columns)), nmax = length(ends), fill = TRUE, multi.line = FALSE,
    na.strings = character(), quiet = TRUE, encoding = "UTF-8"
  )
  shape <- shape %||% list(columns = counts[1], named = max(1, which(nzchar(vapply(cells, `[`, "", 1)))))
  is_filled <- function(columns, rows) {
    rows[Reduce(`|`, lapply(columns, function(x) grepl("\\S", x[rows], perl = TRUE, useBytes = TRUE)), FALSE)]
  }
  refuse_rows(
    lines[is_filled(cells[-seq_len(shape$columns)], which(counts > shape$columns))], "more", shape,
    "Put quotes around cells that hold the separator, and give every column a name."
  )
  refuse_rows(
    lines[is_filled(cells, which(!ragged & counts < shape$named))], "fewer", shape,
    "If the file is cut off, copy it again. If not, put quotes around cells that hold a line break."
  )
  list(cells = cells[seq_len(shape$columns)], lines = lines, shape = shape, next_line = line + ends[length(ends)])
}

refuse_rows <- function(lines, more_or_fewer, shape, remedy) {
  if (length(lines) > 0) {
    refuse_table(sprintf(
      "%s %s %s cells than the header's %d, first on line %.0f.", count_of(length(lines), "row"),
      if (length(lines) == 1) "has" else "have", more_or_fewer, shape$columns, lines[1]
    ), remedy)
  }
}
