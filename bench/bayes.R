# Times `select_cuis(method = "bayes")` beside the paper's rule and varbvs, and as the rows grow.
#
#   Rscript bench/bayes.R [FILE.rds ...]   # a file holds list(x, y); 567 of its rows are used
#
# Times are in seconds on two cores, and ours are medians over five seeds. varbvs, which fits a variational
# approximation, has its defaults and the same candidates. It uses one core, so `ratio` compares it with our one thread.

library(cuiselect)
bench <- new.env()
for (file in c("inputs.R", "measure.R")) sys.source(file.path("bench", file), bench)
options(cuiselect.threads = 2, cli.progress_show_after = Inf)

time_bayes <- function(input, seeds = 1:5, threads = 2) {
  runs <- sapply(seeds, function(seed) {
    took <- system.time(fit <- select_cuis(input$x, input$y, method = "bayes", seed = seed, threads = threads))
    c(seconds = took[["elapsed"]], terms = mean(fit$trace$size), unlist(fit$convergence[c("sweeps", "converged")]))
  })
  c(apply(runs[1:3, , drop = FALSE], 1, median), converged = mean(runs[4, ]))
}

beside_peers <- function(source) {
  input <- bench$load_input(source)
  if (file.exists(source)) {
    rows <- sample(length(input$y), 567)
    input <- list(x = input$x[rows, ], y = input$y[rows])
  }
  candidates <- as.matrix(input$x[, Matrix::colSums(input$x != 0) >= 5])
  peer <- bench$seconds(function() varbvs::varbvs(candidates, NULL, input$y, "binomial", verbose = FALSE), 1)
  alone <- time_bayes(input, 1:3, threads = 1)[["seconds"]]
  data.frame(
    input = basename(source), t(time_bayes(input)),
    paper = bench$seconds(function() select_cuis(input$x, input$y, seed = 1)),
    one_thread = alone, varbvs = peer, ratio = peer / alone
  )
}

sources <- c("paper-sized", "weak signal", "strong signal", "rare outcome", "counts", "dense, tall", commandArgs(TRUE))
bench$save_result(do.call(rbind, lapply(sources, beside_peers)), "bayes")

by_size <- lapply(c(500, 5000, 50000), function(rows) {
  set.seed(1)
  input <- bench$concept_input(rows, 20000, 150)
  run <- time_bayes(input, 1)
  cells <- length(input$x@x)
  data.frame(rows, cells, t(run), microseconds_a_cell = 1e6 * run[["seconds"]] / cells)
})
bench$save_result(do.call(rbind, by_size), "bayes-size")
