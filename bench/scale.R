# Time and peak memory of fitting at 1, 10 and 60 times the paper's 810 admissions, on simulated matrices.
#
#   Rscript bench/scale.R
#
# glmnet is timed on two repeats, and its lambdas there are compared with ours. The table is in vignette("glmnet").

bench <- new.env()
for (file in c("inputs.R", "measure.R")) sys.source(file.path("bench", file), bench)

time_size <- function(rows, vocabulary, bench) {
  for (package in c("cuiselect", "glmnet")) loadNamespace(package)
  options(cli.progress_show_after = Inf)
  set.seed(1)
  input <- bench$concept_input(rows, vocabulary, 140)
  selection <- NULL
  select <- function() selection <<- cuiselect::select_cuis(input$x, input$y, seed = 1, threads = 2)
  ours <- NULL
  memory <- bench$extra_memory(function() ours <<- bench$seconds(select, 1))
  fits <- NULL
  one <- function(r) {
    glmnet::cv.glmnet(input$x, input$y, family = "binomial", alpha = 0.5, foldid = selection$foldid[, r])
  }
  theirs <- 50 * bench$seconds(function() fits <<- parallel::mclapply(1:2, one, mc.cores = 2), 1)
  same <- sum(abs(vapply(fits, `[[`, 0, "lambda.1se") / selection$lambda[1:2] - 1) < 1e-6)
  bayes <- function() cuiselect::select_cuis(input$x, input$y, method = "bayes", seed = 1, threads = 2)
  refit <- function() {
    model <- suppressMessages(cuiselect::refit(selection, input$x, input$y))
    list(cuiselect::odds_ratios(model, threads = 2), cuiselect::evaluate(model, input$x, input$y, threads = 2))
  }
  bench$headed(
    Rows = as.integer(rows), Columns = ncol(input$x), "Non-zero cells" = length(input$x@x),
    "glmnet loop, seconds" = theirs, "`select_cuis()`, seconds" = ours, "Speed-up" = theirs / ours,
    "Same lambda, of 2 repeats" = same, "Added memory, MB" = round(memory),
    "Refit and evaluate, seconds" = bench$seconds(refit, 1), "Bayesian method, seconds" = bench$seconds(bayes, 1)
  )
}

sizes <- Map(function(...) callr::r(time_size, list(..., bench)), c(810, 8100, 50000), c(8000, 22000, 51000))
bench$show_table(do.call(rbind, sizes), "scale")
