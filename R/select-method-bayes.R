# Spike-and-slab logistic regression. select-slab.R runs the sampler.

#' @section Options of the Bayesian method:
#' `method = "bayes"` fits a logistic regression in which each coefficient is zero with high prior probability (a spike
#' and slab), by Markov chain Monte Carlo. It adjusts for note length, and counts each patient once. A *finding* is one
#' concept, its *lead*, together with the concepts whose correlation with it is at least 0.7; its probability is that of
#' any of them being in the model. `predict()` averages over the models.
#' * `fdr`: a number, 0.2 by default. Findings with a probability of at least 0.5 are selected, likeliest first, while
#'   the mean of 1 - probability is at most `fdr`. That rate is the model's own estimate, not a guarantee.
#' * `chains`: a whole number, how many Markov chains to run. The default is 4.
#' * `sweeps`: a whole number, the length of each chain. By default the chains run 1,000 sweeps, and double that until
#'   every finding's probability has a Monte Carlo error of at most 0.03 and the log-likelihood's R-hat is at most 1.05.
#'   A warning says if they have not by 32,000.
#' * `adjust_length`: a flag: adjust for log(1 + the number of candidate concepts in the row)? By default it does so
#'   when there are at least 20, since the count of fewer is mostly the concepts themselves.
#' @name select_cuis
NULL

method_bayes <- function() {
  list(
    run = run_bayes, summarise = summarise_bayes, describe = describe_bayes, advise = advise_bayes, min_docs = 5,
    plots = list(probability = plot_findings, trace = plot_trace)
  )
}

least_probability <- 0.5
fewest_for_length <- 20

run_bayes <- function(task, ..., fdr = 0.2, chains = 4, sweeps = NULL, adjust_length = NULL) {
  call <- task$call
  if (...length() > 0) {
    given <- setdiff(...names(), "")
    remedy <- if (any(given %in% c("weights", "offset"))) "Give {.fn cui_data} the {.arg weights} or {.arg covariates}."
    refuse_arguments(if (length(given) > 0) given else "...", "bayes", call, remedy)
  }
  check_number(fdr, 0, 1, call = call)
  check_number(chains, 2, 256, whole = TRUE, call = call)
  check_number(sweeps, 100, 1e7, whole = TRUE, null_ok = TRUE, call = call)
  check_flag(adjust_length, null_ok = TRUE, call = call)
  rows <- task$rows
  check_class_sizes(list(y = rows$y, weights = 1), call)

  features <- task$input$features
  x <- Matrix::drop0(as_sparse(task$input$x))
  dimnames(x) <- list(NULL, features$terms$term)
  concepts <- if (any(features$terms$covariate)) x[, !features$terms$covariate, drop = FALSE] else x
  features$length <- if (adjust_length %||% (ncol(concepts) >= fewest_for_length)) learn_length(concepts)
  if (!is.null(features$length)) {
    x <- cbind(x, length_column(concepts, features$length))
  }
  weights <- weights_of(rows)
  repeats <- times_repeated(rows)
  is_candidate <- c(task$input$penalty > 0, if (!is.null(features$length)) FALSE)
  is_concept <- colnames(x) %in% features$terms$term[!features$terms$covariate]
  problem <- slab_problem(
    x, rows$y, class_weights(weights, rows$y) / repeats, is_candidate, is_concept, task$threads, call
  )
  run <- sample_slab(problem, chains, sweeps, task$threads, call)

  groups <- select_findings(run$groups, fdr)
  shares <- tabulate(run$draws@i, length(problem$terms)) / ncol(run$draws)
  frequency <- data.table::fcoalesce(shares[match(features$terms$term, problem$terms)], 0)
  names(frequency) <- features$terms$term
  draws <- draws_for_prediction(run$draws)
  is_weighted <- any(weights != weights[1])
  if (is_weighted || any(repeats > 1)) {
    draws <- match_prevalence(draws, x, rows$y, weights)
  }
  always <- setdiff(problem$terms, groups$term)
  list(
    selected = intersect(names(frequency), c(groups$lead[groups$selected], always)), frequency = frequency,
    groups = groups, draws = draws, convergence = run$convergence, trace = run$trace, features = features,
    lambda = numeric(),
    settings = list(
      fdr = fdr, chains = chains, sweeps = sweeps, adjust_length = !is.null(features$length),
      weighted = is_weighted, repeated = any(repeats > 1), sparsity = problem$sparsity
    )
  )
}

#' Sampling weights that add up to each class's effective number of rows
#'
#' A control that stands for 20 is still one row of evidence: at its full weight, fitting noise would pay. Sampling by
#' outcome changes only the intercept, which is put right afterwards.
#' @noRd
class_weights <- function(weights, y) {
  stats::ave(weights, y, FUN = function(own) own * effective_size(own) / sum(own))
}

#' How many rows share each row's evidence: its patient's rows, times the patients who have a copy of its note
#' @noRd
times_repeated <- function(rows) {
  if (is.null(rows$patient)) {
    return(rep(1, length(rows$y)))
  }
  patient <- as_codes(rows$patient)
  times <- tabulate(patient)[patient]
  if (is.null(rows$content)) {
    return(times)
  }
  times * ifelse(rows$evidence > 0, count_holders(rows$content, patient), 1)
}

#' Mark the longest list whose expected share of false findings is at most `fdr`
#' @param groups The result of `find_groups()`, likeliest first.
#' @noRd
select_findings <- function(groups, fdr) {
  leads <- groups[groups$term == groups$lead, ]
  false_share <- cumsum(1 - leads$probability) / seq_len(nrow(leads))
  is_kept <- false_share <= fdr + rounding_slack & leads$probability >= least_probability
  groups$selected <- groups$lead %in% leads$lead[is_kept]
  groups
}

selected_findings <- function(selection) {
  groups <- selection$groups
  groups[groups$selected & groups$term == groups$lead, ]
}

summarise_bayes <- function(selection) {
  settings <- selection$settings
  probability <- selected_findings(selection)$probability
  c(
    sprintf(
      "Rule: a posterior probability of at least %g, and a false discovery rate of at most %g%s.",
      least_probability, settings$fdr, if (settings$adjust_length) ", adjusted for note length" else ""
    ),
    if (length(probability) > 0) sprintf("Expected false findings: %.1f.", sum(1 - probability)),
    describe_convergence(selection$convergence, settings$chains)
  )
}

advise_bayes <- function(selection) {
  best <- selection$groups[1, ]
  label <- concept_label(best$lead, selection$features$terms$name[match(best$lead, selection$features$terms$term)])
  c(
    if (!is.na(best$lead)) sprintf("The likeliest is %s, with a probability of %.2f.", label, best$probability),
    if (isTRUE(best$probability >= least_probability)) "A larger `fdr` would select it.",
    "Many small effects can predict well though none stands out: evaluate() the selection.",
    "Fewer candidates (filter_cuis()) make each easier to find."
  )
}

describe_bayes <- function(selections) {
  settings <- selections[[1]]$settings
  each <- function(value_of) for_each_selection(selections, value_of)
  adjusted <- names(Filter(function(selection) selection$settings$adjust_length, selections))
  failed <- names(Filter(function(selection) !selection$convergence$converged, selections))
  c(
    paste0(
      "Concepts were selected on the training rows by Bayesian ", if (settings$weighted) "weighted ",
      "logistic regression with a spike-and-slab prior. A coefficient was zero or, with probability pi, tau times a ",
      "t variable with 4 degrees of freedom; log tau was N(0, 0.5^2), and pi was Beta(1, b), where b was ",
      each(function(selection) selection$settings$sparsity), ". A concept with m near-duplicates, itself included, ",
      "had its prior odds multiplied by min(1, ", most_rivals, " / m)."
    ),
    if (length(adjusted) > 0) paste0(
      "Note length, as log(1 + the number of candidate concepts in the row), was adjusted for",
      if (length(adjusted) < length(selections)) paste(" in the models", toString(adjusted)), "."
    ),
    if (settings$weighted) "Sampling weights were scaled, within each class, to its effective number of rows.",
    if (settings$repeated) sprintf("Rows were weighted so that each of the %s counted once.", whole_units(settings)),
    if (settings$weighted || settings$repeated) "The intercept was then set to give the training rows' share of cases.",
    paste0(
      "The posterior was sampled by Metropolis-Hastings in ", settings$chains, " chains; after warming up, the number ",
      "of sweeps in each was ", each(function(selection) selection$convergence$sweeps), ". The largest Monte Carlo ",
      "error of a probability was ", each(function(selection) selection$convergence$error), " (wanted: at most ",
      wanted_error, "), and the log-likelihood's R-hat was ", each(function(selection) selection$convergence$rhat),
      " (at most ", wanted_rhat, ")."
    ),
    if (length(failed) > 0) sprintf("The chains did not agree for %s, so its results are uncertain.", toString(failed)),
    paste0(
      "Concepts with a correlation of at least ", finding_correlation, " with a likelier one formed one finding. ",
      "Findings with a posterior probability of at least ", least_probability, " were selected, up to a Bayesian ",
      "false discovery rate of ", settings$fdr, "; their number was ",
      each(function(selection) nrow(selected_findings(selection))), "."
    )
  )
}

plot_findings <- function(selection, max_terms) {
  tidied <- tidy(selection)
  table <- tidied[!is.na(tidied$lead), ]
  if (nrow(table) == 0) {
    return(empty_plot("No concept was ever in the model."))
  }
  if (sum(table$selected) > max_terms) {
    return(plot_strongest(selection, tidied, max_terms))
  }
  shown <- bars_to_show(table, max_terms)
  is_shared <- shown$lead %in% shown$lead[duplicated(shown$lead)]
  caption <- paste0(
    count_of(nrow(selected_findings(selection)), "finding"),
    " selected. The dashed line is the least probability needed.",
    if (any(is_shared)) " A + marks a near-duplicate of the concept above: they share a bar, and each has its own dot."
  )
  ggplot2::ggplot(shown, ggplot2::aes(.data$probability, .data$rank)) +
    ggplot2::geom_col(
      ggplot2::aes(fill = .data$status), shown[shown$term == shown$lead, ],
      width = 0.7, orientation = "y", position = "identity"
    ) +
    ggplot2::geom_point(ggplot2::aes(x = .data$frequency), shown[is_shared, ], shape = 21, fill = "white") +
    share_scales(shown, least_probability, margin = 0.01) +
    ggplot2::labs(x = "Posterior probability", fill = NULL, caption = wrap_caption(caption))
}

plot_trace <- function(selection, max_terms) {
  trace <- selection$trace
  measures <- c(log_likelihood = "Log-likelihood", size = "Terms in the model")
  points <- data.frame(
    sweep = trace$sweep, chain = factor(trace$chain), value = unlist(trace[names(measures)], use.names = FALSE),
    measure = rep(unname(measures), each = nrow(trace))
  )
  ggplot2::ggplot(points, ggplot2::aes(.data$sweep, .data$value, colour = .data$chain)) +
    ggplot2::geom_line(linewidth = 0.3, show.legend = FALSE) +
    ggplot2::facet_wrap("measure", ncol = 1, scales = "free_y") +
    ggplot2::scale_colour_manual(values = rep_len(plot_colours, nlevels(points$chain))) +
    ggplot2::labs(
      x = "Sweep", y = NULL,
      caption = wrap_caption(describe_convergence(selection$convergence, selection$settings$chains))
    ) +
    plot_theme()
}
