#' Coefficients and predictions of an elastic net
#'
#' A lambda between two of the path's is interpolated linearly, and one beyond the path takes its nearer end.
#'
#' @param object,x An [enet()] or a [cv_enet()].
#' @param newx,newdata The rows to predict, under glmnet's name or R's: a matrix, a vector (one row), or a [cui_data()]
#'   or split (its test rows). Columns are matched by name where both matrices have names, and only those with a
#'   coefficient are needed; otherwise they go by position.
#' @param s Numeric vector of lambdas; by default the whole path. For a `cv_enet()`, also `"lambda.1se"` or
#'   `"lambda.min"`.
#' @param type String: `"link"`, `"response"` (the event's probability), `"coefficients"`, `"nonzero"` or `"class"`.
#' @param exact Flag: fit again with `s` in the grid, in place of interpolating? If so, pass `x` and `y` again in `...`.
#' @param newoffset Numeric vector: needed if the fit had an offset.
#' @param digits Whole number: significant digits.
#' @param ... With `exact = TRUE`, the data of the fit.
#' @return `coef()`: a sparse matrix with the intercept first and a column for each `s`. `predict()`: a matrix with a
#'   column for each `s`; for `"nonzero"`, a list of column numbers. `tidy()`: a data frame, of the non-zero
#'   coefficients at each step of an `enet`, or of the curve of a `cv_enet`.
#' @examples
#' x <- as.matrix(mtcars[c("mpg", "hp", "wt", "qsec")])
#' fit <- enet(x, mtcars$am)
#' predict(fit, x[1:3, ], s = c(0.1, 0.05), type = "response")
#' head(tidy(fit))
#' @method predict enet
#' @export
predict.enet <- function(object, newx = newdata, s = NULL,
                         type = c("link", "response", "coefficients", "nonzero", "class"), exact = FALSE,
                         newoffset = NULL, ..., newdata = NULL) {
  type <- match.arg(type)
  coefficients <- coefficients_at(object, s, exact, list(...), parent.frame())
  if (type == "coefficients") {
    return(coefficients)
  }
  beta <- coefficients[-1, , drop = FALSE]
  if (type == "nonzero") {
    return(split(beta@i + 1L, factor(rep(seq_len(ncol(beta)), diff(beta@p)), seq_len(ncol(beta)), colnames(beta))))
  }
  if (is.null(newx)) {
    cli::cli_abort("Give the rows to predict as {.arg newx} or {.arg newdata}.")
  }
  if (is.atomic(newx) && is.null(dim(newx)) && nrow(beta) > 1) {
    newx <- t(newx)
  }
  link <- linear_predictor(object$features, coefficients, newx, object$offset, newoffset, "newx")
  switch(type,
    link = link,
    response = stats::plogis(link),
    class = array((object$classnames %||% c("1", "2"))[(link > 0) + 1], dim(link), dimnames(link))
  )
}

#' @rdname predict.enet
#' @method coef enet
#' @export
coef.enet <- function(object, s = NULL, exact = FALSE, ...) {
  coefficients_at(object, s, exact, list(...), parent.frame())
}

#' @param data Named list: what the user passed in `...`.
#' @param env The environment that the user called from.
#' @noRd
coefficients_at <- function(object, s, exact, data, env, call = caller_env()) {
  check_value(s, is.null(s) || are_numbers(s, lower = 0, min.len = 1), "lambdas, none below 0", call = call)
  check_flag(exact, call = call)
  if (!exact && length(data) > 0) {
    cli::cli_abort("{.arg {rlang::names2(data)}} {?is/are} not supported here; check the spelling.", call = call)
  }
  if (exact && !all(s %in% object$lambda)) {
    object <- refit_with_lambdas(object, s, data, env, call)
  }
  coefficients <- rbind(`(Intercept)` = object$a0, object$beta)
  if (!is.null(s)) {
    coefficients <- coefficients %*% interpolation_weights(object$lambda, s)
    colnames(coefficients) <- names(s) %||% paste0("s", seq_along(s))
  }
  Matrix::drop0(coefficients)
}

refit_with_lambdas <- function(object, s, data, env, call) {
  needed <- c(data_arguments, if (identical(object$call$exclude, quote(.exclude))) "exclude")
  absent <- setdiff(intersect(needed, names(object$call)), names(data))
  if (length(absent) > 0) {
    cli::cli_abort("With {.code exact = TRUE}, pass {.arg {absent}} again, as in the fit.", call = call)
  }
  refit <- rlang::call_modify(object$call, !!!data, lambda = unique(c(s, object$lambda)))
  refit[[1]] <- enet
  eval(refit, env)
}

# A sparse matrix with a row for each lambda and a column for each of `s`.
interpolation_weights <- function(lambda, s) {
  s <- pmin(pmax(s, min(lambda)), max(lambda))
  above <- findInterval(-s, -lambda)
  below <- pmin(above + 1, length(lambda))
  fraction <- ifelse(below > above, (lambda[above] - s) / (lambda[above] - lambda[below]), 0)
  Matrix::sparseMatrix(
    c(above, below), rep(seq_along(s), 2),
    x = c(1 - fraction, fraction), dims = c(length(lambda), length(s))
  )
}

#' @param coefficients A sparse matrix: the intercept, then rows named by term.
#' @param new What the user passed to predict on, under the name `arg`.
#' @param needs_offset Flag.
#' @return A matrix with the row names of `new`.
#' @noRd
linear_predictor <- function(features, coefficients, new, needs_offset, newoffset, arg, call = caller_env()) {
  if (needs_offset && is.null(newoffset)) {
    cli::cli_abort("The fit had an offset, so {.arg newoffset} is needed.", call = call)
  }
  used <- used_rows(coefficients)
  values <- features_to_predict(features, new, rownames(coefficients)[used], arg, call)
  offset <- row_values(if (needs_offset) newoffset, nrow(values), 0, arg = "newoffset", call = call)
  link <- as.matrix(values %*% coefficients[used, , drop = FALSE]) + outer(offset, coefficients[1, ], "+")
  dimnames(link) <- list(rownames(values), colnames(coefficients))
  link
}

#' The rows of a sparse matrix of coefficients that are not all zero, less the intercept's
#' @noRd
used_rows <- function(coefficients) {
  setdiff(sort(unique(coefficients@i)), 0L) + 1L
}

#' @rdname predict.enet
#' @method deviance enet
#' @export
deviance.enet <- function(object, ...) {
  (1 - object$dev.ratio) * object$nulldev
}

#' @rdname predict.enet
#' @method print enet
#' @export
print.enet <- function(x, digits = 4, ...) {
  print_call(x$call)
  steps <- list2DF(list(Df = x$df, `%Dev` = round(100 * x$dev.ratio, 2), Lambda = signif(x$lambda, digits)))
  shown <- evenly_spaced(nrow(steps), 15)
  print(steps[shown, ])
  if (length(shown) < nrow(steps)) {
    cat(sprintf("%d of %d lambdas shown; see tidy().\n", length(shown), nrow(steps)))
  }
  invisible(x)
}

print_call <- function(call) {
  cat("Call: ", paste(deparse(call, nlines = 3), collapse = "\n"), "\n\n", sep = "")
}

#' @rdname predict.enet
#' @method tidy enet
#' @export
tidy.enet <- function(x, ...) {
  coefficients <- stats::coef(x)
  step <- rep(seq_along(x$lambda), diff(coefficients@p))
  row <- coefficients@i + 1
  data.frame(
    term = rownames(coefficients)[row], name = c(intercept_term, x$features$terms$name)[row],
    step = step, estimate = coefficients@x, lambda = x$lambda[step], dev.ratio = x$dev.ratio[step]
  )
}

#' @rdname predict.enet
#' @method predict cv_enet
#' @export
predict.cv_enet <- function(object, newx = newdata, s = c("lambda.1se", "lambda.min"), ..., newdata = NULL) {
  stats::predict(object$glmnet.fit, newx, s = chosen_lambda(object, s), ...)
}

#' @rdname predict.enet
#' @method coef cv_enet
#' @export
coef.cv_enet <- function(object, s = c("lambda.1se", "lambda.min"), exact = FALSE, ...) {
  coefficients_at(object$glmnet.fit, chosen_lambda(object, s), exact, list(...), parent.frame())
}

chosen_lambda <- function(object, s, call = caller_env()) {
  if (!is.character(s)) {
    return(s)
  }
  unlist(object[match_choice(s, c("lambda.1se", "lambda.min"), call = call)])
}

#' @rdname predict.enet
#' @method print cv_enet
#' @export
print.cv_enet <- function(x, digits = 4, ...) {
  print_call(x$call)
  cat("Measure: ", x$name, "\n\n", sep = "")
  index <- x$index[, 1]
  print(data.frame(
    Lambda = x$lambda[index], Index = index, Measure = x$cvm[index], SE = x$cvsd[index], Nonzero = x$nzero[index],
    row.names = names(index)
  ), digits = digits)
  invisible(x)
}

#' @rdname predict.enet
#' @method tidy cv_enet
#' @export
tidy.cv_enet <- function(x, ...) {
  data.frame(
    lambda = x$lambda, estimate = x$cvm, std.error = x$cvsd, conf.low = x$cvlo, conf.high = x$cvup,
    nzero = unname(x$nzero)
  )
}
