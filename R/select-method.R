# A selection method called NAME is one file, select-method-NAME.R, that defines `method_NAME()`. That gives a list:
#
# - `run(task, ...)` selects. Its other formal arguments are the method's own options; `task` has the `input` of
#   `model_input()`, the training `rows`, the names of the arguments `given`, `threads` and the `call`. It returns the
#   selection's fields: `selected`, `frequency`, `settings` and any others. It predicts by `penalised$coefficients`, or
#   by the average of `draws` (select-average.R). With `groups`, a selected term stands for all its group's members.
# - `min_docs` is its default for that argument.
# - `summarise(selection)` gives the lines that print() adds, and `advise(selection)` what to try if it is empty.
# - `describe(selections)` gives a study's methods, as sentences.
# - `plots` is a named list of functions of a selection and `max_terms`. The first is the default.

# A share that is exactly at a limit must meet it, however it was rounded.
rounding_slack <- 1e-9

selection_method <- function(name, call = caller_env()) {
  get(paste0("method_", rlang::arg_match0(name, selection_methods(), "method", error_call = call)))()
}

selection_methods <- function() {
  sub("^method_", "", grep("^method_", names(topenv()), value = TRUE))
}

check_method_arguments <- function(name, given, call = caller_env()) {
  options_of <- function(name) names(formals(selection_method(name)$run))[-1]
  foreign <- setdiff(intersect(given, unlist(lapply(selection_methods(), options_of))), options_of(name))
  refuse_arguments(foreign, name, call)
}

refuse_arguments <- function(foreign, method, call, remedy = NULL) {
  if (length(foreign) > 0) {
    cli::cli_abort(c('{.arg {foreign}} {?does/do} not apply to {.code method = "{method}"}.', i = remedy), call = call)
  }
}

#' A setting or a result of a study's selections: "0.5", or "0.5 for Full, 1 for Reduced"
#' @param value_of Function from a selection to a number.
#' @noRd
for_each_selection <- function(selections, value_of) {
  values <- vapply(selections, function(selection) format(signif(value_of(selection), 3), scientific = FALSE), "")
  if (length(unique(values)) == 1) values[[1]] else toString(paste(values, "for", names(selections)))
}
