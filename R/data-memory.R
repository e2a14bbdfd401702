# What a fit remembers of its training rows, so that none can pass as held out. It is sorted fingerprints (see
# data-copies.R), and no ids.

#' @param rows The result of `as_rows()`.
#' @param features The result of `learn_features()`.
#' @return A list: `keys` and `patients`; the `contents` of whole rows and the `visible` contents of the fit's own
#'   concepts, for the rows whose evidence is 2; the `brief` contents; and a `digest` of all rows, and of their `order`.
#' @noRd
remember_rows <- function(rows, features) {
  prints <- fit_fingerprints(rows, features)
  telling <- function(found) if (!identical(rows$copies, "ignore")) sort(unique(found$content[found$evidence == 2]))
  list(
    keys = sort(rows$key), patients = sort(unique(rows$patient_key)), contents = telling(prints$whole),
    visible = telling(prints$visible), digest = prints$digest,
    brief = if (!identical(rows$copies, "ignore")) brief_contents(prints$visible),
    order = sum(cumsum(prints$visible$content %% 2^16 + rows$y) %% 2^24)
  )
}

#' Short notes, of the lengths at which notes seldom repeat. One match with a new row is chance; a great many are not.
#' @param found The result of `row_contents()`.
#' @noRd
brief_contents <- function(found) {
  repeats <- duplicated(found$content) | duplicated(found$content, fromLast = TRUE)
  sort(found$content[found$evidence < 2 & found$cells > 1 & !repeats & stats::ave(repeats, found$cells) < 0.05])
}

fit_fingerprints <- function(rows, features) {
  by_value <- !is.null(features$matrix_columns)
  names <- column_names(rows$values)
  trained <- features$matrix_columns %||% features$terms$term
  if ((isFALSE(features$named) || is.null(colnames(rows$values))) && length(names) == length(trained)) {
    names <- trained
  }
  known <- if (identical(names, trained)) names else replace(names, !names %in% trained, NA)
  visible <- row_contents(rows$values, rows$patient, known, by_value)
  whole <- if (!is.null(rows$content)) {
    rows[c("content", "evidence")]
  } else if (anyNA(known)) {
    row_contents(rows$values, rows$patient, names, by_value)
  }
  digest <- c(length(rows$y), sum(visible$content %% 2^30 * (1 + rows$y)))
  list(whole = whole %||% visible, visible = visible, digest = digest)
}

# Weaker fingerprints count only if more than this number, and this share, of the rows match.
chance_matches <- c(visible = 4, brief = 10)
chance_share <- 0.25

#' Which of `rows` trained the fit?
#' @param fit A selection or a model.
#' @return A logical vector.
#' @noRd
seen_rows <- function(fit, rows) {
  prints <- fit_fingerprints(rows, fit$features)
  seen <- logical(nrow(rows$values))
  is_beyond_chance <- function(matches, kind) matches > max(chance_matches[[kind]], chance_share * length(seen))
  for (memory in fit$memories) {
    seen <- seen | identical(memory$digest, prints$digest) | (rows$key %||% NA) %in% memory$keys
    if (!identical(rows$copies, "ignore")) {
      # Notes that were read again with another filter match only in the fit's own concepts. So may a few others.
      alike <- prints$visible$content %in% memory$visible
      seen <- seen | prints$whole$content %in% memory$contents | alike & is_beyond_chance(sum(alike), "visible")
      if (is_beyond_chance(sum(memory$brief %in% prints$visible$content), "brief")) {
        seen <- seen | prints$visible$content %in% memory$brief
      }
    }
  }
  seen
}

#' Refuse a split whose test rows trained the fit
#' @param split The result of `checked_split()`.
#' @noRd
check_held_out <- function(fit, split, call = caller_env()) {
  if (is.null(fit$memories)) {
    return(check_held_out_1(fit, split, call))
  }
  rows <- as_rows(split, part = "test", outcome = "any", call = call)
  seen <- seen_rows(fit, rows)
  if (any(seen)) {
    abort_seen(fit, seen, "of this split's {length(seen)} test row{?s}", same_split_remedy, call)
  }
  check_new_patients(fit, rows, call)
}

#' Refuse rows, or patients, that trained the fit
#' @param remedy String.
#' @noRd
check_unseen <- function(fit, rows, remedy, call = caller_env()) {
  if (is.null(fit$memories)) {
    cli::cli_abort(c(
      "The fit was saved before fits remembered their training rows, so these could be among them.", i = "Fit it again."
    ), call = call)
  }
  seen <- seen_rows(fit, rows)
  if (any(seen)) {
    abort_seen(fit, seen, "of these {length(seen)} rows", c(i = remedy), call)
  }
  check_new_patients(fit, rows, call)
}

#' Refuse new rows of patients who trained the fit: a model can recognise a patient in a note that it never saw
#' @noRd
check_new_patients <- function(fit, rows, call) {
  known <- which(rows$patient_key %in% unlist(lapply(fit$memories, `[[`, "patients")))
  if (length(known) > 0) {
    cli::cli_abort(c(
      "{length(known)} of these {nrow(rows$values)} rows {cli::qty(length(known))}{?is/are} from a group, such as a
       patient, that the fit was trained on, and so not held out.",
      same_split_remedy,
      i = "To measure it on known patients all the same, evaluate on data whose {.code $group} you have set to NULL."
    ), class = "cuiselect_not_held_out", rows = known, call = call)
  }
}

same_split_remedy <- c(i = "Give {.fn select_cuis}, {.fn refit} and {.fn evaluate} one and the same split.")

#' @param which,remedy Character vectors of cli templates.
#' @noRd
abort_seen <- function(fit, seen, which, remedy, call) {
  what <- if (inherits(fit, "cui_selection")) "selection" else "model"
  cli::cli_abort(c(
    paste("The {what} was trained on {sum(seen)}", which, "(or on copies of them), so they are not held out."),
    remedy
  ), class = "cuiselect_not_held_out", rows = which(seen), call = call)
}

# A fit saved in format 1 has no fingerprints. Its vocabulary is that of its training rows, which all but names them.
check_held_out_1 <- function(fit, split, call) {
  terms <- fit$features$terms$term
  vocabulary <- colnames(split$train) %in% terms
  only_in_test <- document_counts(split$train$counts) == 0 & document_counts(split$test$counts) > 0
  sizes <- if (inherits(fit, "cui_model")) c(length(fit$y), sum(fit$y)) else c(fit$n, fit$events)
  if (any(sizes != c(nrow(split$train), sum(split$train$y)))) {
    cli::cli_warn(c(
      "This fit was not made on the split's training rows, and was saved before fits remembered theirs.",
      "!" = "If it saw the test rows, held-out results will look better than they are.", same_split_remedy
    ))
  } else if (any(vocabulary & only_in_test)) {
    cli::cli_abort(
      c("This fit was trained on another split, so these test rows are not held out.", same_split_remedy),
      class = "cuiselect_not_held_out", call = call
    )
  }
}
