# The isotonic map: straight lines through the centres of the blocks of an isotonic regression
# (Oron and Flournoy, 2017), and level beyond the outer ones.

#' @return A list of the knots' `score` and `prob`, both increasing.
#' @noRd
fit_isotonic_map <- function(pooled) {
  # One contrary row at each end keeps the outer blocks from claiming 0 and 1. Each is taken evenly
  # from the rest of its class, so the prevalence stays as it was.
  last <- length(pooled$score)
  add_row <- function(weights, at) {
    total <- sum(weights)
    replace(weights, at, weights[at] + 1) * total / (total + 1)
  }
  hits <- add_row(pooled$positives, 1L)
  sizes <- hits + add_row(pooled$negatives, last)
  totals <- unname(rowsum(cbind(pooled$score * sizes, hits, sizes), rising_blocks(hits, sizes)))
  list(score = totals[, 1L] / totals[, 3L], prob = totals[, 2L] / totals[, 3L])
}

apply_isotonic_map <- function(map, score) {
  ends <- c(1L, seq_along(map$prob), length(map$prob))
  stats::approx(c(-1, map$score, 2), map$prob[ends], score, ties = "ordered")$y
}

#' Pool adjacent violators: each element's block, such that the blocks' rates rise strictly
#' @param hits,sizes Numeric vectors, whose ratio is the rate.
#' @noRd
rising_blocks <- function(hits, sizes) {
  # The first `top` elements of these three vectors are the stack of blocks so far.
  widths <- integer(length(hits))
  top <- 0L
  for (i in seq_along(hits)) {
    top <- top + 1L
    hits[top] <- hits[i]
    sizes[top] <- sizes[i]
    widths[top] <- 1L
    while (top > 1L && hits[top - 1L] * sizes[top] >= hits[top] * sizes[top - 1L]) {
      top <- top - 1L
      hits[top] <- hits[top] + hits[top + 1L]
      sizes[top] <- sizes[top] + sizes[top + 1L]
      widths[top] <- widths[top] + widths[top + 1L]
    }
  }
  rep(seq_len(top), widths[seq_len(top)])
}
