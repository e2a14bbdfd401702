# A `cui_predictor` is any fit cut down to what predicts: `features`; `draws`, as in select-average.R, of which a single
# model has one; and `calibrations`, each of which turns the log odds so far into new ones.

fit_classes <- c("cui_model", "cui_selection", "cui_predictor")

check_fit <- function(fit, arg = caller_arg(fit), call = caller_env()) {
  wanted <- "the result of {.fn select_cuis}, {.fn refit}, {.fn recalibrate} or {.fn read_model}"
  remedy <- if (inherits(fit, "cui_study")) "Take one of its {.code $selections} or {.code $models}."
  check_value(fit, inherits(fit, fit_classes), wanted, remedy, arg, call)
}

as_predictor <- function(fit, call = caller_env()) {
  check_fit(fit, call = call)
  if (inherits(fit, "cui_predictor")) {
    return(fit)
  }
  if (isTRUE(fit$settings$offset)) {
    cli::cli_abort("A selection with an offset cannot predict by itself. Use its {.fn refit}.", call = call)
  }
  draws <- fit$draws %||% as_sparse(as.matrix(stats::coef(fit)))
  new_predictor(fit$features, draws, list(), fit$event, fit$memories)
}

new_predictor <- function(features, draws, calibrations, event, memories = NULL) {
  new_result(list(
    features = features, draws = draws, calibrations = calibrations, event = event, memories = as.list(memories)
  ), "cui_predictor")
}

#' Correct a fit's probabilities on other rows
#'
#' Regresses the outcome of `data` on the fit's log odds. Use it at a new site, or on reviewed charts when the fit was
#' trained on billing codes. The ranking of rows stays as it was, unless `with` adds predictors.
#'
#' The rows must not be those that trained the fit, and they cannot be used afterwards to evaluate the result. So split
#' the reviewed rows, and keep one side for that. The rows' sampling weights are used. If they are separated, the
#' regression has Firth's penalty.
#'
#' @param fit A selection, a refitted model, or the result of this function or of [read_model()].
#' @param data A [cui_data()] with an outcome, or a split, whose training rows are used.
#' @param with Character vector: kept columns or covariates to add as predictors, such as the billing code that
#'   [relabel()] kept. Rows to predict must then have them too.
#' @param slope Flag: correct the slope of the log odds too? `FALSE` corrects only the intercept, which suits a few
#'   dozen events or fewer.
#' @param object,x A `cui_predictor`.
#' @param newdata A split, whose test rows are used; a [cui_data()]; a matrix or a data frame.
#' @inheritParams predict.cui_model
#' @param ... Must be empty.
#' @return A `cui_predictor`, for `predict()`, [evaluate()][evaluate.cui_model()], [choose_threshold()] and
#'   [write_model()]. `tidy()` gives its coefficients, with a `stage` that is `"model"` or a calibration. Those of a
#'   model average are means.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' selection <- select_cuis(data[1:150, ], repeats = 5, seed = 1, threads = 2)
#' elsewhere <- split_data(data[151:300, ], prop = 0.5, seed = 1)
#' corrected <- recalibrate(selection, elsewhere)
#' corrected
#' evaluate(corrected, elsewhere, threads = 2)
#' @export
recalibrate <- function(fit, data, with = NULL, slope = TRUE) {
  check_fit(fit)
  check_flag(slope)
  check_class(data, c("cui_data", "cui_split"), "cui_data")
  data <- training_side(data)
  check_has_outcome(data)
  rows <- as_rows(data)
  check_unseen(fit, rows, "Its scores flatter those rows. Recalibrate on others, such as a sample of the test rows.")
  fit <- as_predictor(fit)
  columns <- if (length(with) > 0) calibration_columns(row_columns(data, with, "with"))
  step <- list(levels = learn_levels(columns), slope = slope, n = length(rows$y), events = sum(rows$y))
  step$binary <- names(Filter(function(value) is.numeric(value) && all(value %in% 0:1), columns))
  step$coefficients <- fit_calibration(
    stats::predict(fit, data), covariate_matrix(step$levels, columns, NULL), rows, slope
  )
  memories <- c(fit$memories, list(remember_rows(rows, fit$features)))
  new_predictor(fit$features, fit$draws, c(fit$calibrations, list(step)), rows$event, memories)
}

score_term <- "(Log odds)"
most_calibration_levels <- 30

calibration_columns <- function(columns, call = caller_env()) {
  list2DF(Map(function(value, name) {
    has_many_levels <- !is.numeric(value) && length(unique(value)) > most_calibration_levels
    if (anyNA(value) || inherits(value, c("Date", "POSIXt")) || has_many_levels) {
      cli::cli_abort(
        "{.field {name}} must be numbers or a few categories, with none missing, to calibrate by.", call = call
      )
    }
    if (is.logical(value)) as.numeric(value) else value
  }, columns, names(columns)))
}

#' @param others A matrix of further predictors, or `NULL`.
#' @return The coefficients of the intercept, `score_term` and `others`.
#' @noRd
fit_calibration <- function(link, others, rows, slope, call = caller_env()) {
  weights <- likelihood_weights(rows$weights, rows$y)
  link <- matrix(link, dimnames = list(NULL, score_term))
  if (!slope) {
    if (!is.null(others)) {
      cli::cli_abort(
        "{.arg with} needs {.code slope = TRUE}: other predictors change what the score is worth.", call = call
      )
    }
    return(rlang::set_names(c(intercept_shift(link, rows$y, weights %||% 1), 1), c(intercept_term, score_term)))
  }
  fit <- fit_logistic(
    list(x = Matrix::drop0(as_sparse(cbind(link, others))), y = rows$y, weights = weights), new_job(1)
  )
  if (length(fit$dependent) > 0) {
    cli::cli_abort(c(
      "{.field {names(fit$dependent)}} {?is/are} constant in these rows, or follow{?s/} from the other predictors.",
      i = "Leave that out of {.arg with}. For a fit that predicts all rows alike, use {.code slope = FALSE}."
    ), call = call)
  }
  if (fit$coefficients[[score_term]] <= 0) {
    cli::cli_warn("In these rows a higher score does not mean a likelier event, so the order of scores is reversed.")
  }
  fit$coefficients
}

#' @rdname recalibrate
#' @export
predict.cui_predictor <- function(object, newdata, type = c("link", "response", "class"), ..., threshold = 0.5) {
  rlang::check_dots_empty()
  rlang::check_required(newdata)
  type <- rlang::arg_match(type)
  newdata <- test_side(newdata)
  link <- average_link(object$draws, new_columns(object, newdata, rownames(object$draws)[-1]))
  for (step in object$calibrations) {
    others <- if (length(step$levels) > 0) {
      if (is.data.frame(newdata)) newdata else row_columns(newdata, names(step$levels), "recalibrate(with)", TRUE)
    }
    for (name in Filter(function(name) !all(others[[name]] %in% c(0, 1, NA)), unlist(step$binary))) {
      cli::cli_abort(c(
        "{.field {name}} was 0 or 1 in the rows that recalibrated the fit, and here it is not.",
        i = "Code it as 0 and 1, or give it to {.fn cui_data} as the {.arg outcome}, with its {.arg event}."
      ))
    }
    others <- if (!is.null(others)) calibration_columns(others[intersect(names(others), names(step$levels))])
    link[] <- cbind(1, link, covariate_matrix(step$levels, others, rlang::current_env())) %*% step$coefficients
  }
  on_scale(link, type, threshold)
}

#' @rdname recalibrate
#' @export
tidy.cui_predictor <- function(x, ...) {
  stages <- c(list(Matrix::rowMeans(x$draws)), lapply(x$calibrations, `[[`, "coefficients"))
  term <- unlist(lapply(stages, names))
  data.frame(
    stage = rep(c("model", sprintf("calibration %d", seq_along(x$calibrations))), lengths(stages)), term = term,
    name = data.table::fcoalesce(x$features$terms$name[match(term, x$features$terms$term)], term),
    estimate = unlist(stages, use.names = FALSE)
  )
}

#' @method print cui_predictor
#' @export
print.cui_predictor <- function(x, ...) {
  print_text(
    "Predicts the event \"", x$event, "\" from ", count_of(nrow(x$draws) - 1, "term"), ", by ",
    if (ncol(x$draws) == 1) "one logistic model." else sprintf("the average of %d logistic models.", ncol(x$draws))
  )
  for (step in x$calibrations) {
    print_text(
      "Recalibrated on ", count_of(step$n, "row"), " with ", count_of(step$events, "event"), ": ",
      toString(sprintf("%s %.3f", c("intercept", "slope", names(step$coefficients)[-(1:2)]), step$coefficients)), "."
    )
  }
  lapply(sprintf("Its concepts were found with %s.", x$features$tagging$dictionary), print_text)
  invisible(x)
}
