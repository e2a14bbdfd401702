# Data frames whose columns may be data frames.

#' @param columns A named list of vectors and data frames. `NULL`s are left out.
#' @param rows Whole number.
#' @noRd
new_table <- function(columns, rows) {
  structure(drop_nulls(columns), class = "data.frame", row.names = .set_row_names(rows))
}

#' @param i Logical or integer vector.
#' @noRd
take_rows <- function(table, i) {
  i <- seq_len(nrow(table))[i]
  new_table(lapply(table, function(column) if (is.data.frame(column)) take_rows(column, i) else column[i]), length(i))
}

#' Stack tables, keeping the columns that all of them have
#' @param tables An unnamed list of tables.
#' @noRd
bind_rows <- function(tables) {
  shared <- rlang::set_names(as.character(Reduce(intersect, lapply(tables, names))))
  columns <- lapply(shared, function(name) {
    parts <- lapply(tables, `[[`, name)
    if (is.data.frame(parts[[1]])) bind_rows(parts) else do.call(c, parts)
  })
  new_table(columns, sum(vapply(tables, nrow, 0L)))
}
