#' Find a dictionary's concepts in notes
#'
#' Finds concepts in raw text, without MetaMap or any other program. At each place in a note it takes the longest term
#' that matches, and marks the mention's context and section by [rules][tagger_rules()]. It does not work out which
#' sense of a word is meant, so read the matches of any concept that you report, with [show_matches()].
#' `vignette("notes")` gives its accuracy and speed.
#'
#' @section Matching:
#' * Case, accents, hyphens, possessives, plurals, British spellings and Roman numerals make no difference. Nor do some
#'   adjective forms (*renal*, *kidney*), or word order and "of (the)" or "in (the)". A term has at most 16 words.
#' * *Suicidal or homicidal ideation* gives both concepts, and *Crohn's* gives Crohn's disease.
#' * A term runs across a line break, but not across the end of a sentence, or punctuation that it lacks itself.
#' * An acronym must have its own case, unless no word is spelt like it (*htn*) or the note has only one case. One that
#'   spells a common word (*ALL*, *COLD*) is not matched among other capitals. An acronym of two letters needs its own
#'   case and a single meaning in the dictionary.
#' * An abbreviation that the note defines in brackets means its long form throughout that note.
#' * Numbers, quantities, section headings, de-identification marks and vague words such as *disease* are never
#'   concepts.
#'
#' @section Ambiguous terms:
#' A term may belong to several concepts. The tagger prefers those from the dictionary's earliest source, then those
#' that spell the term as the note does, and then those with the same order of words. Among those left,
#' `ambiguous = "best"` takes one whose preferred term it is, then the one with the most terms, then the lowest id.
#' `"all"` gives every one, as MetaMap does, which makes near-duplicate columns. `"none"` gives nothing.
#'
#' @param notes A data frame, such as [mimic_cohort()] gives; a character vector named by id; the path of a table; or a
#'   folder of `.txt` files, or their paths, whose names are the ids. Files are read a few at a time.
#' @param dictionary The result of [read_dictionary()].
#' @param id,text Strings: the columns of a table that hold each note's id and its text. The default id is the first of
#'   `note_id`, `doc_id`, `row_id` and `id`. For files, `id = "folder"` puts each one's folder before its name.
#' @param spans Flag: give a row for each match, with its `start` and `end` as [substr()] takes them?
#' @param ... Must be empty.
#' @param sections Character vector: keep only the mentions in these sections, of `tagger_rules()$sections$section`.
#'   `NA` is the text under no known heading.
#' @param ignore Character vector: drop the mentions with this text, in any case. Use it for mistakes that you find.
#' @param ambiguous String: `"best"`, `"all"` or `"none"`.
#' @param rules The result of [tagger_rules()].
#' @param encoding String: the encoding of files.
#' @param threads Whole number: how many threads to use. The default is the option `cuiselect.threads`, or else every
#'   available core. Under a [future::plan()], notes that are not in a table file are spread over its workers. The
#'   result is the same with any threads or workers.
#' @return Mentions for [cui_data()]: a data frame with `doc_id`, `cui`, `name`, `semtypes`, `trigger` (the matched
#'   text), the flags `negated`, `other_person`, `hypothetical` and `historical`, `section` and `count`. A note with no
#'   concept has one row, whose `cui` is `NA`. Text columns are factors, except that `doc_id` and `trigger` are
#'   character with `spans = TRUE`.
#' @examples
#' dictionary <- read_dictionary(data.frame(
#'   cui = c("C0038663", "C0029944", "C0011570"), term = c("suicide attempt", "OD", "depression")
#' ))
#' notes <- c(
#'   a = "Admitted after an OD. Two prior suicide attempts. Denies depression.",
#'   b = "Family history: depression.\n\nPlan: aspirin 75 mg od."
#' )
#' find_concepts(notes, dictionary, threads = 2)
#' @export
find_concepts <- function(notes, dictionary, id = NULL, text = "text", spans = FALSE, ..., sections = NULL,
                          ignore = NULL, ambiguous = c("best", "all", "none"), rules = tagger_rules(),
                          encoding = "UTF-8", threads = default_threads()) {
  rlang::check_dots_empty()
  check_flag(spans)
  tagger <- new_tagger(dictionary, spans, sections, ignore, rlang::arg_match(ambiguous), rules)
  mentions <- tagged_mentions(over_notes(notes, tagger, id, text, encoding, threads), dictionary, tagger)
  if (nlevels(mentions$cui) == 0 && nrow(mentions) >= 20) {
    cli::cli_warn(c(
      "No concept was found in any of the {nrow(mentions)} notes.",
      i = "Check that {.arg text} is the column of notes, and that the dictionary suits them."
    ), class = "cuiselect_no_mentions")
  }
  if (spans) {
    # Indexing the notes by a factor would take the wrong ones.
    mentions[c("doc_id", "trigger")] <- lapply(mentions[c("doc_id", "trigger")], as.character)
  }
  structure(mentions, tagging = list(
    dictionary = describe_dictionary(dictionary), sections = sections, ambiguous = tagger$ambiguous,
    ignored = length(ignore), own_rules = !identical(rules, tagger_rules())
  ))
}

# In the order of src/core/tagger/matcher.h.
ambiguities <- c("best", "all", "none")

#' All that a worker needs but the notes
#' @noRd
new_tagger <- function(dictionary, spans, sections, ignore, ambiguous, rules, call = caller_env()) {
  check_class(dictionary, "cui_dictionary", "read_dictionary", call = call)
  rules <- coded_rules(rules, call)
  unknown <- setdiff(sections, c(rules$names, NA))
  if (length(unknown) > 0) {
    cli::cli_abort(
      c("There is no section {some_of(unknown)}.", i = "Give {.arg sections} some of {some_of(rules$names, 30)}."),
      call = call
    )
  }
  check_value(ignore, are_strings(ignore, null.ok = TRUE, missing_ok = TRUE), "a character vector", call = call)
  list(
    index = current_index(dictionary), words = tagger_words(), rules = rules, ambiguous = ambiguous, spans = spans,
    sections = if (!is.null(sections)) match(sections, c(NA, rules$names)) - 2L,
    ignore = fold_case(trim_space(gsub("\\s+", " ", ignore)))
  )
}

#' @param texts The result of `named_texts()`.
#' @return A list: the `ids`, the distinct `triggers`, and `columns` of codes as src/tagger.cpp gives them. If the
#'   tagger has a function `finish`, what that makes of these and the texts.
#' @noRd
tag_batch <- function(texts, tagger, job) {
  batch <- cpp_tag_notes(
    texts, tagger$index, tagger$words, tagger$rules, match(tagger$ambiguous, ambiguities) - 1L, tagger$spans, job
  )
  columns <- batch$columns
  keep <- if (length(tagger$ignore) > 0) !(fold_case(batch$triggers) %in% tagger$ignore)[columns$trigger + 1L] else TRUE
  if (!is.null(tagger$sections)) {
    keep <- keep & columns$section %in% tagger$sections
  }
  if (!all(keep)) {
    batch$columns <- lapply(columns, `[`, keep)
  }
  batch$ids <- names(texts)
  if (is.null(tagger$finish)) batch else tagger$finish(batch, texts, tagger)
}

tagged_mentions <- function(batches, dictionary, tagger) {
  column <- function(name) unlist(lapply(batches, function(batch) batch$columns[[name]]))
  # A batch's codes count from its own first note or trigger.
  place <- function(name, field) {
    sizes <- lengths(lapply(batches, `[[`, field))
    column(name) + rep.int(cumsum(sizes) - sizes + 1L, vapply(batches, function(batch) length(batch$columns$note), 0L))
  }
  ids <- gather_batches(batches, "ids")
  note <- place("note", "ids")
  empty <- which(tabulate(note, length(ids)) == 0)
  rows <- c(seq_along(note), rep(NA, length(empty)))[order(c(note, empty))]
  coded <- function(text, codes) {
    used <- which(tabulate(codes, length(text)) > 0)
    levels <- sorted_factor(text[used])
    new_factor(replace(integer(length(text)), used, levels)[codes], levels(levels))
  }
  concept <- column("concept")[rows]
  distinct <- unique(concept[!is.na(concept)])
  flags <- column("flags")[rows]
  section <- column("section")[rows] + 1L
  list2DF(c(
    list(doc_id = coded(ids, sort(c(note, empty)))),
    lapply(dictionary_concepts(dictionary, distinct), coded, match(concept, distinct)),
    list(trigger = coded(as.character(gather_batches(batches, "triggers")), place("trigger", "triggers")[rows])),
    lapply(rlang::set_names(mention_flags), function(flag) bitwAnd(flags, flag_bits(flag)) > 0),
    list(
      section = coded(tagger$rules$names, replace(section, section == 0L, NA)),
      count = data.table::fcoalesce(column("count")[rows], 0L)
    ),
    if (tagger$spans) list(start = column("start")[rows] + 1L, end = column("end")[rows]),
    if (!is.null(tagger$finish)) lapply(rlang::set_names(c("before", "after")), function(name) column(name)[rows])
  ))
}

#' How batches of mentions were tagged; `NULL` unless all are known to have been tagged alike
#' @param taggings A list of the attributes that `find_concepts()` sets.
#' @noRd
shared_tagging <- function(taggings) {
  if (length(unique(taggings)) == 1) taggings[[1]]
}

describe_tagging <- function(tagging) {
  if (is.null(tagging)) {
    return(NULL)
  }
  ambiguous <- c(best = "one of them, chosen by rule", all = "all of them", none = "none of them")
  sections <- data.table::fcoalesce(gsub("_", " ", as.character(tagging$sections)), "text under no known heading")
  c(
    sprintf("Concepts were found by cuiselect's dictionary tagger, with %s.", tagging$dictionary),
    "It took the longest matching terms, without word-sense disambiguation.",
    sprintf("A term of several concepts gave %s.", ambiguous[[tagging$ambiguous]]),
    sprintf("Context was read by %s rules.", if (tagging$own_rules) "the analyst's own" else "its built-in"),
    if (length(sections) > 0) sprintf("Only these sections were used: %s.", toString(sections)),
    if (tagging$ignored > 0) sprintf("Matches of %s were left out.", count_of(tagging$ignored, "listed phrase"))
  )
}
