# Builds the package's data sets from the tables in tools/data. Run it from the package's root, with the package
# installed: Rscript tools/build_data.R
#
# table2.csv to table4.csv: the numbers published in Buckland RS, Hogan JW, Chen ES. Selection of Clinical Text
#   Features for Classifying Suicide Attempts. AMIA Annu Symp Proc 2020:273-282. PMID 33936399.
# semantic-types.tsv: the UMLS semantic types and groups, release 2018AB, courtesy of the U.S. National Library of
#   Medicine.

semantic_types <- utils::read.delim("tools/data/semantic-types.tsv", quote = "")
save(semantic_types, file = "R/sysdata.rda", compress = "xz")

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
