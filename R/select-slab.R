# Running the spike-and-slab sampler until its chains agree. The model is stated in src/core/slab/chain.h.

# The least correlation at which the sampler hands a coefficient over, and at which concepts are one finding.
neighbour_correlation <- 0.5
finding_correlation <- 0.7

# A template's hundred concepts would otherwise be a hundred chances to be in the model.
most_rivals <- 5

# A run doubles from the first length to the last, until its Monte Carlo error and R-hat are as wanted.
first_sweeps <- 1000
most_sweeps <- 32000
wanted_error <- 0.03
wanted_rhat <- 1.05

# The most draws that a chain of the user's own length keeps, and that its trace shows.
most_draws <- 5000
most_traced <- 200

#' @param x A dgCMatrix with column names and no stored zeros.
#' @param is_candidate,is_concept Logical vectors: which columns may be left out, and which may form findings.
#' @return A list for `cpp_slab_sample()`, with the `terms` of its `x` (candidates first) and their `close` pairs.
#' @noRd
slab_problem <- function(x, y, weights, is_candidate, is_concept, threads, call) {
  sizes <- diff(x@p)
  varies <- sizes > 0
  for (j in which(sizes == nrow(x))) varies[j] <- any(dense_column(x, j) != x@x[x@p[j] + 1])
  candidates <- which(is_candidate & varies)
  columns <- c(candidates, which(!is_candidate & varies))
  terms <- colnames(x)[columns]
  dimnames(x) <- list(NULL, NULL)
  pairs <- correlated_pairs(x[, candidates, drop = FALSE], neighbour_correlation, threads, call)
  is_concept <- is_concept[candidates]
  is_close <- pairs$correlation >= finding_correlation - rounding_slack
  close <- pairs[is_close & is_concept[pairs$first] & is_concept[pairs$second], ]
  rivals <- 1 + tabulate(c(close$first, close$second), length(candidates))
  list(
    x = x[, columns, drop = FALSE], y = y, weights = weights, pairs = pairs, shares = pmin(1, most_rivals / rivals),
    # About 20 terms are expected, and at most a fifth of a few candidates.
    sparsity = max(length(candidates) / 20, 4), terms = terms, close = close
  )
}

#' @param sweeps Whole number, or `NULL` to go on until the chains agree.
#' @return A list: `draws` (a dgCMatrix of terms by draws, chain after chain), `groups`, `convergence` and `trace`.
#' @noRd
sample_slab <- function(problem, chains, sweeps, threads, call) {
  states <- lapply(seq_len(chains), function(chain) list(random = as.raw(sample.int(256, 8, TRUE) - 1)))
  thin <- if (is.null(sweeps)) 2 else ceiling(sweeps / most_draws)
  more <- sweeps %||% first_sweeps
  done <- 0
  kept <- NULL
  repeat {
    found <- unlist(recursive = FALSE, over_workers(
      states, cpp_slab_sample,
      problem = problem[setdiff(names(problem), c("terms", "close"))], sweeps = more, thin = thin, threads = threads,
      label = if (done == 0) "Sampling" else "Sampling until the chains agree", call = call
    ))
    states <- lapply(found, `[[`, "state")
    kept <- if (done == 0) found else Map(halve_and_extend, kept, found)
    done <- done + more
    run <- summarise_chains(kept, problem, done, thin)
    if (run$convergence$converged || !is.null(sweeps) || done >= most_sweeps) {
      break
    }
    more <- done
    thin <- 2 * thin
  }
  if (!run$convergence$converged) {
    cli::cli_warn(c(
      describe_convergence(run$convergence, chains),
      i = "Raise {.arg sweeps}, and look at {.code autoplot(selection, \"trace\")}."
    ), class = "cuiselect_unconverged")
  }
  run
}

#' Every second one of a chain's earlier draws, and then its later ones, so that their number stays the same
#' @noRd
halve_and_extend <- function(earlier, later) {
  sizes <- diff(earlier$p)
  is_kept <- seq_along(sizes) %% 2 == 0
  cells <- rep.int(is_kept, sizes)
  list(
    p = c(0L, cumsum(c(sizes[is_kept], diff(later$p)))), i = c(earlier$i[cells], later$i),
    x = c(earlier$x[cells], later$x), log_likelihood = c(earlier$log_likelihood[is_kept], later$log_likelihood)
  )
}

summarise_chains <- function(chains, problem, sweeps, thin) {
  joined <- function(field) unlist(lapply(chains, `[[`, field))
  sizes <- unlist(lapply(chains, function(chain) diff(chain$p)))
  draws <- methods::new(
    "dgCMatrix",
    i = joined("i"), p = c(0L, cumsum(sizes)), x = joined("x"), Dim = c(length(problem$terms) + 1L, length(sizes)),
    Dimnames = list(c(intercept_term, problem$terms), NULL)
  )
  each <- length(sizes) / length(chains)
  trace <- data.frame(
    chain = rep(seq_along(chains), each = each), sweep = thin * seq_len(each),
    log_likelihood = joined("log_likelihood"), size = sizes - 1L
  )
  part <- function(parts) (trace$chain - 1) * parts + ceiling(seq_len(each) * parts / each)
  groups <- find_groups(draws, problem, batch = part(4))
  error <- max(0, groups$error)
  rhat <- rank_rhat(trace$log_likelihood, part(2))
  list(
    draws = draws, groups = groups[names(groups) != "error"],
    convergence = list(
      sweeps = sweeps, error = error, rhat = rhat, converged = error <= wanted_error && rhat <= wanted_rhat
    ),
    trace = data.frame(trace[seq_len(each) %% ceiling(each / most_traced) == 0, ], row.names = NULL)
  )
}

#' In falling order of inclusion probability, each candidate that is still free claims its free near-duplicates
#' @param batch Integer vector: each draw's stretch of its chain. The stretches' spread gives the Monte Carlo error.
#' @return A data frame with a row for each candidate, likeliest finding first: `term`, `lead`, its `correlation` with
#'   the lead, and the finding's `probability` and `error`.
#' @noRd
find_groups <- function(draws, problem, batch) {
  count <- length(problem$shares)
  is_candidate <- draws@i >= 1 & draws@i <= count
  term <- draws@i[is_candidate]
  draw <- rep.int(seq_len(ncol(draws)), diff(draws@p))[is_candidate]
  times <- tabulate(term, count)

  close <- problem$close
  other <- c(close$second, close$first)
  links <- split(seq_along(other), c(close$first, close$second))
  linked <- as.integer(names(links))
  lead <- rep(NA_integer_, count)
  correlation <- rep(1, count)
  for (k in order(-times[linked])) {
    if (is.na(lead[linked[k]])) {
      free <- links[[k]][is.na(lead[other[links[[k]]]])]
      lead[c(linked[k], other[free])] <- linked[k]
      correlation[other[free]] <- pmin(close$correlation[(free - 1) %% nrow(close) + 1], 1)
    }
  }
  lead <- data.table::fcoalesce(lead, seq_len(count))

  first <- data.table::rowid(draw, lead[term]) == 1
  batches <- max(batch)
  hits <- matrix(tabulate(lead[term[first]] + count * (batch[draw[first]] - 1), count * batches), count, batches)
  probability <- rowSums(hits) / ncol(draws)
  deviations <- hits / rep(tabulate(batch), each = count) - probability
  groups <- data.frame(
    term = problem$terms[seq_len(count)], lead = problem$terms[lead], correlation = correlation,
    probability = probability[lead], error = sqrt(rowSums(deviations^2) / (batches * (batches - 1)))[lead]
  )
  data.frame(groups[order(-groups$probability, lead, lead != seq_len(count), -times), ], row.names = NULL)
}

#' Gelman and Rubin's statistic, on normal scores
#' @param part Integer vector: each value's half of a chain.
#' @noRd
rank_rhat <- function(values, part) {
  scores <- split(stats::qnorm(rank(values) / (length(values) + 1)), part)
  sqrt(1 + stats::var(vapply(scores, mean, 0)) / max(mean(vapply(scores, stats::var, 0)), 1e-12))
}

describe_convergence <- function(convergence, chains) {
  sprintf(
    "%d chains of %s sweeps %s: Monte Carlo error up to %.3f, R-hat %.2f.", as.integer(chains),
    format_count(convergence$sweeps), if (convergence$converged) "agree" else "do not agree",
    convergence$error, convergence$rhat
  )
}
