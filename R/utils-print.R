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

#' Print the top of a table of terms, whose labels get the width that the other columns leave
#' @param term,name Character vectors.
#' @param columns A named list of character vectors.
#' @param heading String: the title of the labels' column.
#' @param prefix,mark Character vectors: what to put before and after each label.
#' @noRd
print_terms <- function(term, name, columns, heading = "term", prefix = "", mark = "", rows = 15) {
  used <- mapply(function(title, text) max(nchar(c(title, utils::head(text, rows)))) + 1, names(columns), columns)
  room <- max(text_width() - sum(used) - 2 - max(0, nchar(mark)) - max(0, nchar(prefix)), 24)
  labels <- cut_text(concept_label(term, name, room - nchar(" (C0000000)")), room)
  print_top(list2DF(c(stats::setNames(list(paste0(prefix, labels, mark, recycle0 = TRUE)), heading), columns)), rows)
}

# Longer lines are hard to read, however wide the console is.
text_width <- function() {
  min(getOption("width"), 100)
}

#' Print a paragraph, wrapped to the console
#' @param ... Strings, pasted together.
#' @noRd
print_text <- function(...) {
  writeLines(strwrap(paste0(...), width = text_width(), exdent = 2))
}

format_count <- function(x) {
  formatC(x, format = "d", big.mark = ",", decimal.mark = ".")
}

count_of <- function(count, noun) {
  paste0(format_count(count), " ", noun, if (count != 1) "s")
}

#' @rawNamespace S3method(as.data.frame, cui_comparison, tidy_frame)
#' @rawNamespace S3method(as.data.frame, cui_data, tidy_frame)
#' @rawNamespace S3method(as.data.frame, cui_dictionary, tidy_frame)
#' @rawNamespace S3method(as.data.frame, cui_matches, tidy_frame)
#' @rawNamespace S3method(as.data.frame, cui_model, tidy_frame)
#' @rawNamespace S3method(as.data.frame, cui_performance, tidy_frame)
#' @rawNamespace S3method(as.data.frame, cui_predictor, tidy_frame)
#' @rawNamespace S3method(as.data.frame, cui_resamples, tidy_frame)
#' @rawNamespace S3method(as.data.frame, cui_selection, tidy_frame)
#' @rawNamespace S3method(as.data.frame, cui_split, tidy_frame)
#' @rawNamespace S3method(as.data.frame, cui_study, tidy_frame)
#' @rawNamespace S3method(as.data.frame, cui_triggers, tidy_frame)
#' @noRd
tidy_frame <- function(x, row.names = NULL, optional = FALSE, ...) {
  tidy(x)
}

# For text with no markup. cli's formatting would cost several times as much as the fit.
inform_plainly <- function(heading, items = character()) {
  width <- getOption("cli.condition_width", getOption("width")) - 2
  lines <- lapply(strwrap(c(heading, items), width, simplify = FALSE), paste, collapse = "\n  ")
  rlang::inform(rlang::set_names(unlist(lines), c("i", rep("*", length(items)))))
}
