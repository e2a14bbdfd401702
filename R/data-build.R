#' Join concept mentions to labels
#'
#' Counts each concept in each document, and joins the counts to the outcome, groups and covariates by id. Rows keep
#' the order of `labels`.
#'
#' @section Mentions:
#' Any data frame with the columns `doc_id` and `cui` will do, so every NLP tool can feed it. These are used if present:
#' * `name`: the concept's name. Without it, the CUI labels tables and figures.
#' * `semtypes`: semantic types, as abbreviations, TUIs or full names. Join several with `;`, or with `,` if they are
#'   not full names.
#' * `negated`: `TRUE`, `FALSE` or `NA`. `NA` counts as affirmed.
#' * `other_person`, `hypothetical` and `historical`: flags like `negated`. By default only what is affirmed of the
#'   patient, past or present, is counted; see `omit`.
#' * `count`: how many mentions the row stands for. Without it, one.
#'
#' A row whose `cui` is `NA` stands for a document in which nothing was found.
#'
#' A document-by-term matrix of counts, dense or sparse, will do too: quanteda's `dfm`, for example. Its row names are
#' the ids. Results and reports name its terms, so remove those that could identify a patient.
#'
#' @section Labels:
#' A file may be an Excel workbook (which needs the readxl package), or text separated by commas, semicolons, tabs or
#' bars. A title above the header, empty rows, stray spaces and the case of column names do not matter.
#'
#' Ids are compared as text: the number 100000 matches `"100000"`, and `"007"` does not match `"7"`. Repeated rows
#' count once. Rows that conflict, and missing values in the columns you name, are errors. Documents that have no
#' label are left out, with a message.
#'
#' @section Covariates and kept columns:
#' A column of text is read in the same way from a file as from a data frame. A covariate whose values are all numbers
#' or percentages is numeric, and any other is a factor. Numbers with leading zeros are categories if they have over
#' three digits, or at most 20 values that repeat; a message says which. To treat numbers as categories, or to choose
#' the reference level, pass a data frame with a factor. Categories that are not already a factor are pooled if they
#' differ only in case.
#'
#' Dates, text of over 8 words and numbers with a unit are refused as covariates. So is a covariate with over 11
#' categories and fewer than 5 rows of the rarer outcome for each: it would fit the outcome by itself.
#'
#' A kept column of text is converted if all its values are flags, all are numbers, or all are dates (whose time of day
#' is dropped). Dates that could have the day or the month first are an error. Kept columns may have missing values.
#'
#' @section Weights:
#' A sampling weight is the number of people that a row stands for, such as 10 for a control when one control in ten was
#' reviewed. Selection, refit, odds ratios, metrics and curves all use the weights, and estimate what the whole
#' population would give. Only their proportions matter. Intervals allow for them, but not for sampling strata.
#'
#' @section Copied notes:
#' A note that is copied under two ids would let a model be tested on what it was trained on. So rows with the same
#' substantial set of concepts are linked, as a `group` is: they stay together in splits and folds, and count as one in
#' intervals. A set is substantial if it has at least 5 concepts, and their frequencies give it a chance below one in a
#' billion. A set that is shared by over 10 patients, and by over 5% of all patients, is taken for a template and links
#' nothing. Notes that were edited after copying are not found, so give `group` too.
#'
#' @param mentions A data frame, such as [read_mmi()] gives, a list of them from batches of documents, or a
#'   document-by-term matrix.
#' @param labels A data frame, or the path of a file, with a row per document; or the result of [window_notes()],
#'   which sets `id` and `unit`. `NULL` for new notes to predict on.
#' @param id String: the column of `labels` that matches `doc_id`.
#' @param outcome String: the column with the two-class outcome. `NULL` for new notes.
#' @param unit String: a column, such as the admission, whose documents are pooled into one row. `NULL` for a row per
#'   document.
#' @param group String: a column, such as the patient, whose rows stay on one side of every split and fold.
#' @param covariates Character vector: columns of structured predictors, numeric or categorical.
#' @param event The outcome's value for a case. Not needed for 0/1, TRUE/FALSE, yes/no or case/control.
#' @param negation String: `"drop"` counts affirmed mentions only; `"separate"` gives negated mentions their own
#'   columns, named like `C0038663_negated`; `"ignore"` counts both alike.
#' @param missing String: what to do with a labelled document that is not in `mentions`, which usually means that the
#'   NLP tool failed on it. `"error"` stops; `"drop"` leaves it out; `"empty"` takes it to have no concepts.
#' @param encoding String: the encoding of a text file of labels, such as `"windows-1252"` or `"UTF-16"`.
#' @param weights String: a column of sampling weights, all above 0.
#' @param keep Character vector: columns that travel with the rows but are not predictors, such as a site or a date for
#'   [split_data()].
#' @param omit Character vector: leave out the mentions with these flags, of `"other_person"`, `"hypothetical"` and
#'   `"historical"`. `NULL` leaves out none.
#' @param copies String: `"link"` copied notes, or `"ignore"` them and take rows with the same concepts to be alike by
#'   chance.
#' @param impute Flag: allow missing covariates? A fit then gives them the mean, or the commonest level, of its own
#'   training rows. Intervals do not allow for that, so it suits a few missing values and not many.
#' @return A `cui_data`, with [methods][cui_data-methods] for `dim()`, `[`, `rbind()`, `tidy()` and
#'   [summary()][summary.cui_data]. Its fields include:
#' * `counts`: a sparse matrix of mention counts, with ids as row names. See [cui_matrix()].
#' * `y`: the outcome, as 0 and 1; and `event`, the label that 1 stands for.
#' * `group`: integer codes.
#' * `weights`: a numeric vector.
#' * `covariates` and `kept`: data frames.
#' * `concepts`: a data frame with the `term`, `cui`, `name` and `semtypes` of each column.
#' @seealso [filter_cuis()], [split_data()]
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' data
#'
#' # Any tool's table, with two notes pooled into one admission
#' mentions <- data.frame(doc_id = c("n1", "n2", "n3"), cui = c("C0038663", "C0038663", "C0020538"))
#' labels <- data.frame(
#'   note = c("n1", "n2", "n3"), admission = c(1, 1, 2), attempt = c("yes", "yes", "no")
#' )
#' cui_data(mentions, labels, id = "note", outcome = "attempt", unit = "admission")$counts
#'
#' # New notes need no labels
#' cui_data(mentions)
#' @export
cui_data <- function(mentions, labels = NULL, id = "doc_id", outcome = NULL, unit = NULL, group = NULL,
                     covariates = NULL, event = NULL, negation = c("drop", "separate", "ignore"),
                     missing = c("error", "drop", "empty"), encoding = "UTF-8", weights = NULL, keep = NULL,
                     omit = c("other_person", "hypothetical"), copies = c("link", "ignore"), impute = FALSE) {
  negation <- rlang::arg_match(negation)
  missing <- rlang::arg_match(missing)
  copies <- rlang::arg_match(copies)
  omit <- check_omit(omit)
  check_string(encoding)
  check_flag(impute)
  window <- attr(labels, "window")
  id <- window$id %||% id
  unit <- window_unit(window, unit, labels)
  columns <- list(
    id = id, outcome = outcome, unit = unit, group = group, weights = weights, covariates = covariates, keep = keep
  )
  check_label_columns(columns, has_labels = !is.null(labels))
  batches <- code_batches(mentions, omit)
  documents <- gather_batches(batches, "documents")
  if (length(documents) == 0) {
    cli::cli_abort("{.arg mentions} has no rows.")
  }
  labelled <- if (!is.null(labels)) as_labels(labels, columns, event, encoding, impute)
  table <- labelled$table %||% list2DF(list(doc = documents, row = documents))
  row_count <- length(unique(table$row))
  table <- match_documents(table, documents, missing, quiet = !is.null(window))

  rows <- take_rows(table, !duplicated(table$row))
  row_of <- match(table$row, rows$row)
  parts <- lapply(batches, function(batch) {
    count_batch(batch, row_of[match(batch$doc$ids, table$doc)], rows$row, negation)
  })
  part <- if (length(parts) == 1) parts[[1]] else add_counts(parts, rows$row)
  if (ncol(part$counts) == 0) {
    report_no_mentions(batches, negation, omit)
  }
  settings <- list(
    event = labelled$event, outcome = outcome, negation = negation, omit = omit, copies = copies, id = unit %||% id,
    flags = intersect(mention_flags, gather_batches(batches, "flags")), weights_name = weights, window = window,
    flow = c(labelled = window$patients %||% row_count, no_output = row_count - nrow(rows)),
    tagging = shared_tagging(lapply(batches, function(batch) attr(batch$table, "tagging")))
  )
  new_cui_data(
    part, fingerprint_rows(rows[intersect(names(rows), row_fields)], part$counts, copies), settings,
    notes = if (!is.null(unit)) rlang::set_names(table$row, table$doc)[table$doc %in% documents]
  )
}

check_omit <- function(omit, call = caller_env()) {
  allowed <- setdiff(mention_flags, "negated")
  if (!all(omit %in% allowed)) {
    cli::cli_abort(c(
      "{.arg omit} may hold {.val {allowed}}; it is {describe_value(omit)}.",
      i = "For negated mentions, see {.arg negation}."
    ), call = call)
  }
  intersect(allowed, as.character(omit))
}

report_no_mentions <- function(batches, negation, omit) {
  dropping <- intersect(c(if (negation == "drop") "negated", omit), gather_batches(batches, "flags"))
  if (length(dropping) > 0 && !all(is.na(unlist(lapply(batches, function(batch) batch$cui$ids))))) {
    cli::cli_warn(c(
      "No mention is left, so the data has no concepts: every one is {.or {.field {dropping}}}.",
      i = "Check that column of {.arg mentions}, or change {.arg negation} or {.arg omit}."
    ))
  }
}

check_label_columns <- function(columns, has_labels, call = caller_env()) {
  given <- names(columns)[lengths(columns) > 0]
  several <- c("covariates", "keep")
  for (arg in union("id", setdiff(given, several))) {
    check_string(columns[[arg]], arg = arg, call = call)
  }
  for (arg in intersect(given, several)) {
    names <- columns[[arg]]
    check_value(names, are_strings(names, unique = TRUE), "distinct column names", arg = arg, call = call)
  }
  if (any(fold_name(as.character(columns$covariates)) %in% fold_name(columns$outcome))) {
    cli::cli_abort("The outcome {.field {columns$outcome}} cannot also be one of {.arg covariates}.", call = call)
  }
  if (!has_labels && length(given) > 1) {
    cli::cli_abort("{.arg labels} is needed for {.arg {given[-1]}}.", call = call)
  }
}

#' Report the ids that match nothing, and keep the labels that `missing` says to keep
#' @param quiet Flag: are documents with no label expected?
#' @noRd
match_documents <- function(labels, documents, missing, quiet, call = caller_env()) {
  found <- labels$doc %in% documents
  has_no_note <- labels$has_no_note %||% FALSE
  absent <- labels$doc[!found & !has_no_note]
  unlabelled <- documents[!documents %in% labels$doc]
  hint <- if (length(absent) > 0) near_miss(absent, unlabelled)
  hint_line <- if (!is.null(hint)) c(i = "{hint}")
  no_output <- "{length(absent)} labelled document{?s} {?has/have} no output in {.arg mentions}: {some_cells(absent)}."
  if (!any(found)) {
    cli::cli_abort(c(
      no_output, x = "No id matches. The mentions have {some_cells(documents)}.", hint_line
    ), call = call)
  }
  if (length(absent) > 0) {
    if (missing == "error") {
      cli::cli_abort(c(no_output, hint_line, i = paste(
        "Correct the ids or process those notes again. {.code missing = \"drop\"} leaves them out, and",
        "{.code missing = \"empty\"} takes them to have no concepts."
      )), call = call)
    }
    report <- if (is.null(hint)) cli::cli_inform else cli::cli_warn
    report(c(no_output, hint_line, i = if (missing == "drop") "Left out." else "Taken to have no concepts."))
  }
  if (length(unlabelled) > 0 && !quiet) {
    cli::cli_inform("Left out {length(unlabelled)} document{?s} with no label: {some_cells(unlabelled)}.")
  }
  if (missing == "drop") take_rows(labels, found | has_no_note) else labels
}
