# What a message may repeat of the user's input. Any of it may be a note, given in another argument's place.

describe_value <- function(x) {
  if (rlang::is_string(x) && is_prose(x)) {
    return("some text")
  }
  if (is.null(x) || is.atomic(x) && length(x) == 1 && !is.object(x)) {
    return(deparse1(unname(x), control = NULL))
  }
  if (is.list(x) && is.object(x)) {
    return(paste("a", class(x)[1]))
  }
  sprintf("a %s of length %d", class(x)[1], length(x))
}

#' The first few values, quoted, for a message
#' @noRd
some_of <- function(x, shown = 5) {
  quoted <- encodeString(as.character(utils::head(x, shown)), quote = "\"")
  more <- if (length(x) > shown) sprintf(" and %s more", format_count(length(x) - shown))
  paste0(toString(cut_text(quoted, 60)), more)
}

#' The same for a table's ids, cells and column names, which hold notes when the wrong column or row was taken for them
#' @noRd
some_cells <- function(x, shown = 5) {
  if (any(is_free_text(utils::head(x, shown)))) not_shown else some_of(x, shown)
}

#' Is each string too long or too wordy for an id or a name? `read.csv()` turns the spaces in a name into dots.
#' @noRd
is_free_text <- function(x) {
  signs <- c("^.{65}", "\n", "\\S\\s+\\S+\\s+\\S", "\\w\\s\\w+[.!?]", "([A-Za-z]{2}\\.+[A-Za-z0-9]*){2}[A-Za-z]")
  grepl(paste(signs, collapse = "|"), x, perl = TRUE, useBytes = TRUE)
}

#' `some_of()` for names that the user typed, which may have more words than an id
#' @noRd
some_names <- function(x) {
  if (any(is_prose(x))) not_shown else some_of(x)
}

#' Has each string a line break, or over four words?
#' @noRd
is_prose <- function(x) {
  grepl("\n|(\\S+\\s+){4}\\S", x, perl = TRUE, useBytes = TRUE)
}

not_shown <- "(not shown: it looks like free text)"

#' The first few paths, for a message. Unlike `some_of()`, it never cuts off a file's name.
#' @noRd
some_files <- function(paths, shown = 5) {
  toString(c(sprintf("'%s'", valid_text(utils::head(paths, shown))), if (length(paths) > shown) "..."))
}

#' `some_files()` for paths that name nothing, and so may be a file's contents given in place of its name
#' @noRd
some_absent_files <- function(paths) {
  names <- sub(".*[/\\\\]", "", valid_text(paths))
  is_text <- grepl("[\\x01-\\x1f|<\"]", paths, perl = TRUE, useBytes = TRUE) | nchar(paths, "bytes") > 260 |
    is_free_text(names) & !grepl("\\.\\w{2,4}$", names, perl = TRUE)
  if (any(is_text)) "what looks like text, not a file's name" else some_files(paths)
}
