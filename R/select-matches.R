#' Read a concept's matches in their sentences
#'
#' Tags the notes as [find_concepts()] does, and shows a few matches of each concept with the words around them. Use it
#' to check by eye that a concept means what its name says, and that its context was read rightly. The matches are from
#' different notes, spread evenly over those that have the concept.
#'
#' The result holds ids and text from the notes, so protect it as you do them.
#'
#' @param selection The result of [select_cuis()], or a character vector of CUIs.
#' @inheritParams find_concepts
#' @param n Whole number: the most matches of each concept.
#' @param counted Flag: show only the mentions that [cui_data()] counts by default, or that the selection's data did?
#' @param x A `cui_matches`.
#' @return A `cui_matches`, which prints each match in brackets and, where the console can, in colour. `tidy()` gives a
#'   data frame of mentions, with the text `before` and `after` each `trigger`.
#' @examples
#' dictionary <- read_dictionary(data.frame(cui = "C0011570", term = "depression"))
#' notes <- c(
#'   a = "Seen today. Her depression has worsened.",
#'   b = "ECG: ST depression in V2.",
#'   c = "Denies depression."
#' )
#' show_matches("C0011570", notes, dictionary, threads = 2)
#' @export
show_matches <- function(selection, notes, dictionary, n = 5, counted = TRUE, id = NULL, text = "text", ...,
                         sections = NULL, ignore = NULL, ambiguous = c("best", "all", "none"), rules = tagger_rules(),
                         encoding = "UTF-8", threads = default_threads()) {
  rlang::check_dots_empty()
  check_number(n, min = 1, whole = TRUE)
  check_flag(counted)
  terms <- audited_concepts(selection)$term
  features <- if (is.list(selection)) selection$features
  tagger <- new_tagger(dictionary, TRUE, sections, ignore, rlang::arg_match(ambiguous), rules)
  cuis <- unique(term_cui(c(terms, names(features$merged))))
  columns <- as_merged(cuis, features$merged)
  codes <- concept_codes(dictionary, cuis) + 1L
  wanted <- list(affirmed = codes[columns %in% terms], negated = codes[negated_term(columns) %in% terms])
  if (all(is.na(unlist(wanted))) && length(terms) > 0) {
    cli::cli_abort("The dictionary has none of these concepts: {some_cells(terms)}.")
  }
  if (!counted || identical(features$negation, "ignore")) {
    wanted <- lapply(wanted, function(codes) unlist(wanted, use.names = FALSE))
  }
  omitted <- if (counted) omitted_flags(features)
  tagger[c("finish", "wanted", "omitted", "n")] <- list(quote_matches, wanted, sum(flag_bits(omitted)), n)

  table <- tagged_mentions(over_notes(notes, tagger, id, text, encoding, threads), dictionary, tagger)
  table <- table[!is.na(table$cui), names(table) != "count"]
  table <- table[spread_evenly(table$cui, n), ]
  table <- table[order(match(table$cui, cuis)), ]
  table[] <- lapply(table, function(column) if (is.factor(column)) as.character(column) else column)
  seen <- as_merged(table$cui, features$merged)
  unseen <- terms[!terms %in% c(seen, negated_term(seen))]
  new_result(list(table = data.frame(table, row.names = NULL), unseen = unseen), "cui_matches")
}

#' Keep a few of a batch's wanted matches, and add the rest of their sentences
#' @noRd
quote_matches <- function(batch, texts, tagger) {
  columns <- batch$columns
  is_wanted <- ifelse(
    bitwAnd(columns$flags, flag_bits("negated")) > 0,
    (columns$concept + 1L) %in% tagger$wanted$negated, (columns$concept + 1L) %in% tagger$wanted$affirmed
  )
  rows <- which(is_wanted & bitwAnd(columns$flags, tagger$omitted) == 0)
  rows <- rows[data.table::rowid(columns$note[rows], columns$concept[rows]) == 1]
  columns <- lapply(columns, `[`, rows[spread_evenly(columns$concept[rows], tagger$n)])
  reach <- 150
  around <- function(from, to) substring(unname(texts)[columns$note + 1L], from, to)
  tidied <- function(text, side) {
    cut <- if (side == "left") "^(?=.{140})\\S*" else "(?<=.{130}) .*"
    sub(cut, "...", trimws(gsub("[[:space:][:cntrl:]]+", " ", text), side), perl = TRUE)
  }
  # Up to the nearest full stop or blank line.
  before <- sub("(?s)^.*([.!?][\\s,]|\n\\s*\n)", "", around(columns$start - reach, columns$start), perl = TRUE)
  after <- sub("(?s)(([.!?])[\\s,]|\n\\s*\n).*$", "\\2", around(columns$end + 1L, columns$end + reach), perl = TRUE)
  replace(batch, "columns", list(c(columns, list(before = tidied(before, "left"), after = tidied(after, "right")))))
}

#' @return Integer vector: up to `n` places of each of the `values`, evenly spaced.
#' @noRd
spread_evenly <- function(values, n) {
  by_value <- split(seq_along(values), values, drop = TRUE)
  places <- lapply(by_value, function(rows) rows[evenly_spaced(length(rows), n)])
  sort(as.integer(unlist(places)))
}

#' @rdname show_matches
#' @export
tidy.cui_matches <- function(x, ...) {
  x$table
}

#' @method print cui_matches
#' @export
print.cui_matches <- function(x, ...) {
  table <- x$table
  for (rows in split(table, factor(table$cui, unique(table$cui)))) {
    cat(cli::style_bold(concept_label(rows$cui[1], rows$name[1], 70)), "\n", sep = "")
    flags <- apply(as.matrix(rows[mention_flags]), 1, function(has) toString(mention_flags[has]))
    lines <- paste0(
      rows$before, "[", cli::bg_yellow(cli::col_black(rows$trigger)), "]", rows$after,
      ifelse(nzchar(flags), sprintf(" <%s>", flags), "")
    )
    for (line in lines) writeLines(cli::ansi_strwrap(paste("*", line), text_width(), exdent = 2))
  }
  if (length(x$unseen) > 0) {
    print_text("No match of ", count_of(length(x$unseen), "concept"), ": ", some_of(x$unseen), ".")
  }
  invisible(x)
}
