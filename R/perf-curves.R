# The points of a performance's curves, as data frames.

#' How many events and non-events score at least each distinct score, from the highest
#' @noRd
cumulative_counts <- function(performance) {
  thresholds <- sort(unique(performance$probability), decreasing = TRUE)
  step <- match(performance$probability, thresholds)
  reached <- function(class) cumsum(rowsum(weights_of(performance) * (performance$y == class), step))
  data.frame(threshold = thresholds, events = reached(1), others = reached(0))
}

pr_curve <- function(performance) {
  counts <- cumulative_counts(performance)
  precision <- counts$events / (counts$events + counts$others)
  data.frame(
    threshold = c(Inf, counts$threshold),
    recall = c(0, counts$events / max(counts$events)), precision = c(precision[1], precision)
  )
}

roc_curve <- function(performance) {
  counts <- rbind(c(Inf, 0, 0), cumulative_counts(performance))
  data.frame(
    threshold = counts$threshold,
    specificity = 1 - counts$others / max(counts$others), recall = counts$events / max(counts$events)
  )
}

#' Cut rows by their probability, so that each bin expects about as many events. Tied rows share a bin.
#' @return Integer vector from 1 to `bins`.
#' @noRd
expected_bins <- function(probability, weights, bins) {
  step <- match(probability, sort(unique(probability)))
  expected <- as.vector(rowsum(weights * probability, step)) + 1e-300
  pmax(ceiling(bins * (cumsum(expected) - expected / 2) / sum(expected)), 1)[step]
}

calibration_bins <- function(performance, bins, is_rare = FALSE) {
  bin <- if (is_rare) {
    expected_bins(performance$probability, weights_of(performance), min(bins, max(3, sum(performance$y) %/% 8)))
  } else {
    ceiling(bins * (rank(performance$probability) - 0.5) / length(performance$y))
  }
  sums <- unname(rowsum(cbind(1, performance$y, performance$probability) * weights_of(performance), bin))
  rows <- unname(split(seq_along(bin), bin))
  trials <- vapply(rows, effective_groups, 0, performance = performance)
  observed <- sums[, 2] / sums[, 1]
  data.frame(
    n = lengths(rows), predicted = sums[, 3] / sums[, 1], observed = observed,
    exact_limits(observed * trials, trials, performance$level)
  )
}
