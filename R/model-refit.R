# The work grows with the cube of the number of terms. Selections have tens or a few hundred.
max_refit_terms <- 2000

#' Refit the selected concepts by logistic regression
#'
#' Fits an ordinary logistic regression to the terms that [select_cuis()] chose, on the training rows. The coefficients
#' are always finite.
#'
#' * **Separation.** If a term, or a combination of terms, predicts the outcome of some rows perfectly, there is no
#'   maximum-likelihood estimate. `refit()` tests for this exactly, names the terms, and uses Firth's penalty.
#' * **Identical columns** become one term, named after the first, whose column is the one used to predict.
#'   [odds_ratios()] lists them all.
#' * **Other linear dependence.** A column that is constant, or a combination of earlier ones, is left out with a
#'   message. The fitted values are the same as with it.
#' * **A Bayesian selection** gives a term for each finding, named after its lead, which a row has if it has any member.
#'   If it adjusted for note length, so does the refit, in the term `(Note length)`. To predict, use the selection
#'   itself: its average is better calibrated.
#' * **An empty selection** gives a model with only an intercept.
#' * **Sampling weights** of the [cui_data()] are used, and the standard errors are then those of a survey whose
#'   clusters are the groups. An offset given to [select_cuis()] is not used, and a warning says so.
#' * **Another split** than the selection's is an error, if its test rows include any that the selection was made on.
#'
#' The model keeps the selected columns and the outcome of each row, as a [stats::glm()] does, but no ids. So a saved
#' model holds patient data, exact ages among them: give another site the file of [write_model()]. Given a split, the
#' model keeps the held-out rows too, for [odds_ratios()]; they play no part in the fit. At most 2,000 terms can be
#' refitted.
#'
#' @param object,selection A `cui_selection`, from [select_cuis()], under either name.
#' @param x A split from [split_data()], whose training rows are used; a [cui_data()]; or a dense or sparse matrix.
#' @param y Vector with two classes: the outcome, for a matrix only.
#' @param ... Must be empty.
#' @param threads Whole number: how many threads to use. The default is the option `cuiselect.threads`, or else every
#'   available core.
#' @return A `cui_model`, which inherits from `glm`; see [cui_model] for what can be done with it. Beside the usual
#'   fields, `$firth` says whether Firth's penalty was used, `$separating` lists the terms that separate `alone` and
#'   `together`, and `$selected` is a data frame of the selected terms.
#' @references Firth D (1993). Bias reduction of maximum likelihood estimates. *Biometrika* 80, 27-38.
#' @seealso [odds_ratios()], [evaluate()][evaluate.cui_model()]
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' split <- split_data(data, seed = 1)
#' selection <- select_cuis(split, repeats = 5, seed = 1, threads = 2)
#' model <- refit(selection, split)
#' model
#' @export
refit.cui_selection <- function(object, x, y = NULL, ..., selection = object, threads = default_threads()) {
  rlang::check_dots_empty()
  rlang::check_required(x)
  split <- if (inherits(x, "cui_split")) checked_split(x)
  rows <- rows_with_event(split %||% x, y, selection$event, "train", "both")
  new_model(selection, rows, split, threads)
}

#' @param rows The training rows, from `as_rows()`.
#' @param split The result of `checked_split()` that they came from, or `NULL`.
#' @noRd
new_model <- function(selection, rows, split, threads, call = caller_env()) {
  size <- length(selection$selected)
  if (size > max_refit_terms) {
    cli::cli_abort(c(
      "The selection has {format_count(size)} terms; at most {format_count(max_refit_terms)} can be refitted.",
      i = "Select fewer with a larger {.arg alpha}, or predict from the selection itself."
    ), call = call)
  }
  if (!is.null(split)) {
    check_held_out(selection, split, call)
  }
  plan <- refit_terms(selection, rows, call)
  held_out <- if (!is.null(split)) model_sample(plan, as_rows(split, part = "test", outcome = "any", call = call), call)
  memory <- remember_rows(rows, selection$features)
  rows$weights <- refit_weights(selection, rows, memory, has_test = !is.null(split), call)
  training <- model_sample(plan, rows, call)
  # The training rows' groups matter only to a weighted fit: the paper's intervals treat rows as independent.
  training$group <- if (!is.null(training$weights)) training$group

  job <- new_job(threads, "Refitting", call)
  fit <- fit_logistic(training, job, call = call)
  selected <- plan$selected
  independent <- training$x[, !selected$term %in% names(fit$dependent), drop = FALSE]
  selected$same_as <- first_identical(training$x)
  model <- new_result(
    c(glm_fields(fit, replace(training, "x", list(independent))), list(
      firth = fit$firth, separating = separating_terms(independent, training$y, fit$separated, job),
      selected = selected, members = plan$members, event = selection$event, features = plan$features,
      training = training, held_out = held_out, recipe = selection$recipe,
      memories = if (!is.null(selection$memories)) unique(c(selection$memories, list(memory)))
    )),
    c("cui_model", "glm", "lm")
  )
  explain_refit(model)
  model
}

#' @param plan The result of `refit_terms()`.
#' @noRd
model_sample <- function(plan, rows, call = caller_env()) {
  columns <- feature_matrix(plan$features, rows, plan$selected$term, call = call)
  x <- Matrix::drop0(as_sparse(columns))
  # Weights given to select_cuis() may be 0, as glmnet's may.
  used <- weights_of(rows) > 0
  list(
    x = if (all(used)) x else x[used, , drop = FALSE], y = rows$y[used],
    weights = likelihood_weights(rows$weights[used], rows$y[used]), group = rows$group[used]
  )
}

#' The rows' sampling weights, or else those that `select_cuis()` was given for them
#' @param memory The result of `remember_rows()` for `rows`.
#' @noRd
refit_weights <- function(selection, rows, memory, has_test, call = caller_env()) {
  settings <- selection$settings
  if (isTRUE(settings$offset)) {
    cli::cli_warn(c(
      "The selection was made with an {.arg offset}, which the refit, its odds ratios and its performance do not use.",
      i = "To keep it, call {.fn glm} on {.code model.frame(model)}."
    ))
  }
  if (!is.null(rows$weights) || !isTRUE(settings$weighted)) {
    return(rows$weights)
  }
  fields <- c("digest", "order")
  own <- if (identical(selection$memories[[1]][fields], memory[fields])) settings[["weights"]]
  if (is.null(own) || has_test) {
    cli::cli_warn(c(
      "The selection was made with {.arg weights}, but {if (is.null(own)) 'these' else 'the test'} rows have none, so
       what is estimated on them is not weighted.",
      i = "Put sampling weights in the labels, and name that column in {.arg weights} of {.fn cui_data}."
    ))
  }
  own
}

#' `as_rows()`, with the outcome coded as it was in training
#' @param event String: the label of the event in training.
#' @noRd
rows_with_event <- function(x, y, event, part, outcome, call = caller_env()) {
  restated <- is_same_event(event, "1") && !fold_label(event) %in% fold_label(unique(y))
  rows <- as_rows(x, y, part, event = if (!restated) event, outcome = outcome, call = call)
  # Reviews need not name a case as the codes did.
  if (!is_same_event(event, rows$event) && !is_relabelled(x)) {
    cli::cli_abort(c(
      "The event is {.val {rows$event}} in {.arg x}, but was {.val {event}} in training.",
      i = "Give {.fn cui_data} the same {.arg event} for both."
    ), call = call)
  }
  rows
}

term_names <- function(model, terms) {
  c(model$selected$name, model$members$name)[match(terms, c(model$selected$term, model$members$term))]
}

list_terms <- function(model, terms, most = 4) {
  more <- if (length(terms) > most) sprintf(" and %d more", length(terms) - most)
  shown <- utils::head(terms, most)
  paste0(toString(concept_label(shown, term_names(model, shown))), more)
}

explain_refit <- function(model) {
  labels <- function(terms) list_terms(model, terms, most = 8)
  selected <- model$selected
  fitted <- selected$same_as %in% names(model$coefficients)
  sets <- split(selected$term[fitted], factor(selected$same_as[fitted], unique(selected$same_as)))
  sets <- sets[lengths(sets) > 1]
  if (length(sets) > 0) {
    count <- count_of(length(sets), "set")
    inform_plainly(
      sprintf("Identical columns are fitted as one term (%s; `odds_ratios()` lists them all):", count),
      vapply(utils::head(sets, 3), list_terms, "", model = model)
    )
  }
  if (!all(fitted)) {
    inform_plainly(sprintf("Left out as constant or a combination of other terms: %s.", labels(selected$term[!fitted])))
  }
  if (model$firth) {
    separating <- Filter(length, model$separating)
    inform_plainly(
      "The training rows are separated (some are predicted perfectly), so the fit uses Firth's penalty.",
      sprintf("Terms that separate the classes %s: %s.", names(separating), vapply(separating, labels, ""))
    )
  }
}
