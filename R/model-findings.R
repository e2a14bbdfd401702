# Refitting a selection that has findings (groups of near-duplicates), or that adjusted for note length.

#' What a refit has as its terms
#' @param rows The training rows.
#' @return A list: `features` that build them; `selected`, a data frame of them; and `members`, a data frame of the
#'   other concepts of each finding, with their `lead`.
#' @noRd
refit_terms <- function(selection, rows, call = caller_env()) {
  features <- selection$features
  describe <- function(terms) data.frame(features$terms[match(terms, features$terms$term), ], row.names = NULL)
  selected <- describe(as.character(selection$selected))
  if (!is.null(features$length) && nrow(selected) > 0) {
    selected <- rbind(selected, data.frame(term = length_term, name = length_term, semtypes = NA, covariate = TRUE))
  }
  others <- setdiff(selected_terms(selection), selected$term)
  if (length(others) == 0) {
    return(list(features = features, selected = selected))
  }
  members <- data.frame(describe(others), lead = selection$groups$lead[match(others, selection$groups$term)])
  findings <- split(c(unique(members$lead), others), c(unique(members$lead), members$lead))
  # A bare matrix's measurements may be correlated without being the same thing. Their lead stands for them.
  if (!is.null(features$matrix_columns)) {
    x <- as_sparse(feature_matrix(features, rows, unlist(findings, use.names = FALSE), call))
    measured <- colnames(x)[column_totals(x, !x@x %in% 0:1) > 0]
    findings <- Filter(function(terms) !any(terms %in% measured), findings)
  }
  features$members <- findings
  list(features = features, selected = selected, members = members)
}

#' Follow each lead's row of odds ratios with a row for each other member of its finding
#' @noRd
with_members <- function(table, model) {
  members <- model$members
  if (is.null(members)) {
    return(table)
  }
  added <- table[match(members$lead, table$term), ]
  added[c("term", "name", "semtypes")] <- members[c("term", "name", "semtypes")]
  is_joined <- members$lead %in% names(model$features$members)
  added[!is_joined, c("odds_ratio", "conf.low", "conf.high", "p.value", "cases", "controls", "method", "note")] <- NA
  lead <- c(table$term, members$lead)
  place <- order(match(lead, table$term))
  table <- data.frame(rbind(table, added)[place, ], row.names = NULL)
  lead <- lead[place]
  for (i in which(lead %in% members$lead)) {
    meaning <- if (lead[i] %in% names(model$features$members)) {
      "the odds ratio and counts are for having any of them."
    } else {
      "only the first of them is in the model."
    }
    others <- list_terms(model, setdiff(table$term[lead == lead[i]], table$term[i]))
    table$note[i] <- prepend_note(paste0(finding_note, others, ": ", meaning), table$note[i])
  }
  table
}

finding_note <- "One finding with "

#' Has a table of odds ratios such a note? A study's summary has the tables but no models to ask.
#' @noRd
notes_a_finding <- function(table) {
  any(startsWith(as.character(table$note), finding_note), na.rm = TRUE)
}

prepend_note <- function(note, earlier) {
  paste(c(note, stats::na.omit(earlier)), collapse = " ")
}
