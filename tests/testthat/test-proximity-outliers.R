test_that("scores follow their formula, from leaves or from a matrix", {
  withr::local_seed(1L)
  fit <- random_forest(cultivar ~ ., wine, ntree = 60L, proximity = TRUE)
  raw <- nrow(wine) / rowSums(fit$proximity^2 * outer(wine$cultivar, wine$cultivar, "=="))
  expected <- ave(raw, wine$cultivar, FUN = function(v) (v - median(v)) / mad(v))
  expect_equal(c(outliers(fit)), expected)
  expect_equal(c(outliers(fit, wine, oob.prox = TRUE)), expected)
  expect_equal(c(outliers(fit$proximity, wine$cultivar)), expected)
  skip_if_not_installed("randomForest")
  expect_equal(c(outliers(fit$proximity)), randomForest::outlier(fit$proximity))
})

test_that("a mislabelled row stands out", {
  withr::local_seed(1L)
  wine$cultivar[10L] <- wine$cultivar[178L]
  scores <- outliers(random_forest(cultivar ~ ., wine, ntree = 100L), wine)
  expect_identical(which.max(scores), c(`10` = 10L))
  expect_output(print(scores, n = 1L), "178 rows.*\n +10 ")
  expect_identical(attributes(scores > 10), list(names = rownames(wine)))
  expect_identical(nrow(data.frame(wine, scores)), 178L)
  expect_draws(plot(scores))
})

test_that("classes that score alike, have one row or are missing give no NaN", {
  close <- diag(8L)
  close[1:4, 1:4] <- 1
  scores <- outliers(close, factor(c(1, 1, 1, 1, 1, 2, NA, 3), 1:4))
  expect_equal(as.vector(scores), c(0, 0, 0, 0, 5 / sqrt(pi / 2), 0, NA, 0))
})

test_that("few trees with large leaves, which are counted by pairs of trees, score the same", {
  withr::local_seed(1L)
  firms <- proximity_firms(900L)
  fit <- random_forest(y ~ ., firms, ntree = 12L, maxnodes = 12L)
  classes <- replace(firms$y, 1:3, NA)
  scores <- outliers(fit, firms, classes, threads = 2L)
  expect_equal(scores, outliers(oracle_proximity(fit, firms), classes))
  expect_identical(scores, outliers(fit, firms, classes, threads = 1L))
})
