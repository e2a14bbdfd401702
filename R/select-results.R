#' Look at a selection
#'
#' `tidy()` lists a selection's concepts, `glance()` sums it up in one row, and `coef()` gives the coefficients that it
#' predicts with.
#'
#' @param x,object A `cui_selection`, from [select_cuis()].
#' @param all Flag: also list the columns that no repeat or half kept?
#' @param ... Ignored.
#' @return `tidy()`: a data frame with `term`, `name`, `semtypes`, `frequency` and `selected`, most frequent first.
#'   For the Bayesian method it is in order of finding, every member of a selected one is `selected`, and there are also
#'   the finding's `lead` and `probability`, which are `NA` for a covariate that is always in the model.
#'   `glance()`: one row with the counts and the main settings. `coef()`: the non-zero coefficients of the
#'   [penalised model][predict.cui_selection()], or the mean of the averaged models'. Both may use concepts that were
#'   not selected.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' selection <- select_cuis(data, repeats = 10, seed = 1, threads = 2)
#' head(tidy(selection))
#' glance(selection)
#' @method tidy cui_selection
#' @export
tidy.cui_selection <- function(x, all = FALSE, ...) {
  check_flag(all)
  table <- x$features$terms[c("term", "name", "semtypes")]
  table$frequency <- unname(x$frequency)
  table$selected <- table$term %in% selected_terms(x)
  ranks <- order(-table$frequency)
  if (!is.null(x$groups)) {
    place <- match(table$term, x$groups$term)
    table$lead <- x$groups$lead[place]
    table$probability <- x$groups$probability[place]
    ranks <- order(!table$selected, place)
  }
  table <- table[ranks, ]
  data.frame(table[all | table$frequency > 0 | table$selected, ], row.names = NULL)
}

#' @rdname tidy.cui_selection
#' @method glance cui_selection
#' @export
glance.cui_selection <- function(x, ...) {
  data.frame(
    method = x$method, selected = length(x$selected), candidates = length(x$frequency), nobs = x$n, events = x$events,
    alpha = x$settings$alpha %||% NA_real_, mean_lambda = if (length(x$lambda) > 0) mean(x$lambda) else NA_real_,
    pfer = x$settings$pfer %||% NA_real_
  )
}

#' @rdname tidy.cui_selection
#' @export
coef.cui_selection <- function(object, ...) {
  object$penalised$coefficients %||% Matrix::rowMeans(object$draws)
}

#' @rdname tidy.cui_selection
#' @method print cui_selection
#' @export
print.cui_selection <- function(x, ...) {
  print_text(sprintf(
    "Selected %s of %s columns, from %s rows (%s with the event \"%s\").",
    format_count(length(x$selected)), format_count(length(x$frequency)), format_count(x$n),
    format_count(x$events), x$event
  ))
  print_text(selection_method(x$method)$summarise(x))
  table <- tidy(x)
  table <- table[table$selected, ]
  if (nrow(table) > 0) {
    cat("\n")
  }
  if (is.null(x$groups)) {
    print_terms(table$term, table$name, list(frequency = sprintf("%.2f", table$frequency)), "concept")
  } else {
    print_findings(table)
  }
  if (count_selected(x) == 0) {
    print_text("No concept was selected. ", advice_for(x))
  }
  invisible(x)
}

print_findings <- function(table) {
  is_member <- is_later_member(table)
  columns <- list(probability = ifelse(is_member, "", sprintf("%.2f", table$probability)))
  columns$probability[is.na(table$lead)] <- "always in"
  columns$alone <- if (any(is_member)) {
    ifelse(table$lead %in% table$lead[is_member], sprintf("%.2f", table$frequency), "")
  }
  print_terms(table$term, table$name, columns, "concept", prefix = ifelse(is_member, "+ ", ""), rows = 20)
  if (any(utils::head(is_member, 20))) {
    print_text("+ One finding with the concept above: the data may not tell which of them matters.")
  }
}

#' @param table Rows of a tidied selection.
#' @noRd
is_later_member <- function(table) {
  (table$term != (table$lead %||% table$term)) %in% TRUE
}

advice_for <- function(selection) {
  paste(selection_method(selection$method)$advise(selection), collapse = " ")
}

#' Predict with a selection's own model
#'
#' The Bayesian method averages the probabilities of 250 models drawn from the posterior; `"link"` is the log odds of
#' that average. A matrix must then have every candidate concept, since a note's length depends on all of them.
#'
#' The other methods use their penalised model, which is the elastic net of all training rows: at the median of the
#' repeats' lambdas for the paper's method, and where `q` concepts have entered for stability selection. It may use
#' concepts that were not selected.
#'
#' @param object A `cui_selection`.
#' @param newdata,x The rows to predict: a split (its test rows are used), a [cui_data()] or a matrix. `x` is another
#'   name for it.
#' @param type String: `"link"`, `"response"`, or `"class"` for 1 at or above `threshold` and otherwise 0.
#' @param threshold Number between 0 and 1, such as [choose_threshold()] gives.
#' @param newoffset Numeric vector: needed if the selection had an offset.
#' @param ... Ignored.
#' @return A numeric vector with a value for each row.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' split <- split_data(data, seed = 1)
#' selection <- select_cuis(split, repeats = 10, seed = 1, threads = 2)
#' head(predict(selection, split, type = "response"))
#' @method predict cui_selection
#' @export
predict.cui_selection <- function(object, newdata = x, type = c("link", "response", "class"), newoffset = NULL, ...,
                                  threshold = 0.5, x = NULL) {
  type <- rlang::arg_match(type)
  rlang::check_dots_empty()
  if (is_average(object)) {
    link <- average_link(object$draws, features_to_predict(object$features, newdata, rownames(object$draws)[-1]))
  } else {
    coefficients <- as_sparse(as.matrix(object$penalised$coefficients))
    has_offset <- isTRUE(object$settings$offset)
    link <- linear_predictor(object$features, coefficients, newdata, has_offset, newoffset, "newdata")
    link <- stats::setNames(link[, 1], rownames(link))
  }
  on_scale(link, type, threshold)
}

#' The selected columns, and the other members of their findings
#' @noRd
selected_terms <- function(selection) {
  groups <- selection$groups
  union(as.character(selection$selected), groups$term[groups$lead %in% selection$selected])
}

selected_concepts <- function(selection) {
  terms <- selection$features$terms
  intersect(selected_terms(selection), terms$term[!terms$covariate])
}

count_selected <- function(selection) {
  length(selected_concepts(selection))
}
