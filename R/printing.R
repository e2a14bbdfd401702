# What every print method shares.

#' Print the top of a table, and say how much is left
#' @param table A data frame, already formatted for reading.
#' @param rows Whole number: the most rows to show.
#' @param more String: how to see the rest.
#' @noRd
print_top <- function(table, rows = 15, more = "tidy()") {
  if (nrow(table) > 0) {
    print(utils::head(as.data.frame(table), rows), row.names = FALSE, right = FALSE)
  }
  if (nrow(table) > rows) {
    cat(sprintf("... and %s more; see %s.\n", format_count(nrow(table) - rows), more))
  }
}

#' Print a paragraph, wrapped to the console
#' @param ... Strings, pasted together.
#' @noRd
print_text <- function(...) {
  writeLines(strwrap(paste0(...), width = min(getOption("width"), 100), exdent = 2))
}

format_count <- function(x) {
  formatC(x, format = "d", big.mark = ",")
}

count_of <- function(count, noun) {
  paste0(format_count(count), " ", noun, if (count != 1) "s")
}
