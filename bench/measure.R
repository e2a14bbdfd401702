# Timing and memory, for the benchmarks.

# The quickest of several runs; a run of over five seconds is not repeated.
seconds <- function(run, times = 3) {
  best <- Inf
  for (i in seq_len(times)) {
    gc()
    start <- Sys.time()
    run()
    best <- min(best, as.numeric(Sys.time() - start, units = "secs"))
    if (best > 5) break
  }
  best
}

# How far the process's memory rises above its level now while `run` runs, in MB. It needs Linux.
extra_memory <- function(run) {
  if (!file.exists("/proc/self/clear_refs")) {
    run()
    return(NA)
  }
  level <- function(name) as.numeric(gsub("\\D", "", grep(name, readLines("/proc/self/status"), value = TRUE))) / 1024
  gc()
  cat("5", file = "/proc/self/clear_refs")
  before <- level("^VmRSS")
  run()
  level("^VmHWM") - before
}

# The time of 100 cv.glmnet() calls on two cores. They are independent, so a few are timed and scaled.
glmnet_loop_seconds <- function(input, timed, times = 2) {
  folds <- replicate(timed, sample(rep_len(1:10, length(input$y))), simplify = FALSE)
  one <- function(fold) glmnet::cv.glmnet(input$x, input$y, family = "binomial", alpha = 0.5, foldid = fold)$index
  100 / timed * seconds(function() parallel::mclapply(folds, one, mc.cores = 2), times)
}

save_result <- function(table, name) {
  numeric <- vapply(table, is.double, NA)
  table[numeric] <- lapply(table[numeric], signif, 3)
  print(table, row.names = FALSE, width = 160)
  dir.create("bench/results", showWarnings = FALSE)
  utils::write.csv(table, file.path("bench/results", paste0(name, ".csv")), row.names = FALSE)
}
