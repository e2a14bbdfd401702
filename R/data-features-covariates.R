# Covariates as a model's columns: what is learnt of them in training, and how any rows are then coded.

learn_levels <- function(covariates) {
  lapply(covariates, function(value) if (!is.numeric(value)) levels(droplevels(as.factor(value))))
}

typical_value <- function(value, name, call) {
  if (all(is.na(value))) {
    cli::cli_abort("Covariate {.val {name}} is missing in every training row.", call = call)
  }
  if (is.numeric(value)) mean(value, na.rm = TRUE) else names(which.max(table(value)))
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

#' New rows' covariate as it was in training, where a few rows' text was read the other way
#' @param levels Character vector: its training levels, or `NULL` if it was numeric.
#' @noRd
as_trained <- function(value, levels) {
  as_number <- function(text) parse_numbers(as.character(text), ".", ",")
  if (is.null(levels) && !is.numeric(value) && !anyNA(as_number(value[!is.na(value)]))) {
    return(as_number(value))
  }
  if (!is.null(levels) && is.numeric(value)) {
    return(data.table::fcoalesce(levels[match(value, as_number(levels))], as.character(value)))
  }
  value
}
