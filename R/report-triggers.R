# The part of a report that quotes words from the notes, and the rule that keeps those from pointing to a patient.

most_triggers <- 8

trigger_section <- function(study, mentions, least) {
  # One pass over the mentions serves every model.
  pooled <- study$selections[[1]]
  pooled$selected <- sort(unique(unlist(lapply(study$selections, selected_concepts))), method = "radix")
  pooled$groups <- NULL
  pooled$features$terms <- do.call(rbind, lapply(study$selections, function(selection) selection$features$terms))
  if (length(pooled$selected) == 0) {
    return(NULL)
  }
  min_docs <- max(safe_min_docs(study, mentions), least)
  audit <- tidy(triggers(pooled, mentions, min_docs = min_docs))
  words <- vapply(split(audit, factor(audit$term, unique(audit$term))), function(rows) {
    quoted <- sprintf("\"%s\" (%s)", rows$trigger, format_count(rows$documents))
    more <- if (nrow(rows) > most_triggers) sprintf("and %d more", nrow(rows) - most_triggers)
    if (anyNA(rows$trigger)) "none to show" else toString(c(utils::head(quoted, most_triggers), more))
  }, "")
  concepts <- audit[!duplicated(audit$term), ]
  shown <- data.frame(
    Concept = concept_label(concepts$term, concepts$name, Inf),
    Documents = shown_counts(concepts$concept_documents, least),
    "Triggers (documents)" = words, Flag = concepts$flag, check.names = FALSE
  )
  report_section("The words behind each concept", report_table(shown, "Triggers of the selected concepts", paste(
    "Triggers in fewer than", format_count(min_docs), "documents are hidden, so that each one shown is from at least",
    trigger_patients, if (is.null(study$cohort$groups)) "rows that are not copies." else "groups, such as patients.",
    "A flag marks a concept found almost only through a number or a short abbreviation, which may be a mapping error:",
    "check it before reading its odds ratio."
  )))
}

#' The fewest documents that must come from five patients. Words that fewer patients have could point to one of them.
#' @noRd
safe_min_docs <- function(study, mentions, call = caller_env()) {
  extra <- max(length(gather_batches(code_batches(mentions, call = call), "documents")) - study$documents[["all"]], 0)
  min_docs <- study$documents[["largest_patients"]] + extra + 1
  if (extra > 0) {
    cli::cli_inform(c(
      "{.arg mentions} has {extra} document{?s} more than the study, which could all be one patient's, so a trigger is
       shown only if {min_docs} documents have it.",
      i = "To show more, pass only the mentions of the study's documents."
    ))
  }
  min_docs
}
