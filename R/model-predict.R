#' Predict from a refitted model
#'
#' Concepts are matched by name, and weighted as they were in training. In a [cui_data()], a concept that no document
#' mentions counts as zero; in a matrix or data frame, a missing column is an error. Other columns are ignored.
#'
#' A matrix or data frame holds counts, and covariates either as they were given to [cui_data()] or as the model's own
#' columns. With `weighting = "tfidf"` or a term for note length, it needs every candidate concept, since a note's
#' length depends on all of them. A data frame from [stats::model.frame()] is used as it is.
#'
#' @param object A `cui_model`, from [refit()][refit.cui_selection()].
#' @param newdata A split, whose test rows are used; a [cui_data()], with or without outcomes; a matrix; a data frame;
#'   or `NULL` for the training rows.
#' @param type String: `"link"` for log odds, `"response"` for probabilities, `"class"` for 1 at or above
#'   `threshold` and otherwise 0, or (for a refitted model) `"terms"` for each term's centred contribution to the log
#'   odds.
#' @param threshold Number between 0 and 1, such as [choose_threshold()] gives.
#' @param se.fit Flag: give standard errors too? They ignore the selection.
#' @param terms Character or integer vector: the terms wanted with `type = "terms"`; `NULL` for all.
#' @param ... Ignored, as by other `predict()` methods.
#' @return A numeric vector named by the rows of `newdata`, or a matrix for `type = "terms"`. With `se.fit`, a list as
#'   from [stats::predict.glm()].
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' split <- split_data(data, seed = 1)
#' model <- refit(select_cuis(split, repeats = 5, seed = 1, threads = 2), split)
#' head(predict(model, split, type = "response"))
#' @export
predict.cui_model <- function(object, newdata = NULL, type = c("link", "response", "terms", "class"), se.fit = FALSE,
                              terms = NULL, ..., threshold = 0.5) {
  type <- match.arg(type)
  check_flag(se.fit)
  # Other packages' names for it would be ignored, and the training rows predicted in their place.
  misnamed <- intersect(...names(), c("x", "newx", "data", "new_data", "newData", "new.data"))
  if (is.null(newdata) && length(misnamed) > 0) {
    cli::cli_abort("Give the rows to predict as {.arg newdata}, not {.arg {misnamed}}.")
  }
  columns <- if (is.null(newdata)) fitted_columns(object) else new_columns(object, newdata)
  if (type == "class") {
    return(on_scale(predict_rows(object, columns, "link", FALSE)$fit, type, threshold))
  }
  result <- if (type == "terms") predict_terms(object, columns, terms) else predict_rows(object, columns, type, se.fit)
  if (se.fit) c(result, residual.scale = 1) else result$fit
}

predict_rows <- function(model, columns, type, with_error) {
  design <- cbind(rep(1, nrow(columns)), columns)
  link <- stats::setNames(as.vector(design %*% model$coefficients), rownames(columns))
  error <- if (with_error) sqrt(Matrix::rowSums((design %*% model$covariance) * design))
  if (type == "link") {
    return(list(fit = link, se.fit = error))
  }
  list(fit = stats::plogis(link), se.fit = error * stats::dlogis(link))
}

predict_terms <- function(model, columns, terms, call = caller_env()) {
  means <- Matrix::colMeans(fitted_columns(model))
  terms <- pick_terms(colnames(columns), terms %||% seq_len(ncol(columns)), arg = "terms", call = call)
  centred <- sweep(as.matrix(columns), 2, means)[, terms, drop = FALSE]
  constant <- sum(c(1, means) * model$coefficients)
  list(
    fit = structure(sweep(centred, 2, model$coefficients[terms], "*"), constant = constant),
    se.fit = sweep(abs(centred), 2, sqrt(diag(model$covariance))[terms], "*")
  )
}

#' A model's columns for new rows, with their row names
#' @param terms Character vector: the columns wanted.
#' @noRd
new_columns <- function(model, data, terms = names(model$coefficients)[-1], call = caller_env()) {
  if (inherits(data, c("cui_data", "cui_split"))) {
    return(features_to_predict(model$features, data, terms, call = call))
  }
  columns <- table_columns(model$features, data, terms, call)
  dimnames(columns) <- list(rownames(data), terms)
  columns
}

# In a matrix or data frame the covariates stand among the concepts, and other columns may hold anything.
table_columns <- function(features, table, terms, call) {
  check_not_mentions(table, "newdata", call)
  take <- function(wanted) {
    if (is.data.frame(table)) {
      table <- data.matrix(Filter(is_numeric_or_logical, as.data.frame(table)))
      table <- table[, column_names(table) %in% wanted, drop = FALSE]
    }
    as_number_matrix(table, arg = "newdata", call = call)
  }
  as_given <- function(wanted) take_columns(take(wanted), wanted, wanted, TRUE, arg = "newdata", call = call)
  if (!is.null(attr(table, "terms"))) {
    return(as_given(terms))
  }
  covariates <- intersect(terms, features$terms$term[features$terms$covariate])
  concepts <- setdiff(terms, covariates)
  needed <- if (identical(features$named, FALSE)) features$terms$term else needed_concepts(features, concepts)
  rows <- list(values = take(needed), covariates = if (is.data.frame(table)) table)
  if (length(covariates) == 0 || is.data.frame(table) && all(names(features$levels) %in% names(table))) {
    return(feature_matrix(features, rows, terms, call = call))
  }
  cbind(feature_matrix(features, rows, concepts, call = call), as_given(covariates))[, terms, drop = FALSE]
}

#' Add a model's predictions to the rows
#'
#' Gives a data frame with a row for each document or admission: its id, outcome, selected concepts and prediction.
#'
#' @param x A `cui_model`, from [refit()][refit.cui_selection()].
#' @param data,newdata The rows, under either name: a split (both sides), a [cui_data()], a matrix or a data frame. With
#'   `NULL`, the training rows, which have no ids.
#' @param type.predict String: the scale of `.fitted`, `"link"` or `"response"`.
#' @param se_fit Flag: add `.se.fit`, the standard error of `.fitted`?
#' @param ... Must be empty.
#' @return A data frame, ready to join to other data. It holds the id as text, under its name in the labels (`.rownames`
#'   for a matrix); `.rows`, `"training"` or `"held-out"`, for a split; the outcome as 0/1, if known; a column for each
#'   selected term; `.fitted`; and `.probability`. A data frame keeps its own columns. The training rows get broom's
#'   `.resid`, `.std.resid`, `.hat` and `.cooksd` too.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' split <- split_data(data, seed = 1)
#' model <- refit(select_cuis(split, repeats = 5, seed = 1, threads = 2), split)
#' str(augment(model, split))
#' @export
augment.cui_model <- function(x, data = NULL, newdata = data, type.predict = c("link", "response"), se_fit = FALSE,
                              ...) {
  rlang::check_dots_empty()
  type.predict <- rlang::arg_match(type.predict)
  if (inherits(newdata, "cui_split")) {
    newdata <- checked_split(newdata)
    check_held_out(x, newdata)
    sides <- lapply(unname(newdata[c("train", "test")]), augment, x = x, type.predict = type.predict, se_fit = se_fit)
    table <- rbind(sides[[1]], sides[[2]])
    return(cbind(table[1], .rows = rep(c("training", "held-out"), vapply(sides, nrow, 0L)), table[-1]))
  }
  table <- if (is.null(newdata)) x$model else describe_new_rows(x, newdata)
  predicted <- stats::predict(x, newdata, type = type.predict, se.fit = se_fit)
  table$.fitted <- unname(if (se_fit) predicted$fit else predicted)
  table$.se.fit <- if (se_fit) unname(predicted$se.fit)
  table$.probability <- if (type.predict == "link") stats::plogis(table$.fitted) else table$.fitted
  if (is.null(newdata)) {
    influence <- stats::influence(x, do.coef = FALSE)
    table$.resid <- unname(influence$dev.res)
    table$.std.resid <- unname(stats::rstandard(x, influence, type = "deviance"))
    table$.hat <- unname(influence$hat)
    table$.cooksd <- unname(stats::cooks.distance(x, influence))
  }
  table
}

describe_new_rows <- function(model, data, call = caller_env()) {
  if (is.data.frame(data)) {
    return(data)
  }
  columns <- as.matrix(new_columns(model, data, model$selected$term, call))
  known <- list(.rownames = rownames(columns))
  if (inherits(data, "cui_data")) {
    known <- stats::setNames(list(rownames(columns), data$y), c(data$id %||% "doc_id", data$outcome %||% "outcome"))
  }
  rownames(columns) <- NULL
  do.call(cbind, c(drop_nulls(known), list(as.data.frame(columns))))
}
