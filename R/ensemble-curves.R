#' Error by number of trees
#'
#' The error of the first 1, 2, ... trees of an ensemble on any rows, in one pass over them.
#'
#' @param fit A model from [random_forest()], [bagging()], [adaboost()] or [gradient_boost()].
#' @param newdata A data frame with the predictors and the response; rows without a response are
#'   left out. Without `newdata`, forests and bagging use their out-of-bag predictions, and
#'   [gradient_boost()] gives its own loss on its held-out rows.
#' @param y The response, if `newdata` lacks it.
#' @inheritParams arboleda_inputs
#' @param x A result.
#' @param ... For `plot()`, graphical parameters such as `main`. Otherwise it must be empty.
#' @return A data frame with the columns `ntree` and `error`, which is the error rate, the mean
#'   squared error or, for counts and times to an event, the deviance; and one more for the error
#'   rate in each class. `plot()` draws it.
#' @examples
#' set.seed(1)
#' held_out <- sample(nrow(wine), 50)
#' fit <- adaboost(cultivar ~ ., wine[-held_out, ], maxdepth = 1)
#' plot(error_curve(fit, wine[held_out, ]))
#' @export
error_curve <- function(fit, newdata = NULL, y = NULL, ...,
                        threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  check_ensemble(fit)
  curves <- error_curves(fit, newdata, y, threads)
  error <- attr(curves, "error") %||% outcome_of(fit)$error
  colnames(curves) <- c("error", fit$classes)[seq_len(ncol(curves))]
  result <- data.frame(ntree = seq_len(nrow(curves)), curves, check.names = FALSE)
  structure(result, class = c("arboleda_error_curve", class(result)), error = error)
}

#' @export
error_curves.arboleda_ensemble <- function(fit, newdata, y, threads) { # nolint: object_name_linter.
  if (is.null(newdata)) {
    check_out_of_bag(fit)
    return(error_matrix(fit))
  }
  rows <- read_judged(fit$schema, fit$classes, newdata, y)
  result <- evaluate(fit, rows, threads)
  if (is.null(fit[["calibration"]])) {
    return(result$curve)
  }
  with_final_decision(result$curve, fit, result$scores, rows)
}

#' Errors by number of trees, of which only the last has the model's calibration and cut-off
#' @param scores The raw scores of the judged `rows`, from all the trees.
#' @noRd
with_final_decision <- function(curves, fit, scores, rows) {
  predicted <- present_scores(fit, scores, "class", NULL)
  restate_errors(list(err.rate = curves), rows$y, predicted, rows$weights)$err.rate
}

#' @rdname error_curve
#' @export
plot.arboleda_error_curve <- function(x, ...) {
  curves <- as.matrix(x[-1L])
  colnames(curves)[1L] <- "All rows"
  classes <- if (ncol(curves) > 1L) colnames(curves)[-1L]
  error <- attr(x, "error") %||% "error"
  drawn <- if (length(classes) > max_drawn_classes) 1L else TRUE
  draw_error_curves(curves[, drawn, drop = FALSE], classes, error, ..., ntree = x[[1L]])
  invisible(x)
}

#' Margins of the votes
#'
#' A row's margin is its true class's share of the votes, less the greatest share of any other
#' class. It runs from -1 to 1, and is positive when the votes are right.
#'
#' @inheritParams error_curve
#' @param newdata A data frame with the predictors and the response. Without it, forests and bagging
#'   use their out-of-bag votes.
#' @return A numeric vector with an element for each row, missing where the response is. `plot()`
#'   draws its cumulative distribution, and invisibly returns each `margin` and its `share`.
#' @references Schapire, R. E., Freund, Y., Bartlett, P. and Lee, W. S. (1998). Boosting the margin.
#'   *The Annals of Statistics*, 26, 1651-1686.
#' @examples
#' plot(margins(bagging(cultivar ~ ., wine)))
#' @export
margins <- function(fit, newdata = NULL, y = NULL, ...,
                    threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  check_ensemble(fit)
  check_predicts_classes(fit, "A margin")
  if (is.null(newdata)) {
    check_out_of_bag(fit)
    truth <- stats::napredict(fit$na.action, fit$y)
  } else {
    truth <- read_truth(fit$schema, fit$classes, newdata, y, "y")
  }
  votes <- predict.arboleda_ensemble(fit, newdata, "vote", threads = threads)
  rows <- seq_along(truth)
  own <- votes[cbind(rows, as.integer(truth))]
  votes[cbind(rows, as.integer(truth))[!is.na(truth), , drop = FALSE]] <- 0
  rival <- votes[cbind(rows, max.col(votes, "first"))]
  structure(own - rival, class = c("arboleda_margins", "numeric"))
}

#' @export
print.arboleda_margins <- function(x, ...) {
  print(unclass(x), ...)
  invisible(x)
}

#' @rdname margins
#' @export
plot.arboleda_margins <- function(x, ...) {
  sorted <- sort(unclass(x))
  open_plot(list(
    xlim = c(-1, 1), ylim = c(0, 1), xlab = "Margin", ylab = "Share of rows at or below"
  ), ...)
  reference_line(v = 0)
  shares <- c(0, seq_along(sorted) / length(sorted), 1)
  graphics::lines(c(-1, sorted, 1), shares, type = "s", lwd = 2, col = class_colours(1L))
  invisible(data.frame(margin = unname(sorted), share = seq_along(sorted) / length(sorted)))
}
