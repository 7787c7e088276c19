test_that("the settings have rpart's defaults and couplings", {
  skip_if_not_installed("rpart")
  for (given in list(list(), list(minsplit = 50), list(minbucket = 4), list(maxdepth = 3))) {
    expect_equal(do.call(cart_control, given), do.call(rpart::rpart.control, given))
  }
  theirs <- rpart::rpart.control(minsplit = 5, cp = 0.02, xval = 0)
  expect_identical(
    cart(mpg ~ ., mtcars, control = theirs)[c("frame", "control")],
    cart(mpg ~ ., mtcars, minsplit = 5, cp = 0.02, xval = 0)[c("frame", "control")]
  )
})

test_that("each setting limits the tree", {
  fit <- cart(
    cultivar ~ ., wine,
    minsplit = 30, minbucket = 5, cp = -1, maxdepth = 3, maxcompete = 1, maxsurrogate = 2
  )
  frame <- fit$frame
  expect_gte(min(frame$n[frame$var != "<leaf>"]), 30)
  expect_identical(min(frame$n), 5L)
  expect_identical(max(floor(log2(node_numbers(fit)))), 3)
  expect_identical(c(max(frame$ncompete), max(frame$nsurrogate)), 1:2)
})

test_that("a bad setting is named", {
  bad <- list(
    minsplit = -1, minbucket = "a", cp = NA, maxcompete = 1.5, maxsurrogate = -1, usesurrogate = 3,
    surrogatestyle = 2, maxdepth = 31, xval = c(1, NA)
  )
  for (name in names(bad)) expect_refusal(do.call(cart_control, bad[name]), name)
  expect_refusal(cart(mpg ~ ., mtcars, min_split = 3), "minsplit")
  expect_refusal(cart(mpg ~ ., mtcars, control = 3), "control")
  expect_refusal(cart(mpg ~ ., mtcars, xval = 1:3), "xval")
})

test_that("fewer than two folds give no cross-validation, and none draws no random number", {
  withr::local_seed(1)
  before <- .Random.seed
  expect_identical(ncol(cart(mpg ~ ., mtcars, xval = 0)$cptable), 3L)
  expect_identical(.Random.seed, before)
  expect_identical(ncol(cart(mpg ~ ., mtcars, xval = 1)$cptable), 3L)
})

test_that("folds may be given for the rows before or after some are dropped", {
  folds <- rep_len(c("a", "b", "c"), 153)
  expect_identical(
    cart(Ozone ~ ., airquality, xval = folds)$cptable,
    cart(Ozone ~ ., airquality, xval = folds[!is.na(airquality$Ozone)])$cptable
  )
})

test_that("a group's rows are held out together", {
  withr::local_seed(2)
  firms <- data.frame(x = runif(60), y = rnorm(60), firm = 1:60)[rep(1:60, 5), ]
  firms$x <- firms$x + rnorm(300, sd = 1e-6)
  least_error <- function(...) min(cart(y ~ x, firms, cp = 0, minsplit = 2, ...)$cptable[, 4])
  expect_lt(least_error(), 0.1)
  expect_gt(least_error(groups = firms$firm), 0.9)
  expect_refusal(cart(y ~ x, firms, groups = firm, xval = 1:300), "groups")
})

test_that("folds may be 64-bit integers", {
  skip_if_not_installed("bit64")
  table_of <- function(folds) cart(mpg ~ ., mtcars, xval = folds)$cptable
  expect_identical(table_of(bit64::as.integer64(-rep(1:4, 8))), table_of(rep(1:4, 8)))
})
