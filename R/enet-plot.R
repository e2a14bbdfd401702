#' Plot an elastic net's path or cross-validation curve
#'
#' `autoplot()` gives a ggplot. `plot()` draws with base graphics, as glmnet does, so that a script can add to it.
#'
#' @param object,x An [enet()] or a [cv_enet()].
#' @param xvar String: the horizontal axis. `"lambda"` is on a log scale, `"norm"` is the L1 norm of the coefficients,
#'   and `"dev"` is the share of deviance explained.
#' @param label Flag: end each line with its column's number?
#' @param sign.lambda Number: -1 to plot against `-log(lambda)`, or 1 against `log(lambda)`.
#' @param ... For `plot()`, graphical parameters.
#' @return A ggplot from `autoplot()`; nothing from `plot()`.
#' @examples
#' x <- as.matrix(mtcars[c("mpg", "hp", "wt", "qsec")])
#' cv <- cv_enet(x, mtcars$am, alpha = 0.5, threads = 2)
#' autoplot(cv)
#' plot(cv$glmnet.fit, label = TRUE)
#' @method autoplot enet
#' @export
autoplot.enet <- function(object, ...) {
  draw(plot_path, object$lambda, object$beta, object$features$terms)
}

#' @rdname autoplot.enet
#' @method autoplot cv_enet
#' @export
autoplot.cv_enet <- function(object, ...) {
  draw(plot_cv_curve, tidy(object), object$name, c(object$lambda.1se, object$lambda.min)) +
    ggplot2::labs(caption = "Band: one standard error. Lines: lambda.1se (left) and lambda.min (right).")
}

# Lambda falls from left to right, the way that the path is followed.
lambda_axis <- function() {
  ggplot2::scale_x_continuous(
    "Lambda (log scale)",
    breaks = function(limits) -log10(grDevices::axisTicks(sort(-limits), log = TRUE)),
    labels = function(x) format(signif(10^-x, 2), drop0trailing = TRUE, scientific = FALSE, trim = TRUE)
  )
}

#' @param curve A data frame: `lambda`, `estimate` and `std.error`.
#' @param marks Numeric vector of lambdas.
#' @noRd
plot_cv_curve <- function(curve, measure, marks) {
  curve <- curve[curve$lambda > 0, ]
  if (nrow(curve) < 2) {
    return(empty_plot("There is only the null model."))
  }
  ggplot2::ggplot(curve, ggplot2::aes(-log10(.data$lambda), .data$estimate)) +
    ggplot2::geom_vline(xintercept = -log10(marks[marks > 0]), colour = plot_colours[8], linewidth = 0.3) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$estimate - .data$std.error, ymax = .data$estimate + .data$std.error),
      fill = plot_colours[1], alpha = 0.2
    ) +
    ggplot2::geom_line(colour = plot_colours[1], linewidth = 0.8) +
    lambda_axis() +
    ggplot2::labs(y = unname(measure)) +
    plot_theme()
}

#' @param beta A sparse matrix with rows named by term.
#' @param terms A data frame: `term` and `name`.
#' @param mark A lambda, or `NULL`.
#' @noRd
plot_path <- function(lambda, beta, terms, mark = NULL) {
  beta <- as.matrix(beta[Matrix::rowSums(beta != 0) > 0, lambda > 0, drop = FALSE])
  if (nrow(beta) == 0 || ncol(beta) < 2) {
    return(empty_plot("No coefficient leaves zero along a path."))
  }
  # Colours run out long before concepts do, so only the first to enter are named.
  # Unpenalised terms are there from the start, and would take those places.
  first <- rownames(beta)[utils::head(order(beta[, 1] != 0, max.col(beta != 0, "first")), 6)]
  labels <- concept_label(first, terms$name[match(first, terms$term)], width = 24)
  lines <- data.frame(term = rownames(beta), x = rep(-log10(lambda[lambda > 0]), each = nrow(beta)), estimate = c(beta))
  lines$label <- factor(lines$term, first, labels)
  caption <- c(
    if (nrow(beta) > 6) "Named: the first six to enter.", if (!is.null(mark)) "Dashed line: the penalised model."
  )
  ggplot2::ggplot(lines[!is.na(lines$label), ], ggplot2::aes(.data$x, .data$estimate, group = .data$term)) +
    ggplot2::geom_line(data = lines[is.na(lines$label), ], colour = "grey80", linewidth = 0.3) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$label), linewidth = 0.8) +
    list(if (!is.null(mark)) ggplot2::geom_vline(xintercept = -log10(mark), linetype = "dashed")) +
    ggplot2::scale_colour_manual(values = plot_colours, guide = ggplot2::guide_legend(ncol = 2)) +
    lambda_axis() +
    ggplot2::labs(y = "Coefficient (log odds)", colour = NULL, caption = paste(caption, collapse = " ")) +
    plot_theme()
}

#' @rdname autoplot.enet
#' @method plot enet
#' @export
plot.enet <- function(x, xvar = c("lambda", "norm", "dev"), label = FALSE, sign.lambda = -1, ...) {
  xvar <- match.arg(xvar)
  entered <- which(Matrix::rowSums(x$beta != 0) > 0)
  if (length(entered) == 0) {
    cli::cli_warn("No coefficient leaves zero, so there is nothing to plot.")
    return(invisible())
  }
  beta <- as.matrix(x$beta[entered, , drop = FALSE])
  position <- switch(xvar, lambda = sign.lambda * log(x$lambda), norm = colSums(abs(beta)), dev = x$dev.ratio)
  title <- switch(xvar, lambda = log_lambda_title(sign.lambda), norm = "L1 Norm", dev = "Fraction Deviance Explained")
  defaults <- list(
    x = position, y = t(beta), type = "l", lty = 1, col = plot_colours, xlab = title, ylab = "Coefficients"
  )
  do.call(graphics::matplot, utils::modifyList(defaults, list(...)))
  count_axis(position, x$df)
  if (label) {
    graphics::text(position[ncol(beta)], beta[, ncol(beta)], entered, cex = 0.6, pos = 4, offset = 0.1, xpd = NA)
  }
  invisible()
}

#' @rdname autoplot.enet
#' @method plot cv_enet
#' @export
plot.cv_enet <- function(x, sign.lambda = -1, ...) {
  position <- sign.lambda * log(x$lambda)
  if (!any(is.finite(position))) {
    cli::cli_warn("There is only the null model, so there is nothing to plot.")
    return(invisible())
  }
  defaults <- list(
    x = position, y = x$cvm, type = "n", ylim = range(x$cvlo, x$cvup),
    xlab = log_lambda_title(sign.lambda), ylab = x$name
  )
  do.call(graphics::plot, utils::modifyList(defaults, list(...)))
  graphics::segments(position, x$cvlo, y1 = x$cvup, col = plot_colours[8])
  graphics::points(position, x$cvm, pch = 20, col = plot_colours[2])
  graphics::abline(v = position[x$index], lty = 3)
  count_axis(position, x$nzero)
  invisible()
}

log_lambda_title <- function(sign) {
  if (sign < 0) "-log(lambda)" else "log(lambda)"
}

# The number of non-zero coefficients, along the top.
count_axis <- function(position, counts) {
  shown <- evenly_spaced(length(position), 12)
  shown <- shown[is.finite(position[shown])]
  graphics::axis(3, position[shown], counts[shown], tick = FALSE, line = -0.5)
}
