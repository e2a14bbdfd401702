# Features are what is learnt from training rows in order to turn any rows into a model's columns:
# the vocabulary, the weighting and the covariates' levels. They hold no ids. A selection may add `length`, from
# `learn_length()`, and its refit `members`: for each term that stands for several concepts, all of them.

weightings <- c("binary", "count", "tfidf")

#' @param rows The result of `as_rows()`.
#' @param weighting One of `weightings`, or `NULL`: binary for concepts, and a plain matrix as it is.
#' @param min_docs Whole number: the fewest rows that a concept must occur in.
#' @return A list. `terms` is a data frame with a row per model column (`term`, `name`, `semtypes`, `covariate`),
#'   concepts first.
#' @noRd
learn_features <- function(rows, weighting = NULL, min_docs = 1, call = caller_env()) {
  check_number(min_docs, min = 1, whole = TRUE, call = call)
  from_matrix <- is.null(rows$concepts)
  weighting <- weighting %||% if (from_matrix) "count" else "binary"
  weighting <- rlang::arg_match(weighting, weightings, error_call = call)
  columns <- column_names(rows$values)
  # A matrix keeps its empty columns, since glmnet's default grid depends on their number.
  kept <- if (from_matrix && min_docs == 1) seq_along(columns) else which(document_counts(rows$values) >= min_docs)
  levels <- learn_levels(rows$covariates)
  fill <- Map(function(value, name) typical_value(value, name, call), rows$covariates, names(rows$covariates))
  covariates <- as.character(colnames(covariate_matrix(levels, rows$covariates, call, fill)))

  features <- list(
    terms = data.frame(
      term = c(columns[kept], covariates),
      name = c(as.character(rows$concepts$name %||% columns)[kept], covariates),
      semtypes = c(as.character(rows$concepts$semtypes)[kept], rep(NA, length(covariates))),
      covariate = rep(c(FALSE, TRUE), c(length(kept), length(covariates)))
    ),
    weighting = weighting, levels = levels, fill = fill, negation = rows$negation, omit = rows$omit,
    merged = rows$merged, tagging = rows$tagging, window = rows$window,
    matrix_columns = if (from_matrix) columns, named = !is.null(colnames(rows$values))
  )
  if (!from_matrix) {
    features$blank_share <- mean(blank_rows(rows$values, kept))
  }
  if (weighting == "tfidf") {
    features$tfidf <- learn_tfidf(rows$values[, kept, drop = FALSE])
  }
  features
}

learn_levels <- function(covariates) {
  lapply(covariates, function(value) if (!is.numeric(value)) levels(droplevels(as.factor(value))))
}

typical_value <- function(value, name, call) {
  if (all(is.na(value))) {
    cli::cli_abort("Covariate {.val {name}} is missing in every training row.", call = call)
  }
  if (is.numeric(value)) mean(value, na.rm = TRUE) else names(which.max(table(value)))
}

document_counts <- function(values) {
  if (inherits(values, "dgCMatrix") && all(values@x != 0)) diff(values@p) else unname(Matrix::colSums(values != 0))
}

#' For each column, how many cases and how many controls have it
#' @param x A dgCMatrix with no stored zeros.
#' @param y Integer vector of 0 and 1.
#' @noRd
class_counts <- function(x, y) {
  cases <- column_totals(x, y[x@i + 1L])
  list(cases = cases, controls = diff(x@p) - cases)
}

# `values` has a flag or an integer for each stored cell of `x`.
column_totals <- function(x, values) {
  diff(c(0L, cumsum(values))[x@p + 1L])
}

learn_tfidf <- function(counts) {
  idf <- log((1 + nrow(counts)) / (1 + document_counts(counts))) + 1
  list(idf = idf, typical_length = mean(tfidf_lengths(counts, idf)))
}

tfidf_lengths <- function(counts, idf) {
  sqrt(as.vector(counts^2 %*% idf^2))
}

#' The model's columns for any rows
#' @param features The result of `learn_features()`.
#' @param terms Character vector: the columns wanted, in order.
#' @return A dgCMatrix, or a double matrix if `rows$values` is one; it has no row names.
#' @noRd
feature_matrix <- function(features, rows, terms = features$terms$term, call = caller_env()) {
  vocabulary <- features$terms$term[!features$terms$covariate]
  if (!is.null(rows$concepts)) {
    check_same_counting(features, rows, call)
    rows$values <- merge_columns(rows$values, rows$concepts, features$merged)$counts
    check_shared_concepts(features, rows$values, vocabulary, call)
  }
  counts <- concept_columns(features, rows, needed_concepts(features, terms), call)
  values <- weight_counts(counts, features$weighting, features$tfidf)
  members <- features$members[names(features$members) %in% terms]
  if (length(members) > 0) {
    values <- values[, colnames(values) %in% c(terms, unlist(members)), drop = FALSE]
    lead <- rep(names(members), lengths(members))[match(colnames(values), unlist(members))]
    values <- join_columns(as_sparse(values), data.table::fcoalesce(lead, colnames(values)))
  }
  if (length_term %in% terms) {
    values <- cbind(values, length_column(counts, features$length))
  }
  if (!all(terms %in% c(vocabulary, length_term))) {
    values <- cbind(values, covariate_matrix(features$levels, rows$covariates, call, features$fill))
  }
  if (!identical(colnames(values), terms)) {
    values <- values[, match(terms, colnames(values)), drop = FALSE]
  }
  values
}

#' The same for the rows that a user gave to predict, with their row names
#' @param newdata A split, whose test rows are used; a `cui_data`; or a matrix.
#' @param arg String: what the user called it.
#' @noRd
features_to_predict <- function(features, newdata, terms, arg = "newdata", call = caller_env()) {
  if (!inherits(newdata, c("cui_data", "cui_split"))) {
    newdata <- as_number_matrix(newdata, arg, call)
  }
  rows <- as_rows(newdata, part = "test", outcome = "optional", call = call)
  columns <- feature_matrix(features, rows, terms, call)
  dimnames(columns) <- list(rownames(rows$values), terms)
  columns
}

#' The concepts from which `terms` are worked out. A note's length is measured over the whole training vocabulary.
#' @noRd
needed_concepts <- function(features, terms) {
  vocabulary <- features$terms$term[!features$terms$covariate]
  if (features$weighting == "tfidf" || length_term %in% terms) {
    return(vocabulary)
  }
  intersect(c(terms, unlist(features$members[names(features$members) %in% terms])), vocabulary)
}

length_term <- "(Note length)"

log_lengths <- function(counts) {
  log1p(unname(Matrix::rowSums(counts != 0)))
}

#' @return The `centre` and `scale` that standardise the rows' lengths; `NULL` if all are as long.
#' @noRd
learn_length <- function(counts) {
  sizes <- log_lengths(counts)
  if (any(sizes != sizes[1])) c(centre = mean(sizes), scale = stats::sd(sizes))
}

length_column <- function(counts, learnt) {
  matrix((log_lengths(counts) - learnt[["centre"]]) / learnt[["scale"]], dimnames = list(NULL, length_term))
}

check_same_counting <- function(features, rows, call) {
  moved <- as.character(features$merged[names(rows$merged)])
  is_used <- names(rows$merged) %in% features$terms$term | rows$merged %in% features$terms$term
  if (any(is_used & !(moved[seq_along(rows$merged)] == rows$merged) %in% TRUE)) {
    cli::cli_abort(
      "The data's concepts were pooled otherwise than in training. Leave out {.fn merge_cuis}.", call = call
    )
  }
  if (!is.null(features$window) && !is.null(rows$window) && any(features$window != rows$window)) {
    cli::cli_warn(
      "The data's window has {.arg before} and {.arg after} of {rows$window} days, but in training {features$window}."
    )
  }
  for (arg in c("negation", "omit")) {
    if (!is.null(features[[arg]]) && !identical(features[[arg]], rows[[arg]])) {
      cli::cli_abort(c(
        "The data has {.code {arg} = {deparse1(rows[[arg]])}}, but the training data had
         {.code {deparse1(features[[arg]])}}.",
        i = "Give {.fn cui_data} the same {.arg {arg}} as in training."
      ), call = call)
    }
  }
}

#' Which rows have none of `columns`?
#' @noRd
blank_rows <- function(counts, columns) {
  as.vector(counts %*% replace(numeric(ncol(counts)), columns, 1)) == 0
}

# Rows with no known concept all get the intercept, which looks like a prediction. A few such rows are ordinary, as
# many as in training; more mean another vocabulary.
check_shared_concepts <- function(features, counts, vocabulary, call) {
  blank <- sum(blank_rows(counts, colnames(counts) %in% vocabulary))
  if (blank <= nrow(counts) / 2 || length(vocabulary) == 0) {
    return(invisible())
  }
  share <- max(features$blank_share %||% 0.5, if (sum(document_counts(counts) > 0) < 3) 0.02)
  # A model's file has only its own concepts, which most rows lack.
  share <- if (isTRUE(features$is_partial)) 0.98 else share
  if (stats::pbinom(blank - 1, nrow(counts), share, lower.tail = FALSE) > 1e-4) {
    return(invisible())
  }
  remedy <- c(i = "Check that the notes went through the same tool, vocabulary and filters as the training notes.")
  if (blank == nrow(counts)) {
    cli::cli_abort(c("The data shares no concept with the training data.", remedy), call = call)
  }
  if (share < 0.1) {
    cli::cli_warn(c("{blank} of {nrow(counts)} rows have no concept that the training data had.", remedy))
  }
}

concept_columns <- function(features, rows, wanted, call) {
  values <- rows$values
  if (!identical(colnames(values), wanted)) {
    if (is.null(rows$concepts)) {
      trained <- features$matrix_columns %||% features$terms$term
      values <- take_columns(values, wanted, trained, features$named, arg = "x", call = call)
    } else {
      # A concept that no document mentions is a column of zeros.
      position <- match(wanted, colnames(values))
      found <- which(!is.na(position))
      sizes <- replace(integer(length(wanted)), found, diff(values@p)[position[found]])
      values <- values[, position[found], drop = FALSE]
      values@p <- c(0L, cumsum(sizes))
      values@Dim[2] <- length(wanted)
    }
  }
  dimnames(values) <- list(NULL, wanted)
  values
}

#' @param counts A dgCMatrix or a double matrix.
#' @param tfidf The result of `learn_tfidf()` for the same columns.
#' @noRd
weight_counts <- function(counts, weighting, tfidf = learn_tfidf(counts)) {
  if (weighting == "count") {
    return(counts)
  }
  counts <- as_sparse(counts)
  if (weighting == "binary") {
    counts@x <- as.numeric(counts@x != 0)
  } else {
    # Scaled to the typical length, not to 1, so that an odds ratio per unit stays readable.
    lengths <- tfidf_lengths(counts, tfidf$idf)
    scale <- ifelse(lengths > 0, tfidf$typical_length / lengths, 0)
    counts@x <- counts@x * rep.int(tfidf$idf, diff(counts@p)) * scale[counts@i + 1L]
  }
  counts
}

#' Numeric covariates as they are, and an indicator for each level of the others but the first
#' @param levels Named list: a covariate's training levels, or `NULL` if it is numeric.
#' @param covariates A data frame.
#' @param fill Named list: what to put for a missing value.
#' @noRd
covariate_matrix <- function(levels, covariates, call, fill = NULL) {
  absent <- setdiff(names(levels), names(covariates))
  if (length(absent) > 0) {
    cli::cli_abort(c(
      "The data lacks the covariate{?s} {.val {absent}}.",
      i = "Give {.fn cui_data} the same {.arg covariates} as in training."
    ), call = call)
  }
  columns <- lapply(names(levels), function(name) {
    value <- as_trained(covariates[[name]], levels[[name]])
    if (anyNA(value)) {
      value <- replace(as.vector(value), is.na(value), fill[[name]] %||% cli::cli_abort(
        "Covariate {.val {name}} has missing values, and the fit has none to put for them. Fit it again.", call = call
      ))
    }
    if (is.null(levels[[name]])) {
      if (!is.numeric(value)) {
        cli::cli_abort("Covariate {.val {name}} was numeric in training; here it is not.", call = call)
      }
      return(matrix(as.numeric(value), dimnames = list(NULL, name)))
    }
    unseen <- sum(!value %in% levels[[name]])
    if (unseen > 0) {
      cli::cli_warn(
        "{unseen} row{?s} {?has/have} a level of {.val {name}} that no training row has: treated as its first level."
      )
    }
    others <- levels[[name]][-1]
    indicators <- outer(as.character(value), others, "==") + 0
    colnames(indicators) <- indicator_names(name, levels[[name]])
    indicators
  })
  do.call(cbind, columns)
}

indicator_names <- function(name, levels) {
  sprintf("%s=%s", name, levels[-1])
}
