#' Take each patient's notes from a window around their index date
#'
#' Joins labels with a row for each patient to dated notes, and keeps the notes that fall in the window. Give the result
#' to [cui_data()] as its `labels`, which then makes a row for each patient. A patient with no note in the window is
#' kept, with no concepts, and counted in the report.
#'
#' Filter, join or recode the two tables first, and take the window last. The window is recorded in an attribute of the
#' result, which most other functions drop.
#'
#' Both ends of the window are included, by calendar day. But if `after` is 0 and an index date has a time of day, a
#' note of that day counts only if its own time is known and not later. Midnight counts as no time. Use `after = -1` to
#' leave out the whole index day. A missing date, dates that could have the day or the month first, and mixed time zones
#' are errors.
#'
#' @param labels A data frame or the path of a table, with a row for each patient.
#' @param notes A data frame or the path of a table, with a row for each note. Its text is not needed.
#' @param patient String: the column of both that names the patient.
#' @param index,date Strings: the column of `labels` with the index date, and that of `notes` with the note's date. Each
#'   holds dates, date-times, or text such as `"2020-01-31"` or `"2020-01-31 14:05"`.
#' @param before,after Whole numbers: the days before and after the index date that the window reaches. `before` may be
#'   `Inf`.
#' @param id String: the column of `notes` with the ids that their mentions have.
#' @param encoding String: the encoding of files.
#' @return A data frame with the columns of `labels` and `id`: a row for each note in the window, and one whose id is
#'   `NA` for each patient who has none.
#' @examples
#' hospital <- simulate_hospital(200, seed = 1)
#' window <- window_notes(
#'   hospital$patients, hospital$notes, "patient", "index_date", "date", before = 365
#' )
#' mentions <- find_concepts(hospital$notes, read_dictionary(hospital$dictionary), threads = 2)
#' cui_data(mentions, window, outcome = "code")
#' @export
window_notes <- function(labels, notes, patient, index, date, before, after = 0, id = "note_id", encoding = "UTF-8") {
  call <- rlang::current_env()
  columns <- list(patient = patient, index = index, date = date, id = id)
  Map(function(name, arg) check_string(name, arg = arg, call = call), columns, names(columns))
  check_number(after, whole = TRUE)
  check_number(before, min = -after, whole = TRUE, inf_ok = TRUE)
  labels <- as_table(labels, c(patient, index), encoding, "labels", call)
  notes <- as_table(notes, c(id, patient, date), encoding, "notes", call, whole = FALSE)
  column <- function(table, name, arg) {
    values <- table[[find_column(name, names(table), call, arg)]]
    blank <- which(is.na(if (is.character(values)) as_id(values, name, call) else values))
    if (length(blank) > 0) {
      cli::cli_abort(c(
        "{.field {name}} is missing for {length(blank)} row{?s} of {.arg {arg}}, first row {blank[1]}.",
        i = "Fill in the values, or remove those rows."
      ), call = call)
    }
    values
  }
  patients <- as_id(column(labels, patient, "labels"), patient)
  ids <- as_id(column(notes, id, "notes"), id)
  owner <- match_patients(as_id(column(notes, patient, "notes"), patient), patients, ids)
  times <- wall_times(list(column(labels, index, "labels"), column(notes, date, "notes")), c(index, date))
  day <- as.numeric(times[[2]]$day - times[[1]]$day[owner])
  index_time <- times[[1]]$seconds[owner]
  is_later <- day > after | after == 0 & day == 0 & !is.na(index_time) & !(times[[2]]$seconds <= index_time) %in% TRUE
  inside <- which(!is_later & day >= -before)
  if (length(inside) == 0) {
    cli::cli_abort("No note is in its patient's window. Check {.arg index}, {.arg date} and {.arg before}.")
  }

  without <- setdiff(seq_along(patients), owner[inside])
  rows <- order(c(owner[inside], without))
  table <- take_rows(labels[fold_name(names(labels)) != fold_name(id)], c(owner[inside], without)[rows])
  table[[id]] <- c(ids[inside], rep(NA, length(without)))[rows]
  counts <- c(
    notes = length(ids), unlabelled = sum(is.na(owner)), later = sum(is_later, na.rm = TRUE),
    earlier = sum(day < -before, na.rm = TRUE)
  )
  cli::cli_inform(c(i = sprintf(
    "%s of %s are in the window. Patients with none, who are kept: %s of %s.", format_count(length(inside)),
    count_of(length(ids), "note"), format_count(length(without)), format_count(length(patients))
  ), i = if (anyNA(owner)) paste("Notes of patients with no label:", format_count(counts[["unlabelled"]]))))
  structure(table, window = list(
    id = id, unit = patient, before = before, after = after, counts = counts, patients = length(patients),
    rows = nrow(table)
  ))
}

#' @return Integer vector: the place in `patients` of each of `owners`.
#' @noRd
match_patients <- function(owners, patients, ids, call = caller_env()) {
  check_once <- function(values, arg, noun) {
    repeated <- repeated_values(values)
    if (length(repeated) > 0) {
      cli::cli_abort("{.arg {arg}} needs one row a {noun}; repeated: {some_cells(repeated)}.", call = call)
    }
  }
  check_once(patients, "labels", "patient")
  check_once(ids, "notes", "note")
  # Such patients would silently seem to have no notes.
  hint <- near_miss(setdiff(patients, owners), setdiff(owners, patients), "notes")
  if (!is.null(hint) || !any(owners %in% patients)) {
    cli::cli_abort(c(
      "The patients of {.arg labels} and {.arg notes} do not match.", x = if (!is.null(hint)) "{hint}",
      i = "Write each patient's id in one way in both."
    ), call = call)
  }
  match(owners, patients)
}

#' @param columns A list of two vectors of dates, date-times or text.
#' @return For each, a list: its `day`, and the `seconds` since midnight (`NA` if unknown), on one clock.
#' @noRd
wall_times <- function(columns, names, call = caller_env()) {
  times <- Map(function(column, name) {
    if (inherits(column, "POSIXt")) {
      column <- format(column, "%Y-%m-%d %H:%M:%S")
    } else if (inherits(column, "Date")) {
      return(list(day = as.Date(floor(as.numeric(column)), "1970-01-01"), seconds = rep(NA, length(column))))
    } else if (is.numeric(column)) {
      cli::cli_abort("{.field {name}} holds numbers, not dates. Convert it with {.fn as.Date}.", call = call)
    }
    text <- as_id(column, name, call)
    c(list(day = per_distinct(text, function(each) parse_dates(each, name, call))), time_of_day(text))
  }, columns, names)
  # Readers often mark local times as UTC, so converting one column to the other's zone could move it by hours.
  marked <- lapply(Filter(function(column) inherits(column, "POSIXt"), columns), function(column) {
    sub("^(Etc/)?(UTC|GMT)$", "UTC", c(setdiff(attr(column, "tzone")[1], ""), Sys.getenv("TZ"))[1])
  })
  if (length(unique(unlist(lapply(times, `[[`, "zones")))) > 1 || length(unique(marked)) > 1) {
    cli::cli_abort(c(
      "The times in {.field {names}} are not all in one time zone.",
      i = "Give both the same {.arg tz} in {.fn as.POSIXct}, or write both as local times with no zone."
    ), call = call)
  }
  times
}

time_of_day <- function(text) {
  pattern <- "(?i)[ T](\\d\\d?):(\\d\\d)(?::(\\d\\d)[.\\d]*)? *(?:([ap])[. ]*m\\b\\.?)? *(.*)$"
  parts <- stringi::stri_match_first_regex(sub("(\\d{4}):(?=\\d\\d?:)", "\\1 ", text, perl = TRUE), pattern)
  half <- fold_case(parts[, 5])
  hour <- ifelse(is.na(half), as.numeric(parts[, 2]), as.numeric(parts[, 2]) %% 12 + 12 * (half %in% "p"))
  seconds <- 3600 * hour + 60 * as.numeric(parts[, 3]) + data.table::fcoalesce(as.numeric(parts[, 4]), 0)
  # Databases write a bare date as its midnight.
  list(seconds = replace(seconds, seconds %in% 0, NA), zones = unique(parts[which(seconds > 0), 6]))
}

describe_window <- function(window) {
  if (is.null(window)) {
    return(NULL)
  }
  relative <- function(days) {
    if (days == 0) "" else paste(count_of(abs(days), "day"), if (days < 0) "before " else "after ")
  }
  paste0(
    "Only notes from ",
    if (is.finite(window$before)) paste0(relative(-window$before), "the index date") else "any time",
    " up to ", relative(window$after), "the index date were used. A patient with none was kept, with no concepts."
  )
}

window_reach <- function(window) {
  if (!is.null(window)) as.numeric(c(window[["before"]], window[["after"]]))
}

window_unit <- function(window, unit, labels, call = caller_env()) {
  if (isTRUE(NROW(labels) > window$rows)) {
    cli::cli_abort(c(
      "{.arg labels} has more rows than {.fn window_notes} gave.",
      i = "Join the tables first, and take the window last."
    ), call = call)
  }
  if (!is.null(window) && !identical(fold_name(unit %||% window$unit), fold_name(window$unit))) {
    cli::cli_abort("A window's rows are its patients, {.field {window$unit}}. Leave out {.arg unit}.", call = call)
  }
  window$unit %||% unit
}
