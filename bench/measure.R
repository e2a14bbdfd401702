# Timing, memory and tables, for the benchmarks.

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

# A data frame whose names are the headers of a vignette's table.
headed <- function(...) data.frame(..., check.names = FALSE)

with_error <- function(estimate, error, digits) sprintf("%.*f (%.*f)", digits, estimate, digits, error)

# Prints a table in Markdown, ready to paste into its vignette, and saves it in bench/results. Doubles are rounded to
# three significant digits, and a missing value is left blank.
show_table <- function(table, name) {
  cells <- lapply(table, function(column) {
    if (is.double(column)) column <- signif(column, 3)
    ifelse(is.na(column), "", vapply(column, format, "", big.mark = ",", scientific = FALSE))
  })
  numbers <- vapply(cells, function(column) !any(grepl("[[:alpha:]]", column)), NA)
  lines <- c(
    paste("|", paste(names(table), collapse = " | "), "|"),
    paste0("|", paste(ifelse(numbers, "--:", "---"), collapse = "|"), "|"),
    paste("|", do.call(paste, c(unname(cells), sep = " | ")), "|")
  )
  writeLines(c("", lines, ""))
  dir.create("bench/results", showWarnings = FALSE)
  writeLines(lines, file.path("bench/results", paste0(name, ".md")))
}
