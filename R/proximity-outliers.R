#' Rows that are far from the rest of their class
#'
#' Row \eqn{i} of \eqn{n} gets the raw score \eqn{n / \sum_j p_{ij}^2}, where \eqn{p} is the
#' [proximity()] and \eqn{j} runs over the rows of its class, itself included. Within each class,
#' the median is then subtracted and the result divided by [mad()]. Where that is zero, because most
#' of the class scores alike, the mean absolute deviation times \eqn{\sqrt{\pi / 2}} takes its
#' place. Rows that score above about 10 deserve a look: they may be mislabelled.
#'
#' @param x A model from [random_forest()], [bagging()], [adaboost()] or [gradient_boost()], or a
#'   proximity matrix. For the methods, a result.
#' @param cls The rows' classes. By default, a classification model's response, and otherwise none.
#'   Without `data`, they may come second.
#' @param n How many of the highest scores to print or label.
#' @param ... For `plot()`, graphical parameters such as `main`. Otherwise it must be empty.
#' @inheritParams proximity
#' @details Given a model and `data`, no matrix of pairs is made. The time grows with the pairs of
#'   rows that share a leaf, but no faster than the rows times the square of the trees, so a large
#'   table is best scored by a small forest. With `oob.prox` there is no such bound.
#' @return A numeric vector with a score for each row, which is `NA` where the class is missing.
#'   `plot()` invisibly returns a data frame of each `row`, `score` and `class`. Of more than eight
#'   classes, it colours the six with the highest scores.
#' @inherit random_forest references
#' @examples
#' mislabelled <- wine
#' mislabelled$cultivar[10] <- wine$cultivar[178]
#' fit <- random_forest(cultivar ~ ., mislabelled, ntree = 200)
#' scores <- outliers(fit, mislabelled)
#' scores
#' plot(scores)
#' @export
outliers <- function(x, data = NULL, cls = NULL, ..., oob.prox = FALSE,
                     threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  check_given(x)
  if (is.null(cls) && is.atomic(data) && is.null(dim(data))) {
    cls <- data # As in randomForest's outlier(x, cls).
    data <- NULL
  }
  source <- read_proximities(x, data, if (!missing(oob.prox)) oob.prox)
  classes <- classes_of_rows(x, data, source, cls)
  labels <- if (is.null(classes)) rep(1L, source$n_rows) else as.integer(classes)
  scores <- in_core(core_outlier_scores(source, labels, new_job(threads)))
  scores[is.na(labels)] <- NA
  attributes(scores) <- list(
    names = source$names %||% seq_along(scores), classes = classes,
    class = c("arboleda_outliers", "numeric")
  )
  scores
}

highest_scores <- function(x, n) {
  utils::head(order(x, decreasing = TRUE, na.last = NA), check_count(n, "n", min = 0L))
}

#' @rdname outliers
#' @export
print.arboleda_outliers <- function(x, n = 10L, ...) {
  top <- highest_scores(x, n)
  say(paste0("Outlier scores of ", count_of(length(x), "row"), ". The highest:"))
  columns <- list(row = names(x)[top], class = attr(x, "classes")[top], score = round(x[top], 2L))
  print(list2DF(Filter(Negate(is.null), columns)), row.names = FALSE)
  invisible(x)
}

#' @rdname outliers
#' @export
plot.arboleda_outliers <- function(x, n = 5L, ...) {
  drawn <- data.frame(row = names(x), score = as.vector(x))
  drawn$class <- attr(x, "classes")
  rows <- colour_rows(drawn$class, drawn$score, lwd = 2)
  top <- highest_scores(x, n)
  limits <- range(0, x, na.rm = TRUE)
  open_plot(list(
    xlim = c(1, length(x)), ylim = limits + c(0, 0.06 * diff(limits)),
    x_whole = TRUE, xlab = "Row", ylab = "Outlier score", key = rows$key
  ), ...)
  graphics::lines(rows$order, x[rows$order], type = "h", col = rows$colours[rows$order], lwd = 1.5)
  if (length(top) > 0L) {
    graphics::text(top, x[top], names(x)[top], pos = 3L, offset = 0.25, cex = 0.8, xpd = TRUE)
  }
  invisible(drawn)
}

# Arithmetic and comparisons give plain vectors, which are no longer scores.
#' @export
Ops.arboleda_outliers <- function(e1, e2) {
  result <- NextMethod()
  stats::setNames(as.vector(result), names(result))
}
