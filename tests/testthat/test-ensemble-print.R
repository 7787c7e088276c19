test_that("a forest prints what was fitted, and its out-of-bag and test errors", {
  data <- seeded(mixed_rows(100L, 2L))
  data$y[1:2] <- NA
  fit <- seeded(random_forest(y ~ ., data, 30L, xtest = data, ytest = data$y, positive = "c2"))
  expected <- c(
    "Random forest for classification: 30 trees", "98 rows and 6 predictors (2 tried",
    "missing values: 2 rows", "Positive class: c2", "class.error",
    sprintf("Out-of-bag error rate: %.2f%%", 100 * mean(fit$predicted != fit$y)),
    sprintf("Test error rate: %.2f%%", 100 * mean(fit$test$predicted != data$y, na.rm = TRUE))
  )
  for (text in expected) expect_match(printed(fit), text, fixed = TRUE)
})

test_that("a regression prints its mean squared error, and the rows that this leaves out", {
  fit <- seeded(bagging(mpg ~ ., mtcars, 2L))
  error <- format(mean((fit$predicted - mtcars$mpg)^2, na.rm = TRUE), digits = 4L)
  expect_match(printed(fit), paste("Bagging for regression.*mean squared error:", error))
  expect_match(printed(fit), paste("leaves out", sum(is.na(fit$predicted)), "rows"))
})

test_that("a regression on a few values says that they may be classes", {
  expect_match(printed(random_forest(am ~ ., mtcars, 2L)), "make it a factor")
  expect_no_match(printed(random_forest(mpg ~ ., mtcars, 2L)), "make it a factor")
})

test_that("boosting does not pass its training error off as an estimate", {
  fit <- adaboost(cultivar ~ ., wine, 2L, maxdepth = 1L)
  error <- sprintf("%.2f%%", 100 * mean(predict(fit, wine) != wine$cultivar))
  expect_match(printed(fit), paste("AdaBoost.SAMME.*Training error rate:", error, ".*assess()"))
})

test_that("a summary counts each tree's leaves, and ranks the predictors", {
  for (learner in ensembles) {
    fit <- seeded(learner(cultivar ~ ., wine, 4L))
    described <- summary(fit)
    leaves <- apply(predict(fit, wine, "leaf"), 2L, function(leaf) length(unique(leaf)))
    expect_identical(described$leaves, leaves)
    expect_identical(described$importance[, 1L], sort(importance(fit)[, 1L], decreasing = TRUE))
    expect_match(printed(described), paste("Leaves in a tree:", min(leaves), "to", max(leaves)))
  }
})
