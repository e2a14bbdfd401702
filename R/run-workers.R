# Where work runs: on threads in this process, or on the workers of the user's future plan.

default_threads <- function() {
  getOption("cuiselect.threads", parallelly::availableCores())
}

#' What `run_job()` in C++ needs to know
#' @param threads Whole number.
#' @param label String for the progress bar, which lasts as long as the calling function; `NULL` for no bar.
#' @noRd
new_job <- function(threads, label = NULL, call = caller_env()) {
  check_threads(threads, call)
  progress <- function(fraction) NULL
  if (!is.null(label)) {
    bar <- cli::cli_progress_bar(label, total = 1000, auto_terminate = FALSE, .envir = caller_env())
    progress <- function(fraction) cli::cli_progress_update(id = bar, set = floor(1000 * fraction))
  }
  # A fork's siblings have the other cores.
  list(threads = if (parallelly::isForkedChild()) 1L else as.integer(threads), progress = progress)
}

#' Apply `fun` to consecutive pieces of `items`
#'
#' With no future plan there is one piece, run here. Pieces are cut at multiples of `grain`, so that a function which
#' batches its items gives the same results however they are spread.
#' @param items A vector or list. Only its piece, and `...`, are sent to a worker.
#' @param fun A function of this package (so that no environment travels with it), called as `fun(piece, ..., job)`.
#' @param threads Whole number: threads in this process. A worker uses those that it was allotted.
#' @param label String for the progress bar.
#' @param grain Whole number.
#' @return A list of `fun`'s results, in order.
#' @noRd
over_workers <- function(items, fun, ..., threads, label, grain = 1, call = caller_env()) {
  job <- new_job(threads, label, call = call)
  count <- min(planned_pieces(), ceiling(length(items) / grain))
  if (count == 0) {
    return(list(fun(items, ..., job = job)))
  }
  block <- (seq_along(items) - 1) %/% grain
  pieces <- unname(split(items, (block * count) %/% (max(block) + 1)))
  run_futures(pieces, fun, list(...), job$progress, call)
}

# A fork must have enough items to be worth starting. Progress shows only between rounds of forks.
fewest_per_process <- 8
items_per_round <- 200
most_rounds <- 20

#' Like `over_workers()`, for a `fun` written in R, which threads cannot run. With no plan, it forks where that is safe.
#' @noRd
over_processes <- function(items, fun, ..., threads, label, call = caller_env()) {
  processes <- min(new_job(threads, call = call)$threads, length(items) %/% fewest_per_process)
  if (processes < 2 || planned_pieces() > 0 || !parallelly::supportsMulticore()) {
    return(over_workers(items, fun, ..., threads = 1, label = label, call = call))
  }
  job <- new_job(1, label)
  rounds <- min(most_rounds, ceiling(length(items) / (items_per_round * processes)))
  pieces <- unname(split(items, cut(seq_along(items), rounds * processes)))
  results <- list()
  for (round in split(pieces, (seq_along(pieces) - 1) %/% processes)) {
    found <- parallel::mclapply(round, fun, ..., job = new_job(1), mc.cores = processes, mc.set.seed = FALSE)
    if (!all(vapply(found, is.list, NA))) {
      cli::cli_abort("A process failed, perhaps for lack of memory. Try {.code threads = 1}.", call = call)
    }
    results <- c(results, found)
    job$progress(length(results) / length(pieces))
  }
  results
}

default_pieces <- 20

# Zero means that there is no plan.
planned_pieces <- function() {
  if (!isNamespaceLoaded("future") || parallelly::isForkedChild() || inherits(future::plan(), "sequential")) {
    return(0)
  }
  workers <- future::nbrOfWorkers()
  getOption("cuiselect.jobs", max(default_pieces, workers[is.finite(workers)]))
}

# Options that change results, and so must be the same on every worker.
shared_options <- function() {
  lapply(rlang::set_names(c("cuiselect.portable", "cuiselect.vectors", "cuiselect.whole_paths")), getOption)
}

run_piece <- function(fun, piece, arguments, shared) {
  withr::local_options(shared)
  do.call(fun, c(list(piece), arguments, list(job = new_job(default_threads()))), quote = TRUE)
}

start_future <- function(piece, fun, arguments) {
  # The default cap on exported data is below the size of a hospital's matrix.
  withr::local_options(future.globals.maxSize = getOption("future.globals.maxSize", Inf))
  # Pieces bring their own folds or seeds, so future has no random numbers to provide or to check.
  future::future(
    quote(run_piece(fun, piece, arguments, shared)),
    substitute = FALSE, envir = baseenv(), seed = NULL,
    globals = list(run_piece = run_piece, fun = fun, piece = piece, arguments = arguments, shared = shared_options())
  )
}

# Results are taken in order, so that the error reported does not depend on which worker is quicker.
run_futures <- function(pieces, fun, arguments, progress, call) {
  # Some backends draw random numbers for their own names.
  withr::local_preserve_seed()
  pending <- list()
  results <- list()
  withr::defer(cancel_futures(pending))
  collect_next <- function() {
    results <<- c(results, list(future::value(pending[[1]])))
    pending <<- pending[-1]
    progress(length(results) / length(pieces))
  }
  tryCatch(
    {
      for (piece in pieces) {
        pending <- c(pending, list(start_future(piece, fun, arguments)))
        while (length(pending) > 0 && future::resolved(pending[[1]])) collect_next()
      }
      while (length(pending) > 0) collect_next()
    },
    FutureError = function(error) {
      cli::cli_abort(c(
        "A worker was lost or could not start, so there is no result.",
        i = "Check the workers' memory and time limits, set the plan again and rerun."
      ), parent = error, call = call)
    }
  )
  results
}

# After an error or Ctrl-C, frees the workers. Older versions of future cannot, and let the pieces finish.
cancel_futures <- function(futures) {
  if ("cancel" %in% getNamespaceExports("future")) {
    # A lost worker cannot be reached, and that must not hide the first error.
    for (future in futures) try(getExportedValue("future", "cancel")(future), silent = TRUE)
  }
}
