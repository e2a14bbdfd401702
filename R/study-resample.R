#' Repeat the whole pipeline over many splits
#'
#' One split gives one selection, and another split often gives a different one. This repeats split, select, refit and
#' evaluate, to show which concepts keep being selected and how much the test performance varies.
#'
#' Two indices measure the agreement between the selections, leaving covariates aside. Both are 1 when every split
#' selects the same concepts. Nogueira's is corrected for chance, so random selections score about 0; it is `NA` if no
#' concept, or every one, is always selected. Mean Jaccard is the size of the intersection over that of the union,
#' averaged over pairs of splits; pairs of empty selections are left out.
#'
#' With `method = "bayes"`, performance is the model average's, and every member of a selected finding counts.
#'
#' The splits share their rows, so the spread of a metric shows how much it depends on the split. It is not a confidence
#' interval. Concepts chosen for their frequency here have seen every row, so no rows are left to test them on.
#'
#' Under a [future::plan()] the splits are spread over its workers, which get the counts, outcomes, weights and
#' covariates but no ids. The results are those of a local run.
#'
#' @param data A [cui_data()] with an outcome, already filtered to the candidate concepts.
#' @param times Whole number, at least 2: how many splits.
#' @param ... For `resample_pipeline()`, passed to [select_cuis()], such as `repeats` or `method`, but not a vector
#'   with a value for each row: give `weights` to [cui_data()]. Otherwise must be empty.
#' @param seed Whole number that leaves R's random stream as it was; `NULL` to draw from that stream.
#' @param prop Number between 0 and 1: the share of rows for training.
#' @inheritParams cui_study
#' @return A `cui_resamples`, with these fields:
#'   * `frequency`: the share of splits that selected each concept.
#'   * `stability`: the two indices, `nogueira` and `jaccard`.
#'   * `selected`: a list of each split's concepts.
#'   * `splits`: a data frame of each split's `seed`, number of concepts `selected`, use of `firth`, and metrics. Give a
#'     split's seed to [split_data()] and [select_cuis()] to run it again.
#'
#'   `tidy()` gives `term`, `name`, `semtypes` and `frequency` for the concepts ever selected, commonest first. With
#'   `type = "performance"` it gives each `metric`'s `mean`, `sd`, `min`, `median` and `max` over the `splits` where it
#'   is defined. `autoplot()` draws either table.
#' @references Nogueira S, Sechidis K, Brown G (2018). On the stability of feature selection algorithms. *Journal of
#'   Machine Learning Research* 18(174), 1-54.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' resamples <- resample_pipeline(filter_cuis(data, paper_semtypes()),
#'   times = 4, repeats = 3, seed = 1, threads = 2
#' )
#' resamples
#' autoplot(resamples)
#' @export
resample_pipeline <- function(data, times = 50, ..., prop = 0.7, decision_threshold = 0.5, seed = NULL,
                              threads = default_threads()) {
  check_has_outcome(data)
  check_number(times, 2, 1e4, whole = TRUE)
  options <- pipeline_options(..., refused = names(per_row_remedies))
  check_number(prop, 0, 1, open = TRUE)
  check_threshold(decision_threshold, targets = TRUE)
  inform_of_copies(data_rows(data)$copied, "splits and folds")
  seeds <- with_optional_seed(seed, sample.int(.Machine$integer.max, times))
  settings <- list(prop = prop, decision_threshold = decision_threshold, rng = RNGkind())
  results <- unlist(recursive = FALSE, over_workers(
    seeds, run_splits,
    data = without_ids(data), settings = settings, options = options,
    threads = threads, label = "Repeating the pipeline"
  ))
  warnings <- unlist(lapply(results, `[[`, "warnings"))
  for (text in utils::head(unique(warnings), 3)) {
    cli::cli_warn("In {sum(warnings == text)} of {times} splits: {text}")
  }

  concepts <- data$concepts[document_counts(data$counts) > 0, c("term", "name", "semtypes")]
  selected <- lapply(results, `[[`, "selected")
  chosen <- Matrix::sparseMatrix(
    match(unlist(selected), concepts$term), rep(seq_len(times), lengths(selected)),
    x = 1, dims = c(nrow(concepts), times)
  )
  frequency <- stats::setNames(Matrix::rowMeans(chosen), concepts$term)
  new_result(list(
    frequency = frequency, stability = c(nogueira = nogueira_index(frequency, times), jaccard = mean_jaccard(chosen)),
    selected = selected, concepts = concepts[frequency > 0, ],
    splits = data.frame(seed = seeds, selected = lengths(selected), do.call(rbind, lapply(results, `[[`, "measures"))),
    settings = c(settings, list(seed = seed))
  ), "cui_resamples")
}

run_splits <- function(seeds, data, settings, options, job) {
  # A seed means the same on a worker only under the same kind of generator.
  rng <- settings$rng
  withr::local_seed(1, .rng_kind = rng[1], .rng_normal_kind = rng[2], .rng_sample_kind = rng[3])
  lapply(seq_along(seeds), function(i) {
    warnings <- character()
    result <- withCallingHandlers(
      run_split(seeds[i], data, settings, options, job$threads),
      warning = function(condition) {
        warnings <<- union(warnings, conditionMessage(condition))
        invokeRestart("muffleWarning")
      },
      rlang_message = function(condition) invokeRestart("muffleMessage")
    )
    job$progress(i / length(seeds))
    c(result, list(warnings = warnings))
  })
}

run_split <- function(seed, data, settings, options, threads) {
  split <- split_data(data, settings$prop, seed = seed)
  fits <- run_pipeline(split, options, c(settings, list(seed = seed, resamples = 0)), threads)
  measures <- data.frame(firth = fits$model$firth %||% NA, glance(fits$performance)[names(metric_labels)])
  list(selected = selected_concepts(fits$selection), measures = measures)
}

#' One minus the variance of selection, over what it would be for random selections of the same mean size
#' @param frequency Numeric vector: the share of the `times` selections that has each candidate.
#' @noRd
nogueira_index <- function(frequency, times) {
  by_chance <- mean(frequency) * (1 - mean(frequency))
  if (by_chance == 0) NA_real_ else 1 - times / (times - 1) * mean(frequency * (1 - frequency)) / by_chance
}

#' @param chosen A 0/1 matrix with a column for each selection.
#' @noRd
mean_jaccard <- function(chosen) {
  shared <- as.matrix(Matrix::crossprod(chosen))
  index <- (shared / (outer(diag(shared), diag(shared), "+") - shared))[upper.tri(shared)]
  if (all(is.na(index))) NA_real_ else mean(index, na.rm = TRUE)
}

#' @rdname resample_pipeline
#' @param x,object A `cui_resamples`.
#' @param type String: `"frequency"` or `"performance"`.
#' @export
tidy.cui_resamples <- function(x, type = c("frequency", "performance"), ...) {
  rlang::check_dots_empty()
  if (rlang::arg_match(type) == "frequency") {
    table <- data.frame(x$concepts, frequency = unname(x$frequency[x$concepts$term]))
    return(data.frame(table[order(-table$frequency), ], row.names = NULL))
  }
  values <- lapply(x$splits[intersect(names(metric_labels), names(x$splits))], function(metric) metric[!is.na(metric)])
  statistics <- list(mean = mean, sd = stats::sd, min = min, median = stats::median, max = max)
  spread <- lapply(statistics, function(statistic) {
    vapply(values, function(metric) if (length(metric) > 0) statistic(metric) else NA_real_, 0)
  })
  data.frame(metric = names(values), spread, splits = lengths(values), row.names = NULL)
}

#' @method print cui_resamples
#' @export
print.cui_resamples <- function(x, ...) {
  sizes <- x$splits$selected
  print_text(
    "The pipeline over ", count_of(length(sizes), "split"), " selected a median of ", stats::median(sizes),
    " concepts (", min(sizes), " to ", max(sizes), "), and ", format_count(nrow(x$concepts)), " at least once. ",
    describe_agreement(x)
  )
  concepts <- tidy(x)
  print_top(data.frame(
    concept = concept_label(concepts$term, concepts$name), splits = sprintf("%3.0f%%", 100 * concepts$frequency)
  ), rows = 10)
  spread <- tidy(x, "performance")
  spread <- spread[spread$metric %in% c("precision", "recall", "auc_roc", "auc_pr"), ]
  cat("\n")
  print_top(data.frame(
    "test performance" = metric_labels[spread$metric],
    "median (range)" = format_interval(spread$median, spread$min, spread$max), check.names = FALSE
  ))
  invisible(x)
}

describe_agreement <- function(x) {
  sprintf("Stability: Nogueira's index %.2f, mean Jaccard %.2f.", x$stability[["nogueira"]], x$stability[["jaccard"]])
}

#' @rdname resample_pipeline
#' @param max_terms Whole number: the most concepts to draw.
#' @export
autoplot.cui_resamples <- function(object, type = c("frequency", "performance"), max_terms = 30, ...) {
  rlang::check_dots_empty()
  check_number(max_terms, min = 1, whole = TRUE)
  if (rlang::arg_match(type) == "performance") {
    draw(plot_split_metrics, object$splits)
  } else {
    draw(plot_split_shares, object, max_terms)
  }
}

plot_split_shares <- function(object, max_terms) {
  table <- utils::head(tidy(object), max_terms)
  if (nrow(table) == 0) {
    return(empty_plot("No split selected any concept."))
  }
  labels <- concept_label(table$term, table$name)
  table$concept <- factor(labels, rev(labels))
  hidden <- nrow(object$concepts) - nrow(table)
  ggplot2::ggplot(table, ggplot2::aes(.data$frequency, .data$concept)) +
    ggplot2::geom_col(fill = plot_colours[1], width = 0.7) +
    ggplot2::scale_x_continuous(labels = function(share) paste0(100 * share, "%"), limits = 0:1) +
    ggplot2::labs(
      x = sprintf("Share of %d splits that selected it", nrow(object$splits)), y = NULL,
      caption = paste(c(describe_agreement(object), if (hidden > 0) paste(hidden, "more not shown.")), collapse = " ")
    ) +
    term_theme()
}

plot_split_metrics <- function(splits) {
  # The others are on other scales.
  labels <- metric_labels[c("precision", "recall", "specificity", "f1", "auc_roc", "auc_pr", "auc_pr_interpolated")]
  points <- data.frame(
    metric = factor(rep(unname(labels), each = nrow(splits)), rev(labels)),
    value = unlist(splits[names(labels)], use.names = FALSE)
  )
  ggplot2::ggplot(points[!is.na(points$value), ], ggplot2::aes(.data$value, .data$metric)) +
    ggplot2::geom_boxplot(outlier.shape = NA, colour = "grey40", width = 0.6) +
    ggplot2::geom_point(position = ggplot2::position_jitter(0, 0.15, seed = 1), colour = plot_colours[1], alpha = 0.5) +
    ggplot2::labs(x = sprintf("Value on the test rows of each of %d splits", nrow(splits)), y = NULL) +
    plot_theme()
}
