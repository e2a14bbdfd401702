# Simulated inputs for the benchmarks. None is patient data.

# Notes of varying length draw concepts from a long-tailed vocabulary. A few fairly common concepts set the outcome.
concept_input <- function(rows, vocabulary, per_row, effect = 1.3, prevalence = 0.45, counts = FALSE, tail = 1.5) {
  popularity <- (seq_len(vocabulary) + 30)^-tail
  sizes <- rpois(rows, rlnorm(rows, log(per_row * 1.3), 0.4))
  concept <- sample.int(vocabulary, sum(sizes), TRUE, popularity)
  x <- Matrix::sparseMatrix(rep(seq_len(rows), sizes), concept, x = 1, dims = c(rows, vocabulary))
  x <- x[, diff(x@p) > 0]
  colnames(x) <- sprintf("S%06d", seq_len(ncol(x)))
  link <- as.vector((x[, sample(20:120, 18)] > 0) %*% rep_len(c(effect, -effect), 18))
  shift <- uniroot(function(b) mean(plogis(link + b)) - prevalence, c(-20, 20))$root
  x@x <- if (counts) x@x + rgeom(length(x@x), 0.7) else rep(1, length(x@x))
  list(x = x, y = rbinom(rows, 1, plogis(link + shift)))
}

# Normal columns that share one factor, for a correlation of 0.2.
dense_input <- function(rows, columns) {
  x <- matrix(rnorm(rows * columns), rows) + 0.5 * rnorm(rows)
  list(x = x, y = rbinom(rows, 1, plogis(x[, 1:10] %*% rep(c(0.7, -0.7), 5))))
}

generated_inputs <- list(
  "Paper-sized" = function() concept_input(567, 8000, 150),
  "Small" = function() concept_input(200, 1500, 60),
  "Weak signal" = function() concept_input(567, 8000, 150, effect = 0.4),
  "Strong signal" = function() concept_input(567, 8000, 150, effect = 3),
  "Rare outcome" = function() concept_input(2000, 8000, 150, prevalence = 0.04),
  "Counts" = function() concept_input(567, 8000, 150, counts = TRUE),
  "Tall" = function() concept_input(5000, 400, 30),
  "Dense, wide" = function() dense_input(300, 3000),
  "Dense, tall" = function() dense_input(3000, 150)
)

input_name <- function(source) sub("[.]rds$", "", basename(source))

# `source` is a name above, or the path of an .rds file that holds list(x, y).
load_input <- function(source) {
  loadNamespace("Matrix")
  set.seed(1)
  if (source %in% names(generated_inputs)) generated_inputs[[source]]() else readRDS(source)
}
