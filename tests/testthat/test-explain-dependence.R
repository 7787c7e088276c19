test_that("curves and their mean equal one prediction for each point", {
  d <- explain_data()
  for (y in d[c("number", "three")]) {
    fit <- random_forest(d$x, y, ntree = 10L)
    for (variables in list("a", "s", "o", "flag", c("b", "a"), c("s", "b"), c("o", "s"))) {
      expect_matches_prediction(fit, d$x, variables, n_points = 5L)
    }
  }
})

test_that("hyperplanes, balls, votes and medians are followed", {
  d <- explain_data()
  fit <- random_forest(d$x, d$three, ntree = 30L, questions = c("hyperplane", "ball"))
  expect_matches_prediction(fit, d$x, c("a", "s"), n_points = 4L)
  for (y in d[c("number", "three")]) {
    expect_matches_prediction(adaboost(d$x, y, ntree = 10L), d$x, c("b", "s"), n_points = 4L)
  }
  x <- as.matrix(mtcars[-1L])
  fit <- random_forest(x, mtcars$mpg, ntree = 10L, questions = "ball")
  expect_identical(partial_dependence(fit, x, "wt"), partial_dependence(fit, mtcars, "wt"))
})

test_that("single trees and bagging are followed, and so is a calibration", {
  d <- explain_data()
  for (y in d[c("number", "three")]) {
    expect_matches_prediction(cart(y ~ ., cbind(d$x, y)), d$x, c("a", "s"), n_points = 4L)
    expect_matches_prediction(bagging(d$x, y, ntree = 5L), d$x, c("o", "flag"))
  }
  train <- cbind(d$x, y = d$two)
  for (fit in list(
    calibrate(cart(y ~ ., train), explain_frame()),
    calibrate(adaboost(y ~ ., train, ntree = 10L), explain_frame()),
    random_forest(y ~ ., train, ntree = 30L, balance = "down")
  )) {
    expect_matches_prediction(fit, d$x, "a", class = c("no", "yes"), n_points = 4L)
  }
})

test_that("the default is the positive class, and weights act as repeated rows", {
  d <- explain_data()
  fit <- random_forest(d$x, d$two, ntree = 10L)
  found <- partial_dependence(fit, d$x, "s", weights = rep(0:2, 50L))
  repeated <- d$x[rep(1:150, rep(0:2, 50L)), ]
  expect_equal(found$estimate, 1 - partial_dependence(fit, repeated, "s", "no")$estimate)
  expect_identical(found$scale, "Probability of class yes")
})

test_that("the log scale is centred over the classes, as randomForest's is", {
  d <- explain_data()
  fit <- random_forest(d$x, d$three, ntree = 10L)
  found <- partial_dependence(fit, d$x, "s", "mid", scale = "log")
  logs <- log(pmax(curves_by_prediction(fit, d$x, found$grid), .Machine$double.eps))
  expect_equal(found$estimate, apply(logs, 3L, function(l) mean(l[, 2L] - rowMeans(l))))
})

test_that("batches of rows and threads change nothing", {
  d <- explain_data(n = 600L)
  fit <- random_forest(d$x, d$number, ntree = 3L)
  curves <- function(rows, ...) {
    partial_dependence(fit, d$x[rows, ], c("a", "b"), ...,
      grid = list(a = -50:49 / 25, b = 1:100 / 25), individual = TRUE
    )
  }
  expect_gt(length(row_batches(600L, 1e4)), 1L)
  whole <- curves(1:600, threads = 1L)
  expect_identical(curves(401:600, threads = 3L)$individual, whole$individual[401:600, ])
  expect_equal(whole$estimate, colMeans(whole$individual))
})

test_that("results print and become data frames", {
  d <- explain_data()
  names(d$x)[1L] <- "class"
  found <- partial_dependence(random_forest(d$x, d$three, ntree = 5L), d$x, "class")
  expect_output(print(found), "low +mid +high.*12 of 51 points")
  long <- as.data.frame(found)
  expect_named(long, c("class", "class.1", "estimate"))
  expect_identical(long$estimate[long$class.1 == "mid"], found$estimate[, "mid"])
})

test_that("bad arguments are refused", {
  fit <- random_forest(mpg ~ ., mtcars, ntree = 2L)
  expect_refusal(partial_dependence(fit, mtcars), "needs `data`")
  expect_refusal(partial_dependence(fit, mtcars[0L, ], "wt"), "no rows")
  expect_refusal(partial_dependence(fit, mtcars, "wt", scale = "log"), "predicts a number")
  expect_refusal(partial_dependence(fit, mtcars, "wt", weights = 1:2), "must be 32 numbers")
  withr::local_options(arboleda.max_bytes = 1e3)
  expect_refusal(partial_dependence(fit, mtcars, "wt", individual = TRUE), "curves would take")
})
