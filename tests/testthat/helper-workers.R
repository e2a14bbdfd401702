# Sets a future plan until the calling test ends.
local_plan <- function(strategy, ..., frame = parent.frame()) {
  future::plan(strategy, ...)
  withr::defer(future::plan(future::sequential), frame)
}

# Workers are slow to start, so tests that do them no harm share two.
local_shared_workers <- local({
  cluster <- NULL
  function(frame = parent.frame()) {
    skip_if_not_installed("future")
    if (is.null(cluster)) {
      cluster <<- parallelly::makeClusterPSOCK(2, rscript_libs = .libPaths())
      withr::defer(parallel::stopCluster(cluster), testthat::teardown_env())
      parallel::clusterCall(cluster, options, cuiselect.threads = 1)
    }
    local_plan(future::cluster, workers = cluster, frame = frame)
  }
})

# One result of each function that spreads its work. `folder` holds MMI files.
spread_results <- function(data, folder) {
  list(
    paper = select_cuis(data, repeats = 10, seed = 1),
    stability = select_cuis(data, method = "stability", pairs = 20, seed = 1),
    bayes = select_cuis(data, method = "bayes", seed = 1),
    resamples = suppressWarnings(resample_pipeline(data, times = 2, repeats = 2, seed = 1)),
    mentions = suppressMessages(read_mmi(folder))
  )
}

# `fun` without the test's variables, which would travel with it.
standalone <- function(fun) {
  rlang::set_env(fun, baseenv())
}
