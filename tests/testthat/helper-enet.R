toy_problem <- function() {
  withr::local_seed(1)
  x <- matrix(rbinom(83 * 120, 1, 0.15), 83, 120, dimnames = list(NULL, sprintf("x%03d", 1:120)))
  y <- rbinom(83, 1, plogis(-1 + 3 * x[, 1] + 3 * x[, 2] - 2 * x[, 3]))
  list(x = x, sparse = as_sparse(x * 1), y = y)
}

# Long-tailed 0/1 columns, the first few of which carry signal.
concept_problem <- function(seed, n = 200, p = 600, effect = 1.5, base = 0) {
  withr::local_seed(seed)
  share <- pmin(0.45, 6 / (seq_len(p) + 5)^1.1)
  x <- matrix(rbinom(n * p, 1, pmin(1, outer(rlnorm(n, 0, 0.3), share))), n, dimnames = list(NULL, paste0("c", 1:p)))
  list(x = as_sparse(x * 1), y = rbinom(n, 1, plogis(base + x[, 1:6] %*% (effect * c(1, -1, 1, -1, 1, -1)))))
}

# Arguments for both enet() and glmnet(), of a random shape and with random options.
random_arguments <- function(seed) {
  withr::local_seed(seed)
  maybe <- function(value, chance = 0.3) if (runif(1) < chance) value
  n <- sample(50:110, 1)
  p <- sample(c(2:12, 40, 130), 1, prob = c(rep(1, 11), 5, 5))
  column <- function(kind) {
    switch(kind,
      rbinom(n, 1, 0.25),
      rbinom(n, 1, 0.8),
      rpois(n, 0.4),
      rnorm(n, sample(c(0, 3), 1), sample(c(0.3, 1, 4), 1))
    )
  }
  x <- vapply(sample(sample(4, 2, TRUE), p, TRUE), column, numeric(n))
  y <- rbinom(n, 1, plogis(scale(x[, 1]) - scale(x[, 2]) / 2))
  x <- cbind(x, maybe(0))
  p <- ncol(x)
  Filter(Negate(is.null), list(
    x = if (runif(1) < 0.5) as_sparse(x) else x,
    y = maybe(cbind(rpois(n, 1) + 1 - y, rpois(n, 1) + y), 0.15) %||% y,
    family = "binomial", alpha = sample(c(0, 0.2, 0.5, 0.9, 1), 1), nlambda = 20, lambda.min.ratio = 0.03,
    weights = maybe(runif(n, 0.3, 3)), offset = maybe(rnorm(n, 0, 0.5)),
    penalty.factor = maybe(c(sample(0:1, 1), runif(p - 1, 0.3, 2))), exclude = if (p > 4) maybe(3),
    lower.limits = maybe(sample(c(0, -0.2), 1), 0.2), upper.limits = maybe(runif(p, 0.1, 2), 0.2),
    standardize = maybe(FALSE), intercept = maybe(FALSE, 0.2)
  ))
}

# glmnet 5 warns, once, about passing `thresh` the way that glmnet 4 needs.
tight_glmnet <- function(arguments, fit = glmnet::glmnet) {
  suppressWarnings(do.call(fit, c(arguments, list(thresh = 1e-14, maxit = 1e6))))
}

# The largest violation of the optimality conditions along a path, in units of the gradient.
kkt_violation <- function(fit, arguments) {
  x <- as.matrix(arguments$x)
  y <- arguments$y
  w <- (arguments$weights %||% rep(1, nrow(x))) * if (is.matrix(y)) rowSums(y) else 1
  w <- w / sum(w)
  y <- if (is.matrix(y)) y[, 2] / rowSums(y) else y
  spread <- sqrt(colSums(w * sweep(x, 2, colSums(w * x))^2))
  usable <- spread > 1e-12 & !seq_len(ncol(x)) %in% arguments$exclude
  s <- if (isFALSE(arguments$standardize)) rep(1, ncol(x)) else spread
  v <- replace(arguments$penalty.factor %||% rep(1, ncol(x)), arguments$exclude, 1)
  v <- v / mean(v)
  beta <- as.matrix(fit$beta)
  fit <- unclass(fit)
  stopifnot(length(fit$lambda) > 1)
  max(vapply(seq_along(fit$lambda)[-1], function(k) {
    b <- beta[, k]
    residual <- w * (y - plogis(fit$a0[k] + as.vector(x %*% b) + (arguments$offset %||% 0)))
    pull <- colSums(x * residual) - fit$lambda[k] * v * (1 - arguments$alpha) * s^2 * b
    lasso <- fit$lambda[k] * v * arguments$alpha * s
    up <- (pull - ifelse(b < 0, -lasso, lasso)) * (b < (arguments$upper.limits %||% Inf) - 1e-12)
    down <- (ifelse(b > 0, lasso, -lasso) - pull) * (b > (arguments$lower.limits %||% -Inf) + 1e-12)
    max(up[usable], down[usable], if (!isFALSE(arguments$intercept)) abs(sum(residual)))
  }, 0))
}

# Asking for a kernel that this processor lacks would run a narrower one again. tests/core checks that the rest differ.
for_each_kernel <- function(test) {
  for (kernel in c("portable", "avx2", "avx512")[seq_len(cpp_kernel_count())]) {
    withr::with_options(list(cuiselect.vectors = kernel, cuiselect.portable = NULL), test())
  }
}

# What `fit()` gives under each kernel. Kernels that agree to the last bit need only one comparison with an oracle.
kernel_results <- function(fit) {
  results <- list()
  for_each_kernel(function() results <<- c(results, list(fit())))
  results[!vapply(seq_along(results), function(k) k > 1 && identical(results[[k]], results[[k - 1]]), NA)]
}
