# Simulated notes, and the dictionary that reads them.

simulated_sentences <- list(
  affirmed = c(
    "The record shows %s.", "On arrival the team noted %s.", "The patient was assessed and had %s.",
    "Later in the stay there was %s."
  ),
  negated = c("The patient denies %s.", "There was no evidence of %s.", "Review was negative for %s.")
)

#' @param mentions The result of `draw_mentions()`.
#' @return A character vector with a note for each document.
#' @noRd
simulated_notes <- function(mentions) {
  mentions <- mentions[order(mentions$doc, mentions$negated, stats::runif(nrow(mentions))), ]
  place <- (data.table::rowid(mentions$doc, mentions$negated) - 1) %% 3
  first <- which(place == 0)
  words <- mentions$trigger[first]
  for (later in 1:2) {
    has <- which(place[first + later] %in% later)
    words[has] <- paste0(words[has], ", ", mentions$trigger[first[has] + later])
  }
  pick <- function(choices) sample(choices, length(first), TRUE)
  frames <- ifelse(mentions$negated[first], pick(simulated_sentences$negated), pick(simulated_sentences$affirmed))
  course <- vapply(split(sprintf(frames, words), mentions$doc[first]), paste, "", collapse = " ")
  family <- c("Mother with depression.", "A brother attempted suicide.", "Hypertension.", "Noncontributory.")
  sprintf(
    "SIMULATED NOTE\n\nFamily History:\n%s\n\nBrief Hospital Course:\n%s", sample(family, length(course), TRUE),
    gsub("(.{1,79})( |$)", "\\1\n", course, perl = TRUE)
  )
}

#' @param concepts The result of `simulated_concepts()`.
#' @noRd
simulated_terms <- function(concepts) {
  rows <- rep(seq_len(nrow(concepts)), each = 2)
  terms <- data.frame(
    cui = concepts$cui[rows], term = c(rbind(concepts$trigger, concepts$other_trigger)),
    preferred = concepts$name[rows], semtypes = concepts$semtypes[rows]
  )
  terms[!duplicated(terms[c("cui", "term")]), ]
}
