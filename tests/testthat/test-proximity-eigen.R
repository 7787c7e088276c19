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
  expect_refusal(mds(matrix(c(1, 0, 1, 1), 2L), k = 1L), "symmetric")
})
