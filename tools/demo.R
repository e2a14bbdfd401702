# Install what is missing, build and install the package, and run the whole pipeline on a simulated cohort.
#
#   Rscript tools/demo.R
#
# It prints the tables, and writes the figures and the report to demo-output/.

script <- gsub("~+~", " ", sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
root <- dirname(dirname(normalizePath(script)))
source(file.path(root, "tools", "setup.R"))

absent <- install_requirements(
  root,
  needed = c(htmltools = "0.0", knitr = "0.0"), optional = c(rmarkdown = "0.0"), programs = "pandoc"
)
set_compiler()
tarball <- build_tarball(root, vignettes = length(absent) == 0)
message("Installing it in ", writable_library(), ".")
if (r_cmd(tempdir(), c("INSTALL", paste0("--library=", writable_library()), tarball), quietly = TRUE) != 0) {
  stop("R CMD INSTALL failed.", call. = FALSE)
}

library(cuiselect)
output <- file.path(root, "demo-output")
dir.create(output, showWarnings = FALSE)
show <- function(heading, result) {
  cat("\n== ", heading, " ==\n", sep = "")
  print(result)
}

cohort <- simulate_cohort(tempfile("cohort"), n = 810, seed = 1)
mentions <- read_mmi(file.path(cohort, "mmi"))
data <- cui_data(mentions, file.path(cohort, "labels.csv"), id = "hadm_id", outcome = "attempt", group = "subject_id")
show("A simulated cohort: it shows the method, and says nothing about patients", data)

study <- cui_study(data, seed = 1)
show("Results on the held-out rows", summary(study))
for (number in 2:4) {
  show("In the paper's layout", paper_table(study, number))
}
show("The words behind the Full model's concepts", triggers(study$selections$Full, mentions))

notes <- file.path(cohort, "notes")
dictionary <- read_dictionary(file.path(cohort, "dictionary.csv"), name = "the simulated dictionary")
split <- find_concepts(notes, dictionary) |>
  cui_data(file.path(cohort, "labels.csv"), id = "hadm_id", outcome = "attempt", group = "subject_id") |>
  split_data(seed = 1)
selection <- select_cuis(split, method = "bayes", seed = 1)
show("The same cohort from its raw notes, by the Bayesian method", selection)
show("Its performance", evaluate(selection, split))
show("Some of its matches", show_matches(head(selection$selected, 3), notes, dictionary, n = 2))

figures <- list(
  "precision-recall" = autoplot(study, "pr"), roc = autoplot(study, "roc"),
  calibration = autoplot(study, "calibration"), "odds-ratios" = autoplot(study$odds_ratios$Full),
  selection = autoplot(study$selections$Full), findings = autoplot(selection)
)
files <- file.path(output, paste0(names(figures), ".png"))
for (i in seq_along(figures)) {
  figure <- figures[[i]] + ggplot2::labs(title = "Simulated cohort")
  ggplot2::ggsave(files[i], figure, width = 7, height = 5.5, dpi = 150)
}

if (length(absent) > 0) {
  message("There is no Word report and there are no vignettes, since ", toString(absent), " could not be installed.")
}
reports <- file.path(output, c(if (length(absent) == 0) "report.docx", "report.html"))
for (report in reports) {
  write_report(study, report, mentions, title = "Suicide attempts in a simulated overdose cohort")
}
cat("\nWrote:", paste0("\n  ", c(files, reports)), "\n", sep = "")
