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
