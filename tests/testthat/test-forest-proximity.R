test_that("a fit and a prediction give randomForest's fields", {
  withr::local_seed(1L)
  x <- mtcars[1:25, -1L]
  new <- mtcars[26:32, -1L]
  fit <- random_forest(x, mtcars$mpg[1:25],
    ntree = 20L, xtest = new, proximity = TRUE, oob.prox = FALSE, keep.forest = TRUE
  )
  expect_identical(fit$proximity, proximity(fit, x))
  expect_identical(fit$test$proximity, proximity(fit, rbind(new, x))[1:7, ])
  expect_identical(
    predict(fit, new, proximity = TRUE),
    list(predicted = predict(fit, new), proximity = proximity(fit, new))
  )
  expect_identical(predict(fit, proximity = TRUE)$proximity, fit$proximity)
  expect_true(all(predict(fit, x, ntree = 1L, proximity = TRUE)$proximity %in% 0:1))
  expect_identical(dim(proximity(fit, x, new[0L, ])), c(0L, 25L))
  expect_identical(dim(proximity(fit, new[0L, ])), c(0L, 0L))
  expect_null(random_forest(mpg ~ ., mtcars, ntree = 2L)[["proximity"]])
})

test_that("bagging keeps a matrix too, and boosting serves all but out-of-bag ones", {
  withr::local_seed(1L)
  firms <- proximity_firms()
  bagged <- bagging(y ~ ., firms, ntree = 10L, prune = TRUE, proximity = TRUE)
  expect_identical(bagged$proximity, proximity(bagged, firms, oob.prox = TRUE))
  boosted <- adaboost(y ~ ., firms, ntree = 10L)
  expect_equal(unname(proximity(boosted, firms)), oracle_proximity(boosted, firms))
  expect_refusal(proximity(boosted, firms, oob.prox = TRUE), "Boosting leaves no rows out")
})
