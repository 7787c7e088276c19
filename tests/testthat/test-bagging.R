test_that("bagged trees take the best split of all predictors, until their leaves are pure", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 3L)) {
    data <- mixed_rows(60L, n_classes)
    fit <- bagging(y ~ ., data, 1L, keep.inbag = TRUE)
    expect_best_splits(fit, data)
    drawn <- fit$inbag[, 1L] > 0L
    expect_equal(unname(predict(fit, data[drawn, ])), data$y[drawn])
  }
  expect_identical(bagging(mpg ~ ., mtcars)$ntree, 100L)
})

test_that("under a control list, a tree is the cart() of its sample", {
  withr::local_seed(1L)
  controls <- list(
    cart_control(), cart_control(minsplit = 6L, cp = 0.03), list(minbucket = 10L, maxdepth = 2L)
  )
  for (n_classes in c(0L, 3L)) {
    data <- mixed_rows(300L, n_classes, missing = 0)[c("smooth", "tied", "whole", "y")]
    for (control in controls) {
      fit <- bagging(y ~ ., data, 1L, control, keep.inbag = TRUE)
      sample <- data[rep(1:300, fit$inbag[, 1L]), ]
      tree <- cart(y ~ ., sample, control = control)
      expect_identical(summary(fit)$leaves, sum(tree$frame$var == "<leaf>"))
      found <- predict(fit, sample, if (n_classes > 0L) "prob" else "response")
      expect_equal(found, predict(tree, sample), tolerance = 1e-6, ignore_attr = TRUE)
    }
  }
})

test_that("control is checked, and maxdepth overrides it", {
  fit <- bagging(mpg ~ ., mtcars, 3L, cart_control(minsplit = 2L, maxdepth = 5L), maxdepth = 1L)
  expect_identical(summary(fit)$leaves, rep(2L, 3L))
  expect_refusal(bagging(mpg ~ ., mtcars, control = 3), "`control`")
  expect_refusal(bagging(mpg ~ ., mtcars, control = list(minsplt = 3)), "minsplit")
  expect_refusal(bagging(mpg ~ ., mtcars, nbagg = 3L), "ntree")
})

test_that("pruning gives subtrees, and cuts those that fit noise", {
  withr::local_seed(1L)
  data <- data.frame(x = runif(400L), noise = runif(400L))
  data$y <- factor(xor(data$x > 0.5, runif(400L) < 0.2))
  full <- seeded(bagging(y ~ ., data, 20L))
  pruned <- seeded(bagging(y ~ ., data, 20L, prune = TRUE))
  fine <- predict(full, data, "leaf")
  coarse <- predict(pruned, data, "leaf")
  expect_identical(nrow(unique(cbind(c(col(fine)), c(fine), c(coarse)))), sum(summary(full)$leaves))
  expect_lt(median(summary(pruned)$leaves), 6)
  expect_gt(min(summary(full)$leaves), 30L)
  expect_lt(mean(predict(pruned, data) != (data$x > 0.5)), 0.05)
})

test_that("the rows that prune a tree do not judge it", {
  withr::local_seed(1L)
  data <- data.frame(matrix(rnorm(400L), 100L), y = gl(2L, 50L))
  fit <- bagging(y ~ ., data, 200L, prune = TRUE, keep.inbag = TRUE)
  expect_equal(sum(fit$oob.times) / sum(fit$inbag == 0L), 0.5, tolerance = 0.05)
  expect_gt(fit$err.rate[200L, "OOB"], 0.35)
})
