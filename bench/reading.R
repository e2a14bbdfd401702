# Time and peak memory from MMI files to a cui_data, on simulated notes of 500 records each. Linux only.
#
#   Rscript bench/reading.R [NOTES...]
#
# The default is 810, 8100 and 50000 notes: about 1, 10 and 60 times the paper's cohort.
# The largest needs 4 GB in tempdir().
# Each run has a fresh process and two threads, and finds the files in the page cache if they fit. The quickest of three
# runs is shown, since the first may compete with the writing of the files. Peak memory is the whole process's, with R
# and its packages. The table is in vignette("input").

bench <- new.env()
sys.source("bench/measure.R", bench)

records_per_note <- 500

# Several ways to write each concept, less the id. The commonest concepts come first.
record_pool <- function(concepts, variants) {
  concept <- rep(seq_len(concepts), each = variants)
  size <- length(concept)
  types <- sample(c("fndg", "dsyn", "qlco", "orch,phsu", "bpoc", "topp", "tmco", "ftcn"), concepts, TRUE)[concept]
  name <- paste("Simulated", chartr("0123456789", "aeioustrnl", sprintf("%05d", concept)))
  text <- paste0(tolower(name), sample(c("", "", "s"), size, TRUE))
  trigger <- function() sprintf('"%s"-tx-%d-"%s"-noun-%d', name, sample(90, size, TRUE), text, runif(size) < 0.1)
  span <- function() paste0(sample(9000, size, TRUE), "/15")
  twice <- runif(size) < 0.3
  sprintf(
    "|MMI|%.2f|%s|C9%06d|[%s]|[%s]|TX|%s|C23.888.592.612", runif(size, 3, 40), name, concept, types,
    ifelse(twice, paste(trigger(), trigger(), sep = ","), trigger()),
    ifelse(twice, paste(span(), span(), sep = ";"), span())
  )
}

write_corpus <- function(notes, folder, concepts = 50000, variants = 4) {
  set.seed(1)
  pool <- record_pool(concepts, variants)
  ids <- sprintf("%06d", seq_len(notes))
  files <- file.path(folder, paste0(ids, ".mmi"))
  for (i in seq_len(notes)) {
    concept <- unique(ceiling(concepts * runif(2 * records_per_note)^4))[seq_len(records_per_note)]
    records <- pool[concept * variants - sample(variants, records_per_note, TRUE) + 1]
    connection <- file(files[i], "wb")
    # The id goes in with the separator, which spares R from making 25 million strings.
    writeLines(c(paste0(ids[i], records[1]), records[-c(1, records_per_note)]), connection, sep = paste0("\n", ids[i]))
    writeLines(records[records_per_note], connection)
    close(connection)
  }
  data.frame(id = ids, case = rbinom(notes, 1, 0.5))
}

# Runs in the fresh process. data.table only marks a finding as present if any of its triggers is affirmed.
measure <- function(reader, path, labels) {
  for (package in c("cuiselect", "data.table", "Matrix")) loadNamespace(package)
  memory <- function() as.numeric(gsub("\\D", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE))) / 1024
  ours <- function(...) {
    cuiselect::cui_data(cuiselect::read_mmi(path, ..., threads = 2), labels, id = "id", outcome = "case")$counts
  }
  theirs <- function() {
    records <- data.table::rbindlist(lapply(
      list.files(path, full.names = TRUE), data.table::fread,
      sep = "|", quote = "", header = FALSE, select = c(1, 4:7), colClasses = "character", nThread = 2
    ))
    keep <- grepl("fndg|dsyn", records$V6, perl = TRUE) & grepl("-0[],]", records$V7, perl = TRUE)
    Matrix::sparseMatrix(as.integer(factor(records$V1[keep])), as.integer(factor(records$V5[keep])), x = 1)
  }
  seconds <- system.time(counts <- switch(reader,
    "Every concept" = ours(),
    "Two semantic types" = ours(semtypes = c("fndg", "dsyn")),
    "Two semantic types, by data.table" = theirs()
  ))[["elapsed"]]
  data.frame(seconds, peak_mb = as.integer(round(memory())), nonzeros = length(counts@x))
}

bench_corpus <- function(notes) {
  message("Reading ", notes, " notes")
  folder <- withr::local_tempdir()
  labels <- write_corpus(notes, folder)
  readers <- c("Every concept", "Two semantic types", if (notes <= 810) "Two semantic types, by data.table")
  results <- do.call(rbind, lapply(readers, function(reader) {
    run <- function() callr::r(measure, list(reader, folder, labels))
    tries <- rbind(run(), run(), run())
    message(reader, ": ", toString(round(tries$seconds, 2)))
    tries[which.min(tries$seconds), ]
  }))
  stopifnot(length(unique(results$nonzeros[-1])) == 1)
  megabytes <- as.integer(round(sum(file.size(list.files(folder, full.names = TRUE))) / 1e6))
  bench$headed(
    Notes = notes, "Size of the files, MB" = megabytes, "What is read" = readers, Seconds = results$seconds,
    "Peak memory, MB" = results$peak_mb
  )
}

sizes <- as.integer(commandArgs(TRUE))
if (length(sizes) == 0) sizes <- c(810L, 8100L, 50000L)
bench$show_table(do.call(rbind, lapply(sizes, bench_corpus)), "reading")
