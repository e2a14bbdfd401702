# A study's sets of candidate concepts.

check_sets <- function(sets, call = caller_env()) {
  valid <- is.list(sets) && length(sets) > 0 && rlang::is_named(sets) &&
    all(vapply(sets, are_strings, NA, min.len = 1, null.ok = TRUE))
  if (!valid || anyDuplicated(column_prefix(names(sets)))) {
    cli::cli_abort(c(
      "{.arg sets} must be a list of character vectors, with distinct names.",
      i = "For example, {.code list(Mental = c(\"mobd\", \"menp\"), All = NULL)}."
    ), call = call)
  }
}

# A model's name as it starts a column's name.
column_prefix <- function(name) {
  fold_case(make.names(name))
}

cui_pattern <- "^C[0-9A-Z][0-9]{6}"

is_cui_set <- function(set) {
  any(grepl(cui_pattern, set))
}

has_semtypes <- function(concepts) {
  !all(concepts$semtypes %in% c(NA, ""))
}

#' @return A logical vector: is each concept in the set?
#' @noRd
concepts_in_set <- function(concepts, set, name, call) {
  by_cui <- is_cui_set(set)
  if (!is.null(set) && !by_cui && !has_semtypes(concepts)) {
    cli::cli_abort(c(
      "The set {.val {name}} is of semantic types, and no concept has one.",
      i = "Leave out {.arg sets} to use every concept, or add the types with {.fn name_cuis}."
    ), call = call)
  }
  kept <- if (by_cui) concepts$cui %in% set | concepts$term %in% set else kept_concepts(concepts, set, NULL, call)
  if (!any(kept)) {
    cli::cli_abort("No concept in the data belongs to the set {.val {name}}.", call = call)
  }
  unknown <- if (by_cui) setdiff(set, c(concepts$cui, concepts$term))
  if (length(unknown) > 0) {
    cli::cli_inform("Not in the data, from the set {.val {name}}: {some_of(unknown)}.")
  }
  kept
}

#' Table 2's counts
#' @param semtypes Character vector: each candidate concept's types.
#' @noRd
count_semtypes <- function(semtypes, sets) {
  types <- unlist(strsplit(semtypes[!is.na(semtypes)], ",", fixed = TRUE))
  by_type <- !any(vapply(sets, function(set) is.null(set) || is_cui_set(set), NA))
  listed <- unique(if (by_type) check_semtypes(unlist(sets, use.names = FALSE), also = types) else types)
  concepts <- tabulate(match(types, listed), length(listed))
  table <- data.frame(
    semtype = as.character(listed), name = semtype_names(listed), concepts = concepts,
    percent = 100 * concepts / length(semtypes)
  )
  structure(table[order(-concepts), ], row.names = seq_along(listed), total = length(semtypes))
}
