# Run the linters on the source, which need not be installed. Generated files are exempt.
#
#   Rscript tools/lint.R [lintr] [codetools] [layers] [clang-format] [clang-tidy]
#
# With no names it runs them all. The last line counts the checks, one for each linter and file.

script <- gsub("~+~", " ", sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
root <- dirname(dirname(normalizePath(script)))
source(file.path(root, "tools", "setup.R"))
setwd(root)

source_files <- function(folders, pattern) {
  files <- list.files(folders, pattern, recursive = TRUE, full.names = TRUE)
  files[!startsWith(basename(files), "RcppExports.")]
}

#' What a program printed if it failed, and nothing if it passed
complaints <- function(command, args) {
  output <- suppressWarnings(system2(command, shQuote(args), stdout = TRUE, stderr = TRUE))
  if (!is.null(attr(output, "status"))) c(output, paste(command, "failed."))
}

lint_r <- function(file) {
  lints <- as.data.frame(lintr::lint(file))
  sprintf("%s:%d:%d: [%s] %s", file, lints$line_number, lints$column_number, lints$linter, lints$message)
}

analyse_r <- function(file) {
  found <- character()
  functions <- Filter(is.function, as.list(asNamespace("cuiselect"), all.names = TRUE))
  for (name in names(functions)) {
    if (identical(utils::getSrcFilename(functions[[name]]), basename(file))) {
      # Locals that only a cli message uses would be reported as unused; lintr looks for unused ones.
      codetools::checkUsage(
        functions[[name]], name,
        report = function(text) found <<- c(found, trimws(text)),
        suppressLocalUnused = TRUE, suppressPartialMatchArgs = FALSE, skipWith = TRUE
      )
    }
  }
  found
}

layers <- c("utils", "run", "read", "tag", "data", "enet", "select", "model", "perf", "study", "report")

layer_of <- function(file) {
  match(sub("-.*", "", basename(file)), layers)
}

defined_names <- function(file) {
  assignments <- Filter(function(code) is.call(code) && identical(code[[1]], quote(`<-`)), parse(file))
  vapply(assignments, function(code) as.character(code[[2]]), "")
}

#' A file of R/ may use only what its own layer and earlier ones define
check_layer <- function(file) {
  if (is.na(layer_of(file))) {
    return(sprintf("%s: its name must start with a layer: %s.", file, toString(paste0(layers, "-"))))
  }
  used <- codetools::findGlobals(as.function(list(as.call(c(quote(`{`), as.list(parse(file)))))))
  # cli runs the code between braces in a message.
  tokens <- utils::getParseData(parse(file, keep.source = TRUE))
  strings <- tokens$text[tokens$token == "STR_CONST" & grepl("{", tokens$text, fixed = TRUE)]
  strings <- gsub("[{][.](code|fn) [^}]*[}]", "", strings)
  used <- c(used, unlist(regmatches(strings, gregexpr("[[:alnum:]._]+(?=\\()", strings, perl = TRUE))))
  later <- Filter(function(other) isTRUE(layer_of(other) > layer_of(file)), source_files("R", "\\.R$"))
  unlist(lapply(later, function(other) {
    sprintf("%s: uses %s from %s, a later layer.", file, intersect(used, defined_names(other)), other)
  }))
}

# Other people's headers are system headers, so that their warnings are not ours.
cpp_flags <- function() {
  linked <- names(described_packages(".", "LinkingTo"))
  headers <- c(R.home("include"), vapply(linked, function(name) system.file("include", package = name), ""))
  own <- grep("^PKG_CPPFLAGS", readLines("src/Makevars"), value = TRUE)
  defines <- regmatches(own, gregexpr("-D\\S+", own))[[1]]
  c("-std=c++17", "-DNDEBUG", defines, "-Isrc", paste0("-isystem", headers))
}

tidy_cpp <- function(file) {
  # A quarter of the analyser's usual budget of paths, which keeps CI within its time.
  budget <- c("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=56000")
  complaints("clang-tidy", c("--quiet", file, "--", cpp_flags(), "-Wreserved-identifier", budget))
}

r_folders <- c("R", "tests", "tools", "bench", "vignettes", "inst", "data-raw")
linters <- list(
  lintr = list(check = lint_r, files = source_files(r_folders, "\\.(R|Rmd)$")),
  codetools = list(check = analyse_r, files = source_files("R", "\\.R$")),
  layers = list(check = check_layer, files = source_files("R", "\\.R$")),
  "clang-format" = list(
    check = function(file) complaints("clang-format", c("--dry-run", "--Werror", file)),
    files = source_files(c("src", "tools", "bench", "tests"), "\\.(cpp|h)$")
  ),
  "clang-tidy" = list(check = tidy_cpp, files = source_files("src", "\\.cpp$"))
)
chosen <- commandArgs(trailingOnly = TRUE)
if (!all(chosen %in% names(linters))) {
  stop("The linters are ", toString(names(linters)), ".", call. = FALSE)
}
if (length(chosen) > 0) {
  linters <- linters[chosen]
}

absent <- install_requirements(
  root,
  needed = c(lintr = "3.0.0", cyclocomp = "0.0", codetools = "0.0", pkgload = "0.0", testthat = "3.1.0"),
  programs = intersect(c("clang-format", "clang-tidy"), names(linters))
)
if (length(absent) > 0) {
  stop("Install ", toString(absent), " first.", call. = FALSE)
}
# The R linters look names up in the package and its test helpers. Nothing is run, so a missing library is no matter.
suppressWarnings(pkgload::load_all(compile = FALSE, quiet = TRUE))

# Each new fork warms R's linters up again, so only clang-tidy's slow and uneven files get a fork apiece.
passed <- logical()
for (name in names(linters)) {
  linter <- linters[[name]]
  problems <- parallel::mclapply(
    linter$files, function(file) as.character(linter$check(file)),
    mc.cores = if (.Platform$OS.type == "unix") cores else 1, mc.preschedule = name != "clang-tidy"
  )
  # A check that died gives NULL or an error, and so is not clean.
  clean <- vapply(problems, identical, NA, character())
  writeLines(as.character(unlist(problems)))
  cat(sprintf("%s: %d of %d files clean\n", name, sum(clean), length(clean)))
  passed <- c(passed, clean)
}
cat(sprintf("%d passed, %d failed\n", sum(passed), sum(!passed)))
quit(status = if (all(passed)) 0 else 1)
