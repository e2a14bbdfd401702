# Time and peak memory from MMI files to a cui_data, on simulated notes of 500 records each. Linux only.
#
#   Rscript bench/reading.R [NOTES...]
#
# The default is 810, 8100 and 50000 notes: about 1, 10 and 60 times the paper's cohort.
# The largest needs 7 GB in tempdir().
# Each run has a fresh process and two threads, and finds the files in the page cache if they fit. The quickest of three
# runs is shown. Peak memory is the whole process's, of which R and its packages take `start_mb`.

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
  dir.create(file.path(folder, "many"), recursive = TRUE)
  files <- file.path(folder, "many", paste0(ids, ".mmi"))
  for (i in seq_len(notes)) {
    concept <- unique(ceiling(concepts * runif(2 * records_per_note)^4))[seq_len(records_per_note)]
    records <- pool[concept * variants - sample(variants, records_per_note, TRUE) + 1]
    connection <- file(files[i], "wb")
    # The id goes in with the separator, which spares R from making 25 million strings.
    writeLines(c(paste0(ids[i], records[1]), records[-c(1, records_per_note)]), connection, sep = paste0("\n", ids[i]))
    writeLines(records[records_per_note], connection)
    close(connection)
  }
  stopifnot(all(file.append(file.path(folder, "one.mmi"), files)))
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
      if (dir.exists(path)) list.files(path, full.names = TRUE) else path, data.table::fread,
      sep = "|", quote = "", header = FALSE, select = c(1, 4:7), colClasses = "character", nThread = 2
    ))
    keep <- grepl("fndg|dsyn", records$V6, perl = TRUE) & grepl("-0[],]", records$V7, perl = TRUE)
    Matrix::sparseMatrix(as.integer(factor(records$V1[keep])), as.integer(factor(records$V5[keep])), x = 1)
  }
  start_mb <- memory()
  seconds <- system.time(counts <- switch(reader,
    "everything" = ours(),
    "two types" = ours(semtypes = c("fndg", "dsyn")),
    "two types, no triggers" = ours(semtypes = c("fndg", "dsyn"), triggers = FALSE),
    "two types, data.table" = theirs()
  ))[["elapsed"]]
  data.frame(seconds, peak_mb = round(memory()), start_mb = round(start_mb), nonzeros = length(counts@x))
}

bench_corpus <- function(notes) {
  folder <- withr::local_tempdir()
  labels <- write_corpus(notes, folder)
  mb <- file.size(file.path(folder, "one.mmi")) / 1e6
  runs <- expand.grid(
    files = c("many", "one.mmi"),
    reader = c("everything", "two types", "two types, no triggers", if (notes <= 810) "two types, data.table"),
    stringsAsFactors = FALSE
  )
  results <- do.call(rbind, Map(function(files, reader) {
    tries <- do.call(rbind, lapply(1:3, function(i) callr::r(measure, list(reader, file.path(folder, files), labels))))
    tries[which.min(tries$seconds), ]
  }, runs$files, runs$reader))
  stopifnot(length(unique(results$nonzeros[runs$reader != "everything"])) == 1)
  runs$files <- ifelse(runs$files == "many", notes, 1)
  cbind(notes, mb = round(mb), runs, results, mb_per_second = round(mb / results$seconds))
}

options(width = 120)
sizes <- as.integer(commandArgs(trailingOnly = TRUE))
for (notes in if (length(sizes) > 0) sizes else c(810L, 8100L, 50000L)) {
  print(bench_corpus(notes), row.names = FALSE)
}
