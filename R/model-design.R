# What sampling weights and repeated patients do to a fit's variances. A `sample` is a list of `x`, `y` and, where the
# rows have them, `weights` and `group`.

#' Sampling weights on the scale at which the likelihood has the information that the rows really hold
#'
#' The intercept-only model then has a design effect of 1. The scale matters only to Firth's penalty, which at a mean
#' weight of 1 would outweigh the cases of a case-control sample.
#' @return A numeric vector, or `NULL` if the weights are all the same.
#' @noRd
likelihood_weights <- function(weights, y) {
  if (length(unique(weights)) < 2) {
    return(NULL)
  }
  weights <- weights / mean(weights)
  spread <- if (length(unique(y)) == 2) (y - stats::weighted.mean(y, weights))^2 else 1
  weights * sum(weights * spread) / sum(weights^2 * spread)
}

#' @return Character vector: which of "weights" and "groups" the sample's variances must allow for.
#' @noRd
design_of <- function(sample) {
  c(if (!is.null(sample$weights)) "weights", if (anyDuplicated(sample$group)) "groups")
}

# The approximations below fail where one group decides a coefficient, so they are bounded.
fewest_df <- 3
most_leverage <- 0.9

#' How many times its usual variance each coefficient has
#'
#' It is the sandwich variance by group, or by row if that is larger, over the sandwich variance that the rows would
#' have if each were an independent `weight` of people. Sandwich variances are too small for rare concepts, but their
#' ratio is not; and it is 1 for independent rows of equal weight.
#' @param fit A list with `coefficients` and `covariance`, the inverse of the information.
#' @return A list: `effect`, and `df`, its degrees of freedom for an F test. Both are named by coefficient.
#' @noRd
design_effects <- function(fit, sample) {
  effect <- fit$coefficients * 0 + 1
  df <- effect * Inf
  if (length(design_of(sample)) == 0) {
    return(list(effect = effect, df = df))
  }
  group <- as_codes(sample$group %||% seq_along(sample$y))
  rows <- row_scores(fit, sample)
  by_row <- restored_scores(rows, seq_along(group), fit$covariance)
  by_group <- if (anyDuplicated(group)) restored_scores(rows, group, fit$covariance) else by_row
  for (block in term_blocks(length(effect))) {
    squares <- function(scores) as.matrix(scores %*% fit$covariance[, block, drop = FALSE])^2
    own <- squares(by_row)
    grouped <- if (anyDuplicated(group)) squares(by_group) else own
    usual <- rowsum(own / weights_of(sample), group)
    effect[block] <- pmax(colSums(own), colSums(grouped)) / colSums(usual)
    # Satterthwaite's, from the variance of the ratio's logarithm.
    df[block] <- 2 / colSums((proportions(grouped, 2) - proportions(usual, 2))^2)
  }
  most_df <- if (anyDuplicated(group)) max(group) - 1 else Inf
  list(effect = effect, df = pmin(pmax(df, fewest_df), most_df, na.rm = TRUE))
}

# Terms are taken a block at a time, so that memory does not grow with rows times terms.
block_terms <- 64

term_blocks <- function(terms) {
  split(seq_len(terms), seq_len(terms) %/% block_terms)
}

#' Each group's score, as large as it would be had the fit not been drawn towards it: a one-step jackknife
#' @param rows The result of `row_scores()`.
#' @noRd
restored_scores <- function(rows, group, covariance) {
  scores <- group_scores(rows$scores, group)
  pull <- Reduce(`+`, lapply(term_blocks(ncol(scores)), function(block) {
    rowSums(as.matrix(scores %*% covariance[, block, drop = FALSE]) * as.matrix(scores[, block, drop = FALSE]))
  }))
  leverage <- pull / pmax(as.vector(rowsum(rows$pearson, group)), .Machine$double.xmin)
  scores / (1 - pmin(leverage, most_leverage))
}

#' Each row's part in the gradient of the log-likelihood, `scores`, and in Pearson's statistic, `pearson`
#' @noRd
row_scores <- function(fit, sample) {
  x <- cbind(1, fitted_columns(fit, sample$x))
  sign <- 2 * sample$y - 1
  margin <- sign * as.vector(x %*% fit$coefficients)
  weights <- weights_of(sample)
  list(scores = x * (weights * sign * stats::plogis(-margin)), pearson = weights * exp(-margin))
}

group_scores <- function(scores, group) {
  Matrix::sparseMatrix(as_codes(group), seq_along(group), x = 1) %*% scores
}

#' A weighted fit's covariance: the sandwich by group, as in a survey
#'
#' Separated rows have almost no residuals, so a Firth fit has its own covariance times the design effects.
#' @noRd
design_covariance <- function(fit, sample) {
  if (fit$firth) {
    return(fit$covariance * tcrossprod(sqrt(design_effects(fit, sample)$effect)))
  }
  scores <- group_scores(row_scores(fit, sample)$scores, sample$group %||% seq_along(sample$y))
  fit$covariance %*% as.matrix(Matrix::crossprod(scores) %*% fit$covariance) * nrow(scores) / (nrow(scores) - 1)
}
