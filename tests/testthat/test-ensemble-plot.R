drawn_curves <- function(fit) withr::with_pdf(NULL, plot(fit))

test_that("a forest draws its out-of-bag errors, overall and by class, and its test error", {
  fit <- seeded(random_forest(cultivar ~ ., wine, 9L, xtest = wine, ytest = wine$cultivar))
  expected <- cbind(fit$err.rate[, 1L], fit$test$err.rate[, 1L], fit$err.rate[, -1L])
  expect_equal(drawn_curves(fit), expected, ignore_attr = TRUE)
  expect_true(all(c("Out of bag", "Test", fit$classes) %in% plotted_text(plot(fit))))
  many <- seeded(bagging(y ~ ., mixed_rows(100L, 12L), 3L))
  expect_identical(colnames(drawn_curves(many)), "Out of bag")
  expect_true("Mean squared error" %in% plotted_text(plot(bagging(mpg ~ ., mtcars, 1L))))
})

test_that("boosting draws its training error, and the validation error of every round run", {
  withr::local_seed(1L)
  fit <- adaboost(y ~ ., mixed_rows(100L, 2L), validation = mixed_rows(50L, 2L), patience = 4L)
  expected <- cbind(Training = c(fit$train.error, rep(NA, 4L)), Validation = fit$validation.error)
  expect_identical(drawn_curves(fit), expected)
})

test_that("the axis of a few trees has only whole numbers", {
  labels <- plotted_text(plot(adaboost(mpg ~ ., mtcars, 3L), yaxt = "n"))
  expect_identical(grep("^[0-9.]+$", labels, value = TRUE), c("1", "2", "3"))
})

test_that("plots take graphical parameters, and leave the device's as they were", {
  withr::local_pdf(NULL)
  before <- par(c("mar", "mfrow"))
  for (learner in ensembles) {
    fit <- learner(cultivar ~ ., wine, 3L)
    plot(fit, ylim = c(0, 2), yaxs = "i")
    expect_identical(par("usr")[3:4], c(0, 2))
    plot(fit, "importance")
  }
  plot(importance(random_forest(mpg ~ ., mtcars, 3L, importance = TRUE)))
  expect_identical(par(c("mar", "mfrow")), before)
})

test_that("a forest with no out-of-bag rows says that there is nothing to draw", {
  fit <- bagging(mpg ~ ., mtcars, 2L, replace = FALSE, sampsize = 32L)
  expect_refusal(drawn_curves(fit), "no error to draw")
})
