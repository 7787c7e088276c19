# For each of the first `n_rare` rows of a matrix, the rows towards which smote() steps from it.
#
# The terms look `x` up by row number, so what smote() interpolates is that number and its square,
# from which the partner follows. Each seed steps so often that no neighbour is missed. Unless they
# are in `x` too, the common rows copy its first. The numbers have fractions, to stay unrounded.
partners_in <- function(x, k, n_levels = integer(ncol(x)), n_rare = nrow(x), ...) {
  n_common <- if (n_rare == nrow(x)) n_rare + 1L else nrow(x) - n_rare
  row <- c(seq_len(nrow(x)) + 0.25, rep(1.125, n_rare + n_common - nrow(x)))
  data <- data.frame(row, square = row^2, seed = row, y = rep(1:0, c(n_rare, n_common)))
  look_up <- function(row, square, j) if (n_levels[j] > 0L) factor(x[, j])[row] else x[row, j]
  formula <- reformulate(sprintf("look_up(row, square, %d)", seq_len(ncol(x))), "y")
  ratio <- 25 * min(k, nrow(x)) * n_rare / n_common
  result <- withr::with_seed(1, suppressWarnings(smote(formula, data, ratio, k, ...)))
  new <- lapply(unclass(result), `[`, is_synthetic(result))
  partner <- round((new$square - new$seed^2) / (new$row - new$seed) - new$seed)
  lapply(split(partner, as.integer(new$seed)), unique)
}

expect_nearest <- function(x, k, n_levels = integer(ncol(x)), ...) {
  found <- partners_in(x, k, n_levels, ...)
  expect_true(length(found) > 0L && all(lengths(found) == min(k, nrow(x) - 1L)))
  distances <- all_distances(x, n_levels > 0L)
  are_nearest <- mapply(function(seed, partners) {
    nearest <- sort(distances[seed, ])[seq_along(partners)]
    all(abs(sort(distances[seed, partners]) - nearest) <= 1e-8 * nearest)
  }, as.integer(names(found)), found)
  expect_true(all(are_nearest))
  for (path in setdiff(vector_paths, "avx512")) {
    expect_identical(with_path(path, partners_in(x, k, n_levels, ..., threads = 1L)), found)
  }
}

test_that("neighbours are those of brute force, on any vector path and thread count", {
  set.seed(1)
  for (n in c(2, 5, 17, 65, 600)) {
    for (p in c(1, 3, 25)) expect_nearest(matrix(rnorm(n * p), n), k = 5)
  }
  expect_nearest(matrix(rnorm(600), 150), k = 70)
  expect_nearest(matrix(rnorm(1200), 300), k = 10, n_rare = 60, variant = "borderline2")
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
    expect_identical(partners_in(x %*% diag(c(unit, 1, 1)), 5), partners_in(x, 5))
  }
  expect_identical(partners_in(x + 1e9, 5), partners_in(x, 5))
})
