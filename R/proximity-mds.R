#' A map of the rows, by their proximities
#'
#' Classical multidimensional scaling of the distances \eqn{1 - p}, where \eqn{p} is the
#' [proximity()]. The result is that of [cmdscale()], up to each axis's sign, but only the `k`
#' leading eigenvectors are computed, so the time is quadratic in the rows rather than cubic. It
#' needs the memory of two proximity matrices.
#'
#' @param k The number of dimensions.
#' @param cls The rows' classes, which colour the plot. By default, a classification model's
#'   response. Without `data`, a factor may come second.
#' @inheritParams outliers
#' @return A list of `points`, a matrix of rows by `k`; `eig`, the `k` eigenvalues; and `classes`.
#'   A dimension whose eigenvalue is not positive is all zeros. `plot()` invisibly returns a data
#'   frame of the coordinates drawn and each row's `class`. Of more than eight classes, it colours
#'   the six that reach furthest from the centre.
#' @references Gower, J. C. (1966). Some distance properties of latent root and vector methods used
#'   in multivariate analysis. *Biometrika*, 53, 325-338.
#' @examples
#' map <- mds(random_forest(cultivar ~ ., wine, ntree = 200), wine)
#' map
#' plot(map)
#' @export
mds <- function(x, data = NULL, k = 2L, ..., cls = NULL, oob.prox = FALSE,
                threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  check_given(x)
  if (is.null(cls) && is.factor(data)) {
    cls <- data # As in randomForest's MDSplot(rf, fac).
    data <- NULL
  }
  if (is.matrix(x) && !is.null(data)) {
    abort("A matrix needs no {.arg data}. Give {.arg k} and {.arg cls} by name.")
  }
  source <- read_proximities(x, data, if (!missing(oob.prox)) oob.prox)
  if (source$n_rows < 2L) {
    abort("A map needs at least two rows.")
  }
  k <- check_count(k, "k", max = source$n_rows - 1L)
  check_fits_in_memory(16 * source$n_rows^2, "Scaling the proximity matrix")
  classes <- if (is.null(cls)) {
    try_quietly(classes_of_rows(x, data, source, NULL)) # They only colour the plot.
  } else {
    classes_of_rows(x, data, source, cls)
  }
  squares <- (1 - proximity_matrix(source, new_job(threads)))^2
  if (is.matrix(x)) {
    check_symmetric_shares(x)
  }
  # Vectors that are centred stay so, which saves centring the matrix.
  axes <- leading_eigenvectors(function(v) centre_columns(squares %*% v) / -2, source$n_rows, k)
  signs <- apply(axes$vectors, 2L, function(v) sign(v[which.max(abs(v))]))
  lengths <- sqrt(replace(axes$values, axes$values < eigen_tolerance * max(axes$values, 1), 0))
  points <- axes$vectors * rep(signs * lengths, each = source$n_rows)
  dimnames(points) <- list(source$names, paste("Dim", seq_len(k)))
  structure(list(points = points, eig = axes$values, classes = classes), class = "arboleda_mds")
}

check_symmetric_shares <- function(x) {
  probe <- scattered_columns(nrow(x), 1L)
  if (!isTRUE(min(x) >= 0 && max(x) <= 1) || max(abs(x %*% probe - crossprod(x, probe))) > 1e-8) {
    abort("Proximities must be symmetric, and numbers from 0 to 1.")
  }
}

#' @export
print.arboleda_mds <- function(x, digits = 3L, ...) {
  digits <- check_digits(digits)
  say(
    paste(
      "Scaling of the proximities of", count_of(nrow(x$points), "row"), "in",
      count_of(ncol(x$points), "dimension")
    ),
    paste("Eigenvalues:", toString(signif(x$eig, digits)))
  )
  cat("\nThe first rows of $points:\n")
  print(utils::head(x$points), digits = digits)
  invisible(x)
}

#' @rdname mds
#' @param dimensions The one or two dimensions to draw. One is drawn against the row's number.
#' @export
plot.arboleda_mds <- function(x, dimensions = seq_len(min(ncol(x$points), 2L)), ...) {
  if (!length(dimensions) %in% 1:2) {
    abort_argument(dimensions, "dimensions", "one or two numbers")
  }
  dimensions <- vapply(dimensions, check_count, 0L, "dimensions", max = ncol(x$points))
  is_plane <- length(dimensions) == 2L
  points <- x$points[, dimensions, drop = FALSE]
  points <- cbind(Row = if (!is_plane) seq_len(nrow(points)), points)
  rows <- colour_rows(x$classes, rowSums(x$points[, dimensions, drop = FALSE]^2), pch = 19L)
  open_plot(list(
    xlim = range(points[, 1L]), ylim = range(points[, 2L]), asp = if (is_plane) 1,
    xlab = colnames(points)[1L], ylab = colnames(points)[2L], key = rows$key
  ), ...)
  graphics::points(points[rows$order, ], pch = 19L, cex = 0.7, col = rows$colours[rows$order])
  drawn <- as.data.frame(points)
  drawn$class <- x$classes
  invisible(drawn)
}
