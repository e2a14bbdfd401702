#' @section Options:
#' * `cuiselect.threads`: the default number of threads. Unset, it is [parallelly::availableCores()].
#' * `cuiselect.jobs`: the most pieces that work is cut into under a [future::plan()]. Unset, it is 20, or the number
#'   of workers if that is finite and larger.
#' * `cuiselect.whole_paths`: if `TRUE`, [select_cuis()] solves every fold at every lambda, in place of searching for
#'   the lambda that it needs. That is slower; see `vignette("glmnet")`.
#' * `cuiselect.vectors`: the widest instructions that the elastic net may use, if the processor has them: `"avx512"`
#'   (the default), `"avx2"` or `"portable"`. Setting `cuiselect.portable = TRUE` is the same as choosing `"portable"`.
#'
#' @section Intended use:
#' cuiselect is a research tool. It is not for decisions about a patient's care.
#' @keywords internal
#' @useDynLib cuiselect, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom rlang .data %||% caller_arg caller_env
#' @importClassesFrom Matrix dgCMatrix
"_PACKAGE"

#' @importFrom generics refit
#' @export
generics::refit

#' @importFrom generics evaluate
#' @export
generics::evaluate

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot
