# Stability selection's bound on the expected number of false selections (Shah and Samworth 2013).

#' Work out the third of `q`, `cutoff` and `pfer`
#' @param p Whole number: the candidate columns.
#' @return A list: `q`, `cutoff`, `pfer` (the bound that they really give), `pairs`, `assumption` and `candidates`.
#' @noRd
stability_control <- function(q, cutoff, pfer, p, pairs, assumption, call = caller_env()) {
  if (!is.null(q) && !is.null(cutoff) && !is.null(pfer)) {
    cli::cli_abort("Give at most two of {.arg q}, {.arg cutoff} and {.arg pfer}: they fix the third.", call = call)
  }
  if (p < 2) {
    cli::cli_abort(
      "Stability selection needs at least 2 penalised columns that are not empty; it has {p}.",
      call = call
    )
  }
  check_number(q, 1, p - 1, whole = TRUE, null_ok = TRUE, call = call)
  check_number(cutoff, 0.5 + 1 / pairs, 1, null_ok = TRUE, call = call)
  check_number(pfer, min = 0, open = TRUE, null_ok = TRUE, call = call)
  bound <- function(q, cutoff) false_selection_bound(p, q, cutoff, pairs, assumption)
  meets <- function(q, cutoff) bound(q, cutoff) <= (pfer %||% 1) * (1 + 1e-12)

  if (is.null(q)) {
    cutoff <- cutoff %||% max(0.65, 0.5 + 1 / pairs)
    q <- last_true(seq_len(p - 1), function(q) meets(q, cutoff))
  } else if (is.null(cutoff)) {
    cutoff <- last_true(seq(2 * pairs, pairs + 2) / (2 * pairs), function(cutoff) meets(q, cutoff))
  }
  reached <- if (length(q) == 1 && length(cutoff) == 1) bound(q, cutoff) else Inf
  if (is.infinite(reached)) {
    cli::cli_abort(c(
      "With {p} candidate columns, no bound on false selections fits these settings.",
      i = "Lower {.arg q}, or raise {.arg cutoff} or {.arg pfer}."
    ), call = call)
  }
  list(q = q, cutoff = cutoff, pfer = reached, pairs = pairs, assumption = assumption, candidates = p)
}

#' The last of `values` for which `holds` is true, by bisection; empty if there is none
#' @noRd
last_true <- function(values, holds) {
  low <- 0
  high <- length(values)
  while (low < high) {
    middle <- ceiling((low + high) / 2)
    if (holds(values[middle])) low <- middle else high <- middle - 1
  }
  values[low]
}

#' The bound on the expected number of false selections; infinite where the assumption gives none
#' @noRd
false_selection_bound <- function(p, q, cutoff, pairs, assumption) {
  share <- q / p
  # Frequencies are multiples of 1 / (2 pairs).
  needed <- ceiling(2 * pairs * cutoff - rounding_slack)
  cutoff <- needed / (2 * pairs)
  p * switch(assumption,
    none = share^2 / (2 * cutoff - 1),
    unimodal = share^2 * unimodal_factor(share, cutoff, pairs),
    `r-concave` = min(
      r_concave_tail(share^2, needed - pairs, pairs, -1 / 2), r_concave_tail(share, needed, 2 * pairs, -1 / 4)
    )
  )
}

# Shah and Samworth's Theorem 2.
unimodal_factor <- function(share, cutoff, pairs) {
  step <- 1 / (2 * pairs)
  if (share > 1 / sqrt(3) || cutoff <= 0.5 + min(share^2, step + 0.75 * share^2)) {
    return(Inf)
  }
  if (cutoff <= 0.75) 1 / (2 * (2 * cutoff - 1 - step)) else 4 * (1 - cutoff + step) / (1 + 2 * step)
}

#' The largest P(X >= needed) over r-concave distributions on 0, ..., size whose mean is at most `share * size`
#'
#' The worst case has mass in proportion to (a + i)^(1 / r) on 0, ..., k, and whatever the mean allows on k + 1.
#' @noRd
r_concave_tail <- function(share, needed, size, r) {
  mean <- share * size
  if (needed <= ceiling(2 * mean) + 1) {
    return(1)
  }
  shape <- function(log_a, k) (1 + 0:k / exp(log_a))^(1 / r)
  ends <- seq(needed - 1, size)
  # For each k, the a at which nothing is left for k + 1.
  log_a <- vapply(ends, function(k) {
    stats::uniroot(function(log_a) stats::weighted.mean(0:k, shape(log_a, k)) - mean, c(-30, 30), tol = 1e-12)$root
  }, 0)
  max(vapply(seq_len(length(ends) - 1), function(i) {
    k <- ends[i]
    tail <- function(log_a) {
      mass <- shape(log_a, k)
      1 - (k + 1 - mean) * sum(mass[seq_len(needed)]) / sum((k + 1 - 0:k) * mass)
    }
    max(stats::optimize(tail, log_a[i + 1:0], maximum = TRUE)$objective, tail(log_a[i + 1]))
  }, 0))
}
