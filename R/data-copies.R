# Telling when two rows are the same note. Each row has these fingerprints, taken before any concept is filtered out:
#
# - `key`: a SHA-256 hash of its id and a secret, which is a hash of every id and note of the cohort. It follows the
#   row into every subset. The secret is not kept, so no id can be found by trying ids against a key.
# - `patient_key`: the least `key` of its group's rows, where there are groups.
# - `content`: a hash of its set of concepts, which is the same in any cohort.
# - `evidence`: what an equal `content` shows. 0, nothing: the note is short, or a template. 1: enough to keep two rows
#   together, which costs little if it is wrong. 2: enough to refuse a row as one that a model was trained on.

# The least concepts, and bits of surprise at finding them together, for evidence 1 and 2.
evidence_cells <- c(5, 10)
evidence_bits <- c(30, 50)

# A template is a note that more than this number, and this share, of the patients have.
template_patients <- 10
template_share <- 0.05

# A smaller cohort's secret could be guessed.
min_keyed_rows <- 20

#' @param values A dgCMatrix or a double matrix.
#' @param group Vector of each row's patient, or `NULL`.
#' @param names Character vector: the columns' names, with `NA` for those to leave out.
#' @param by_value Flag: do the cells' values count, and not only their presence?
#' @return A list: `content`, `evidence` and the number of `cells`.
#' @noRd
row_contents <- function(values, group = NULL, names = column_names(values), by_value = FALSE) {
  found <- cpp_fingerprints(values, enc2utf8(names), by_value)
  evidence <- pmin(findInterval(found$cells, evidence_cells), findInterval(found$bits, evidence_bits))
  list(content = found$hash, evidence = replace(evidence, is_template(found$hash, group), 0L), cells = found$cells)
}

# A note that many patients have, such as a normal report, will turn up in honest new data too.
is_template <- function(content, group) {
  patient <- as_codes(group) %||% seq_along(content)
  count_holders(content, patient) > max(template_patients, template_share * max(patient, 0))
}

#' For each row, how many patients have a note with its `content`
#' @noRd
count_holders <- function(content, patient) {
  note <- as_codes(content)
  tabulate(note[data.table::rowid(note, patient) == 1])[note]
}

#' Fill in the fingerprints that `rows` lacks
#' @param copies String: `cui_data()`'s argument.
#' @noRd
fingerprint_rows <- function(rows, counts, copies) {
  blank <- rep(NA_real_, nrow(rows))
  fresh <- row_contents(counts, rows$group)
  rows$key <- rows$key %||% blank
  rows$content <- data.table::fcoalesce(rows$content %||% blank, fresh$content)
  evidence <- pmax(rows$evidence %||% 0L, fresh$evidence)
  # Batches judged their own rows apart, and equal rows must agree.
  strongest <- order(-evidence)
  evidence <- evidence[strongest][match(rows$content, rows$content[strongest])]
  rows$evidence <- replace(evidence, copies == "ignore" | is_template(rows$content, rows$group), 0L)
  if (anyNA(rows$key) && nrow(rows) >= min_keyed_rows) {
    ids <- enc2utf8(rownames(counts))
    cohort <- sort(sprintf("%s %.0f", ids, rows$content), method = "radix")
    hashes <- cli::hash_sha256(paste(substr(cli::hash_sha256(paste(cohort, collapse = "\n")), 1, 24), ids))
    rows$key <- data.table::fcoalesce(rows$key, as.numeric(paste0("0x", substr(hashes, 1, 13))))
  }
  with_patient_keys(rows, data.table::fcoalesce(rows$patient_key %||% blank, rows$key))
}

with_patient_keys <- function(rows, keys) {
  ranked <- order(keys)
  rows$patient_key <- if (!is.null(rows$group)) keys[ranked][match(rows$group, rows$group[ranked])]
  rows
}

#' The table of rows. Data saved in format 1 gets its fingerprints here.
#' @noRd
row_table <- function(data) {
  rows <- data$rows
  if (is.null(rows$content)) fingerprint_rows(rows, data$counts, data$copies) else rows
}

#' The rows that are not independent: those of one patient, a row taken twice, and copies of a note
#' @param rows The table of rows.
#' @param ids Character vector: their names.
#' @return A list of integer codes: each row's `patient`, and the `cluster` that it shares with other patients' copies
#'   of its notes; and `copies`, how many rows repeat another patient's note.
#' @noRd
link_rows <- function(rows, ids) {
  patient <- as_codes(rows$group %||% ids)
  original <- ifelse(rows$evidence > 0, match(rows$content, rows$content), seq_along(patient))
  cluster <- cpp_link_rows(list(match(patient, patient) - 1L, original - 1L), length(patient)) + 1L
  list(patient = patient, cluster = cluster, copies = sum(patient != patient[original]))
}

inform_of_copies <- function(copies, where) {
  if (copies > 0) {
    cli::cli_inform(c(
      i = "{copies} row{?s} {?has/have} the same concepts as another, as copied notes do.
           They stay together in {where}."
    ), class = "cuiselect_copies")
  }
}
