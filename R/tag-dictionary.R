# A dictionary's `packed` field holds its concepts and terms (src/core/tagger/terms.h), and `index` is built from that.
# Both are plain vectors, so saving and sending them is quick.

#' Read a vocabulary for finding concepts
#'
#' Builds the dictionary that [find_concepts()] needs. The package ships no vocabulary and downloads none; see
#' `vignette("notes")` for where to get one. Save the result with [saveRDS()] so that you need not build it again. A
#' dictionary that is built from UMLS is licensed content: do not share it.
#'
#' @section Sources:
#' * **A UMLS folder** with `MRCONSO.RRF` and `MRSTY.RRF`, plain or gzipped, whole or in parts (`.aa.gz`, `.ab.gz`).
#'   Unzip a release's `.nlm` files first. This has been tested on generated files in UMLS's layout, not on a real UMLS.
#' * **A MedGen folder** with `MGCONSO.RRF` and `MGSTY.RRF`, tested in the same way.
#' * **An OBO file**, named `.obo` or `.obo.gz`. A term's id is its UMLS cross-reference or its NCI Thesaurus CUI, if it
#'   has one, and otherwise its own. Only the NCI Thesaurus has semantic types. Obsolete terms are left out.
#' * **A data frame or a table file**, with a row for each term and the columns `cui` (any id) and `term`. It may have
#'   `semtypes`, and `preferred`: either a flag for the term that names the concept, or the name itself.
#'
#' Several sources make one dictionary. Where they share a term the first decides what it means, so put your own table
#' first to correct a vocabulary.
#'
#' @param source A path or a data frame; or up to 16 of them, in a list or a character vector.
#' @param semtypes Character vector: keep only the concepts with one of these semantic types, such as
#'   [paper_semtypes()]. Concepts that have no type are kept. A narrower dictionary has fewer ambiguous terms.
#' @param ... Must be empty.
#' @param languages Character vector: the languages to keep, by UMLS's codes. The rules for plurals and context are
#'   English.
#' @param vocabularies Character vector of UMLS's source abbreviations, such as `"SNOMEDCT_US"`; `NULL` for all.
#' @param suppressed Flag: keep the terms that UMLS marks as obsolete or suppressible?
#' @param scopes Character vector: the OBO synonyms to keep, of `"EXACT"`, `"NARROW"`, `"BROAD"` and `"RELATED"`.
#' @param name String: what reports call it, such as `"UMLS 2026AA"`. The default is made from the sources.
#' @param encoding String: the encoding of a table file.
#' @param x A `cui_dictionary`.
#' @return A `cui_dictionary`. `tidy()` gives a data frame with a row for each term: `cui`, `term`, `preferred`, `name`
#'   and `semtypes`.
#' @examples
#' dictionary <- read_dictionary(data.frame(
#'   cui = c("C0038663", "C0038663", "C0029944", "C0029944"),
#'   term = c("suicide attempt", "attempted suicide", "drug overdose", "OD")
#' ), name = "Self-harm terms")
#' dictionary
#' tidy(dictionary)
#' @export
read_dictionary <- function(source, semtypes = NULL, ..., languages = "ENG", vocabularies = NULL, suppressed = FALSE,
                            scopes = "EXACT", name = NULL, encoding = "UTF-8") {
  rlang::check_dots_empty()
  sources <- if (is.data.frame(source)) list(source) else as.list(source)
  check_value(source, length(sources) %in% 1:16, "from 1 to 16 paths or data frames")
  semtypes <- if (!is.null(semtypes)) check_semtypes(semtypes)
  check_flag(suppressed)
  check_string(name, null_ok = TRUE)
  options <- list(
    languages = toupper(languages), vocabularies = toupper(vocabularies), encoding = encoding,
    suppress = if (suppressed) character() else "N",
    scopes = rlang::arg_match(scopes, c("EXACT", "NARROW", "BROAD", "RELATED"), multiple = TRUE)
  )
  terms <- cpp_new_terms()
  call <- rlang::current_env()
  names <- vapply(sources, function(source) {
    on.exit(cpp_next_source(terms))
    add_source(terms, source, options, call)
  }, "")

  types <- standard_semtypes(cpp_term_types(terms))
  if (!is.null(semtypes) && !any(nzchar(types))) {
    cli::cli_abort(c(
      "The source has no semantic types, so {.arg semtypes} cannot choose among its concepts.",
      i = "Leave it out, or use UMLS, MedGen, the NCI Thesaurus or a table with a {.field semtypes} column."
    ))
  }
  packed <- cpp_pack_terms(terms, is.null(semtypes) | !nzchar(types) | has_semtype(types, semtypes), new_job(1))
  index <- index_terms(packed)
  if (length(index$entries) == 0) {
    cli::cli_abort(c(
      "The dictionary has no term that could be matched.",
      i = if (length(packed$terms) == 0) "Check the source, and {.arg semtypes} and the other filters.",
      i = if (length(packed$terms) > 0) "Numbers, and words such as {.val the}, never are. Are the columns swapped?"
    ))
  }
  new_result(list(
    name = name %||% paste(unique(names), collapse = " and "), packed = packed, types = types, semtypes = semtypes,
    index = index
  ), "cui_dictionary")
}

index_terms <- function(packed) {
  job <- new_job(1, "Indexing the terms")
  c(cpp_index_terms(packed, tagger_words(), job), stamp = index_stamp())
}

index_stamp <- function() {
  paste(tagger_words()$stamp, .Platform$endian)
}

current_index <- function(dictionary) {
  if (identical(dictionary$index$stamp, index_stamp())) {
    return(dictionary$index)
  }
  cli::cli_inform(c(
    "The dictionary was saved by another release, so its terms are indexed again.",
    i = "To spare that, build it again with {.fn read_dictionary}."
  ))
  index_terms(dictionary$packed)
}

#' @param codes Integer vector of concepts, from 0.
#' @return A list: `cui`, `name` and `semtypes`.
#' @noRd
dictionary_concepts <- function(dictionary, codes) {
  types <- dictionary$types[dictionary$packed$concept_types[codes + 1L] + 1L]
  c(cpp_concepts(dictionary$packed, codes), list(semtypes = types))
}

#' The code, from 0, of each id; `NA` if the dictionary lacks it
#' @noRd
concept_codes <- function(dictionary, cuis) {
  cpp_concept_codes(dictionary$packed, as_utf8(as.character(cuis)))
}

#' "UMLS (3,200,000 concepts, 8,100,000 terms)"
#' @noRd
describe_dictionary <- function(dictionary) {
  packed <- dictionary$packed
  sprintf(
    "%s (%s, %s)", dictionary$name, count_of(length(packed$concept_types), "concept"),
    count_of(length(packed$term_ranks), "term")
  )
}

#' @rdname read_dictionary
#' @export
tidy.cui_dictionary <- function(x, ...) {
  packed <- x$packed
  concepts <- lapply(dictionary_concepts(x, seq_along(packed$concept_types) - 1L), `[`, packed$term_concepts + 1L)
  data.frame(
    cui = concepts$cui, term = cpp_terms(packed), preferred = as.integer(packed$term_ranks) %% 2L == 0L,
    concepts[c("name", "semtypes")]
  )
}

#' @method print cui_dictionary
#' @export
print.cui_dictionary <- function(x, ...) {
  print_text("Dictionary: ", describe_dictionary(x), ".")
  typed <- nzchar(x$types)[x$packed$concept_types + 1L]
  print_text(
    if (any(typed)) sprintf("%s have a semantic type", count_of(sum(typed), "concept")) else "It has no semantic types",
    if (!is.null(x$semtypes)) paste0(", of ", toString(x$semtypes)), "."
  )
  invisible(x)
}
