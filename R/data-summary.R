#' Check concept data for what spoils a study
#'
#' Describes the data, and warns of:
#' * `identical_rows`: rows in different groups that have the same substantial set of concepts; see Copied notes in
#'   [cui_data()].
#' * `conflicting_rows`: such rows that differ in outcome, in any group.
#' * `rare_outcome`: a class with fewer than 30 rows, or under 5% of them.
#' * `empty_rows`: rows with no concept.
#' * `outcome_concept` and `outcome_covariate`: a predictor that agrees with the outcome, or with its opposite, in at
#'   least 95% of each class. The label was probably taken from it.
#' * `note_length`: one class's median row has at least 1.5 times as many concepts as the other's, so that any concept
#'   can stand in for length.
#' * `large_group`: one group, with the copies of its notes, has over 20% of the rows, so that splits and folds are
#'   uneven.
#' * `constant_covariate` and `sparse_covariate`: a covariate with one value, or with a level in fewer than 5 rows.
#' * `uneven_weights`: the weights are so uneven that the effective sample size is under a quarter of the rows.
#'
#' [cui_study()] runs these checks, and its report shows them. They look at the outcome.
#' Use them to find errors in the data, not to choose concepts.
#'
#' @param object A [cui_data()].
#' @param x The result of `summary()`.
#' @param ... Ignored.
#' @return A `summary.cui_data`, which prints each problem under "Warnings". `tidy()` gives them as a data frame with
#'   the columns `check` and `message`. `$semtypes` is a data frame of the number of `concepts` of each `semtype`.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' summary(data)
#' tidy(summary(data[1:40, ]))
#' @method summary cui_data
#' @export
summary.cui_data <- function(object, ...) {
  sizes <- row_sizes(object$counts)
  concepts <- tidy(object)
  types <- table(unlist(strsplit(concepts$semtypes[concepts$documents > 0], ",", fixed = TRUE)))
  types <- types[order(-types)]
  new_result(list(
    description = describe_data(object), concepts_per_row = stats::quantile(sizes),
    single_row_concepts = sum(concepts$documents == 1),
    semtypes = data.frame(semtype = as.character(names(types)), concepts = as.integer(types)),
    problems = data_problems(object, examples = TRUE)
  ), "summary.cui_data")
}

#' @rdname summary.cui_data
#' @export
tidy.summary.cui_data <- function(x, ...) {
  x$problems
}

#' @method print summary.cui_data
#' @export
print.summary.cui_data <- function(x, ...) {
  lapply(x$description, print_text)
  sizes <- x$concepts_per_row
  print_text("Concepts in each row: median ", sizes[3], ", from ", sizes[1], " to ", sizes[5])
  print_text("Concepts in only one row: ", format_count(x$single_row_concepts))
  if (nrow(x$semtypes) > 0) {
    top <- utils::head(x$semtypes, 7)
    print_text("Commonest types: ", toString(sprintf("%s (%s)", top$semtype, format_count(top$concepts))))
  }
  cat(if (nrow(x$problems) == 0) "No warnings.\n" else "Warnings:\n")
  lapply(sprintf("* %s", x$problems$message), print_text)
  invisible(x)
}
