# Builds the package's data sets from the tables in tools/data. Run it from the package's root, with the package
# installed: Rscript tools/build_data.R
#
# table2.csv to table4.csv: the numbers published in Buckland RS, Hogan JW, Chen ES. Selection of Clinical Text
#   Features for Classifying Suicide Attempts. AMIA Annu Symp Proc 2020:273-282. PMID 33936399.
# semantic-types.tsv: the UMLS semantic types and groups, release 2018AB, courtesy of the U.S. National Library of
#   Medicine.

semantic_types <- utils::read.delim("tools/data/semantic-types.tsv", quote = "")

# How the tagger reads each character beyond ASCII, by ICU's tables. They are fixed here, so that a saved dictionary and
# its matches do not depend on the ICU that a user has. Letters that are not listed stay as they are.
fold_characters <- function(codes) {
  characters <- intToUtf8(codes, multiple = TRUE)
  is <- function(class) stringi::stri_detect_charclass(characters, class)
  folded <- stringi::stri_trans_general(characters, "NFKD; [:Mn:] Remove; NFC; Latin-ASCII")
  named <- stringi::stri_match_first_regex(
    stringi::stri_trans_general(folded, "Any-Name"), "^\\\\N\\{GREEK \\w+ LETTER (?:FINAL )?(\\w+)\\}$"
  )[, 2]
  folded <- ifelse(is.na(named), folded, sub("lamda", "lambda", tolower(named)))
  is_foreign <- !stringi::stri_enc_isascii(folded)
  folded[is_foreign] <- ifelse(
    is("[\\p{L}\\p{M}]")[is_foreign], stringi::stri_trans_tolower(folded[is_foreign], "en"), "*"
  )
  folded[is("[\\p{S}\\p{No}]") & !is("[\u00b2\u00b3\u00b9\u2080-\u2089\u2212\uff00-\uff5e]")] <- "*"
  folded[is("\\p{Z}")] <- " "
  folded[is("\\p{Cf}")] <- ""
  special <- c(
    "\u00b4" = "'", "\u0085" = "\n", "\u2028" = "\n", "\u2029" = "\n\n", "\u2014" = " - ", "\u2610" = "[]",
    "\u2611" = "[x]", "\u2612" = "[x]",
    # Windows' quotes and dashes, in text that was read as Latin-1.
    "\u0091" = "'", "\u0092" = "'", "\u0093" = "\"", "\u0094" = "\"", "\u0096" = "-", "\u0097" = " - "
  )
  folded[match(names(special), characters)] <- special
  data.frame(code = codes, folded)[folded != characters & !is("\\p{Cn}"), ]
}
unicode_folds <- fold_characters(
  c(0x80:0x52F, 0x1E00:0x27BF, 0x3000:0x303F, 0xF000:0xF0FF, 0xFB00:0xFB06, 0xFE00:0xFF5E)
)
unicode_folds <- rbind(unicode_folds, data.frame(code = 0x1F300:0x1F64F, folded = "*"))
rownames(unicode_folds) <- NULL
save(semantic_types, unicode_folds, file = "R/sysdata.rda", compress = "xz")

published <- lapply(c(table2 = "table2", table3 = "table3", table4 = "table4"), function(name) {
  utils::read.csv(file.path("tools/data", paste0(name, ".csv")))
})
save(published, file = "data/published.rda", compress = "xz")

# The simulator reads the installed copy of `published`: after changing the tables, install and run this again.
set.seed(1)
simulated_labels <- cuiselect:::draw_labels(300)
concepts <- cuiselect:::simulated_concepts(vocabulary = 1500, others = 200)
drawn <- cuiselect:::draw_mentions(simulated_labels$attempt, concepts)
drawn <- stats::aggregate(list(count = rep(1L, nrow(drawn))), drawn[c("negated", "trigger", "concept", "doc")], sum)
as_factor <- function(x) factor(x, sort(unique(x), method = "radix"))
simulated_mentions <- data.frame(
  doc_id = as_factor(simulated_labels$hadm_id[drawn$doc]),
  lapply(concepts[drawn$concept, c("cui", "name", "semtypes")], as_factor),
  trigger = as_factor(drawn$trigger), negated = drawn$negated, count = drawn$count
)
save(simulated_mentions, file = "data/simulated_mentions.rda", compress = "xz")

patient <- match(simulated_labels$subject_id, simulated_labels$subject_id)
case <- simulated_labels$attempt
simulated_labels$age <- as.integer(18 + stats::rgamma(300, shape = 4, scale = 7.5 - 1.5 * case))[patient]
simulated_labels$sex <- factor(ifelse(stats::runif(300) < 0.45 + 0.1 * case, "female", "male"))[patient]
save(simulated_labels, file = "data/simulated_labels.rda", compress = "xz")
