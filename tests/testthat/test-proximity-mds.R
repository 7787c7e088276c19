test_that("the map is cmdscale()'s", {
  withr::local_seed(1L)
  fit <- random_forest(cultivar ~ ., wine, ntree = 50L, proximity = TRUE)
  state <- .Random.seed
  for (k in c(1L, 2L, 6L)) {
    map <- mds(fit, k = k)
    expected <- cmdscale(1 - fit$proximity, k, eig = TRUE)
    expect_equal(map$eig, expected$eig[seq_len(k)])
    expect_equal(abs(unname(map$points)), abs(unname(expected$points)), tolerance = 1e-6)
    expect_draws(plot(map))
  }
  expect_identical(.Random.seed, state)
  expect_identical(mds(fit, wine, 6L, oob.prox = TRUE), map)
  expect_output(print(map), "178 rows in 6 dimensions")
})

test_that("repeated and zero eigenvalues, and every size, are handled", {
  blocks <- kronecker(diag(3L), matrix(1, 5L, 5L))
  map <- mds(blocks, k = 4L)
  expect_equal(unname(as.matrix(dist(map$points))), 1 - blocks)
  expect_true(all(map$points[, 3:4] == 0))
  expect_true(all(mds(matrix(1, 4L, 4L))$points == 0))
  withr::local_seed(1L)
  for (n in 2:12) {
    near <- 1 - as.matrix(dist(matrix(runif(3L * n), n), "maximum"))
    centring <- diag(n) - 1 / n
    expected <- eigen(centring %*% (1 - near)^2 %*% centring / -2)$values
    for (k in unique(c(1L, n %/% 2L, n - 1L))) {
      expect_equal(pmax(mds(near, k = k)$eig, 0), pmax(expected[seq_len(k)], 0))
    }
  }
  expect_input_error(mds(matrix(c(1, 0, 1, 1), 2L), k = 1L), "symmetric")
})
