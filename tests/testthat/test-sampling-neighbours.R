expect_nearest <- function(x, k, n_levels = integer(ncol(x)), n_queries = nrow(x)) {
  found <- fast_neighbours(x, k, n_levels, n_queries)
  distances <- all_distances(x, n_levels > 0L)[seq_len(n_queries), , drop = FALSE]
  nearest <- apply(distances, 1L, function(row) sort(row)[seq_len(nrow(found))])
  actual <- distances[cbind(c(col(found)), c(found))]
  expect_true(all(abs(actual - nearest) <= 1e-8 * nearest))
  expect_equal(anyDuplicated(c(found) + nrow(x) * c(col(found))), 0L)
  withr::local_options(arboleda.baseline = TRUE)
  expect_identical(fast_neighbours(x, k, n_levels, n_queries, threads = 1L), found)
}

test_that("neighbours are those of brute force, on any vector path and thread count", {
  set.seed(1)
  for (n in c(2, 5, 17, 65, 600)) {
    for (p in c(1, 3, 25)) expect_nearest(matrix(rnorm(n * p), n), k = 5)
  }
  expect_nearest(matrix(rnorm(1200), 300), k = 120)
  expect_nearest(matrix(rnorm(1200), 300), k = 10, n_queries = 23)
})

test_that("ties, factors, missing cells, infinities and constants are measured as documented", {
  set.seed(2)
  for (trial in 1:6) {
    x <- cbind(sample(3, 400, TRUE), rpois(400, 1), rnorm(400), 7, sample(40, 400, TRUE), NA)
    x[sample(length(x), 100)] <- NA
    x[sample(400, 10), 3] <- c(-Inf, Inf)
    columns <- sample(6, trial)
    expect_nearest(x[, columns, drop = FALSE], k = 5, c(3L, 0L, 0L, 0L, 40L, 0L)[columns])
  }
})

test_that("differences too fine for single precision still decide", {
  set.seed(3)
  clusters <- matrix(rep(rnorm(20), each = 100) + rnorm(2000, sd = 1e-6), 500)
  expect_nearest(clusters, k = 5)
  expect_nearest(matrix(rcauchy(1500), 500), k = 5)
})

test_that("units and offsets do not change the neighbours, even among ties", {
  set.seed(4)
  x <- cbind(rpois(500, 3), rpois(500, 2), sample(9, 500, TRUE))
  for (unit in c(0.001, 1 / 3, 1e300, 1e-300)) {
    expect_identical(fast_neighbours(x %*% diag(c(unit, 1, 1)), 5), fast_neighbours(x, 5))
  }
  expect_identical(fast_neighbours(x + 1e9, 5), fast_neighbours(x, 5))
})
