# The arguments of enet() that give a value for each column, or leave columns out.

#' One number for each model column, from a single number, a named vector, or one for each column that was passed
#' @param default Numeric: for the columns that `x` does not cover.
#' @noRd
column_values <- function(x, input, default, arg = caller_arg(x), call = caller_env()) {
  terms <- input$features$terms$term
  values <- rep_len(default, length(terms))
  if (is.null(x)) {
    return(values)
  }
  by_name <- !is.null(names(x)) && all(names(x) %in% c(input$given, terms))
  if (!is_numeric_or_logical(x) || anyNA(x) || !by_name && !length(x) %in% c(1, length(input$given))) {
    cli::cli_abort(c(
      "{.arg {arg}} must have a number for each of the {length(input$given)} columns; it is {describe_value(x)}.",
      i = "One number stands for all columns, and a vector named by column for some of them."
    ), call = call)
  }
  position <- match(terms, if (by_name) names(x) else input$given)
  values[!is.na(position)] <- if (by_name || length(x) > 1) x[position[!is.na(position)]] else x
  values
}

#' Add the penalty factors, scaled as glmnet scales them, and the exclusions
#'
#' A function given as either is called again for every fold. `exclude_from` does that, and must not be sent to workers.
#' @noRd
with_penalties <- function(setup, input, penalty.factor, exclude, call) {
  terms <- input$features$terms$term
  from_rows <- function(fun, rows) {
    fun(x = setup$x[rows, , drop = FALSE], y = setup$y[rows], weights = setup$weights[rows])
  }
  excluded_in <- function(rows) {
    if (is.function(exclude)) excluded_columns(from_rows(exclude, rows), terms, input, call) else integer()
  }
  factors_in <- function(rows) {
    factors <- if (is.function(penalty.factor)) {
      factors <- unname(from_rows(penalty.factor, rows))
      column_values(factors, replace(input, "given", list(terms)), 1, "penalty.factor", call)
    } else {
      column_values(penalty.factor, input, input$penalty, call = call)
    }
    fixed <- if (!is.function(exclude)) excluded_columns(exclude, input$given, input, call)
    factors <- replace(pmax(factors, 0), fixed, Inf)
    if (all(factors == 0)) {
      cli::cli_abort("At least one {.arg penalty.factor} must be above 0.", call = call)
    }
    factors
  }
  total <- function(factors, excluded = NULL) sum(replace(factors, c(excluded, which(is.infinite(factors))), 1))
  scaled <- function(factors) factors * length(factors) / total(factors)
  shared <- factors_in(TRUE)
  exclusion_in <- function(rows) {
    is_own <- is.function(penalty.factor) && !isTRUE(rows)
    factors <- if (is_own) factors_in(rows) else shared
    columns <- excluded_in(rows)
    list(
      columns = columns, penalty_scale = total(factors) / total(factors, columns),
      penalty = if (is_own) scaled(factors) else numeric()
    )
  }
  c(setup, list(
    penalty = scaled(shared), merge_copies = !is.function(exclude), exclusion = exclusion_in(TRUE),
    exclude_from = if (is.function(exclude) || is.function(penalty.factor)) exclusion_in
  ))
}

#' Positions among the model's columns, from names or from positions in `numbered`
#' @noRd
excluded_columns <- function(exclude, numbered, input, call) {
  if (length(exclude) == 0) {
    return(integer())
  }
  terms <- input$features$terms$term
  known <- if (is.character(exclude)) exclude %in% c(numbered, terms) else exclude %in% seq_along(numbered)
  wrong <- exclude[!known | is.logical(exclude)]
  if (length(wrong) > 0) {
    cli::cli_abort(
      "{.arg exclude} must be column names, or numbers from 1 to {length(numbered)}; {.val {wrong[1]}} is not.",
      call = call
    )
  }
  which(terms %in% if (is.character(exclude)) exclude else numbered[exclude])
}
