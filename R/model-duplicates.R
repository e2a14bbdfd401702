# Selected columns that say the same thing. Fitted apart they share one effect between them, and neither shows it.

# The least correlation of near-duplicates on the training rows, and below which held-out rows tell them apart.
near_correlation <- 0.9
apart_correlation <- 0.5

#' For each selected term, the first of those that are one term with it in `sample`
#' @param near Flag: join near-duplicates too, and not only identical columns?
#' @noRd
shared_terms <- function(model, sample, near) {
  table <- model$selected
  # Copies in training are one term only while these rows do not tell them apart.
  copy <- paste(match(table$same_as, table$term), first_identical(sample$x))
  first <- match(copy, copy)
  if (near) {
    x <- model$training$x
    # A bare matrix's measurements may be correlated without being the same thing.
    is_concept <- !table$covariate & (is.null(model$features$matrix_columns) | column_totals(x, x@x != 1) == 0)
    first <- lead_columns(x, sample$x, which(is_concept))[first]
  }
  table$term[first]
}

#' Each member is close to its lead itself, so that a chain of near-duplicates does not join unlike concepts
#' @param columns Integer vector: those that may be joined.
#' @return For each column of `training`, its lead, which may be itself.
#' @noRd
lead_columns <- function(training, held_out, columns) {
  lead <- seq_len(ncol(training))
  pairs <- correlated_pairs(training[, columns, drop = FALSE], near_correlation)
  for (k in which(pairs$correlation > 0)) {
    pair <- columns[c(pairs$first[k], pairs$second[k])]
    values <- lapply(pair, dense_column, x = held_out)
    if (all(lead[pair] == pair) &&
          isTRUE(suppressWarnings(stats::cor(values[[1]], values[[2]])) >= apart_correlation)) {
      lead[pair[2]] <- pair[1]
    }
  }
  lead
}

#' Add to each note the other members of its term
#' @param table A data frame with `term` and `same_as`.
#' @noRd
note_members <- function(model, table, notes, sample) {
  identical_to <- stats::setNames(paste(model$selected$same_as, first_identical(sample$x)), model$selected$term)
  for (i in which(table$same_as %in% table$same_as[duplicated(table$same_as)])) {
    members <- table$term[table$same_as == table$same_as[i]]
    wording <- if (length(unique(identical_to[members])) == 1) {
      "One term with the identical %s."
    } else {
      "One term with the near-duplicate %s: the odds ratio is for having any of them."
    }
    notes[i] <- prepend_note(sprintf(wording, list_terms(model, setdiff(members, table$term[i]))), notes[i])
  }
  notes
}
