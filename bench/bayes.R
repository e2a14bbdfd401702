# Times `select_cuis(method = "bayes")` beside varbvs. The table is in vignette("methods").
#
#   Rscript bench/bayes.R [FILE.rds ...]   # a file holds list(x, y); 567 of its rows are used
#
# It needs the varbvs package.
#
# Our times are medians over three seeds. varbvs, which fits a variational approximation, has its defaults and the same
# candidates. It uses one core, so the speed-up compares it with our one thread.

library(cuiselect)
bench <- new.env()
for (file in c("inputs.R", "measure.R")) sys.source(file.path("bench", file), bench)
options(cuiselect.threads = 2, cli.progress_show_after = Inf)

time_bayes <- function(input, threads) {
  runs <- sapply(1:3, function(seed) {
    took <- system.time(fit <- select_cuis(input$x, input$y, method = "bayes", seed = seed, threads = threads))
    if (!fit$convergence$converged) message("The chains of seed ", seed, " did not converge.")
    c(seconds = took[["elapsed"]], terms = mean(fit$trace$size), sweeps = fit$convergence$sweeps)
  })
  as.list(apply(runs, 1, median))
}

beside_peers <- function(source) {
  input <- bench$load_input(source)
  if (file.exists(source)) {
    rows <- sample(length(input$y), 567)
    input <- list(x = input$x[rows, ], y = input$y[rows])
  }
  candidates <- as.matrix(input$x[, Matrix::colSums(input$x != 0) >= 5])
  peer <- bench$seconds(function() varbvs::varbvs(candidates, NULL, input$y, "binomial", verbose = FALSE), 1)
  alone <- time_bayes(input, threads = 1)$seconds
  both <- time_bayes(input, threads = 2)
  bench$headed(
    Input = bench$input_name(source), "Terms in an average model" = round(both$terms), Sweeps = both$sweeps,
    "Two threads, seconds" = both$seconds, "One thread, seconds" = alone, "varbvs, seconds" = peer,
    "Speed-up over varbvs" = peer / alone
  )
}

sources <- c("Paper-sized", "Weak signal", "Strong signal", "Dense, tall", commandArgs(TRUE))
bench$show_table(do.call(rbind, lapply(sources, beside_peers)), "bayes")
