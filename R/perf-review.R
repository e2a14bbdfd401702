#' Choose charts to review
#'
#' `sample_charts()` draws a sample for measuring and [recalibrating][recalibrate()] a fit against reviewed labels. With
#' a rare outcome a simple random sample would hold few cases, so this one is stratified: by the present outcome, such
#' as a billing code, and by three bands of the fit's probability that each hold a third of the expected cases. A
#' stratum's share of the sample goes with the square root of its size. Each row gets a sampling weight, so that
#' estimates from the sample stand for all of `data`.
#'
#' `missed_cases()` lists the rows that are labelled as controls, likeliest case first. Reviewing those finds cases, but
#' cannot measure performance.
#'
#' @inheritParams recalibrate
#' @param data A [cui_data()] or a split. `sample_charts()` draws from a split's test rows, and refuses rows that
#'   trained the fit. `missed_cases()` looks on both sides; a training row scores lower for having been learnt as a
#'   control.
#' @param n Whole number: how many rows to draw, which must be at least 12, or how many to list.
#' @inheritParams split_data
#' @return `sample_charts()` gives a `cui_data` with sampling weights and the kept column `stratum`. Its `rownames()`
#'   are the ids to review, in random order so that they do not give the stratum away. Pass it to [relabel()].
#'
#'   `missed_cases()` gives a data frame of the id, the `probability` and, for a split, which `rows` each is among.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' split <- split_data(data, prop = 0.5, seed = 1)
#' selection <- select_cuis(split, repeats = 5, seed = 1, threads = 2)
#' charts <- sample_charts(selection, split, n = 60, seed = 1)
#' charts
#' head(rownames(charts))
#' missed_cases(selection, split, n = 3)
#' @export
sample_charts <- function(fit, data, n, seed = NULL) {
  check_fit(fit)
  check_class(data, c("cui_data", "cui_split"), "cui_data")
  data <- if (inherits(data, "cui_split")) checked_split(data)$test else data
  check_number(n, 12, max(nrow(data), 12), whole = TRUE)
  remedy <- "Their reviews could not be used to measure it. Pass the split, whose test rows are then sampled."
  check_unseen(fit, as_rows(data, outcome = "optional"), remedy)
  probability <- stats::predict(fit, data, type = "response")
  weights <- weights_of(data, nrow(data))
  band <- c("low", "middle", "high")[expected_bins(probability, weights, 3)]
  stratum <- if (is.null(data$y)) band else paste(ifelse(data$y == 1, "case,", "control,"), band)
  members <- split(seq_along(stratum), stratum)
  sizes <- allocate_sample(lengths(members), min(n, nrow(data)))
  rows <- with_optional_seed(seed, {
    drawn <- unlist(Map(function(rows, size) rows[sample.int(length(rows), size)], members, sizes), use.names = FALSE)
    drawn[sample.int(length(drawn))]
  })
  data$weights <- weights * unname(lengths(members) / sizes)[match(stratum, names(members))]
  data$weights_name <- "weight"
  data$kept <- list2DF(replace(c(data$kept), "stratum", list(stratum)))
  data[rows, ]
}

#' Whole numbers that add up to `n`: two a stratum, and the rest by the root of its size, as far as it has rows
#' @noRd
allocate_sample <- function(sizes, n) {
  stratum <- rep(seq_along(sizes), sizes)
  place <- sequence(sizes)
  tabulate(stratum[utils::head(order(place > 2, (place - 0.5) / sqrt(sizes[stratum])), n)], length(sizes))
}

#' @rdname sample_charts
#' @export
missed_cases <- function(fit, data, n = 50) {
  check_fit(fit)
  check_number(n, min = 1, whole = TRUE)
  is_split <- inherits(data, "cui_split")
  sides <- if (is_split) list(training = data$train, `held-out` = data$test) else list(all = data)
  check_has_outcome(sides[[1]], "data")
  table <- do.call(rbind, unname(Map(function(side, rows) {
    probability <- unname(stats::predict(fit, side, type = "response"))
    data.frame(id = rownames(side), probability, rows)[side$y == 0, ]
  }, sides, names(sides))))
  table <- data.frame(utils::head(table[order(-table$probability), c(TRUE, TRUE, is_split)], n), row.names = NULL)
  rlang::set_names(table, c(sides[[1]]$id, names(table)[-1]))
}
