# The paper's method. The path of all training rows does not depend on the folds, so a repeat only chooses a point
# on it.

#' @section Options of the paper's method:
#' * `threshold`: a number, the share of repeats that must keep a concept. The default is 1.
#' * `rule`: `"lambda.1se"` (the default) or `"lambda.min"`.
#' * `type.measure`, `grouped`, `alignment`, `stratify`: as in [cv_enet()].
#' * `foldid`: a matrix of folds with a column for each repeat, in place of `repeats` and `nfolds`.
#' @name select_cuis
NULL

method_paper <- function() {
  list(
    run = run_repeats, summarise = summarise_repeats, describe = describe_repeats, advise = advise_repeats,
    min_docs = 1,
    plots = list(frequency = plot_repeat_shares, cv = plot_mean_curve, path = plot_selection_path, alpha = plot_tuning)
  )
}

run_repeats <- function(task, alpha, repeats, nfolds, ..., threshold = 1, rule = c("lambda.1se", "lambda.min"),
                        type.measure = "deviance", grouped = TRUE, alignment = "lambda", stratify = FALSE,
                        foldid = NULL, scaling = NULL) {
  call <- task$call
  for (value in if (length(alpha) > 1) alpha else list(alpha)) {
    check_number(value, 0, 1, arg = "alpha", call = call)
  }
  setup <- selection_setup(task, alpha[1], scaling, ...)
  rule <- rlang::arg_match(rule, error_call = call)
  check_number(threshold, 0, 1, call = call)
  check_number(repeats, 1, 1e5, whole = TRUE, call = call)
  own_folds <- !is.null(foldid)
  if (own_folds && "repeats" %in% task$given && repeats != NCOL(foldid)) {
    cli::cli_abort("{.arg foldid} has {NCOL(foldid)} column{?s}, not {repeats}. Leave out {.arg repeats}.", call = call)
  }
  foldid <- cv_folds(foldid, setup, task$input, nfolds, repeats, stratify, call)
  check_class_sizes(setup, call)
  scoring <- cv_scoring(type.measure, grouped, alignment, foldid, setup, call)
  found <- select_by_repeats(setup, task$input, foldid, scoring, alpha, threshold, rule, task$threads, call)
  found$settings <- c(found$settings, setup$settings, list(
    grouped = scoring$grouped, alignment = if (scoring$by_fraction) "fraction" else "lambda", stratify = stratify,
    own_folds = own_folds, whole_paths = isTRUE(getOption("cuiselect.whole_paths"))
  ))
  c(found, list(foldid = foldid))
}

#' @param setup,input,foldid,scoring The results of `enet_setup()`, `model_input()`, `cv_folds()` and `cv_scoring()`.
#' @noRd
select_by_repeats <- function(setup, input, foldid, scoring, alpha, threshold, rule, threads, call) {
  setup$exact_ties <- scoring$measure == "auc"
  scoring$needs_minimum <- rule == "lambda.min" || length(alpha) > 1
  plans <- fold_plans(foldid, setup)
  runs <- lapply(alpha, function(value) {
    setup$alpha <- value
    repeat_cv(setup, input$features$terms$term, plans, scoring, threshold, rule, threads, call)
  })
  tuning <- data.frame(
    alpha = alpha, loss = vapply(runs, `[[`, 0, "loss"), std.error = vapply(runs, `[[`, 0, "std.error"),
    selected = vapply(runs, function(run) length(run$selected), 0L)
  )
  best <- which.min(if (scoring$measure == "auc") -tuning$loss else tuning$loss)
  c(runs[[best]][c("selected", "lambda", "frequency", "penalised", "path", "curve", "empty_repeats")], list(
    tuning = tuning,
    settings = list(
      alpha = alpha[best], repeats = ncol(foldid), nfolds = max(foldid), threshold = threshold, rule = rule,
      type.measure = scoring$measure
    )
  ))
}

repeat_cv <- function(setup, terms, plans, scoring, threshold, rule, threads, call) {
  path <- training_path(setup, call)
  report_path(path, setup, call)
  curves <- unlist(recursive = FALSE, over_workers(
    plans, cpp_repeat_cv,
    setup = for_workers(setup), scoring = scoring, lambda = path$lambda,
    whole_paths = isTRUE(getOption("cuiselect.whole_paths")),
    threads = threads, label = "Cross-validating", grain = cpp_grains()$repeats, call = call
  ))
  failed <- which(lengths(curves) == 0)
  if (length(failed) > 0) {
    abort_unconverged(setup, paste("A fold of repeat", failed[1]), call)
  }

  index <- vapply(curves, `[[`, 0L, rule)
  steps <- sort(unique(index))
  exact <- exact_points(setup, path$lambda, steps, call)
  beta <- path_coefficients(exact, terms)
  # Supports are not nested, so each chosen point counts.
  frequency <- stats::setNames(as.vector((beta != 0) %*% tabulate(match(index, steps))) / length(index), terms)
  at_minimum <- function(field) mean(vapply(curves, function(curve) curve[[field]][curve$lambda.min], 0))
  mean_curve <- function(field) Reduce(`+`, lapply(curves, `[[`, field)) / length(curves)
  list(
    selected = terms[frequency > 0 & frequency >= threshold - rounding_slack],
    lambda = path$lambda[index], frequency = frequency,
    penalised = penalised_model(exact, beta, match(stats::quantile(index, 0.5, type = 1), steps)),
    path = list(lambda = path$lambda, beta = path_coefficients(path, terms)[frequency > 0, , drop = FALSE]),
    curve = data.frame(lambda = path$lambda, estimate = mean_curve("cvm"), std.error = mean_curve("cvsd")),
    empty_repeats = sum(index %in% steps[Matrix::colSums(beta[setup$penalty > 0, , drop = FALSE] != 0) == 0]),
    loss = at_minimum("cvm"), std.error = at_minimum("cvsd")
  )
}

#' The chosen points again, to near machine precision: which coefficients are zero must not depend on `thresh`
#' @noRd
exact_points <- function(setup, lambda, steps, call) {
  is_null_model <- steps == 1 & length(setup$lambda) == 0
  setup$lambda <- ifelse(is_null_model, Inf, lambda[steps])
  setup$pmax <- ncol(setup$x)
  setup$maxit <- max(setup$maxit, 1e5)
  job <- new_job(1, "Fitting the path")
  exact <- cpp_enet(replace(setup, "thresh", min(setup$thresh, 1e-14)), job)
  if (exact$ending == "maxit") {
    # Nearly collinear columns put that precision out of reach.
    exact <- training_path(setup, call)
  }
  exact$lambda <- lambda[steps]
  exact
}

summarise_repeats <- function(x) {
  settings <- x$settings
  c(
    sprintf(
      "Rule: non-zero at %s in %s %d repeats of %d-fold cross-validation, with alpha = %g%s.",
      settings$rule, if (settings$threshold == 1) "all" else sprintf("at least %g%% of", 100 * settings$threshold),
      settings$repeats, settings$nfolds, settings$alpha,
      if (nrow(x$tuning) > 1) sprintf(" (the best of %d)", nrow(x$tuning)) else ""
    ),
    sprintf("%s: mean %.3g, from %.3g to %.3g.", settings$rule, mean(x$lambda), min(x$lambda), max(x$lambda)),
    if (x$empty_repeats > 0) {
      sprintf("%d of %d repeats chose the model with no concepts.", x$empty_repeats, settings$repeats)
    }
  )
}

advise_repeats <- function(selection) {
  c(
    "This rule often misses a real effect when cases are few. Try method = \"bayes\", or rule = \"lambda.min\".",
    if (any(selection$frequency > 0 & selection$frequency < 1)) "tidy() lists the concepts that some repeats kept."
  )
}

describe_repeats <- function(selections) {
  settings <- selections[[1]]$settings
  tried <- selections[[1]]$tuning$alpha
  rule <- c(lambda.1se = "the largest lambda within one standard error of the best", lambda.min = "the best lambda")
  folds <- if (isTRUE(settings$own_folds)) {
    " given by the analyst"
  } else {
    paste0(
      if (isTRUE(settings$stratify)) ", stratified by outcome", sprintf(", with %s kept whole", whole_units(settings))
    )
  }
  c(
    describe_elastic_net(selections),
    if (length(tried) > 1) sprintf("Alpha was tuned among %s on shared folds.", toString(tried)),
    paste0(
      "Cross-validation in ", settings$nfolds, " folds", folds, ", scored by ", settings$type.measure, ", was run ",
      count_of(settings$repeats, "time"), ". A concept was kept if its coefficient was non-zero at ",
      rule[[settings$rule]], " in ",
      if (settings$threshold == 1) "every repeat." else sprintf("at least %g%% of repeats.", 100 * settings$threshold)
    ),
    if (isFALSE(settings$grouped)) "Standard errors were between rows, not folds.",
    if (identical(settings$alignment, "fraction")) "Folds were aligned by their place on the path.",
    sprintf("The mean lambda was %s.", for_each_selection(selections, function(selection) mean(selection$lambda)))
  )
}

plot_repeat_shares <- function(selection, max_terms) {
  plot_frequencies(selection, max_terms, selection$settings$threshold, "Share of repeats")
}

plot_mean_curve <- function(selection, max_terms) {
  settings <- selection$settings
  plot_cv_curve(selection$curve, measure_names[settings$type.measure], unique(selection$lambda)) +
    ggplot2::labs(caption = sprintf(
      "Mean of %d repeats, with one standard error. Lines: the repeats' %s.", settings$repeats, settings$rule
    ))
}

plot_tuning <- function(selection, max_terms) {
  tuning <- selection$tuning
  ggplot2::ggplot(tuning, ggplot2::aes(.data$alpha, .data$loss)) +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$loss - .data$std.error, ymax = .data$loss + .data$std.error),
      colour = plot_colours[1], fill = ifelse(tuning$alpha == selection$settings$alpha, plot_colours[1], "white"),
      shape = 21
    ) +
    ggplot2::expand_limits(x = 0:1) +
    ggplot2::geom_text(ggplot2::aes(y = .data$loss + .data$std.error, label = .data$selected), vjust = -0.6) +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(c(0.05, 0.1))) +
    ggplot2::labs(
      x = "Alpha", y = paste(measure_names[selection$settings$type.measure], "at lambda.min"),
      caption = "Bars: one standard error. Numbers: concepts selected. Filled: the alpha used."
    ) +
    plot_theme()
}
