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
