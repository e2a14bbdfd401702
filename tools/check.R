# Install what is missing, build the package and run R CMD check with the tests. Fails on an error or a warning.
#
#   Rscript tools/check.R [--output=FOLDER] [--strict] [options of R CMD check, such as --as-cran]
#
# The check's files go to a temporary folder unless --output names one to keep them in.
# With --strict, any warning from the compiler is an error.

script <- gsub("~+~", " ", sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
root <- dirname(dirname(normalizePath(script)))
source(file.path(root, "tools", "setup.R"))

args <- commandArgs(trailingOnly = TRUE)
names_output <- startsWith(args, "--output=")
output <- c(sub("^--output=", "", args[names_output]), tempfile("check"))[1]
dir.create(output, showWarnings = FALSE, recursive = TRUE)

absent <- install_requirements(
  root,
  needed = c(testthat = "3.1.0", knitr = "0.0"), optional = described_packages(root, "Suggests"),
  programs = c("pandoc", "qpdf")
)
if (length(absent) > 0) {
  message("Could not install ", toString(absent), ". What needs them is skipped.")
  Sys.setenv("_R_CHECK_FORCE_SUGGESTS_" = "false")
}
vignettes <- !any(c("pandoc", "rmarkdown") %in% absent)
set_compiler(strict = "--strict" %in% args)
tarball <- build_tarball(root, vignettes)

# Run the slower tests too, two files at a time, and show all of a failure.
Sys.setenv(NOT_CRAN = "true", TESTTHAT_PARALLEL = "true", "_R_CHECK_TESTS_NLINES_" = "0")
# The vignettes have just been run, in building the package.
skipped <- if (!vignettes) "--ignore-vignettes" else if (!"--as-cran" %in% args) "--no-vignettes"
status <- r_cmd(output, c("check", "--no-manual", skipped, setdiff(args[!names_output], "--strict"), tarball))

results <- file.path(output, "cuiselect.Rcheck")
for (file in list.files(file.path(results, "tests"), "^testthat\\.Rout", full.names = TRUE)) {
  writeLines(sprintf("Tests: %s", utils::tail(grep("^\\[ FAIL", readLines(file), value = TRUE), 1)))
}
if (status != 0 || any(grepl("^Status:.*(ERROR|WARNING)", readLines(file.path(results, "00check.log"))))) {
  installation <- file.path(results, "00install.out")
  if (file.exists(installation) && !dir.exists(file.path(results, "cuiselect"))) {
    writeLines(readLines(installation))
  }
  stop("R CMD check found an error or a warning.", call. = FALSE)
}
