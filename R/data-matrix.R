# Small jobs on the rows and columns of a dgCMatrix.

# Unlike x[, j], this takes no time for the other columns.
dense_column <- function(x, j) {
  entries <- x@p[j] + seq_len(x@p[j + 1] - x@p[j])
  replace(numeric(nrow(x)), x@i[entries] + 1L, x@x[entries])
}

#' @param least Number: the smallest correlation wanted, of either sign.
#' @return A data frame of column numbers, `first` below `second`, and their `correlation`; in order of `second`.
#' @noRd
correlated_pairs <- function(x, least, threads = 1, call = caller_env()) {
  job <- new_job(threads, "Finding near-duplicates", call)
  list2DF(cpp_correlations(x, least, job))
}

#' A column for each lead, which has whatever any of its members has
#' @param same_as Character vector: each column's lead.
#' @noRd
join_columns <- function(x, same_as) {
  leads <- unique(same_as)
  column <- rep.int(match(same_as, leads), diff(x@p))
  largest <- order(-x@x)
  largest <- largest[data.table::rowid(x@i[largest], column[largest]) == 1]
  Matrix::sparseMatrix(
    x@i[largest] + 1L, column[largest],
    x = x@x[largest], dims = c(nrow(x), length(leads)), dimnames = list(NULL, leads)
  )
}

#' How many stored cells each row has
#' @noRd
row_sizes <- function(x) {
  tabulate(x@i + 1L, nrow(x))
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
