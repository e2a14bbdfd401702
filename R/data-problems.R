# The checks that summary.cui_data() describes. Each gives its messages, named by check.

# A class is rare below either of these.
rare_rows <- 30
rare_share <- 0.05

# How many times as long one class's median note must be, to be remarked on.
length_ratio <- 1.5

# The share of the rows that makes a group large, and the effective share that makes weights uneven.
large_group_share <- 0.2
uneven_share <- 0.25

#' @param examples Flag: may messages name rows by id?
#' @return A data frame: `check` and `message`.
#' @noRd
data_problems <- function(data, examples) {
  sizes <- row_sizes(data$counts)
  rows <- row_table(data)
  links <- link_rows(rows, rownames(data))
  name_rows <- function(lead, i) if (examples) paste0(lead, some_cells(rownames(data)[i], 3)) else ""
  problems <- c(
    character(), copy_problems(rows, links$patient, name_rows),
    if (!is.null(data$y)) c(outcome_problems(data$y, sizes), leak_problems(data, tidy(data))),
    empty_rows = if (any(sizes == 0) && is.null(data$window)) {
      sprintf("No concept is in %s%s. Check that the notes were processed.",
              count_of(sum(sizes == 0), "row"), name_rows(": ", sizes == 0))
    },
    group_problems(links$cluster), covariate_problems(data$covariates), weight_problems(data$weights)
  )
  data.frame(check = as.character(names(problems)), message = unname(problems))
}

copy_problems <- function(rows, patient, name_rows) {
  first <- match(rows$content, rows$content)
  differing <- function(value, how, remedy) {
    copies <- which(rows$evidence > 0 & value != value[first])
    if (length(copies) > 0) {
      sprintf("%s with the same concepts as a row %s%s. %s", count_of(length(copies), "row"), how,
              name_rows(", such as ", c(copies[1], first[copies[1]])), remedy)
    }
  }
  identical_rows <- differing(
    patient, "in a different group", "Such copied notes are never on both sides of a split or in two folds."
  )
  conflicting_rows <- differing(rows$y, "with the other outcome", "Check their labels.")
  c(identical_rows = identical_rows, conflicting_rows = conflicting_rows)
}

outcome_problems <- function(y, sizes) {
  classes <- tabulate(y + 1L, 2)
  typical <- c(stats::median(sizes[y == 0]), stats::median(sizes[y == 1]))
  c(
    rare_outcome = if (min(classes) < max(rare_rows, rare_share * length(y))) {
      sprintf("The outcome has %s and %s. %s", count_of(classes[2], "case"), count_of(classes[1], "control"),
              if (min(classes) == 0) "Two classes are needed." else "A rare class makes the results unstable.")
    },
    note_length = if (min(classes) >= 10 && max(typical) >= max(length_ratio * min(typical), 5)) {
      sprintf("The median case has %g concepts and the median control %g, so any concept can stand in for note length.",
              typical[2], typical[1])
    }
  )
}

leak_problems <- function(data, concepts) {
  y <- data$y
  if (min(tabulate(y + 1L, 2)) < 5) {
    return(NULL)
  }
  mirrors_outcome <- function(cases, controls) {
    in_cases <- cases / sum(y)
    in_controls <- controls / sum(1 - y)
    pmax(in_cases, in_controls) >= 0.95 & pmin(in_cases, in_controls) <= 0.05
  }
  leaking <- concepts[mirrors_outcome(concepts$cases, concepts$controls), ]
  leaking_covariates <- names(Filter(function(value) {
    value <- replace(value, is.na(value), stats::na.omit(value)[1])
    # The rows that a level, or a cut at the outcome's own prevalence, picks out.
    picked <- if (is.numeric(value)) {
      list(value >= sort(value, decreasing = TRUE)[sum(y)], value <= sort(value)[sum(y)])
    } else {
      lapply(c(which.max(tabulate(value[y == 1])), which.max(tabulate(value[y == 0]))), `==`, as.integer(value))
    }
    any(vapply(picked, function(rows) mirrors_outcome(sum(y[rows]), sum(1 - y[rows])), NA))
  }, data$covariates))
  wording <- "The outcome is all but given away by %s. If the label was taken from that, leave it out."
  c(
    outcome_concept = if (nrow(leaking) > 0) sprintf(wording, some_of(term_with_name(leaking), 3)),
    outcome_covariate = if (length(leaking_covariates) > 0) sprintf(wording, some_of(leaking_covariates, 3))
  )
}

term_with_name <- function(concepts) {
  ifelse(concepts$name == concepts$term, concepts$term, paste(concepts$term, concepts$name))
}

group_problems <- function(group) {
  largest <- max(tabulate(group))
  if (largest > max(1, large_group_share * length(group))) {
    c(large_group = sprintf("One group has %s of the %s, so splits and folds will be uneven.",
                            format_count(largest), count_of(length(group), "row")))
  }
}

weight_problems <- function(weights) {
  if (!is.null(weights) && effective_size(weights) < uneven_share * length(weights)) {
    c(uneven_weights = sprintf(
      "The weights are so uneven that %s can count for as few as %.0f. Check the largest.",
      count_of(length(weights), "row"), effective_size(weights)
    ))
  }
}

covariate_problems <- function(covariates) {
  constant <- names(Filter(function(value) length(unique(value)) == 1, covariates))
  sparse <- names(Filter(function(value) is.factor(value) && any(tabulate(value) %in% 1:4), covariates))
  c(
    constant_covariate = if (length(constant) > 0) sprintf("Every row has the same %s.", some_of(constant)),
    sparse_covariate = if (length(sparse) > 0) {
      sprintf("Some levels of %s are in fewer than 5 rows, too few to estimate. Merge them.", some_of(sparse))
    }
  )
}

#' The covariates that have a level only in a split's test rows, as rows like those of `data_problems()`
#' @noRd
level_problems <- function(split) {
  unseen <- vapply(names(split$train$covariates), function(name) {
    trained <- split$train$covariates[[name]]
    tested <- stats::na.omit(split$test$covariates[[name]])
    if (is.factor(trained)) sum(!as_trained(tested, levels(trained)) %in% trained) else 0L
  }, 0L)
  unseen <- unseen[unseen > 0]
  data.frame(check = rep("new_level", length(unseen)), message = sprintf(
    "No training row has the level of \"%s\" that %s of the test rows have, so they are predicted as its reference.",
    names(unseen), format_count(unseen)
  ))
}
