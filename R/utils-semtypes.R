#' The semantic types of Buckland, Hogan and Chen
#'
#' The seven UMLS semantic types from which Buckland, Hogan and Chen (2020) took their candidate concepts: Finding,
#' Disease or Syndrome, Injury or Poisoning, Mental or Behavioral Dysfunction, Mental Process, Individual Behavior and
#' Social Behavior.
#'
#' @param model String: `"full"` for all seven, or `"reduced"` to leave out Finding (`fndg`).
#' @return A character vector of abbreviations.
#' @seealso [filter_cuis()]
#' @examples
#' paper_semtypes()
#' paper_semtypes("reduced")
#' @export
paper_semtypes <- function(model = c("full", "reduced")) {
  model <- rlang::arg_match(model)
  c(if (model == "full") "fndg", "dsyn", "inpo", "mobd", "menp", "inbe", "socb")
}

#' The abbreviation for each abbreviation, TUI or full name, in any case; `NA` for anything else
#' @noRd
semtype_abbreviation <- function(x) {
  spellings <- fold_case(c(semantic_types$abbreviation, semantic_types$tui, semantic_types$name))
  rep(semantic_types$abbreviation, 3)[match(fold_case(x), spellings)]
}

#' Check a user's semantic types, and give their abbreviations
#' @param also Character vector: types to accept although the table lacks them.
#' @noRd
check_semtypes <- function(x, also = NULL, arg = caller_arg(x), call = caller_env()) {
  check_value(x, are_strings(x, min.len = 1), "a character vector of semantic types", arg = arg, call = call)
  types <- data.table::fcoalesce(semtype_abbreviation(x), replace(x, !x %in% also, NA))
  if (anyNA(types)) {
    cli::cli_abort(c(
      "{.arg {arg}} has {sum(is.na(types))} unknown semantic type{?s}: {some_of(x[is.na(types)])}.",
      i = "Give abbreviations ({.val dsyn}), TUIs ({.val T047}) or full names ({.val Disease or Syndrome})."
    ), call = call)
  }
  unique(types)
}

#' Rewrite lists of types, as any tool spells them, as sorted abbreviations joined by commas
#' @param x Character vector.
#' @noRd
standard_semtypes <- function(x) {
  distinct <- unique(x)
  standard <- semtype_abbreviation(distinct)
  lists <- which(is.na(standard) & !is.na(distinct))
  # Full names hold commas, so a piece is cut at commas only if it is not a name.
  standard[lists] <- vapply(strsplit(gsub("[]['\"]", "", distinct[lists]), " *[;|] *"), function(pieces) {
    named <- semtype_abbreviation(pieces)
    rest <- trimws(unlist(strsplit(pieces[is.na(named)], ",", fixed = TRUE)))
    types <- c(named, data.table::fcoalesce(semtype_abbreviation(rest), rest))
    paste(sort(unique(types[nzchar(types)]), method = "radix"), collapse = ",")
  }, "")
  standard[match(x, distinct)]
}

#' Does each comma-joined list of types hold any of `wanted`?
#' @noRd
has_semtype <- function(semtypes, wanted) {
  distinct <- unique(semtypes)
  semtypes %in% distinct[vapply(strsplit(distinct, ",", fixed = TRUE), function(types) any(types %in% wanted), NA)]
}

#' Full names for comma-joined abbreviations
#' @noRd
semtype_names <- function(semtypes) {
  vapply(strsplit(as.character(semtypes), ",", fixed = TRUE), function(types) {
    full <- semantic_types$name[match(types, semantic_types$abbreviation)]
    paste(stats::na.omit(data.table::fcoalesce(full, types)), collapse = "; ")
  }, "")
}
