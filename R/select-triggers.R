#' The words behind each selected concept
#'
#' Concept mappers make mistakes that a model will then use: in Buckland, Hogan and Chen (2020), every "5" in a note
#' became *PSA Level Less than Five*. This lists the text that triggered each selected concept, and flags the likely
#' artefacts. Read the flagged ones, remove those that are wrong with `filter_cuis(exclude =)`, and select again.
#'
#' A concept is flagged if, in at least 90% of the documents that have it, its only triggers are of these kinds. The
#' flag names the commonest.
#' * `"number"`: text with no letter, such as "4".
#' * `"abbreviation"`: one or two characters, or up to four capitals and digits, such as "PCP". A word of three or more
#'   letters that is in the concept's name, such as "PAIN", is not one.
#'
#' A flag is a reason to look, not a verdict: "HTN" does mean hypertension.
#'
#' Only the mentions that the concept's column counts are used, so those that are negated, another person's or
#' hypothetical are left out unless the data was made with another `negation` or `omit`.
#' Triggers that differ only in case or spacing are pooled under the commonest spelling.
#'
#' Triggers are words from the notes. Before sharing them, use `min_docs` to hide the rare ones.
#'
#' @param selection The result of [select_cuis()], or a character vector of CUIs.
#' @param mentions A data frame with the columns `doc_id`, `cui` and `trigger`, such as [read_mmi()] gives, or a list of
#'   them from batches of documents.
#' @param min_docs Whole number: hide a trigger that fewer documents have. Flags are still worked out from all triggers.
#' @return A `cui_triggers`. `$flagged` holds the CUIs of the flagged concepts. `tidy()` gives a data frame with a row
#'   per concept and trigger, commonest first:
#' * `term`, `cui` and `name`: the concept.
#' * `trigger`: the text. A concept with no trigger to show has one row, with `NA` here.
#' * `documents`: how many documents have that trigger; and `share`, their share of the `concept_documents`.
#' * `flag`: the concept's flag, or `NA`.
#' @seealso [show_matches()], for the sentences around them.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' audit <- triggers(c("C0038663", "C1535939", "C3838679"), simulated_mentions)
#' audit
#' tidy(audit)
#' filter_cuis(data, exclude = audit$flagged)
#' @export
triggers <- function(selection, mentions, min_docs = 1) {
  check_number(min_docs, min = 1, whole = TRUE)
  concepts <- audited_concepts(selection)
  features <- if (is.list(selection)) selection$features
  batches <- code_batches(mentions, omitted_flags(features))
  for (k in seq_along(batches)) {
    batches[[k]]$cui$ids <- as_merged(batches[[k]]$cui$ids, features$merged)
  }
  call <- rlang::current_env()
  found <- do.call(rbind, lapply(batches, find_triggers, concepts, features$negation %||% "drop", call))
  by_concept <- split(found, factor(found$concept, seq_len(nrow(concepts))))
  first <- match(seq_len(nrow(concepts)), found$concept)
  concepts$cui <- data.table::fcoalesce(found$cui[first], concepts$term)
  concepts$name <- data.table::fcoalesce(concepts$name, found$name[first], concepts$term)
  concepts$concept_documents <- vapply(by_concept, function(rows) length(unique(rows$doc)), 0L, USE.NAMES = FALSE)
  concepts$flag <- as.character(Map(artefact_flag, by_concept, concepts$name))
  unseen <- concepts$term[concepts$concept_documents == 0]
  if (length(unseen) > 0) {
    cli::cli_warn("{.arg mentions} has no mention of {length(unseen)} concept{?s}: {some_names(unseen)}.")
  }

  counts <- lapply(unname(by_concept), count_triggers, min_docs)
  rows <- concepts[rep(seq_along(counts), lengths(counts)), ]
  documents <- as.integer(unlist(counts))
  table <- data.frame(
    rows[c("term", "cui", "name")], trigger = as.character(unlist(lapply(counts, names))), documents = documents,
    share = documents / rows$concept_documents, rows[c("concept_documents", "flag")], row.names = NULL
  )
  new_result(list(
    table = table, flagged = unique(concepts$cui[!is.na(concepts$flag)]), min_docs = min_docs,
    dictionary = shared_tagging(lapply(batches, function(batch) attr(batch$table, "tagging")))$dictionary
  ), "cui_triggers")
}

#' @return A data frame: `term` and `name` (`NA` if not known yet).
#' @noRd
audited_concepts <- function(selection, call = caller_env()) {
  if (are_strings(selection)) {
    term <- unique(selection)
    name <- rep(NA_character_, length(term))
  } else {
    check_class(selection, "cui_selection", "select_cuis", call = call)
    terms <- selection$features$terms
    term <- selected_concepts(selection)
    name <- terms$name[match(term, terms$term)]
  }
  data.frame(term = term, name = replace(name, name == term, NA))
}

#' The flags whose mentions a selection's data left out. For bare CUIs, those that `cui_data()` does by default.
#' @noRd
omitted_flags <- function(features) {
  features$omit %||% eval(formals(cui_data)$omit)
}

#' One batch's mentions of the audited concepts
#' @return A data frame: `concept` (a row of `concepts`), `cui`, `doc`, `trigger` and `name`.
#' @noRd
find_triggers <- function(batch, concepts, negation, call) {
  if (is.null(batch$table[["trigger"]])) {
    cli::cli_abort(c(
      "{.arg mentions} has no {.field trigger} column.",
      i = "Read the files again with {.code triggers = TRUE}, or give that name to the column of matched text."
    ), call = call)
  }
  rows <- which((batch$cui$ids %in% concepts$term | negated_term(batch$cui$ids) %in% concepts$term)[batch$cui$codes])
  column <- function(values, default) if (is.null(values)) rep(default, length(rows)) else values[rows]
  negated <- column(batch$negated, FALSE) %in% TRUE & negation != "ignore"
  cui <- batch$cui$ids[batch$cui$codes[rows]]
  name <- as.character(column(batch$table[["name"]], NA))
  found <- data.frame(
    concept = match(replace(cui, negated, negated_term(cui[negated])), concepts$term), cui = cui,
    doc = batch$doc$ids[batch$doc$codes[rows]],
    trigger = per_distinct(as.character(batch$table[["trigger"]][rows]), function(text) {
      trimws(gsub("[[:space:]]+", " ", enc2utf8(text)))
    }),
    name = replace(name, negated & !is.na(name), negated_name(name[negated & !is.na(name)]))
  )
  found[!is.na(found$concept) & column(batch$count, 1) > 0, ]
}

#' @param rows One concept's rows from `find_triggers()`.
#' @return An integer vector of documents, named by trigger.
#' @noRd
count_triggers <- function(rows, min_docs) {
  rows <- rows[!rows$trigger %in% c(NA, ""), ]
  documents_with <- function(text) {
    distinct <- sort(unique(text), method = "radix")
    code <- match(text, distinct)
    counts <- tabulate(code[data.table::rowid(code, rows$doc) == 1], length(distinct))
    rlang::set_names(counts, distinct)[order(-counts)]
  }
  spellings <- names(documents_with(rows$trigger))
  counts <- documents_with(per_distinct(rows$trigger, fold_case))
  names(counts) <- spellings[match(names(counts), fold_case(spellings))]
  if (any(counts >= min_docs)) counts[counts >= min_docs] else stats::setNames(NA_integer_, NA)
}

artefact_flag <- function(rows, name) {
  kind <- per_distinct(rows$trigger, function(text) trigger_kind(text, name))
  documents <- length(unique(rows$doc))
  if (documents == 0 || length(unique(rows$doc[is.na(kind)])) * 10 > documents) {
    return(NA_character_)
  }
  names(which.max(table(kind)))
}

trigger_kind <- function(text, name) {
  bare <- gsub("[^\\p{L}\\p{N}]", "", text, perl = TRUE)
  in_name <- fold_case(bare) %in% strsplit(fold_case(name), "[^\\p{L}\\p{N}]+", perl = TRUE)[[1]]
  # Notes are often in lower case, so a short spelling counts if any note has it in capitals.
  capitals <- fold_case(bare) %in% fold_case(grep("^[A-Z0-9]{3,4}$", bare, value = TRUE, perl = TRUE))
  kind <- ifelse(nchar(bare) <= 2 | capitals & !in_name, "abbreviation", NA_character_)
  kind[!grepl("\\p{L}", bare, perl = TRUE)] <- "number"
  replace(kind, text %in% c(NA, ""), NA)
}

#' @rdname triggers
#' @param x A `cui_triggers`.
#' @param ... Ignored.
#' @export
tidy.cui_triggers <- function(x, min_docs = 1, ...) {
  check_number(min_docs, min = 1, whole = TRUE)
  table <- x$table
  rare <- which(table$documents < min_docs)
  table[rare, c("trigger", "documents", "share")] <- list(NA_character_, NA_integer_, NA_real_)
  table <- table[!is.na(table$trigger) | !duplicated(table$term), ]
  rownames(table) <- NULL
  table
}

#' @method print cui_triggers
#' @export
print.cui_triggers <- function(x, ...) {
  table <- x$table
  concepts <- table[!duplicated(table$term), ]
  print_text(
    "Triggers of ", count_of(nrow(concepts), "concept"), sprintf(" from %s", x$dictionary),
    ", with their numbers of documents"
  )
  quoted <- ifelse(is.na(table$trigger), "-", paste(encodeString(table$trigger, quote = "\""), table$documents))
  flag <- data.table::fcoalesce(concepts$flag, "")
  room <- max(20, 53 - max(nchar(c(concepts$term, "term"))) - max(nchar(c(flag, "flag"))))
  words <- vapply(split(quoted, factor(table$term, concepts$term)), function(each) {
    fitting <- max(1, sum(cumsum(nchar(each, "width") + 2) <= room - 3))
    cut_text(toString(c(each[seq_len(fitting)], if (fitting < length(each)) "...")), room)
  }, "")
  shown <- data.frame(term = concepts$term, name = cut_text(concepts$name, 22), flag = flag, triggers = words)
  print_top(shown[order(!nzchar(flag)), ])
  if (length(x$flagged) > 0) {
    print_text(
      count_of(length(x$flagged), "likely artefact"), ", listed in $flagged. ",
      "Remove those that are wrong with filter_cuis(exclude = )."
    )
  }
  if (x$min_docs > 1) {
    print_text("Triggers in fewer than ", x$min_docs, " documents are hidden.")
  }
  invisible(x)
}
