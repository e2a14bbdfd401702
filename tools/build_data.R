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
