# A label table's structured predictors, as numbers or factors.

#' `as_covariate()` of the values that are known. The others are an error, unless they are to be imputed.
#' @noRd
as_imputable <- function(value, name, doc, impute, call) {
  is_text <- is.character(value) || is.factor(value)
  known <- if (NCOL(value) == 1) which(!is.na(if (is_text) as_id(value, name, call) else value)) else seq_along(doc)
  if (length(known) == length(doc)) {
    return(check_filled(as_covariate(value, name, doc, call), name, doc, call))
  }
  if (!impute || length(known) == 0) {
    remedy <- "Fill in the values, remove those rows, or set {.code impute = TRUE} if some are known."
    check_filled(match(seq_along(doc), known), name, doc, call, remedy)
  }
  as_imputable(value[known], name, doc[known], FALSE, call)[match(seq_along(doc), known)]
}

#' @param doc Character vector: each value's document, for errors.
#' @noRd
as_covariate <- function(value, name, doc, call) {
  if (inherits(value, "integer64")) {
    return(as.numeric(as_id(value, name, call)))
  }
  if (is.numeric(value) && NCOL(value) == 1) {
    return(as.numeric(value))
  }
  if (is.factor(value)) {
    return(factor(as_id(value, name, call), unique(as_id(levels(value), name, call))))
  }
  is_text <- is.character(value) || is.logical(value)
  text <- if (is_text) check_filled(as_id(value, name, call), name, doc, call)
  if (!is_text || looks_like_dates(text)) {
    cli::cli_abort(c(
      "Covariate {.field {name}} must hold numbers or categories; it is
       {if (is_text) 'a column of dates' else describe_value(value)}.",
      i = "Turn a date or a time into a number first, such as a year. To split by it, name it in {.arg keep}."
    ), call = call)
  }
  parsed <- if (are_codes(text, name)) text else parse_column(text, name, doc, call)
  if (is.numeric(parsed)) {
    return(parsed)
  }
  check_categories(unique(text), name, call)
  text <- as.character(parse_flags(text) %||% pool_spellings(text, name))
  factor(text, sort(unique(text), method = "radix"))
}

#' Refuse text that is no set of categories: sentences, which results would repeat, or measurements with a unit
#' @noRd
check_categories <- function(distinct, name, call) {
  with_unit <- grepl("^[0-9.,]+\\h*\\p{L}[\\p{L} /.]*$", distinct, perl = TRUE)
  problem <- if (any(grepl("\n|(\\S+\\s+){8}\\S", distinct, perl = TRUE))) {
    "looks like free text. Results would show it"
  } else if (sum(with_unit) > max(10, length(distinct) / 2)) {
    "looks like numbers with a unit. Write the numbers alone"
  }
  if (!is.null(problem)) {
    cli::cli_abort(c(
      "Covariate {.field {name}} {problem}.", i = "If these are categories, pass a data frame in which it is a factor."
    ), call = call)
  }
}

#' Are numbers with leading zeros codes, such as sites or postcodes, and not measurements, such as ages? Says which.
#' @noRd
are_codes <- function(text, name) {
  if (!any(is_padded(text))) {
    return(FALSE)
  }
  distinct <- unique(text)
  codes <- !all(grepl("^[0-9]{1,3}$", distinct)) || length(distinct) <= min(20, length(text) / 2)
  cli::cli_inform(c(
    "Covariate {.field {name}} has leading zeros, and is read as {if (codes) 'categories' else 'a number'}.",
    i = "Otherwise, pass {.arg labels} as a data frame in which it is {if (codes) 'numeric' else 'a factor'}."
  ))
  codes
}

# A covariate may always have this many indicators. Beyond that, each needs some rows of the rarer outcome.
free_indicators <- 10
rows_per_indicator <- 5

#' Refuse a covariate with so many levels that, unpenalised, they would fit the outcome and leave no concept to select
#' @param levels Named integer vector: each covariate's number of levels.
#' @param y Integer vector of 0 and 1.
#' @param remedy String: a cli template.
#' @noRd
check_level_counts <- function(levels, y, remedy, call) {
  rarer <- min(sum(y), sum(1 - y))
  swamping <- levels[levels - 1 > max(free_indicators, rarer / rows_per_indicator)]
  if (length(swamping) > 0) {
    cli::cli_abort(c(
      "Covariate {.field {names(swamping)[1]}} has {swamping[[1]]} categories, which would swamp the model: the rarer
       outcome has {rarer} row{?s}, and each category needs about {rows_per_indicator}.",
      i = remedy
    ), call = call)
  }
}
