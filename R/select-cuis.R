#' Select the concepts that predict an outcome
#'
#' By default this follows the procedure of Buckland, Hogan and Chen (2020): repeat a 10-fold cross-validated elastic
#' net 100 times, and keep the concepts that are non-zero at `lambda.1se` every time. After the same `set.seed()` it has
#' the folds of `replicate(100, cv.glmnet(...))`.
#'
#' That rule selects many false concepts. For a new study, `method = "bayes"` gives a short list and calibrated
#' predictions; `method = "stability"` has an error bound. `vignette("methods")` says which to use when.
#'
#' A `cui_data`'s groups and copied notes stay in one fold, and its sampling weights are used. A bare matrix has
#' glmnet's folds. The selection remembers its training rows, by fingerprints from which no id can be recovered, so that
#' [refit()] and [evaluate()][evaluate.cui_model()] can refuse to treat them as held out.
#'
#' @section Scaling:
#' A column's penalty is in proportion to its standard deviation (`scaling = "sd"`, as in glmnet), to the square root of
#' that (`"sqrt"`), or to neither (`"none"`). The default is `"sd"`, the only one unaffected by the columns' units. The
#' others favour common concepts, so stability selection can exceed its bound with them.
#'
#' @param x A split (only its training rows are used), a [cui_data()], or a dense or sparse matrix.
#' @param y The outcome, only for a matrix: 0/1, logical, yes/no, case/control, or any two labels with `event`.
#' @param method String: `"paper"`, `"bayes"` or `"stability"`.
#' @param alpha Number from 0 (ridge) to 1 (lasso). With the paper's method, several are tried on the same folds, and
#'   the one with the best mean cross-validated loss at `lambda.min` is used.
#' @param repeats,nfolds Whole numbers, for the paper's method: how many times to cross-validate, and in how many folds.
#' @param weighting String: `"binary"`, `"count"` or `"tfidf"`; see [cui_matrix()]. By default concepts are binary and
#'   a matrix is taken as it is.
#' @param min_docs Whole number: the fewest training rows that a concept must occur in. The default is 5 for the
#'   Bayesian method, and otherwise 1.
#' @param ... The method's own options, which its section lists; and for the elastic net, `scaling` and the arguments of
#'   [enet()], such as `penalty.factor` or `thresh`. Sampling weights belong in [cui_data()], where they reach the test
#'   rows too. `weights` given here reach only the selection and its [refit()], and an `offset` only the selection.
#' @param penalize_covariates Flag: must covariates earn their place, as concepts do? If `FALSE`, they are not penalised
#'   and are always selected.
#' @param event The label of the event in `y`.
#' @param group Vector, only for a matrix: rows with the same value stay in one fold or half.
#' @param seed Whole number that fixes the random draws and leaves R's random stream as it was; `NULL` to draw from that
#'   stream.
#' @param threads Whole number: how many threads to use. The default is the option `cuiselect.threads`, or else every
#'   available core. Under a [future::plan()], the work is spread over its workers. The result is the same with any
#'   threads or workers.
#' @return A `cui_selection`, which holds no ids or text:
#'   * `selected`: the selected columns' names. There may be none. The Bayesian method gives each selected finding's
#'     lead.
#'   * `frequency`: for every column, the share of repeats or halves that kept it, or its inclusion probability.
#'   * `groups`: a row for each candidate `term`, with its finding's `lead`, its `correlation` with that, the finding's
#'     `probability` and whether it is `selected` (the Bayesian method).
#'   * `convergence`: the `sweeps`, Monte Carlo `error` and `rhat`, and whether the chains `converged` (the Bayesian
#'     method).
#'   * `lambda`: the lambda chosen in each repeat (the paper's method).
#'   * `foldid`: each row's fold in each repeat, or its half in each pair of stability selection.
#'   * `settings`: every setting that can change the result, including the `q`, `cutoff` and `pfer` that stability
#'     selection worked out.
#'   * `tuning`: a row for each `alpha` (the paper's method).
#' @references Buckland RS, Hogan JW, Chen ES (2020). Selection of clinical text features for classifying suicide
#'   attempts. *AMIA Annual Symposium Proceedings*, 273-282.
#'
#'   Shah RD, Samworth RJ (2013). Variable selection with error control: another look at stability selection.
#'   *Journal of the Royal Statistical Society B*, 75, 55-80.
#' @seealso [refit()], [triggers()], [autoplot.cui_selection()]
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id"
#' )
#' split <- split_data(data, seed = 1)
#' select_cuis(split, seed = 1, threads = 2)
#' select_cuis(split, method = "bayes", seed = 1, threads = 2)
#' select_cuis(split, method = "stability", seed = 1, threads = 2)
#' @export
select_cuis <- function(x, y = NULL, method = "paper", alpha = 0.5, repeats = 100, nfolds = 10, weighting = NULL,
                        min_docs = NULL, ..., penalize_covariates = FALSE, event = NULL, group = NULL, seed = NULL,
                        threads = default_threads()) {
  chosen <- selection_method(method)
  min_docs <- min_docs %||% chosen$min_docs
  given <- names(match.call())
  check_method_arguments(method, given)
  rows <- with_group(as_rows(x, y, event = event), group)
  if (inherits(x, "cui_data") && !"foldid" %in% given) {
    inform_of_copies(rows$copied, "folds")
  }
  input <- model_input(rows, weighting, min_docs, penalize_covariates)
  task <- list(input = input, rows = rows, given = given, threads = threads, call = rlang::current_env())
  options <- list(alpha = alpha, repeats = repeats, nfolds = nfolds)
  options <- c(options[names(options) %in% names(formals(chosen$run))], list(...))
  found <- with_optional_seed(seed, rlang::inject(chosen$run(task, !!!options)))

  found$settings <- c(found$settings, list(
    weighting = input$features$weighting, min_docs = min_docs, penalize_covariates = penalize_covariates,
    by_group = isTRUE(rows$has_patients), by_copies = isTRUE(rows$copied > 0), seed = seed, rng = RNGkind(),
    version = getNamespaceVersion("cuiselect")[[1]]
  ))
  found$features <- found$features %||% input$features
  new_result(c(found, list(
    method = method, event = rows$event, n = length(rows$y), events = sum(rows$y),
    recipe = selection_recipe(options[names(options) %in% given], rows, list(
      method = method, weighting = weighting, min_docs = min_docs, penalize_covariates = penalize_covariates
    )),
    memories = list(remember_rows(rows, input$features))
  )), "cui_selection")
}

#' What is needed to select again on some of the rows
#' @return A list: the `options`, and the names of those that are `lost`. A function would bring its frame, and ids.
#' @noRd
selection_recipe <- function(given, rows, settings) {
  given <- drop_nulls(given[names(given) != "foldid"])
  is_lost <- names(given) %in% c("weights", "offset") | vapply(given, is.function, NA)
  lost <- c(names(given)[is_lost], if (is.null(rows$concepts) && !is.null(rows$group)) "group")
  list(options = c(settings, given[!is_lost]), lost = lost)
}

with_group <- function(rows, group, call = caller_env()) {
  if (is.null(group)) {
    return(rows)
  }
  if (!is.null(rows$concepts)) {
    cli::cli_abort("{.arg group} is only for a matrix; give it to {.fn cui_data}.", call = call)
  }
  codes <- group_codes(group, length(rows$y), call)
  c(rows, list(group = codes, patient = codes, has_patients = TRUE))
}
