# One shape for the three things that users may pass as `x`: a split, a cui_data, or a matrix with `y`.

#' @param x A `cui_split`, a `cui_data` or a matrix.
#' @param y The outcome, for a matrix only.
#' @param part String: which side of a split to take.
#' @param event The label of the event, for a matrix only.
#' @param outcome String: is the outcome to have `"both"` classes, `"any"` of them, or is it `"optional"`?
#' @return A list: `values` (a dgCMatrix or a double matrix; a cui_data's counts), `y` (0/1 or `NULL`), `event`,
#'   and for a cui_data its `weights`, `covariates`, fingerprints, `concepts` and settings. Where some rows are not
#'   independent, `group` and `patient` are integer codes: `link_rows()`'s `cluster` and `patient`.
#' @noRd
as_rows <- function(x, y = NULL, part = "train", event = NULL, outcome = "both", call = caller_env()) {
  if (inherits(x, "cui_split")) {
    x <- x[[part]]
  }
  if (inherits(x, "cui_data")) {
    if (!is.null(y)) {
      cli::cli_abort("{.arg y} is only for a matrix: {.arg x} already has its outcome.", call = call)
    }
    if (outcome != "optional") {
      as_outcome(x$y, both = outcome == "both", arg = x$outcome %||% "outcome", call = call)
    }
    return(data_rows(x))
  }
  values <- as_number_matrix(x, call = call)
  if (is.null(y) && outcome == "optional") {
    return(list(values = values))
  }
  coded <- as_outcome(y, event, both = outcome == "both", call = call)
  check_row_count(coded$y, nrow(values), arg = "y", call = call)
  list(values = values, y = coded$y, event = coded$event)
}

#' A checked dgCMatrix or double matrix, from any matrix, numeric data frame or vector (one column)
#' @noRd
as_number_matrix <- function(x, arg = caller_arg(x), call = caller_env()) {
  force(arg)
  if (methods::is(x, "sparseMatrix")) {
    problem <- tryCatch(methods::validObject(x, complete = TRUE), error = conditionMessage)
    if (is.character(problem)) {
      cli::cli_abort(c("{.arg {arg}} is not a valid sparse matrix.", x = "{problem}"), call = call)
    }
    x <- as_sparse(x)
    locate <- function(k) sprintf("row %d, column %d", x@i[k] + 1L, findInterval(k - 1, x@p))
    check_finite(x@x, locate, arg = arg, call = call)
  } else {
    x <- as_dense(x, arg, call)
    locate <- function(k) sprintf("row %d, column %d", arrayInd(k, dim(x))[1], arrayInd(k, dim(x))[2])
    check_finite(x, locate, arg = arg, call = call)
  }
  repeated <- unique(colnames(x)[duplicated(colnames(x)) & nzchar(colnames(x))])
  if (length(repeated) > 0) {
    cli::cli_abort("Column names of {.arg {arg}} must be unique; repeated: {.val {repeated}}.", call = call)
  }
  x
}

check_not_mentions <- function(x, arg, call) {
  if (is.data.frame(x) && all(c("doc_id", "cui") %in% names(x))) {
    cli::cli_abort(c(
      "{.arg {arg}} is a table of mentions, not of documents.",
      i = "Pass it through {.fn cui_data} first. New notes need no labels."
    ), call = call)
  }
}

as_dense <- function(x, arg, call) {
  check_not_mentions(x, arg, call)
  dense <- if (is.data.frame(x) || methods::is(x, "Matrix") || is.atomic(x) && !is.null(x)) as.matrix(x)
  check_value(x, is_numeric_or_logical(dense), "a numeric matrix, dense or sparse", arg = arg, call = call)
  if (!is.double(dense)) {
    storage.mode(dense) <- "double"
  }
  dense
}

as_sparse <- function(x) {
  if (inherits(x, "dgCMatrix")) {
    return(x)
  }
  methods::as(methods::as(methods::as(x, "CsparseMatrix"), "generalMatrix"), "dMatrix")
}

#' A matrix's column names, with V1, V2, ... where it has none
#' @noRd
column_names <- function(x) {
  names <- colnames(x) %||% character(ncol(x))
  blank <- which(is.na(names) | !nzchar(names))
  names[blank] <- paste0("V", blank)
  names
}

#' Take the columns `wanted` from a new matrix: by name where both sides have names, else by position
#' @param x A matrix.
#' @param wanted,trained Character vectors: the columns needed, and all those of the training matrix.
#' @param named Flag: did the training matrix have column names?
#' @noRd
take_columns <- function(x, wanted, trained, named, arg = caller_arg(x), call = caller_env()) {
  if (!named || is.null(colnames(x))) {
    if (ncol(x) != length(trained)) {
      cli::cli_abort(c(
        "{.arg {arg}} has {ncol(x)} column{?s}, but the model was fitted to {length(trained)}.",
        i = "Without column names on both matrices, columns are matched by position."
      ), call = call)
    }
    return(x[, match(wanted, trained), drop = FALSE])
  }
  position <- match(wanted, column_names(x))
  if (anyNA(position)) {
    absent <- wanted[is.na(position)]
    cli::cli_abort("{.arg {arg}} lacks {length(absent)} column{?s} of the model: {.val {absent}}.", call = call)
  }
  x[, position, drop = FALSE]
}

data_rows <- function(data) {
  rows <- row_table(data)
  links <- link_rows(rows, rownames(data))
  c(
    list(values = data$counts, concepts = data$concepts, copied = links$copies, has_patients = !is.null(rows$group)),
    rows[setdiff(names(rows), c("group", "kept"))], unclass(as_current(data))[c("event", "negation", "omit", "copies")],
    list(merged = data$merged, tagging = data$tagging, window = window_reach(data$window)),
    if (anyDuplicated(links$cluster)) list(group = links$cluster, patient = links$patient)
  )
}

group_codes <- function(group, rows, call = caller_env()) {
  check_row_count(group, rows, call = call)
  check_finite(match(group, unique(group), incomparables = NA), arg = "group", call = call)
}
