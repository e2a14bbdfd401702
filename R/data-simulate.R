#' Simulate a cohort like the paper's
#'
#' Simulates admissions like those of Buckland, Hogan and Chen (2020). It writes a note and a MetaMap file for each
#' admission, a dictionary for the notes, and a table of labels. Nothing in them comes from a patient.
#'
#' * 47% of admissions are cases, and about 5% are readmissions.
#' * The 18 concepts of the paper's Table 3 (see [published]) occur in cases and controls at that table's rates.
#'   Near-duplicates, such as Overdose and Drug Overdose, mostly occur together. As in the paper, two are triggered only
#'   by "4" and "5"; a third is triggered only by "PCP".
#' * Every other concept is invented, and unrelated to the outcome. Its name starts with "Simulated" and its CUI with
#'   `C99`. At `n = 810` about 5,900 of them have one of [paper_semtypes()], in the proportions of Table 2, and most are
#'   rare. Others have types that the paper leaves out.
#' * Some mentions are negated.
#' * A note has the same mentions as its MetaMap file, in stock sentences that are wrapped at 80 columns, and a family
#'   history. [find_concepts()] gives one concept for a term, and none for "4" and "5".
#'
#' @param dir String: the folder to write to, created if need be. It must not already hold any of these files.
#' @param n Whole number, from 2 to 100,000: the number of admissions.
#' @param seed Whole number that fixes the random draws and leaves R's random stream as it was; `NULL` to draw from that
#'   stream.
#' @return `dir`, invisibly. It holds `mmi/<hadm_id>.mmi`, `notes/<hadm_id>.txt`, `dictionary.csv`, and `labels.csv`
#'   with the columns `hadm_id`, `subject_id` and `attempt` (0 or 1).
#' @seealso [simulated_mentions], for a small cohort that is ready to use.
#' @examples
#' dir <- simulate_cohort(tempfile(), n = 20, seed = 1)
#' head(read.csv(file.path(dir, "labels.csv")))
#' readLines(list.files(file.path(dir, "mmi"), full.names = TRUE)[1], n = 2)
#' unlink(dir, recursive = TRUE)
#' @export
simulate_cohort <- function(dir, n = 810, seed = NULL) {
  check_string(dir)
  check_number(n, 2, 1e5, whole = TRUE)
  dir <- trim_path(dir)
  paths <- file.path(dir, c("mmi", "notes", "dictionary.csv", "labels.csv"))
  if (any(file.exists(paths))) {
    cli::cli_abort(c(
      "{.file {paths[file.exists(paths)]}} already exist{?s/}.",
      i = "Give {.arg dir} a new folder: nothing is ever overwritten."
    ))
  }
  # Part of a cohort would pass for a whole one, and block the next try.
  withr::defer(if (!file.exists(paths[4])) unlink(paths[1:3], recursive = TRUE, expand = FALSE))
  labels <- with_optional_seed(seed, write_admissions(paths, n))
  write_whole(csv_lines(labels), paths[4])
  invisible(dir)
}

csv_lines <- function(table) {
  cells <- lapply(table, function(column) if (is.character(column)) sprintf('"%s"', column) else column)
  c(paste(names(table), collapse = ","), do.call(paste, c(unname(cells), sep = ",")))
}

#' @param paths Character vector: the folders of MMI files and of notes, and the dictionary.
#' @noRd
write_admissions <- function(paths, n, call = caller_env()) {
  for (folder in paths[1:2]) {
    if (!dir.create(folder, recursive = TRUE, showWarnings = FALSE)) {
      cli::cli_abort("Cannot create {.file {folder}}. Give {.arg dir} a folder that you can write to.", call = call)
    }
  }
  write_each <- function(texts, files) Map(function(lines, file) write_whole(lines, file, call), texts, files)
  labels <- draw_labels(n)
  concepts <- simulated_concepts()
  # A block at a time, so that memory does not grow with n.
  blocks <- split(labels, (seq_len(n) - 1) %/% 1000)
  for (k in cli::cli_progress_along(blocks, "Simulating")) {
    ids <- blocks[[k]]$hadm_id
    mentions <- draw_mentions(blocks[[k]]$attempt, concepts)
    write_each(mmi_records(mentions, ids, concepts), file.path(paths[1], paste0(ids, ".mmi")))
    # The notes' wording must not change what a seed gives for later blocks.
    write_each(withr::with_preserve_seed(simulated_notes(mentions)), file.path(paths[2], paste0(ids, ".txt")))
  }
  write_whole(csv_lines(simulated_terms(concepts)), paths[3], call)
  labels
}

draw_labels <- function(n) {
  readmissions <- round(0.05 * n)
  patients <- sample.int(99999L, n - readmissions)
  cases <- round(n * 383 / 810)
  data.frame(
    hadm_id = 99999L + sort(sample.int(100000L, n)),
    subject_id = sample(c(patients, sample(patients, readmissions, replace = TRUE))),
    attempt = sample(rep(1:0, c(cases, n - cases)))
  )
}

# The words that trigger each concept of Table 3. Concepts with the same first words are near-duplicates.
paper_triggers <- list(
  C0011570 = c("depression", "depressive"), C0344315 = c("depression", "depressed mood"),
  C0029944 = c("overdose", "drug overdose"), C4018909 = c("overdose", "OD"),
  C0038663 = c("suicide attempt", "attempted suicide"), C4554105 = "suicide attempt",
  C0020538 = c("hypertension", "HTN"), C0023890 = c("cirrhosis", "liver cirrhosis"), C0038661 = "suicide",
  C0085281 = c("addiction", "addictive behavior"), C0438696 = "suicidal", C4554104 = "suicidal ideation",
  C0455503 = c("history of depression", "h/o depression"), C1306597 = c("psychiatric", "psychiatric problem"),
  C0748061 = c("psychiatric hospitalization", "psychiatric admission"),
  C1535939 = "PCP", C3838679 = "4", C4084795 = "5"
)

#' The concepts of Table 3, then the invented ones
#' @param vocabulary Whole number: how many to invent of the paper's types. Not all of them occur in a cohort.
#' @param others Whole number: how many to invent of other types.
#' @return A data frame. `rate` is an invented concept's expected number of draws in a note of average length.
#' @noRd
simulated_concepts <- function(vocabulary = 9000, others = 2500) {
  paper <- cuiselect::published$table3[-1, ]
  table2 <- cuiselect::published$table2
  other_types <- c("orch,phsu", "sosy", "topp", "bpoc", "lbpr", "qlco", "tmco")
  types <- c(
    sample(table2$semtype, vocabulary, replace = TRUE, prob = table2$concepts),
    sample(other_types, others, replace = TRUE)
  )
  type_names <- semantic_types$name[match(sub(".*,", "", types), semantic_types$abbreviation)]
  name <- paste("Simulated", type_names, seq_along(types))
  words <- unname(paper_triggers[paper$cui])
  long_tail <- function(size) 0.8 * (1 + seq_len(size) / (size / 200))^-1.4
  data.frame(
    cui = c(paper$cui, sprintf("C99%05d", seq_along(types))), name = c(paper$name, name),
    semtypes = c(paper$semtype, types),
    trigger = c(vapply(words, utils::head, "", 1), fold_case(name)),
    other_trigger = c(vapply(words, utils::tail, "", 1), paste("simulated synonym", seq_along(types))),
    rate = c(numeric(nrow(paper)), long_tail(vocabulary), 2 * long_tail(others))
  )
}

#' @param y Integer vector: each admission's outcome.
#' @param concepts The result of `simulated_concepts()`.
#' @return A data frame with a row per mention, sorted: `doc` and `concept` (positions), `trigger` and `negated`.
#' @noRd
draw_mentions <- function(y, concepts) {
  present <- draw_paper_concepts(y, concepts)
  affirmed <- which(present, arr.ind = TRUE)
  ruled_out <- !present & stats::runif(length(present)) < 0.08 & grepl("^[a-z]", concepts$trigger)[col(present)]
  denied <- which(ruled_out, arr.ind = TRUE)
  sizes <- 1L + stats::rpois(length(y), sum(concepts$rate) * stats::rgamma(length(y), shape = 6, rate = 6))
  background <- sample.int(nrow(concepts), sum(sizes), replace = TRUE, prob = concepts$rate)

  doc <- c(affirmed[, 1], denied[, 1], rep(seq_along(y), sizes))
  concept <- c(affirmed[, 2], denied[, 2], background)
  negated <- c(rep(c(FALSE, TRUE), c(nrow(affirmed), nrow(denied))), stats::runif(sum(sizes)) < 0.1)
  rows <- order(doc, concept)
  rows <- rep(rows, 1L + stats::rgeom(length(rows), 0.8))
  wording <- concept[rows] + nrow(concepts) * (stats::runif(length(rows)) < 0.2)
  data.frame(
    doc = doc[rows], concept = concept[rows], trigger = c(concepts$trigger, concepts$other_trigger)[wording],
    negated = negated[rows]
  )
}

#' @return A logical matrix: does each admission have each concept of Table 3?
#' @noRd
draw_paper_concepts <- function(y, concepts) {
  paper <- cuiselect::published$table3[-1, ]
  rates <- rbind(paper$test_controls / 134, paper$test_cases / 109)[y + 1L, , drop = FALSE]
  words <- concepts$trigger[seq_len(nrow(paper))]
  # Near-duplicates mostly share their uniform draw, which correlates them and leaves each its own rate.
  own <- matrix(stats::runif(length(rates)), length(y))
  ifelse(stats::runif(length(own)) < 0.9, own[, match(words, words), drop = FALSE], own) < rates
}

#' Mentions as MetaMap 2016 writes them: a record per document and concept, by falling score
#' @return A list of character vectors, one per document.
#' @noRd
mmi_records <- function(mentions, ids, concepts) {
  utterance <- data.table::rowid(mentions$doc)
  text <- mentions$trigger
  triggers <- sprintf('"%s"-tx-%d-"%s"-noun-%d', concepts$name[mentions$concept], utterance, text, mentions$negated)
  spans <- sprintf("%d/%d", 80L * utterance, nchar(text))
  place <- data.table::rowid(mentions$doc, mentions$concept)
  record <- cumsum(place == 1)
  join <- function(pieces, separator) {
    joined <- pieces[place == 1]
    for (later in split(which(place > 1), place[place > 1])) {
      joined[record[later]] <- paste0(pieces[later], separator, joined[record[later]])
    }
    joined
  }
  doc <- mentions$doc[place == 1]
  described <- sprintf("%s|%s|[%s]", concepts$name, concepts$cui, concepts$semtypes)[mentions$concept[place == 1]]
  score <- tabulate(record) * stats::runif(length(doc), 3, 14)
  lines <- sprintf("%d|MMI|%.2f|%s|[%s]|TX|%s|", ids[doc], score, described, join(triggers, ","), join(spans, ";"))
  ranked <- order(-score)
  split(lines[ranked], doc[ranked])
}
