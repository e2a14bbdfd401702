# A label table's weights and kept columns, and the numbers and dates that its text may hold. Text means the same from
# a file as from a data frame.

as_weights <- function(value, name, doc, call) {
  if (is.character(value) || is.factor(value) || inherits(value, "integer64")) {
    value <- parse_column(check_filled(as_id(value, name, call), name, doc, call), name, doc, call)
  }
  if (!is.numeric(value) || NCOL(value) != 1) {
    cli::cli_abort("The weights {.field {name}} must be numbers; they are {describe_value(value)}.", call = call)
  }
  wrong <- check_filled(value, name, doc, call) <= 0
  if (any(wrong)) {
    cli::cli_abort(c(
      "The weights {.field {name}} must be above 0, but are not for {sum(wrong)} row{?s}: {some_cells(doc[wrong])}.",
      i = "A weight is the number of people that a row stands for. Remove the rows that stand for none."
    ), call = call)
  }
  as.numeric(value)
}

#' Text becomes flags, dates or numbers where all of it is, so that `split_data(test =)` compares it as such
#' @noRd
as_kept <- function(value, name, call) {
  if (!is.atomic(value) || NCOL(value) != 1) {
    cli::cli_abort("The column {.field {name}} must be a vector; it is {describe_value(value)}.", call = call)
  }
  if (!is.character(value)) {
    return(value)
  }
  text <- as_id(value, name, call)
  filled <- which(!is.na(text))
  known <- text[filled]
  parsed <- if (looks_like_dates(known)) {
    parse_dates(known, name, call)
  } else {
    parse_flags(known) %||% plain_numbers(known) %||% pool_spellings(known, name)
  }
  parsed[match(seq_along(text), filled)]
}

plain_numbers <- function(text) {
  for (marks in list(c(".", ","), c(",", "."))) {
    numbers <- parse_numbers(text, marks[1], marks[2])
    # Sites 1.1 and 1.10 are not one.
    is_lossless <- !any(is_padded(text)) && length(unique(numbers)) == length(unique(text))
    if (!anyNA(numbers) && is_lossless && all(abs(numbers) < 1e15)) {
      return(numbers)
    }
  }
}

is_padded <- function(text) {
  grepl("^0[0-9]+$", text)
}

# A lone "F" is more often a sex.
parse_flags <- function(text) {
  flags <- as.logical(text)
  if (!anyNA(flags) && !all(text == "F")) flags
}

looks_like_dates <- function(text) {
  month <- sprintf("(%s)[a-z]*", paste(month.abb, collapse = "|"))
  shapes <- c(
    "\\d{4}([-/.])\\d\\d?\\1\\d\\d?", "\\d\\d?([-/.])\\d\\d?\\2(\\d{4}|\\d\\d)",
    sprintf("\\d\\d?[-/. ]*%s[-/., ]*\\d{2,4}", month), sprintf("%s[. ]+\\d\\d?,? +\\d{4}", month)
  )
  pattern <- sprintf("^(?:%s)([ T:]+\\d\\d?:\\d\\d.*)?$", paste(shapes, collapse = "|"))
  isTRUE(mean(per_distinct(text, function(each) grepl(pattern, each, perl = TRUE, ignore.case = TRUE))) > 0.5)
}

#' @param text Character vector with no `NA`. Any time of day is dropped.
#' @noRd
parse_dates <- function(text, name, call) {
  day <- sub("[ T:]+\\d\\d?:\\d\\d.*$", "", text, perl = TRUE)
  # English names, whatever the locale.
  for (k in 1:12) {
    day <- sub(sprintf("%s[a-z]*", month.abb[k]), sprintf("-m%d-", k), day, ignore.case = TRUE, perl = TRUE)
  }
  day <- sub("^-", "", gsub("[-/., ]+", "-", day))
  readings <- lapply(c("%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-m%m-%Y", "m%m-%d-%Y"), function(format) {
    shape <- sprintf("^%s$", gsub("%[md]", "[0-9]{1,2}", sub("%Y", "[0-9]{4}", format)))
    as.Date(replace(day, !grepl(shape, day), NA), format)
  })
  readings <- unique(Filter(Negate(anyNA), readings))
  if (length(readings) != 1) {
    problem <- if (length(readings) > 1) "could have the day or month first" else "are not all whole dates of one form"
    cli::cli_abort(c(
      paste0("The dates in {.field {name}} ", problem, "."),
      i = "Write them like 2020-01-31, or pass a data frame with a column of class {.cls Date}."
    ), call = call)
  }
  readings[[1]]
}

#' Numbers if most cells are, else the text as it is
#' @param text Character vector with no `NA`.
#' @noRd
parse_column <- function(text, name, doc, call) {
  bare <- if (mean(endsWith(text, "%")) > 0.5) sub("\\h*%$", "", text, perl = TRUE) else text
  with_point <- parse_numbers(bare, decimal = ".", grouping = ",")
  with_comma <- parse_numbers(bare, decimal = ",", grouping = ".")
  if (mean(is.na(with_point) & is.na(with_comma)) > 0.5) {
    return(text)
  }
  has_comma <- grepl(",", text, fixed = TRUE)
  numbers <- if (any(has_comma) && sum(is.na(with_comma)) < sum(is.na(with_point))) with_comma else with_point
  # 1,234 can be read both ways, unless another cell rules one out. So can 0.85 among percentages.
  unclear <- is.na(numbers) | has_comma & !anyNA(with_point) & !anyNA(with_comma) | bare == text & any(bare != text)
  if (any(unclear)) {
    cli::cli_abort(c(
      "{.field {name}} looks numeric, but {sum(unclear)} value{?s} {?is/are} not plainly a number:
       {some_cells(unique(text[unclear]))}, first for {some_cells(doc[unclear][1])}.",
      i = "Write plain numbers with no thousands separator. For categories, pass a data frame with a factor."
    ), call = call)
  }
  numbers
}

#' @param decimal,grouping Strings: the decimal mark, and the mark between thousands besides a space.
#' @return A double vector, with `NA` for text that is not a number with those marks.
#' @noRd
parse_numbers <- function(text, decimal, grouping) {
  between <- sprintf("[%s'\\h]", grouping)
  pattern <- sprintf("^[-+]?([1-9]\\d{0,2}(%s\\d{3})+|\\d*)([%s]\\d*)?([eE][-+]?\\d+)?$", between, decimal)
  plain <- chartr(decimal, ".", gsub(between, "", text, perl = TRUE))
  replace(suppressWarnings(as.numeric(plain)), !grepl(pattern, text, perl = TRUE), NA)
}

#' Give categories that differ only in case, width or a final full stop their commonest spelling, and say so
#' @noRd
pool_spellings <- function(text, name) {
  spellings <- unique(text)
  spellings <- spellings[order(-tabulate(match(text, spellings)))]
  narrow <- chartr(intToUtf8(0xFF21:0xFF5A), intToUtf8(0x41:0x7A), spellings)
  folded <- sub("\\.$", "", fold_case(narrow))
  pooled <- spellings[match(folded, folded)]
  changed <- which(pooled != spellings)
  if (length(changed) > 0) {
    cli::cli_inform("In {.field {name}}, read {some_cells(spellings[changed])} as {some_cells(pooled[changed])}.")
  }
  pooled[match(text, spellings)]
}
