# Two threads share a tree from 16,384 rows, and three from 24,576.

test_that("a large tree is the same on any number of threads", {
  set.seed(1)
  for (n_classes in c(0, 3)) {
    data <- cbind(mixed_data(25000, n_classes, missing = 0.05), w = rexp(25000))
    grown <- function(threads) {
      fit <- cart(y ~ ., data, weights = w, cp = 0.002, xval = 0, threads = threads)
      fit[c("frame", "splits", "csplit", "cptable", "where")]
    }
    alone <- grown(1)
    expect_gt(nrow(alone$frame), 3)
    for (threads in c(2, 3)) expect_identical(grown(threads), alone)
  }
})

test_that("so are AdaBoost's trees, with missing values or without", {
  set.seed(2)
  for (missing in c(0, 0.05)) {
    data <- mixed_data(25000, 2, missing = missing)
    boosted <- function(threads) {
      predict(adaboost(y ~ ., data, ntree = 8, threads = threads), data, type = "prob")
    }
    alone <- boosted(1)
    for (threads in c(2, 3)) expect_identical(boosted(threads), alone)
  }
})
