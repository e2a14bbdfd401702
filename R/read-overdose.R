#' Classify the intent of a poisoning code
#'
#' Says whether an ICD-9-CM or ICD-10-CM code is a poisoning, and with what intent.
#'
#' @details
#' | Result | ICD-9-CM | ICD-10-CM, drugs | ICD-10-CM, other solids and liquids |
#' |---|---|---|---|
#' | `"accidental"` | E850 to E858 | intent 1 | |
#' | `"self_harm"` | E950.0 to E950.5, E950.9 | intent 2 | intent 2 |
#' | `"assault"` | | intent 3 | |
#' | `"undetermined"` | E980.0 to E980.5, E980.9 | intent 4 | intent 4 |
#' | `"unspecified"` | 960 to 979 | | |
#'
#' The ICD-9-CM codes are those of Table 1 of Buckland, Hogan and Chen (2020), which has no assault code. The ICD-10-CM
#' columns are this package's own counterpart, not an official crosswalk.
#'
#' * Drugs are T36 to T50.
#' * Other solids and liquids stand for E950.9 and E980.9: T51 to T53, T55 to T57, T61, T62, T64 and T65. As in the
#'   paper, corrosives (T54), arsenic (T57.0), gases (T58, T59) and pesticides (T60) are left out; so are venoms (T63).
#' * Intent is the sixth character, or the fifth in codes such as T39.92XA and T65.92XA, where the sixth is a filler.
#' * Adverse effects, underdosing, later encounters (seventh character D) and sequelae (S) give `NA`.
#' * T14.91, suicide attempt, names no poison and gives `NA`. [mimic_cohort()] counts a poisoning that also has this
#'   code as a case.
#'
#' The CDC's definition of self-harm (Hedegaard and others, National Health Statistics Reports 108, 2018) is wider: it
#' also has means other than poison, such as X71 to X83.
#'
#' @param code Character vector or factor of diagnosis codes, with or without dots, in either case.
#' @param version `9` or `10`, for all codes or for each. It has no default because one code can mean two things: E850
#'   is a poisoning in ICD-9-CM and amyloidosis in ICD-10-CM.
#' @return A character vector as long as `code`; `NA` where the code is not one of these poisonings.
#' @seealso [mimic_cohort()]
#' @examples
#' classify_overdose(c("E950.0", "e8502", "965.4", "401.9"), version = 9)
#' classify_overdose(c("T40.1X2A", "T39.91XA", "T40.1X5A", "E85.0"), version = 10)
#' @export
classify_overdose <- function(code, version) {
  rlang::check_required(version)
  code <- bare_codes(code)
  version <- icd_versions(version, length(code))
  intent <- rep(NA_character_, length(code))
  intent[version == 9] <- icd9_intent(code[version == 9])
  intent[version == 10] <- icd10_intent(code[version == 10])
  intent
}

icd9_intent <- function(code) {
  patterns <- c(
    accidental = "^E85[0-8][0-9]?$", self_harm = "^E950[0-59]$", undetermined = "^E980[0-59]$",
    unspecified = "^9[67][0-9]{1,3}$"
  )
  intent <- rep(NA_character_, length(code))
  for (name in names(patterns)) {
    intent[grepl(patterns[[name]], code)] <- name
  }
  intent
}

# The codes whose intent is their fifth character.
fifth_is_intent <- c(
  "T369", "T379", "T399", "T414", "T427", "T439", "T459", "T479", "T499",
  "T519", "T529", "T539", "T569", "T579", "T610", "T611", "T619", "T629", "T640", "T648", "T659"
)

icd10_intent <- function(code) {
  position <- ifelse(substr(code, 1, 4) %in% fifth_is_intent, 5, 6)
  intent <- c("accidental", "self_harm", "assault", "undetermined")[match(substr(code, position, position), 1:4)]
  is_drug <- grepl("^T(3[6-9]|4[0-9]|50)", code)
  is_other <- grepl("^T(5[12356]|57[^0]|6[1245])", code) & intent %in% c("self_harm", "undetermined")
  is_first_encounter <- grepl("^T[0-9A-Z]{4}([0-9X]A?)?$", code)
  replace(intent, !((is_drug | is_other) & is_first_encounter), NA)
}

# T14.91 had no seventh character at first.
is_coded_attempt <- function(code, version) {
  version == 10 & code %in% c("T1491", "T1491X", "T1491XA")
}

#' Codes in upper case, without dots or spaces
#' @noRd
bare_codes <- function(code, arg = caller_arg(code), call = caller_env()) {
  remedy <- "Read the codes as character: as a number, 096.0 cannot be told from 960."
  check_value(code, is.atomic(code) && (!is.numeric(code) || all(is.na(code))), "text", remedy, arg, call)
  per_distinct(as.character(code), function(code) {
    stringi::stri_trans_toupper(gsub("[.\\h\\v]", "", valid_text(as_utf8(code)), perl = TRUE), locale = "en")
  })
}

icd_versions <- function(version, n, arg = caller_arg(version), call = caller_env()) {
  number <- c(9L, 10L)[match(sub("[.,]0+$", "", trimws(as.character(version))), c("9", "10"))]
  if (anyNA(number) || !length(number) %in% c(1, n)) {
    cli::cli_abort("{.arg {arg}} must be 9 or 10, for all the codes or for each of them.", call = call)
  }
  rep_len(number, n)
}
