test_that("proximities are the share of trees in which rows meet", {
  withr::local_seed(1L)
  firms <- proximity_firms(400L)
  # More trees than a byte can count, and leaves both large and small.
  for (fit in list(
    random_forest(y ~ ., firms, ntree = 300L, maxdepth = 3L, keep.inbag = TRUE),
    random_forest(a ~ ., firms, ntree = 70L, nodesize = 1L, keep.inbag = TRUE),
    random_forest(y ~ ., firms, ntree = 3L, groups = rep(1:100, 4L), keep.inbag = TRUE),
    bagging(y ~ ., firms, ntree = 10L, keep.inbag = TRUE)
  )) {
    expect_equal(unname(proximity(fit, firms)), oracle_proximity(fit, firms))
    expect_equal(
      unname(proximity(fit, firms, oob.prox = TRUE)),
      oracle_proximity(fit, firms, out = unname(fit$inbag) == 0L)
    )
    expect_equal(
      unname(proximity(fit, firms[1:90, ], firms[88:94, ])),
      oracle_proximity(fit, firms[88:94, ], firms[1:90, ])
    )
  }
})

test_that("neither threads nor the vector path change a result", {
  firms <- proximity_firms(600L)
  fit <- withr::with_seed(1L, random_forest(y ~ ., firms, ntree = 40L))
  results <- function(threads) {
    withr::local_options(arboleda.threads = threads)
    list(
      proximity(fit, firms, oob.prox = TRUE), proximity(fit, firms, k = 5L), outliers(fit, firms),
      prototypes(fit, firms), withr::with_seed(1L, impute(y ~ ., firms, 2L, 20L)),
      withr::with_seed(1L, random_forest(firms, ntree = 10L)[c("forest", "votes")])
    )
  }
  expected <- results(1L)
  expect_identical(results(3L), expected)
  withr::local_options(arboleda.baseline = TRUE)
  expect_identical(results(2L), expected)
})

test_that("the k nearest are the matrix's greatest, and only rows that were met", {
  withr::local_seed(1L)
  firms <- proximity_firms()
  fit <- random_forest(y ~ ., firms, ntree = 8L)
  expect_nearest <- function(nearest, full) {
    index <- t(apply(-full, 1L, order))[, 1:20]
    values <- matrix(full[cbind(c(row(index)), c(index))], nrow(full))
    expect_equal(unname(nearest$proximity), values)
    expect_identical(unname(nearest$index), unname(replace(index, values == 0, NA)))
  }
  full <- proximity(fit, firms, oob.prox = TRUE)
  nearest <- proximity(fit, firms, oob.prox = TRUE, k = 20L)
  expect_true(anyNA(nearest$index))
  expect_nearest(nearest, full - diag(150L))
  expect_nearest(proximity(fit, firms, firms[1:9, ], k = 20L), proximity(fit, firms)[1:9, ])
})

test_that("out of bag, neighbours are numbered by the rows of the data", {
  withr::local_seed(1L)
  firms <- proximity_firms()
  fit <- random_forest(y ~ ., firms, ntree = 50L, subset = 51:150, proximity = TRUE)
  expect_identical(proximity(fit, firms, oob.prox = TRUE), fit$proximity)
  expect_identical(rownames(fit$proximity), as.character(51:150))
  expect_identical(
    proximity(fit, firms, oob.prox = TRUE, k = 2L)$index, proximity(fit, k = 2L)$index + 50L
  )
})

test_that("only the matrix is refused for its size", {
  withr::local_seed(1L)
  firms <- proximity_firms(1000L)
  fit <- random_forest(y ~ ., firms, ntree = 20L)
  withr::local_options(arboleda.max_bytes = 1e6)
  expect_refusal(proximity(fit, firms), "proximity matrix.*7.6 MiB")
  expect_refusal(random_forest(y ~ ., firms, proximity = TRUE), "proximity matrix")
  expect_refusal(mds(fit, firms), "Scaling")
  expect_identical(dim(proximity(fit, firms, k = 3L)$index), c(1000L, 3L))
  expect_length(outliers(fit, firms), 1000L)
  expect_identical(nrow(prototypes(fit, firms)), 2L)
  expect_false(anyNA(impute(y ~ ., firms, 1L, 20L)))
})

test_that("rows that each have a leaf to themselves are told apart, around a byte's limit", {
  withr::local_seed(1L)
  d <- data.frame(x = 1:3000, y = 1:3000)
  fit <- random_forest(y ~ x, d, ntree = 3L, nodesize = 1L)
  for (n_rows in 255:256) {
    rows <- d[11L * seq_len(n_rows), ]
    expect_equal(unname(proximity(fit, rows)), oracle_proximity(fit, rows))
  }
})

test_that("predictions that come with proximities are those that come alone", {
  fits <- list(
    random_forest(Species ~ ., iris, ntree = 20), adaboost(Species ~ ., iris, ntree = 5),
    random_forest(Sepal.Width ~ ., iris, ntree = 20), adaboost(Sepal.Width ~ ., iris, ntree = 5)
  )
  for (fit in fits) {
    for (type in c("response", "leaf", if (!is.null(fit$classes)) c("prob", "vote"))) {
      both <- predict(fit, iris, type, proximity = TRUE)
      expect_identical(both$predicted, predict(fit, iris, type))
      expect_identical(both$proximity, proximity(fit, iris))
    }
  }
})
