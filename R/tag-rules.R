# In the orders of src/core/tagger/lexicon.h and cues.h.
word_kinds <- c(
  "skipped", "connective", "conjunction", "vague", "common", "unit", "prefix", "numbered", "ordering", "shortened",
  "placeholder", "determiner"
)
cue_actions <- c("forward", "opening", "backward", "final", "answer", "spare", "end", "none")

#' The cues and headings that give mentions their context
#'
#' [find_concepts()] reads context by rules, which are two tables. This gives the built-in ones, with any rows of your
#' own added. The files are in `system.file("tagger", package = "cuiselect")`.
#'
#' A `phrase` is one or more words, in any case. In it, `a|b` matches either word, a `?` after a word makes that word
#' optional, and a year stands for any year. At each place in a note only a flag's longest phrase counts, so a longer
#' one overrides a shorter.
#'
#' @section Cues:
#' The columns are `phrase`, `flag`, `action` and `reach`. The `flag` is `"negated"`, `"other_person"`,
#' `"hypothetical"`, `"historical"` or `"any"`. The actions are:
#' * `"forward"`: flag the next `reach` words of the sentence (6 by default). An "and" or "or" renews a reach
#'   of 3 or more, and a comma one of 4 or more. After a colon the cue covers the list that follows.
#' * `"opening"`: the same, but only where the phrase opens a clause, as in "Negative fever".
#' * `"backward"`: flag the mention that ends within `reach` words before, and the rest of its list.
#' * `"final"`: the same, but only where the phrase ends a clause, as in "Fever: no".
#' * `"answer"`: the same, but only just after a colon, a dash or a question mark, as in "Attempts: 0".
#' * `"spare"`: do not flag a mention that starts within `reach` words, as in "no pain from *the* fall".
#' * `"end"`: close the flag's scope, as "but" does.
#' * `"none"`: do nothing, so that "no change in" does not act as "no".
#'
#' @section Sections:
#' The columns are `phrase`, `section` (its name in the mentions), `flag` (optional: set on the section's mentions) and
#' `subheadings` (optional: does it go on past a heading that is not listed?). A heading is followed by a colon, or has
#' its line to itself. A section with a `flag` also ends with its paragraph.
#'
#' @param cues,sections Each a data frame, the path of a table, or `NULL`: rows to add.
#' @param built_in Flag: start from the built-in rows? If `FALSE`, only your rows are used.
#' @return A list of the data frames `cues` and `sections`, for `find_concepts(rules =)`.
#' @examples
#' head(tagger_rules()$cues)
#' rules <- tagger_rules(cues = data.frame(phrase = "nil|zero", flag = "negated", action = "forward"))
#' dictionary <- read_dictionary(data.frame(cui = "C0015967", term = "fever"))
#' find_concepts(c(a = "Nil fever overnight."), dictionary, rules = rules)
#' @export
tagger_rules <- function(cues = NULL, sections = NULL, built_in = TRUE) {
  check_flag(built_in)
  own <- list(cues = as_cues(cues), sections = as_sections(sections))
  if (!built_in) {
    return(own)
  }
  tagger_cache$rules <- tagger_cache$rules %||%
    list(cues = as_cues(tagger_file("cues")), sections = as_sections(tagger_file("sections")))
  Map(rbind, tagger_cache$rules, own)
}

tagger_cache <- new.env(parent = emptyenv())

tagger_file <- function(name) {
  utils::read.csv(system.file("tagger", paste0(name, ".csv"), package = "cuiselect"), comment.char = "#")
}

default_reach <- 6L

as_cues <- function(table, call = caller_env()) {
  table <- rule_table(table, c("phrase", "flag", "action"), "reach", "cues", call)
  check_rule_column(table, "flag", c(mention_flags, "any"), "cues", call)
  check_rule_column(table, "action", cue_actions, "cues", call)
  check_rule_column(table, "reach", c(NA, 1:1000), "cues", call, "a whole number from 1 to 1,000")
  table$reach <- data.table::fcoalesce(as.integer(table$reach), default_reach)
  table
}

as_sections <- function(table, call = caller_env()) {
  table <- rule_table(table, c("phrase", "section"), c("flag", "subheadings"), "sections", call)
  check_rule_column(table, "flag", c(NA, mention_flags), "sections", call)
  table$subheadings <- as_flag(table$subheadings, "subheadings", call) %in% TRUE
  table
}

#' @return A data frame of text with the `required` and `optional` columns, in lower case but for `section`.
#' @noRd
rule_table <- function(table, required, optional, arg, call) {
  if (rlang::is_string(table)) {
    table <- read_whole_table(table, required, "UTF-8", "table of rules", call)
    table <- table[!startsWith(data.table::fcoalesce(table[[1]], ""), "#"), ]
  }
  check_value(table, is.null(table) || is.data.frame(table), "a data frame or a file", arg = arg, call = call)
  list2DF(lapply(rlang::set_names(c(required, optional)), function(name) {
    is_absent <- is.null(table) || name %in% optional && !name %in% fold_name(names(table))
    value <- if (is_absent) rep(NA_character_, NROW(table)) else table[[find_column(name, names(table), call, arg)]]
    value <- as_id(value, name, call)
    if (name %in% required && anyNA(value)) {
      cli::cli_abort("Row {which(is.na(value))[1]} of {.arg {arg}} has no {.field {name}}.", call = call)
    }
    if (name == "section") value else fold_case(value)
  }))
}

check_rule_column <- function(table, name, allowed, arg, call, wanted = toString(stats::na.omit(allowed))) {
  row <- which(!table[[name]] %in% allowed)[1]
  if (!is.na(row)) {
    cli::cli_abort(c(
      "Row {row} of {.arg {arg}} has the {.field {name}} {some_cells(table[[name]][row])}.", i = "Give {wanted}."
    ), call = call)
  }
}

#' The rules as src/tagger.cpp takes them, and the sections' `names`
#' @noRd
coded_rules <- function(rules, call = caller_env()) {
  has_tables <- is.list(rules) && setequal(names(rules), c("cues", "sections"))
  check_value(rules, has_tables, "the result of {.fn tagger_rules}", call = call)
  cues <- as_cues(rules$cues, call)
  sections <- as_sections(rules$sections, call)
  names <- unique(sections$section)
  list(
    cues = list(
      phrase = cues$phrase, action = match(cues$action, cue_actions) - 1L, flags = flag_bits(cues$flag),
      reach = cues$reach
    ),
    headings = list(
      phrase = sections$phrase, action = rep(length(cue_actions), nrow(sections)), flags = flag_bits(sections$flag),
      reach = match(sections$section, names) - 1L
    ),
    subheadings = names %in% sections$section[sections$subheadings], names = names
  )
}

flag_bits <- function(flags) {
  c(1L, 2L, 4L, 8L, 15L, 0L)[match(flags, c(mention_flags, "any", NA))]
}

#' The lexicon as src/tagger_input.h takes it, and a `stamp` that changes whenever an index would
#' @noRd
tagger_words <- function() {
  if (is.null(tagger_cache$words)) {
    table <- tagger_file("words")
    words <- strsplit(table$words, " ", fixed = TRUE)
    same <- table$kind %in% c("same", "akin")
    lexicon <- list(
      word = unlist(words[!same]), kinds = rep(2^(match(table$kind[!same], word_kinds) - 1), lengths(words[!same])),
      variant = unlist(words[same]), usual = rep(vapply(words[same], `[`, "", 1), lengths(words[same])),
      is_form = rep(table$kind[same] == "same", lengths(words[same])),
      code = unicode_folds$code, folded = unicode_folds$folded
    )
    tagger_cache$words <- c(lexicon, stamp = rlang::hash(paste(c(index_version, unlist(lexicon)), collapse = " ")))
  }
  tagger_cache$words
}

# Raise it when src/core/tagger changes how terms are cut, stemmed or laid out.
index_version <- 2
