# Raise it only together with code that still reads the earlier ones.
model_file_version <- 1L

#' Give a model to another site
#'
#' `write_model()` writes what prediction needs as JSON, and `read_model()` reads it. Use this, and not [saveRDS()], to
#' share a fit: a saved model holds its training and held-out rows, exact ages among them.
#'
#' The file has no row of data, and no fingerprint of one. So the model that is read cannot tell whether it is being
#' evaluated on its own training rows. It does name the model's concepts and the covariates' levels, and holds each
#' covariate's mean or commonest level for imputing. A model with TF-IDF or note length needs all its candidate
#' concepts, however rare, so read those before you share a model of words.
#'
#' @section The file:
#' * `format` and `version`: `"cuiselect model"` and 1. Later releases read every earlier version.
#' * `event`: the outcome's label for a case.
#' * `terms`: the columns of the models, after the intercept.
#' * `models`: for each, its `intercept`, the places of its `terms` (from 1) and their `coefficients`. The prediction is
#'   the mean of their probabilities.
#' * `calibrations`: for each in turn, the `coefficients` of 1, of the log odds so far, and of its columns' `levels`.
#' * `features`: how counts become columns. It has the `terms`, `weighting`, `negation`, `omit`, `merged` concepts,
#'   the `window`'s days, findings' `members`, `tfidf`, note `length`, and the covariates' `levels` and `fill`.
#'
#' It needs the jsonlite package.
#'
#' @inheritParams recalibrate
#' @param file String: the path of a `.json` file. An existing one is replaced.
#' @return `write_model()` gives `file`, invisibly. `read_model()` gives a [`cui_predictor`][recalibrate()].
#' @examplesIf rlang::is_installed("jsonlite")
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' file <- write_model(refit(c("C0038663", "C0438696"), data), tempfile(fileext = ".json"))
#' tidy(read_model(file))
#' @export
write_model <- function(fit, file) {
  fit <- as_predictor(fit)
  check_string(file)
  rlang::check_installed("jsonlite", "to write a model.")
  if (fold_case(tools::file_ext(file)) != "json") {
    cli::cli_abort("{.arg file} must end in {.file .json}; it is {.file {file}}.")
  }
  draws <- fit$draws
  models <- lapply(seq_len(ncol(draws)), function(k) {
    values <- dense_column(draws, k)
    used <- which(values[-1] != 0)
    list(intercept = values[1], terms = I(used), coefficients = I(values[used + 1]))
  })
  calibrations <- lapply(fit$calibrations, function(step) {
    c(
      list(coefficients = as.list(step$coefficients), levels = lapply(step$levels, as_json_array)),
      list(binary = as_json_array(step$binary)), step[c("slope", "n", "events")]
    )
  })
  content <- list(
    format = "cuiselect model", version = model_file_version, event = fit$event, terms = I(rownames(draws)[-1]),
    models = models, calibrations = calibrations, features = portable_features(fit$features, rownames(draws)[-1])
  )
  write_whole(
    jsonlite::toJSON(content, auto_unbox = TRUE, digits = I(15), null = "null", na = "null", pretty = TRUE), file
  )
}

as_json_array <- function(values) {
  if (!is.null(values)) I(unname(values))
}

#' As much of `features` as `terms` need, in the shapes that JSON keeps
#' @noRd
portable_features <- function(features, terms) {
  needed <- needed_concepts(features, terms)
  table <- features$terms[features$terms$term %in% needed | features$terms$covariate, ]
  merged <- features$merged[features$merged %in% needed | negated_term(features$merged) %in% needed]
  list(
    terms = lapply(table, as_json_array), weighting = features$weighting, negation = features$negation,
    omit = as_json_array(features$omit), merged = if (length(merged) > 0) as.list(merged),
    members = lapply(features$members, as_json_array),
    tfidf = if (!is.null(features$tfidf)) replace(features$tfidf, "idf", list(as_json_array(features$tfidf$idf))),
    length = as.list(features$length), levels = lapply(features$levels, as_json_array), fill = features$fill,
    window = as_json_array(as.character(features$window)),
    named = features$named, tagging = features$tagging["dictionary"],
    matrix_columns = if (!is.null(features$matrix_columns)) {
      as_json_array(if (isFALSE(features$named)) features$matrix_columns else needed)
    }
  )
}

#' @rdname write_model
#' @export
read_model <- function(file) {
  check_string(file)
  rlang::check_installed("jsonlite", "to read a model.")
  if (!utils::file_test("-f", file)) {
    cli::cli_abort("Cannot find the model: {some_absent_files(file)}.")
  }
  content <- tryCatch(
    jsonlite::parse_json(
      read_note(file, "UTF-8"), simplifyVector = TRUE, simplifyDataFrame = FALSE, simplifyMatrix = FALSE
    ),
    error = function(error) NULL
  )
  if (!is.list(content) || !identical(content$format, "cuiselect model")) {
    cli::cli_abort(c(
      "{.file {file}} is not a whole file from {.fn write_model}.",
      i = "If it is cut off, copy it again. Open an {.file .rds} file with {.fn readRDS}."
    ))
  }
  if (!isTRUE(content$version <= model_file_version)) {
    cli::cli_abort("{.file {file}} was written by a newer cuiselect. Update it to read this model.")
  }
  call <- rlang::current_env()
  tryCatch(predictor_from(content), error = function(error) {
    cli::cli_abort(c("{.file {file}} is damaged or was edited.", x = "{conditionMessage(error)}"), call = call)
  })
}

predictor_from <- function(content) {
  gather <- function(field) lapply(content$models, function(model) as.numeric(unlist(model[[field]])))
  terms <- c(intercept_term, as.character(content$terms))
  values <- Map(c, gather("intercept"), gather("coefficients"))
  features <- features_from(content$features)
  calibrations <- lapply(
    content$calibrations, function(step) replace(step, "coefficients", list(unlist(step$coefficients)))
  )
  known <- c(features$terms$term, if (!is.null(features$length)) length_term)
  stopifnot(
    "It has no model." = length(values) > 0 && rlang::is_string(content$event),
    "A model's terms and coefficients differ in number." = lengths(values) == lengths(gather("terms")) + 1,
    "A coefficient is not a number." = is.finite(c(unlist(values), unlist(lapply(calibrations, `[[`, "coefficients")))),
    "A term is not among the features." = terms[-1] %in% known,
    "Its weighting is not known." = isTRUE(features$weighting %in% weightings),
    "Its TF-IDF weights are not one a concept." =
      features$weighting != "tfidf" || length(features$tfidf$idf) == sum(!features$terms$covariate)
  )
  draws <- Matrix::sparseMatrix(
    unlist(lapply(gather("terms"), function(places) c(0, places) + 1)), rep(seq_along(values), lengths(values)),
    x = unlist(values), dims = c(length(terms), length(values)), dimnames = list(terms, NULL)
  )
  new_predictor(features, draws, calibrations, content$event)
}

features_from <- function(features) {
  text <- function(name) as.character(unlist(features$terms[[name]]))
  features$terms <- data.frame(
    term = text("term"), name = text("name"), semtypes = text("semtypes"), covariate = text("covariate") == "TRUE"
  )
  for (name in c("merged", "length")) features[[name]] <- unlist(features[[name]])
  for (name in c("omit", "matrix_columns")) {
    features[[name]] <- if (!is.null(features[[name]])) as.character(features[[name]])
  }
  features$window <- if (length(features$window) > 0) as.numeric(features$window)
  c(features, is_partial = TRUE)
}
