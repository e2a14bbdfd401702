# Labels whose meaning is plain, in lower case: the non-event, then the event.
known_outcomes <- list(c("0", "1"), c("false", "true"), c("f", "t"), c("no", "yes"), c("n", "y"), c("control", "case"))

#' Turn a two-class outcome into 0 and 1
#' @param y Numeric, logical, character or factor vector.
#' @param event The label of the event, or `NULL` where the labels say which it is.
#' @param both Flag: must both classes be present?
#' @return A list: `y` (integer 0/1) and `event` (string).
#' @noRd
as_outcome <- function(y, event = NULL, both = TRUE, arg = caller_arg(y), call = caller_env()) {
  force(arg)
  refuse_survival(y, arg, call)
  is_vector <- checkmate::test_atomic(y, min.len = 1) && NCOL(y) == 1
  check_value(y, is_vector, "a vector with one outcome a row", arg = arg, call = call)
  distinct <- unique(as.vector(y))
  labels <- trimws(as.character(distinct))
  folded <- fold_label(labels)
  row_class <- match(as.vector(y), distinct)
  check_finite(ifelse(is.na(distinct) | !nzchar(labels), NA, 0)[row_class], arg = arg, call = call)

  classes <- unique(folded)
  if (length(classes) > 2 || both && length(classes) < 2) {
    counts <- utils::head(sprintf("%s (%d)", shown_labels(labels, row_class), tabulate(row_class)), 5)
    cli::cli_abort("{.arg {arg}} must have two classes; it has {length(classes)}: {counts}.", call = call)
  }
  event <- event_label(classes, shown_labels(classes, match(folded, classes)[row_class], "\""), event, arg, call)
  list(y = as.integer(folded == event)[row_class], event = c(labels[folded == event], event)[1])
}

#' Labels for a message. The column may be the notes, so a label is shown only if all are short words or numbers, or
#' it is a short phrase that five rows share.
#' @param row_class Integer vector: the place in `labels` of each row's.
#' @noRd
shown_labels <- function(labels, row_class, quote = "") {
  is_word <- grepl("^([\\w+<>=-]{1,20}|[0-9.,e+-]{1,24})$", labels, perl = TRUE, useBytes = TRUE)
  is_shown <- all(is_word) | nchar(labels, "bytes") <= 30 & tabulate(row_class) >= 5 |
    fold_case(labels) %in% unlist(known_outcomes)
  ifelse(is_shown, paste0(quote, labels, quote), paste("the text in row", match(seq_along(labels), row_class)))
}

event_label <- function(classes, shown, event, arg, call) {
  if (!is.null(event)) {
    folded <- fold_label(event)
    if (length(event) != 1 || length(classes) == 2 && !folded %in% classes) {
      cli::cli_abort("{.arg event} must be {.or {shown}}; it is {describe_value(event)}.", call = call)
    }
    return(folded)
  }
  known <- Find(function(pair) all(classes %in% pair), known_outcomes)
  if (is.null(known)) {
    cli::cli_abort(c(
      "Cannot tell which class of {.arg {arg}} is the event: {.or {shown}}.",
      i = "Name it with {.arg event}, or code the outcome as 0/1, TRUE/FALSE, yes/no or case/control."
    ), call = call)
  }
  known[2]
}

fold_label <- function(label) {
  trimws(fold_case(label))
}

#' Log odds as they are, as probabilities, or as classes of 0 and 1
#' @noRd
on_scale <- function(link, type, threshold, call = caller_env()) {
  check_threshold(threshold, call = call)
  switch(type, link = link, response = stats::plogis(link), class = (stats::plogis(link) >= threshold) + 0L)
}

refuse_survival <- function(y, arg, call) {
  if (inherits(y, "Surv")) {
    cli::cli_abort(c(
      "{.arg {arg}} is a survival time, and the outcome must have two classes.",
      i = "Give whether the event happened by a fixed time, for the patients who were followed that long."
    ), call = call)
  }
}

#' Check a threshold. Its name may show that it is a wanted recall or the like, and not a probability.
#' @param targets Flag: may it be a target for `choose_threshold()`?
#' @noRd
check_threshold <- function(threshold, bounds = 0:1, targets = FALSE, arg = caller_arg(threshold),
                            call = caller_env()) {
  check_number(threshold, bounds[1], bounds[2], arg = arg, call = call)
  name <- names(threshold) %||% ""
  is_metric <- grepl("^(prec|recall|sens|spec|ppv|npv|f1)", fold_case(name))
  if (is_metric && !(targets && is_target(threshold))) {
    cli::cli_abort(c(
      "{.arg {arg}} is named {.val {name}}, but would be used as a probability.",
      i = if (targets) "Name a target {.val precision} or {.val recall}." else "Get one from {.fn choose_threshold}."
    ), call = call)
  }
}

# Is it a precision or recall to reach, as `choose_threshold()` takes?
is_target <- function(threshold) {
  isTRUE(names(threshold) %in% c("precision", "recall"))
}
