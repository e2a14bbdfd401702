# Complementary-pairs stability selection (Shah and Samworth 2013).

#' @section Options of stability selection:
#' `method = "stability"` bounds the expected number of false selections. It fits both halves of `pairs` random splits
#' until `q` concepts have entered, and keeps those that a share `cutoff` of the halves have.
#' * `q`, `cutoff`, `pfer`: numbers, of which `pfer` is the bound. Any two give the third. Those left out are filled in
#'   with `pfer = 1`, then `cutoff = 0.65`.
#' * `pairs`: a whole number, 50 by default. Each half is stratified by the outcome.
#' * `assumption`: what the bound assumes of the selection frequencies of noise concepts: `"unimodal"` (the default),
#'   `"r-concave"` (a smaller bound) or `"none"` (Meinshausen and Buhlmann's).
#' @name select_cuis
NULL

method_stability <- function() {
  list(
    run = run_stability, summarise = summarise_stability, describe = describe_stability, advise = advise_stability,
    min_docs = 1, plots = list(frequency = plot_half_shares, path = plot_selection_path)
  )
}

run_stability <- function(task, alpha, ..., q = NULL, cutoff = NULL, pfer = NULL, pairs = 50,
                          assumption = c("unimodal", "r-concave", "none"), scaling = NULL) {
  call <- task$call
  refuse_arguments(intersect(task$given, c("dfmax", "pmax")), "stability", call)
  setup <- selection_setup(task, alpha, scaling, ...)
  check_number(pairs, 2, 1e5, whole = TRUE, call = call)
  assumption <- rlang::arg_match(assumption, error_call = call)
  control <- stability_control(q, cutoff, pfer, candidate_count(setup), pairs, assumption, call)
  halves <- draw_folds(setup$y, task$input$group, 2, pairs, TRUE, call)
  found <- select_by_stability(setup, task$input, halves, control, task$threads, call)
  c(found, list(foldid = halves, settings = c(list(alpha = alpha), control, setup$settings)))
}

#' @param setup,input The results of `enet_setup()` and `model_input()`.
#' @param halves Matrix of 1s and 2s with a column for each pair.
#' @param control The result of `stability_control()`.
#' @noRd
select_by_stability <- function(setup, input, halves, control, threads, call) {
  if (setup$alpha == 0) {
    cli::cli_abort("Stability selection needs {.arg alpha} above 0: ridge keeps every column.", call = call)
  }
  check_training_classes(halves, setup, "Stability selection fits halves of the data, so it needs more rows.", call)
  check_class_sizes(setup, call)
  setup$pmax <- control$q + sum(setup$penalty == 0)
  setup$stop_on_plateau <- FALSE
  tallies <- over_workers(
    fold_plans(halves, setup), cpp_tally_selections,
    setup = for_workers(setup), threads = threads, label = "Fitting halves", grain = cpp_grains()$pairs, call = call
  )
  total <- function(field) Reduce(`+`, lapply(tallies, `[[`, field))
  if (total("unconverged") > 0) {
    abort_unconverged(setup, "The fit to a half", call)
  }
  terms <- input$features$terms$term
  frequency <- stats::setNames(total("counts") / (2 * ncol(halves)), terms)
  path <- training_path(setup, call)
  if (length(path$lambda) == 0) {
    report_path(path, setup, call)
  }
  beta <- path_coefficients(path, terms)
  list(
    selected = terms[frequency >= control$cutoff - 1e-9 | setup$penalty == 0 & frequency > 0], lambda = numeric(),
    frequency = frequency, penalised = penalised_model(path, beta, ncol(beta)),
    path = list(lambda = path$lambda, beta = beta[frequency > 0, , drop = FALSE])
  )
}

# A column that is never non-zero cannot be selected, and must not dilute the bound.
candidate_count <- function(setup) {
  sum(setup$penalty > 0 & is.finite(setup$penalty) & document_counts(setup$x) > 0)
}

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
  needed <- ceiling(2 * pairs * cutoff - 1e-9)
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

summarise_stability <- function(selection) {
  settings <- selection$settings
  c(
    sprintf(
      "Rule: among the first %d to enter in at least %g%% of %d half-samples, with alpha = %g.",
      as.integer(settings$q), 100 * settings$cutoff, 2L * as.integer(settings$pairs), settings$alpha
    ),
    sprintf("Expected false selections: at most %.2g (assumption: %s).", settings$pfer, settings$assumption)
  )
}

advise_stability <- function(selection) {
  "Try a larger `pfer`, or method = \"bayes\" if near-duplicates split the vote. tidy() lists the nearest misses."
}

describe_stability <- function(selections) {
  settings <- selections[[1]]$settings
  setting <- function(name) for_each_selection(selections, function(selection) selection$settings[[name]])
  c(describe_elastic_net(selections), paste0(
    "Stability selection used ", count_of(settings$pairs, "complementary pair"), " of half-samples",
    sprintf(", with %s kept whole", whole_units(settings)), ". The number of concepts taken from each was at most ",
    setting("q"), ", and the share of half-samples needed to keep a concept was ", setting("cutoff"),
    ". The bound on the expected number of false selections (assumption: ", settings$assumption, ") was ",
    setting("pfer"), "."
  ))
}

plot_half_shares <- function(selection, max_terms) {
  plot_frequencies(selection, max_terms, selection$settings$cutoff, "Share of half-samples")
}
