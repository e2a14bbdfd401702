#' Build a cohort of notes from MIMIC-III or MIMIC-IV
#'
#' Applies the inclusion criteria of Buckland, Hogan and Chen (2020), in their order: an admission has a discharge
#' summary, the patient left alive, and a diagnosis code is in `include`. An admission is a case if any of its codes is
#' in `case`.
#'
#' Files are streamed, and only the cohort's notes are kept in memory. Notes that are blank or marked `ISERROR` do not
#' count. Column names may be in either case. A table may have been saved again with semicolons, tabs or bars as
#' separators, with a title above the header, or with 0.0 and 1.0 for flags. It may also have been joined to another, so
#' that its rows repeat or have no code.
#'
#' @param admissions,diagnoses,notes Each a data frame, or the path of a workbook or of delimited text, which may be
#'   gzipped. In MIMIC-III they are `ADMISSIONS`, `DIAGNOSES_ICD` and `NOTEEVENTS`; in MIMIC-IV, `admissions`,
#'   `diagnoses_icd` and `discharge`.
#' @param include,case The codes that admit to the cohort, and those that make a case. Each is one of:
#'   * `NULL`: any poisoning for `include`, and self-harm for `case`, as [classify_overdose()] defines them. The
#'     ICD-10-CM code T14.91, suicide attempt, also makes a case, but does not admit to the cohort;
#'   * a list of code prefixes by version, such as `list(icd9 = "428", icd10 = "I50")`; a plain character vector will do
#'     if `diagnoses` has only one version;
#'   * a function of `code` (upper case, no dots) and `version` that gives `TRUE` for each code wanted.
#' @param category Character vector: the kinds of note to keep, matched to `CATEGORY` or `note_type` where the table has
#'   such a column; `NULL` keeps all. The default is discharge summaries and their addenda.
#' @param alive Flag: leave out admissions that ended in death?
#' @param encoding String: the encoding of the text files, such as `"windows-1252"`; see [iconvlist()].
#' @return A data frame with a row per note: `note_id`, `hadm_id`, `subject_id` and `text` (character) and `outcome`
#'   (0/1). Printing it, or `tidy()`, shows how many admissions each criterion removed. Give it to [run_metamap()] as
#'   `notes`, and to [cui_data()] as `labels` with `id = "note_id"`, `outcome = "outcome"`, `unit = "hadm_id"` and
#'   `group = "subject_id"`.
#' @examples
#' # Invented tables in the shape of MIMIC-III.
#' admissions <- data.frame(subject_id = 1:4, hadm_id = 101:104, hospital_expire_flag = c(0, 0, 1, 0))
#' diagnoses <- data.frame(hadm_id = 101:104, icd9_code = c("E9500", "E8502", "9654", "4019"))
#' notes <- data.frame(
#'   row_id = 1:4, hadm_id = 101:104, category = "Discharge summary", text = "Some text."
#' )
#' cohort <- mimic_cohort(admissions, diagnoses, notes)
#' cohort
#' cohort[c("note_id", "hadm_id", "outcome")]
#' @export
mimic_cohort <- function(admissions, diagnoses, notes, include = NULL, case = NULL,
                         category = c("Discharge summary", "DS", "AD"), alive = TRUE, encoding = "UTF-8") {
  check_flag(alive)
  check_value(category, are_strings(category, null.ok = TRUE, missing_ok = TRUE), "a character vector or NULL")
  stays <- read_admissions(admissions, encoding)
  codes <- read_diagnoses(diagnoses, encoding)
  intent <- classify_overdose(codes$code, codes$version)
  included <- if (is.null(include)) !is.na(intent) else match_codes(codes, include, "include")
  self_harm <- intent %in% "self_harm" | is_coded_attempt(codes$code, codes$version)
  cases <- if (is.null(case)) self_harm else match_codes(codes, case, "case")
  survived <- !alive | !stays$died
  coded <- stays$hadm_id %in% codes$hadm_id[included]
  found <- read_cohort_notes(notes, category, stays$hadm_id[survived & coded], encoding)

  criteria <- list(
    "All admissions" = rep(TRUE, nrow(stays)),
    "Has a note of the kind wanted" = stays$hadm_id %in% found$noted,
    "Discharged alive" = if (alive) survived,
    "Has an included diagnosis code" = coded
  )
  criteria <- drop_nulls(criteria)
  remaining <- vapply(Reduce(`&`, criteria, accumulate = TRUE), sum, 1L)
  attrition <- data.frame(criterion = names(criteria), removed = c(0L, -diff(remaining)), remaining = remaining)
  if (nrow(found$notes) == 0) {
    cli::cli_warn("No admission is left after {.val {attrition$criterion[remaining == 0][1]}}.")
  }
  cohort <- data.frame(
    found$notes[c("note_id", "hadm_id")],
    subject_id = stays$subject_id[match(found$notes$hadm_id, stays$hadm_id)],
    outcome = as.integer(found$notes$hadm_id %in% codes$hadm_id[cases]),
    text = as.character(found$notes$text), row.names = NULL
  )
  structure(cohort, attrition = attrition, class = c("mimic_cohort", "data.frame"))
}

read_admissions <- function(admissions, encoding, call = caller_env()) {
  columns <- list(hadm_id = "hadm_id", subject_id = "subject_id", died = "hospital_expire_flag")
  chunks <- read_mimic_table(admissions, columns, encoding = encoding, call = call)
  stays <- data.table::setDF(data.table::rbindlist(chunks))
  stays$died <- mimic_words(stays$died)
  # A join leaves a row for a patient who was never admitted.
  stays <- unique(stays[!(is.na(stays$hadm_id) & stays$died %in% c(NA, "")), ])
  if (anyNA(stays$hadm_id)) {
    cli::cli_abort("{.arg admissions} has a row with no {.field hadm_id}. Fill it in, or remove the row.", call = call)
  }
  if (anyDuplicated(stays$hadm_id)) {
    repeated <- repeated_values(stays$hadm_id)
    cli::cli_abort("{.arg admissions} has conflicting rows for {.field hadm_id} {some_cells(repeated)}.", call = call)
  }
  if (nrow(stays) == 0) {
    cli::cli_abort("{.arg admissions} has no rows.", call = call)
  }
  stays$died <- as_outcome(stays$died, both = FALSE, arg = "hospital_expire_flag", call = call)$y == 1
  stays
}

read_diagnoses <- function(diagnoses, encoding, call = caller_env()) {
  chunks <- read_mimic_table(
    diagnoses, list(hadm_id = "hadm_id", code = c("icd9_code", "icd_code")),
    optional = list(version = "icd_version", icd9 = "icd9_code"), encoding = encoding, call = call
  )
  codes <- data.table::setDF(data.table::rbindlist(chunks))
  if (is.null(codes$version) && is.null(codes$icd9)) {
    cli::cli_abort("{.arg diagnoses} has {.field icd_code} but no {.field icd_version}.", call = call)
  }
  codes$code <- bare_codes(codes$code, arg = "diagnoses", call = call)
  # A join leaves a row with no code, and no version, for an admission that has no diagnosis.
  codes <- codes[!codes$code %in% c(NA, "") & !is.na(codes$hadm_id), ]
  if (nrow(codes) == 0) {
    cli::cli_abort("{.arg diagnoses} has no row with a {.field hadm_id} and a code.", call = call)
  }
  version <- icd_versions(codes$version %||% 9, nrow(codes), arg = "icd_version", call = call)
  check_leading_zeros(unique(codes$code[version == 9]), call)
  data.frame(hadm_id = codes$hadm_id, code = codes$code, version = version)
}

# Among this many three-digit categories, some are sure to be infections, whose codes start with a zero.
wide_code_range <- 150

#' Refuse codes whose leading zeros a spreadsheet has dropped
#' @param code Character vector: the distinct ICD-9 codes.
#' @noRd
check_leading_zeros <- function(code, call) {
  is_wide <- length(unique(substr(code, 1, 3))) >= wide_code_range
  if (any(grepl("^[0-9]{1,2}$", code)) || is_wide && !any(startsWith(code, "0"))) {
    cli::cli_abort(c(
      "The ICD-9 codes in {.arg diagnoses} seem to have lost their leading zeros.",
      x = "Some would name another disease: 038.9, sepsis, reads as 389, hearing loss.",
      i = "Use the original table, with its codes 001 to 099, or export it again with that column as text."
    ), call = call)
  }
}

#' Which rows of `codes` does `wanted` name? See `include` in `mimic_cohort()`.
#' @noRd
match_codes <- function(codes, wanted, arg, call = caller_env()) {
  if (is.function(wanted)) {
    matched <- wanted(codes$code, codes$version)
    if (!checkmate::test_logical(matched, len = nrow(codes), typed.missing = TRUE)) {
      cli::cli_abort("{.arg {arg}} must give TRUE or FALSE for each code.", call = call)
    }
    return(matched %in% TRUE)
  }
  match_prefixes(codes, wanted, arg, call)
}

match_prefixes <- function(codes, wanted, arg, call) {
  if (!is.list(wanted) && length(unique(codes$version)) == 1) {
    wanted <- stats::setNames(list(wanted), paste0("icd", codes$version[1]))
  }
  if (!is.list(wanted) || !rlang::is_dictionaryish(wanted) || !all(names(wanted) %in% c("icd9", "icd10"))) {
    cli::cli_abort(c(
      "{.arg {arg}} must say which ICD version its codes are in.",
      i = "For example, {.code list(icd9 = \"428\", icd10 = \"I50\")}."
    ), call = call)
  }
  matched <- logical(nrow(codes))
  for (version in c(9, 10)) {
    prefixes <- bare_codes(wanted[[paste0("icd", version)]] %||% character(), arg = arg, call = call)
    if (anyNA(prefixes) || !all(nzchar(prefixes))) {
      cli::cli_abort("{.arg {arg}} has a missing or empty code.", call = call)
    }
    for (size in unique(nchar(prefixes))) {
      matched <- matched | codes$version == version & substr(codes$code, 1, size) %in% prefixes
    }
  }
  matched
}

#' @param eligible Character vector: the admissions whose notes are kept.
#' @return A list: `notes` (data frame) and `noted` (every admission with a note of the kind wanted).
#' @noRd
read_cohort_notes <- function(notes, category, eligible, encoding, call = caller_env()) {
  reduce <- function(chunk) {
    keep <- grepl("[^[:space:]]", chunk$text, useBytes = TRUE) & !chunk$text %in% missing_cells
    if (!is.null(category) && !is.null(chunk$category)) {
      keep <- keep & mimic_words(chunk$category) %in% mimic_words(category)
    }
    if (!is.null(chunk$iserror)) {
      keep <- keep & !mimic_words(chunk$iserror) %in% c("1", "true", "t", "yes", "y")
    }
    list(
      noted = unique(chunk$hadm_id[keep]),
      notes = chunk[keep & chunk$hadm_id %in% eligible, c("note_id", "hadm_id", "text")]
    )
  }
  chunks <- read_mimic_table(
    notes, list(note_id = c("note_id", "row_id"), hadm_id = "hadm_id", text = "text"),
    optional = list(category = c("category", "note_type"), iserror = "iserror"), encoding = encoding, reduce = reduce,
    call = call
  )
  # A join with the diagnoses repeats each note.
  kept <- data.table::setDF(unique(data.table::rbindlist(lapply(chunks, `[[`, "notes"))))
  if (anyNA(kept$note_id)) {
    cli::cli_abort("{.arg notes} has no id for {sum(is.na(kept$note_id))} note{?s} of the cohort.", call = call)
  }
  garbled <- kept$note_id[!validEnc(as.character(kept$text))]
  if (length(garbled) > 0) {
    cli::cli_warn(c(
      "{length(garbled)} note{?s} {?is/are} not valid text: {some_cells(garbled)}.",
      i = "Name the files' {.arg encoding}. Excel on Windows often saves as {.val windows-1252}."
    ), class = "cuiselect_invalid_text")
  }
  list(notes = kept, noted = unlist(lapply(chunks, `[[`, "noted")))
}

#' @method print mimic_cohort
#' @export
print.mimic_cohort <- function(x, ...) {
  first <- !duplicated(x$hadm_id)
  print_text(
    "Cohort of ", format_count(nrow(x)), " notes from ", format_count(sum(first)), " admissions of ",
    format_count(length(unique(x$subject_id))), " patients; ", format_count(sum(x$outcome[first])),
    " admissions are cases."
  )
  print_top(tidy(x))
  print_text("Columns: ", toString(names(x)), ".")
  invisible(x)
}

#' @export
tidy.mimic_cohort <- function(x, ...) {
  attr(x, "attrition")
}

# The counts describe the whole cohort, so a part of it is a plain data frame.
#' @export
`[.mimic_cohort` <- function(x, ...) {
  structure(x, attrition = NULL, class = "data.frame")[...]
}
