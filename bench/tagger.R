# The tagger's speed and accuracy. The tables are those of vignette("notes").
#
#   Rscript bench/tagger.R          # speed, on simulated notes and a generated vocabulary of UMLS's size
#   Rscript bench/tagger.R FOLDER   # the same on real notes, and accuracy on public corpora
#
# FOLDER holds gzipped tab-separated tables, with \n, \r, \t and \\ escaped; offsets count characters from 0:
#   mtsamples/documents: doc, specialties, text         dictionaries/{open-cui,medic,hpo}: id, term, preferred
#   {ncbi,cdr,gsc}/dev-documents: doc, text             {ncbi,cdr,gsc}/dev-mentions: doc, start, end, id
#   negex/dev: sentence, start, end, and a 0/1 column for each flag
# The generated vocabulary takes 3 GB of disk in the temporary folder. The script needs the quanteda package.

library(cuiselect)
bench <- new.env()
sys.source("bench/measure.R", bench)
options(cuiselect.threads = 2, cli.progress_show_after = Inf)
folder <- commandArgs(TRUE)[1]

read_part <- function(...) {
  path <- paste0(file.path(folder, ...), ".tsv.gz")
  table <- read.delim(path, quote = "", na.strings = character(), colClasses = "character", encoding = "UTF-8")
  for (column in intersect(c("text", "sentence", "term"), names(table))) {
    table[[column]] <- stringi::stri_replace_all_fixed(
      table[[column]], c("\\\\", "\\n", "\\r", "\\t", "\001"), c("\001", "\n", "\r", "\t", "\\"), vectorize_all = FALSE
    )
  }
  setNames(table, sub("^id$", "cui", names(table)))
}

f1 <- function(found, gold) 2 * length(intersect(found, gold)) / (length(unique(found)) + length(unique(gold)))

corpus_scores <- function(name, corpus, vocabulary) {
  dictionary <- read_dictionary(read_part("dictionaries", tolower(vocabulary)))
  gold <- read_part(corpus, "dev-mentions")
  found <- find_concepts(read_part(corpus, "dev-documents"), dictionary, id = "doc", spans = TRUE)
  found <- found[!is.na(found$cui), ]
  spans <- paste(found$doc_id, found$start - 1L, found$end, found$cui)
  bench$headed(
    Corpus = name, Dictionary = vocabulary,
    "F1 for mentions" = f1(spans, paste(gold$doc, gold$start, gold$end, gold$cui)),
    "F1 for concepts in a document" = f1(paste(found$doc_id, found$cui), paste(gold$doc, gold$cui))
  )
}

# One term takes the marked phrase's place, so that only the context is judged.
flag_scores <- function(gold) {
  text <- paste0(substr(gold$sentence, 1, gold$start), "gout", substring(gold$sentence, as.integer(gold$end) + 1))
  found <- find_concepts(data.frame(id = seq_along(text), text), read_dictionary(data.frame(cui = "C1", term = "gout")))
  flags <- c("negated", "historical", "hypothetical")
  score <- function(flag) f1(as.character(found$doc_id[found[[flag]] %in% TRUE]), which(gold[[flag]] == "1"))
  bench$headed(
    Flag = sprintf("`%s`", flags), Sentences = nrow(gold),
    "Sentences that should be flagged" = colSums(gold[flags] == "1"), F1 = sapply(flags, score)
  )
}

# 18 million rows, 11 million of them English and nearly all distinct. A term's words are the notes' own, as often as
# the notes use them, or else invented; so every word of a note starts some term.
write_vocabulary <- function(meta, notes, blocks = 36, rows = 5e5) {
  used <- unlist(stringi::stri_extract_all_regex(tolower(head(notes, 3000)), "[a-z]{3,}"))
  words <- c(used, stringi::stri_rand_strings(1e6, sample(4:12, 1e6, TRUE), "[a-z]"))
  for (block in seq_len(blocks)) {
    sizes <- pmin(1 + rgeom(rows, 0.25) + (runif(rows) < 0.95), 14)
    term <- character(rows)
    for (k in unique(sizes)) {
      term[sizes == k] <- do.call(paste, replicate(k, sample(words, sum(sizes == k), TRUE), simplify = FALSE))
    }
    cui <- sprintf("C%07d", ((block - 1) * rows + seq_len(rows)) %/% 5)
    status <- ifelse(duplicated(cui), "S", "P")
    language <- ifelse(status == "P" | runif(rows) < 0.515, "ENG", "SPA")
    append <- function(file, ...) {
      data.table::fwrite(data.frame(..., ""), file.path(meta, file), TRUE, FALSE, "|", col.names = FALSE)
    }
    append("MRCONSO.RRF", cui, language, status, "L00000001|PF|S00000001|Y|A00000001|1234567890|123456789||SOURCE|PT",
           "123456789", term, "0|N|256")
    append("MRSTY.RRF", unique(cui), sample(c("T047", "T033", "T121"), length(unique(cui)), TRUE), "B2|Type|AT1|256")
  }
}

costs <- numeric()
if (is.na(folder)) {
  cohort <- simulate_cohort(tempfile(), seed = 1)
  terms <- read.csv(file.path(cohort, "dictionary.csv"))
  notes <- sapply(list.files(file.path(cohort, "notes"), full.names = TRUE), function(f) readChar(f, file.size(f)))
} else {
  corpora <- c("NCBI Disease", "BioCreative V CDR, diseases", "GSC+")
  scores <- Map(corpus_scores, corpora, c("ncbi", "cdr", "gsc"), c("MEDIC", "MEDIC", "HPO"))
  bench$show_table(do.call(rbind, scores), "tagger-concepts")
  bench$show_table(flag_scores(read_part("negex", "dev")), "tagger-context")
  terms <- read_part("dictionaries", "open-cui")
  samples <- read_part("mtsamples", "documents")
  notes <- samples$text
  samples$heart <- grepl("Cardiovascular / Pulmonary", samples$specialties, fixed = TRUE)
  costs["Time from the sample notes to a study's HTML report, seconds"] <- bench$seconds(times = 1, function() {
    mentions <- find_concepts(samples, read_dictionary(terms), id = "doc")
    study <- suppressMessages(cui_study(cui_data(mentions, samples, "doc", "heart"), seed = 1))
    write_report(study, tempfile(fileext = ".html"), mentions)
  })
}
names(notes) <- seq_along(notes)
megabytes <- sum(nchar(notes, "bytes")) / 1e6
message(sprintf("Timing %d notes (%.1f MB) with %d terms", length(notes), megabytes, nrow(terms)))
rate <- function(run) megabytes / bench$seconds(run, 5)

files <- tempfile()
dir.create(files)
invisible(Map(writeLines, notes, file.path(files, paste0(names(notes), ".txt"))))
table <- tempfile(fileext = ".csv")
data.table::fwrite(data.frame(id = names(notes), text = notes), table)
small <- read_dictionary(terms)
quanteda::quanteda_options(threads = 1)
peer <- quanteda::dictionary(split(terms$term, terms$cui))
rates <- c(
  "Notes in memory, one thread" = rate(function() find_concepts(notes, small, threads = 1)),
  "Notes in memory, two threads" = rate(function() find_concepts(notes, small)),
  "Notes in a folder of files, one thread" = rate(function() find_concepts(files, small, threads = 1)),
  "Notes in a CSV file, one thread" = rate(function() find_concepts(table, small, threads = 1)),
  "quanteda's `tokens()` and `tokens_lookup()`, one thread" = rate(
    function() quanteda::tokens_lookup(quanteda::tokens(notes), peer, valuetype = "fixed")
  )
)

meta <- tempfile()
dir.create(meta)
set.seed(1)
write_vocabulary(meta, notes)
results <- new.env()
took <- system.time(peak <- bench$extra_memory(function() results$large <- read_dictionary(meta)))
print(results$large)
saved <- tempfile()
saveRDS(results$large, saved, compress = FALSE)
costs <- c(
  "Size of the generated `MRCONSO.RRF`, GB" = file.size(file.path(meta, "MRCONSO.RRF")) / 1e9,
  "Processor time to build its dictionary, seconds" = sum(took[1:2]),
  "Memory to build its dictionary, GB" = peak / 1024,
  "Time to load that dictionary from an uncompressed file, seconds" = bench$seconds(function() readRDS(saved), 3),
  costs
)
rates["Notes in memory, one thread, UMLS-sized dictionary"] <- rate(
  function() find_concepts(notes, results$large, threads = 1)
)
bench$show_table(bench$headed(Run = names(rates), "MB of text per second" = rates), "tagger-speed")
bench$show_table(bench$headed(Measure = names(costs), Value = costs), "tagger-dictionary")
