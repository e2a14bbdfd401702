#' A study's results as the paper's Tables 2, 3 and 4
#'
#' Lays out a study's results as Buckland, Hogan and Chen (2020) did, to set beside the [published] numbers.
#'
#' @details
#' * **Table 2** counts the candidate concepts of each semantic type, over all rows and all the study's sets. A concept
#'   with several types counts under each. Columns: `semtype`, `name`, `concepts`, `percent`.
#' * **Table 3** has the intercept and every selected term: `cui`, `name`, `semtype`; for each model its odds ratio,
#'   limits, p-value and stars (`full_or`, `full_low`, `full_high`, `full_p`, `full_stars`, and so on); and how many
#'   `test_cases` and `test_controls` have the term. As in the paper, the odds ratios are from the training rows, so
#'   they are **not adjusted for selection**: they are too far from 1 and their intervals cover the truth too rarely.
#'   Report those of [summary.cui_study()].
#' * **Table 4** has a row for each `model`, with the columns of `published$table4`: the test confusion matrix,
#'   `precision`, `recall`, `f1`, `auc_pr` (average precision), `auc_roc`, the numbers of selected `features` and of
#'   `candidates`, and `mean_lambda_1se` (`NA` unless the selection used that rule).
#'
#' @param study A [cui_study()].
#' @param number Whole number: which table, 2, 3 or 4.
#' @param x The result of `paper_table()`.
#' @param ... Ignored.
#' @return A data frame of numbers, named as in [published], that prints in the paper's layout. `format()` gives that
#'   layout as a data frame of text, for `knitr::kable()` and the like; `tidy()` gives the plain numbers.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' study <- cui_study(data, repeats = 5, seed = 1, threads = 2)
#' paper_table(study, 2)
#' paper_table(study, 3)
#' format(paper_table(study, 4))
#' @export
paper_table <- function(study, number) {
  check_class(study, "cui_study", "cui_study")
  check_number(number, 2, 4, whole = TRUE)
  table <- switch(number - 1, study$semtypes, odds_ratio_table(study), performance_table(study))
  test <- study$cohort[2, ]
  layout <- list(
    number = number, models = names(refitted(study$models)), test = c(test$cases, test$rows - test$cases),
    unestimated = lapply(study$training_odds_ratios, function(table) table$term[is.na(table$odds_ratio)]),
    caption = table_caption(study, number)
  )
  structure(list2DF(c(table)), layout = layout, class = c("paper_table", "data.frame"))
}

odds_ratio_table <- function(study) {
  intercept <- data.frame(term = intercept_term, name = "", semtypes = "", cases = NA_integer_, controls = NA_integer_)
  terms <- rbind(intercept, union_of_terms(refitted(study$odds_ratios)))
  estimates <- Map(function(table, prefix) {
    rows <- tidy(table)[match(terms$term, table$term), c("odds_ratio", "conf.low", "conf.high", "p.value")]
    stars <- c("***", "**", "*", ".", "")[findInterval(rows$p.value, c(0.001, 0.01, 0.05, 0.1)) + 1]
    rows$stars <- replace(stars, is.na(stars), "")
    stats::setNames(rows, paste0(prefix, c("_or", "_low", "_high", "_p", "_stars")))
  }, refitted(study$training_odds_ratios), column_prefix(names(refitted(study$models))))
  list2DF(c(
    list(cui = terms$term, name = terms$name, semtype = terms$semtypes), do.call(c, unname(estimates)),
    list(test_cases = terms$cases, test_controls = terms$controls)
  ))
}

performance_table <- function(study) {
  mean_lambda <- function(selection) {
    if (identical(selection$settings$rule, "lambda.1se")) mean(selection$lambda) else NA_real_
  }
  data.frame(
    model = names(study$models), do.call(rbind, lapply(study$performances, glance))[names(table4_labels)],
    features = vapply(study$selections, count_selected, 1L), candidates = study$candidates,
    mean_lambda_1se = vapply(study$selections, mean_lambda, 0), row.names = NULL
  )
}

table4_labels <- c(
  true_positive = "True positives", false_negative = "False negatives", false_positive = "False positives",
  true_negative = "True negatives", precision = "Precision", recall = "Recall", f1 = "F1", auc_pr = "AUC-PR",
  auc_roc = "AUC-ROC"
)

#' @return Character vector: the title, then the note that goes beneath.
#' @noRd
table_caption <- function(study, number) {
  rows <- format_count(study$cohort$rows)
  threshold <- for_each_selection(study$performances, function(performance) performance$threshold)
  firth <- names(Filter(function(model) model$firth, refitted(study$models)))
  weighted <- study$settings$weighted
  shared <- !all(is.na(unlist(lapply(study$training_odds_ratios, `[[`, "note"))))
  switch(number - 1,
    c(
      sprintf("Table 2. Semantic types of the %s candidate concepts", format_count(attr(study$semtypes, "total"))),
      "A concept with several types counts under each."
    ),
    c("Table 3. Odds ratios [95% CI] on training rows, and frequencies in test rows", paste0(
      "*** p < 0.001, ** p < 0.01, * p < 0.05, (.) p < 0.1. The intervals are ",
      describe_intervals(study$training_odds_ratios), ", from the ", rows[1],
      " rows that chose the concepts: not adjusted for selection, so effects and significance are overstated.",
      if (length(firth) > 0) paste0(" Fitted with Firth's penalty: ", toString(firth), "."),
      if (isTRUE(weighted[["train"]])) " The rows have their sampling weights.",
      if (length_term %in% unlist(lapply(study$training_odds_ratios, `[[`, "term"))) {
        " Note length is per standard deviation of log(1 + concepts)."
      },
      if (shared) " Terms that are one finding, identical or linearly dependent share their effect."
    )),
    c(
      sprintf("Table 4. Performance on the %s test rows", rows[2]),
      paste0(
        "A case is predicted at a probability of ", threshold, " or more. AUC-PR is average precision.",
        sprintf(" %s", describe_average(study)),
        if (isTRUE(weighted[["test"]])) " Counts and measures use the sampling weights."
      )
    )
  )
}

#' "profile-likelihood intervals", or which model has which kind
#' @param tables A named list of odds ratios.
#' @noRd
describe_intervals <- function(tables) {
  kinds <- vapply(refitted(tables), function(table) paste(interval_phrase(attr(table, "interval")), "intervals"), "")
  if (length(unique(kinds)) > 1) toString(paste(kinds, "for", names(kinds))) else c(kinds, "missing")[[1]]
}

#' @rdname paper_table
#' @method format paper_table
#' @export
format.paper_table <- function(x, ...) {
  layout <- attr(x, "layout")
  switch(layout$number - 1,
    list2DF(list(
      "Semantic type" = sprintf("%s (%s)", x$name, x$semtype),
      "Frequency (%)" = sprintf("%s (%.0f)", format_count(x$concepts), x$percent)
    )),
    format_table3(x, layout),
    format_table4(x)
  )
}

format_table3 <- function(x, layout) {
  estimates <- lapply(layout$models, function(model) {
    column <- function(suffix) x[[paste0(column_prefix(model), suffix)]]
    number <- function(suffix) {
      value <- column(suffix)
      ifelse(!is.na(value) & value >= 0.01 & value < 100, sprintf("%.2f", value), format_ratio(value))
    }
    stars <- sub(".", "(.)", column("_stars"), fixed = TRUE)
    shown <- sprintf("%s%s [%s, %s]", number("_or"), stars, number("_low"), number("_high"))
    ifelse(x$cui %in% layout$unestimated[[model]], "not estimable", replace(shown, is.na(column("_or")), ""))
  })
  counts <- lapply(list(x$test_cases, x$test_controls), function(n) ifelse(is.na(n), "", format_count(n)))
  feature <- ifelse(x$name %in% c(NA, "") | x$name == x$cui, x$cui, paste(x$cui, x$name))
  list2DF(c(
    list(Feature = replace(feature, x$cui == intercept_term, "Intercept")), stats::setNames(estimates, layout$models),
    stats::setNames(counts, sprintf("%s (n = %s)", c("Cases", "Controls"), format_count(layout$test))),
    list("Semantic type" = semtype_names(x$semtype))
  ))
}

format_table4 <- function(x) {
  values <- t(as.matrix(tidy(x)[names(table4_labels)]))
  shown <- rbind(
    format_count(round(values[1:4, , drop = FALSE])), formatC(values[-(1:4), , drop = FALSE], 3, format = "f")
  )
  stats::setNames(data.frame(table4_labels, shown, row.names = NULL), c("Measure", x$model))
}

#' @method print paper_table
#' @export
print.paper_table <- function(x, ...) {
  layout <- attr(x, "layout")
  print_text(layout$caption[1])
  switch(layout$number - 1, print_top(format(x), 25, "format()"), print_table3(x, layout), print_table4(x))
  print_text(layout$caption[2])
  invisible(x)
}

# A name that does not fit beside its numbers goes on below them.
print_table3 <- function(x, layout, most = 25) {
  shown <- utils::head(format(x), most)
  models <- seq_along(layout$models) + 1
  columns <- c(
    lapply(models, function(i) format(c(names(shown)[i], shown[[i]]))),
    Map(function(title, n) format(c(title, n), justify = "right"), c("Case", "Ctrl"), shown[length(models) + 2:3]),
    list(c("Type", strtrim(utils::head(replace(x$semtype, is.na(x$semtype), ""), most), 4)))
  )
  numbers <- do.call(paste, unname(columns))
  width <- min(getOption("width"), 140)
  room <- max(width - max(nchar(numbers)) - 1, 12)
  words <- lapply(c("Feature", shown$Feature), strwrap, room + 1)
  first <- paste(format(cut_text(vapply(words, `[`, "", 1), room)), numbers)
  rest <- vapply(words, function(lines) paste(lines[-1], collapse = " "), "")
  writeLines(paste0(trimws(first, "right"), ifelse(nzchar(rest), paste0("\n  ", cut_text(rest, width - 2)), "")))
  if (nrow(x) > most) {
    print_text("... and ", nrow(x) - most, " more; see format().")
  }
  print_text("Case, Ctrl: how many of the ", layout$test[1], " test cases and ", layout$test[2], " controls have it.")
}

print_table4 <- function(x) {
  shown <- format(x)
  for (i in seq_len(nrow(x))) {
    cat(sprintf("\n4%s. %s\n", letters[i], x$model[i]))
    labels <- list(c("Observed case", "Observed control"), c("Predicted case", "Predicted control"))
    print(matrix(shown[1:4, i + 1], 2, byrow = TRUE, dimnames = labels), quote = FALSE, right = TRUE)
    print_text(toString(paste(shown[-(1:4), 1], shown[-(1:4), i + 1])))
  }
  cat("\n")
}

#' @export
tidy.paper_table <- function(x, ...) {
  list2DF(c(x))
}

# The layout needs the whole table, so a part of it is a plain data frame.
#' @export
`[.paper_table` <- function(x, ...) {
  tidy(x)[...]
}
