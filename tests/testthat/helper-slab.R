# The spike-and-slab posterior of a few columns by sums over a grid, written from the model's description alone.
# `x` is in the prior's units, and its last `fixed` columns are always in the model.
# Gives each candidate's inclusion probability, and each row's mean probability.
integrate_slab <- function(x, y, weights = rep(1, length(y)), fixed = 0) {
  candidates <- ncol(x) - fixed
  key <- do.call(paste, as.data.frame(x))
  distinct <- scale(x[!duplicated(key), , drop = FALSE], colMeans(x), FALSE)
  events <- rowsum(weights * y, key, reorder = FALSE)[, 1]
  totals <- rowsum(weights, key, reorder = FALSE)[, 1]
  step <- 0.4
  taus <- exp(seq(-2, 2, 0.4))
  tau_mass <- dnorm(log(taus), 0, 0.5) / sum(dnorm(log(taus), 0, 0.5))
  values <- seq(-6, 6, step)
  slab <- outer(values, taus, function(value, tau) dt(value / tau, 4) / tau * step)

  models <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), candidates)))
  sums <- apply(models, 1, function(has) {
    columns <- c(which(has), candidates + seq_len(fixed))
    grid <- as.matrix(expand.grid(c(list(0), rep(list(seq_along(values)), length(columns)))))[, -1, drop = FALSE]
    beta <- matrix(values[grid], nrow(grid))
    by_tau <- Reduce(function(product, k) product * slab[grid[, k], ], seq_len(sum(has)), matrix(1, nrow(grid), 11))
    prior <- as.vector(by_tau %*% tau_mass) * beta(1 + sum(has), 4 + candidates - sum(has))
    for (k in sum(has) + seq_len(fixed)) prior <- prior * dnorm(beta[, k], 0, 5)
    link <- beta %*% t(distinct[, columns, drop = FALSE])
    rowSums(sapply(seq(-2.4, 2.4, 0.3), function(intercept) {
      p <- plogis(link + intercept)
      mass <- prior * exp(as.vector((link + intercept) %*% events + log1p(-pmin(p, 1 - 1e-16)) %*% totals))
      c(sum(mass), mass %*% p)
    }))
  })
  list(
    inclusion = as.vector(sums[1, ] %*% models) / sum(sums[1, ]),
    probability = (rowSums(sums)[-1] / sum(sums[1, ]))[match(key, unique(key))]
  )
}

in_prior_units <- function(x) {
  apply(x, 2, function(value) {
    rarer <- min(mean(value != 0), 0.5)
    if (all(value %in% 0:1)) value else value / sqrt(mean((value - mean(value))^2) / (rarer * (1 - rarer)))
  })
}

select_bayes <- function(...) {
  select_cuis(..., method = "bayes", seed = 1)
}

# C1 and C2 matter, and C3 and C4 are near-duplicates of C1. `lengths` makes some notes longer than others.
duplicated_example <- function(n = 600, lengths = rep(1, n), effects = c(2, -1.5), seed = 1) {
  withr::local_seed(seed)
  x <- matrix(rbinom(n * 60, 1, 0.2 * lengths), n, dimnames = list(NULL, paste0("C", 1:60)))
  for (j in 3:4) x[, j] <- replace(x[, 1], sample(n, n / 50), 0:1)
  list(x = x, y = rbinom(n, 1, plogis(-0.3 + x[, 1:2] %*% effects)))
}
