# MIMIC's tables, from data frames or files, as shipped or as people save and join them.

#' Read a table a chunk at a time, keeping what `reduce` returns for each chunk
#' @param table A data frame, or the path of a file.
#' @param required,optional Named lists: for each column of a chunk, the lower-case names that it may have in `table`.
#' @param reduce Function of one chunk: a data frame whose ids are text.
#' @return A list of the results of `reduce`.
#' @noRd
read_mimic_table <- function(table, required, optional = list(), encoding = "UTF-8", reduce = identity,
                             arg = caller_arg(table), call = caller_env()) {
  take <- function(chunk) {
    position <- find_mimic_columns(names(chunk), required, optional, arg, call)
    columns <- stats::setNames(as.list(chunk)[position], names(position))
    for (name in names(columns)[endsWith(names(columns), "_id")]) {
      columns[[name]] <- mimic_ids(columns[[name]], name, arg, call)
    }
    reduce(list2DF(columns))
  }
  if (is.data.frame(table)) {
    return(list(take(table)))
  }
  if (!rlang::is_string(table) || !utils::file_test("-f", table)) {
    cli::cli_abort(paste(
      "{.arg {arg}} must be a data frame or an existing file; it is",
      "{if (rlang::is_string(table)) some_absent_files(table) else describe_value(table)}."
    ), call = call)
  }
  read_table(table, unique(unlist(c(required, optional))), encoding, take, verbatim = "text", call = call)
}

# Ids are whole numbers. pandas adds decimals to a column with gaps, and a spreadsheet may group the digits.
mimic_ids <- function(id, name, arg, call) {
  per_distinct(as_id(id, arg, call), function(id) {
    if (any(is_rounded_id(id))) {
      cli::cli_abort(c(
        "A spreadsheet has rounded {.field {name}} in {.arg {arg}} to scientific notation.",
        i = "Export it again, with that column as text."
      ), call = call)
    }
    id <- sub("^([0-9,.' \u00a0\u202f]+)[.,]00?$", "\\1", id, perl = TRUE)
    grouped <- grep("^[1-9][0-9]{0,2}([,.' \u00a0\u202f][0-9]{3})+$", id, perl = TRUE)
    replace(id, grouped, gsub("[^0-9]", "", id[grouped], perl = TRUE))
  })
}

find_mimic_columns <- function(header, required, optional, arg, call) {
  header <- fold_name(header)
  position <- vapply(c(required, optional), function(names) stats::na.omit(match(names, header))[1], 1L)
  absent <- required[is.na(position[names(required)])]
  if (length(absent) > 0) {
    cli::cli_abort("{.arg {arg}} needs a column named {.or {.field {absent[[1]]}}}, in either case.", call = call)
  }
  position[!is.na(position)]
}

#' Flags and categories, however they were typed: `"1.0"` is `"1"`, and `"DS."` is `"ds"`
#' @param x An atomic vector.
#' @noRd
mimic_words <- function(x) {
  per_distinct(x, function(x) {
    words <- trim_space(stringi::stri_trans_nfkc(fold_case(x)))
    gsub("\\s+", " ", sub("(([.,]0+)?e\\+00?|[.,]0*)$", "", words, perl = TRUE), perl = TRUE)
  })
}
