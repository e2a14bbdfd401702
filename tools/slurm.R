# Checks the package on the Slurm that tools/slurm.sh has started.
library(cuiselect)
options(cli.progress_show_after = Inf, cuiselect.jobs = 2, future.wait.interval = 0.2)

use_slurm <- function(cpus) {
  future::plan(
    future.batchtools::batchtools_slurm,
    template = system.file("slurm.tmpl", package = "cuiselect"),
    resources = list(cpus = cpus, megabytes = 1000, minutes = 10)
  )
}

on_workers <- function(fun) {
  cuiselect:::over_workers(1:2, fun, threads = 1, label = NULL)
}

report <- function(claim, holds) {
  if (!isTRUE(holds)) stop("Failed: ", claim, call. = FALSE)
  cat("ok:", claim, "\n")
}

data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt", group = "subject_id")
dir.create("mmi")
for (note in 1:4) {
  record <- sprintf('%d|MMI|6.90|Fever|C0015967|[sosy]|["Fever"-tx-1-"fever"-noun-0]|TX|3/5|', note)
  writeLines(record, sprintf("mmi/%d.mmi", note))
}
runs <- list(
  `the paper's selection` = function() select_cuis(data, repeats = 12, seed = 1),
  `stability selection` = function() select_cuis(data, method = "stability", seed = 1),
  `resample_pipeline()` = function() suppressWarnings(resample_pipeline(data, times = 2, repeats = 3, seed = 1)),
  `read_mmi()` = function() read_mmi("mmi")
)
local <- lapply(runs, function(run) run())

for (cpus in 2:1) {
  use_slurm(cpus)
  jobs <- on_workers(function(piece, job) list(id = Sys.getenv("SLURM_JOB_ID"), threads = job$threads))
  report("each piece is a Slurm job", length(setdiff(vapply(jobs, `[[`, "", "id"), "")) == 2)
  report(sprintf("a job with %d CPUs has as many threads", cpus), all(vapply(jobs, `[[`, 0L, "threads") == cpus))
}

for (name in names(runs)) {
  report(paste(name, "is identical to a local run"), identical(runs[[name]](), local[[name]]))
}

cancel_second <- function(piece, job) {
  if (piece == 2) {
    system2("scancel", Sys.getenv("SLURM_JOB_ID"))
    Sys.sleep(60)
  }
}
failure <- tryCatch(on_workers(cancel_second), error = conditionMessage)
report("a cancelled job is an error", grepl("worker was lost", failure[[1]]))
