# The few leading eigenvectors that mds() needs, without the cubic cost of finding them all.

eigen_tolerance <- 1e-10

#' The greatest eigenvalues of a symmetric map of centred vectors, by the block Lanczos method
#'
#' The basis grows by the residuals of the best vectors that it holds. A block of `k` finds
#' eigenvalues that are repeated, as they are for well-separated classes of equal size.
#' @param multiply A function from a matrix of centred columns to their images.
#' @param n The length of the vectors.
#' @param k The number wanted, below `n`.
#' @return A list of `values` and `vectors`.
#' @noRd
leading_eigenvectors <- function(multiply, n, k) {
  basis <- qr.Q(qr(cbind(1, scattered_columns(n, k))))[, -1L, drop = FALSE]
  images <- multiply(basis)
  repeat {
    small <- eigen(crossprod(basis, images), symmetric = TRUE)
    values <- small$values[seq_len(k)]
    mixtures <- small$vectors[, seq_len(k), drop = FALSE]
    vectors <- basis %*% mixtures
    residuals <- images %*% mixtures - vectors * rep(values, each = n)
    is_open <- sqrt(colSums(residuals^2)) > eigen_tolerance * max(abs(small$values), 1)
    if (!any(is_open) || ncol(basis) >= n - 1L) {
      return(list(values = values, vectors = vectors))
    }
    added <- orthonormal_to(basis, residuals[, is_open, drop = FALSE])
    basis <- cbind(basis, added)
    images <- cbind(images, multiply(added))
  }
}

#' Centred orthonormal columns that extend a basis towards some directions
#' @param basis A matrix of centred orthonormal columns.
#' @param directions A matrix of columns that are orthogonal to it but for rounding.
#' @noRd
orthonormal_to <- function(basis, directions) {
  parts <- La.svd(centre_columns(directions - basis %*% crossprod(basis, directions)), nv = 0L)
  parts$u[, parts$d > 1e-3 * parts$d[1L], drop = FALSE]
}

centre_columns <- function(values) {
  sweep(values, 2L, colMeans(values))
}

#' Columns with no pattern that data could share, made without R's generator
#' @noRd
scattered_columns <- function(n_rows, n_columns) {
  matrix((1e4 * sin(seq_len(n_rows * n_columns))) %% 1, n_rows)
}
