# How often select_cuis(), at its default threshold, chooses the lambda.1se of tightly converged glmnet.
#
#   Rscript bench/agreement.R [FOLDER] [REPEATS]
#
# The inputs are simulated; FOLDER may hold real ones, as for run.R. REPEATS is 20 an input by default, and nearly all
# the time is glmnet's. The first table has a row for each input, and the second is that of vignette("glmnet").

bench <- new.env()
for (file in c("inputs.R", "measure.R")) sys.source(file.path("bench", file), bench)
arguments <- commandArgs(TRUE)
is_count <- grepl("^[0-9]+$", arguments)
repeats <- as.integer(c(arguments[is_count], 20)[1])

with_copies <- function(input) {
  rows <- c(seq_along(input$y), sample(length(input$y), length(input$y) / 3))
  list(x = input$x[rows, ], y = input$y[rows])
}

with_heavy_tails <- function(input) {
  input$x@x <- ceiling(1 / runif(length(input$x@x)))
  input
}

sources <- c(bench$generated_inputs[c("Paper-sized", "Small", "Strong signal", "Counts")], list(
  "Flat curve" = function() bench$concept_input(400, 3000, 80, effect = 0.6),
  "No signal" = function() bench$concept_input(400, 3000, 80, effect = 0),
  "Rare outcome" = function() bench$concept_input(1000, 3000, 80, prevalence = 0.05),
  "Lasso" = function() c(bench$concept_input(400, 3000, 80), alpha = 1),
  "Copied rows" = function() with_copies(bench$concept_input(300, 3000, 80)),
  "Heavy-tailed counts" = function() with_heavy_tails(bench$concept_input(400, 3000, 80, effect = 2)),
  "Tall" = function() bench$concept_input(1500, 150, 20),
  "Dense" = function() bench$dense_input(150, 500)
))
files <- list.files(arguments[!is_count], "[.]rds$", full.names = TRUE)
sources[bench$input_name(files)] <- lapply(files, function(file) function() readRDS(file))

compare <- function(name) {
  message("Comparing ", name)
  loadNamespace("Matrix")
  set.seed(1)
  input <- sources[[name]]()
  alpha <- c(input$alpha, 0.5)[1]
  select <- function(vectors) {
    withr::local_options(cuiselect.vectors = vectors, cli.progress_show_after = Inf)
    cuiselect::select_cuis(input$x, input$y, alpha = alpha, repeats = repeats, seed = 1)
  }
  ours <- select("avx512")
  chosen <- function(...) {
    unlist(parallel::mclapply(seq_len(repeats), mc.cores = 2, function(r) {
      fit <- glmnet::cv.glmnet(input$x, input$y, family = "binomial", alpha = alpha, foldid = ours$foldid[, r], ...)
      fit$lambda.1se
    }))
  }
  tight <- chosen(thresh = 1e-12, maxit = 1e7)
  same <- function(a, b) sum(abs(a / b - 1) < 1e-6)
  bench$headed(
    Inputs = name, Repeats = repeats, "`select_cuis()` agrees" = same(ours$lambda, tight),
    "glmnet at its default threshold agrees" = same(chosen(), tight),
    "Portable and AVX-512 code agree with each other" = same(ours$lambda, select("portable")$lambda)
  )
}

counts <- do.call(rbind, lapply(names(sources), compare))
bench$show_table(counts, "agreement-by-input")

total <- function(label, inputs) bench$headed(Inputs = label, lapply(counts[counts$Inputs %in% inputs, -1], sum))
real <- bench$input_name(files)
ordinary <- setdiff(names(sources), c(real, "Copied rows", "Lasso"))
bench$show_table(rbind(
  total(sprintf("%d real inputs", length(real)), real),
  total(sprintf("%d simulated inputs", length(ordinary)), ordinary),
  total("A simulated input with copied rows", "Copied rows"),
  total("All of the above, at `alpha = 0.5`", setdiff(names(sources), "Lasso")),
  total("A simulated input under the lasso", "Lasso")
), "agreement")
