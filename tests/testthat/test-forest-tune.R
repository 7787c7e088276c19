tried_with <- function(error_of, start, step = 2, improve = 0.05) {
  # A forest of numbers, made to miss every row by the root of the given error.
  trial <- function(mtry) {
    fit <- random_forest(matrix(1:260, 10L), double(10L), ntree = 50L, mtry = mtry)
    fit$predicted[] <- sqrt(error_of(mtry))
    fit
  }
  unname(search_mtry(trial, start, step, improve)[, "mtry"])
}

test_that("the search goes each way while it improves on the best so far", {
  expect_identical(tried_with(function(mtry) 1 / mtry, 5), c(3, 5, 10, 20, 26))
  expect_identical(tried_with(identity, 5), c(1, 2, 3, 5, 10))
  expect_identical(tried_with(function(mtry) 100 - mtry, 2), c(1, 2, 4))
  expect_identical(tried_with(function(mtry) 1 + abs(mtry - 3), 1, step = 1.1), c(1, 2, 3, 4))
  expect_identical(tried_with(function(mtry) max(mtry - 3, 0), 5), c(3, 5))
})

test_that("errors are the forests' own, and the best forest can be updated", {
  trials <- withr::with_seed(1L, tune_mtry(mpg ~ ., mtcars, weights = wt, subset = cyl > 4))
  first <- withr::with_seed(1L, random_forest(mpg ~ ., mtcars, 50L, weights = wt, subset = cyl > 4))
  expect_equal(trials[as.character(first$mtry), "OOBError"], first$mse[50L])
  expect_output(print(trials), "least at mtry")
  expect_draws(plot(trials))
  best <- attr(withr::with_seed(1L, tune_mtry(mtcars[-1L], mtcars$mpg)), "best")
  fit <- withr::with_seed(1L, tune_mtry(mtcars[-1L], mtcars$mpg, doBest = TRUE, ntree = 30L))
  expect_identical(update(fit, ntree = 7L)[c("mtry", "ntree")], list(mtry = best, ntree = 7L))
})

test_that("classes are judged by the Brier score, which sees a class that is never predicted", {
  rows <- seeded(rare_rows(1500L, -5))
  trials <- seeded(tune_mtry(y ~ ., rows, mtryStart = 1L, minbucket = 40L))
  first <- seeded(random_forest(y ~ ., rows, 50L, 1L, minbucket = 40L))
  expect_true(all(first$predicted == "No"))
  expect_equal(trials[["1", "OOBError"]], mean((risk_of(first) - (rows$y == "Yes"))^2))
  expect_gt(length(unique(trials[, "OOBError"])), 1L)

  weights <- rep_len(1:3, 178L)
  trials <- seeded(tune_mtry(cultivar ~ ., wine, weights = weights))
  first <- seeded(random_forest(cultivar ~ ., wine, 50L, weights = weights))
  squares <- rowSums((predict(first, type = "prob") - response_matrix(wine$cultivar))^2)
  expect_equal(trials[["3", "OOBError"]], weighted.mean(squares, weights))
})

test_that("an error of zero ends the search", {
  x <- matrix(rep(0:1, each = 30L), 60L, 8L)
  expect_identical(unname(tune_mtry(x, gl(2L, 30L))[, ]), c(2, 0))
})

test_that("arguments that would be misread are refused", {
  expect_refusal(tune_mtry(mpg ~ ., mtcars, 3L), "mtryStart")
  expect_refusal(tune_mtry(mpg ~ ., mtcars, mtry = 3L), "mtryStart")
  expect_refusal(tune_mtry(mpg ~ ., mtcars, ntree = 3L), "ntreeTry")
  expect_refusal(tune_mtry(mpg ~ ., mtcars, stepfactor = 3L), "stepFactor")
  expect_refusal(tune_mtry(mpg ~ ., mtcars, replace = FALSE, sampsize = 32L), "no out-of-bag")
})
