test_that("x and y may be given by name or position", {
  d <- input_firms()
  x <- d[1:3]
  parts <- c("predictors", "y")
  expected <- read_model(y ~ ., d)[parts]
  expect_identical(read_model(x, d$y)[parts], expected)
  expect_identical(read_model(x = x, y = d$y)[parts], expected)
  expect_identical(read_model(x, y = d$y)[parts], expected)
  expect_identical(read_model(x = x, d$y)[parts], expected)
  expect_null(read_model(x)$y)
  expect_null(read_model(x = x)$y)
})

test_that("mixed and empty calls are refused", {
  d <- input_firms()
  expect_refusal(read_model(), "must be a formula")
  expect_refusal(read_model(y ~ ., d, y = d$y), "Give either")
  expect_refusal(read_model(x = d[1:2], y = d$y, 100), "Give either")
  expect_refusal(read_model(d, y ~ .), "must come first")
})

test_that("by-row arguments are columns, names or values", {
  d <- input_firms()
  expected <- d$b / mean(d$b)
  outside <- d$b
  expect_equal(read_model(y ~ a, d, weights = b)$weights, expected)
  expect_equal(read_model(y ~ a, d, weights = "b")$weights, expected)
  expect_equal(read_model(y ~ a, d, weights = 2 * b)$weights, expected)
  expect_equal(read_model(y ~ a, d, weights = outside)$weights, expected)
  expect_equal(read_model(d[1:2], d$y, weights = b)$weights, expected)
  expect_equal(do.call(read_model, list(y ~ a, d, weights = outside))$weights, expected)
  expect_refusal(read_model(y ~ a, d, weights = "absent"), "`weights` needs.*`absent`")
  expect_refusal(read_model(y ~ a, d, groups = absent), "`groups` could not be evaluated")
})

test_that("forwarded arguments are evaluated where they were written", {
  d <- input_firms()
  limit <- 0.5
  expected <- which(d$a > limit)
  dots <- function(...) {
    limit <- 100
    read_model(...)
  }
  nested <- function(...) lapply(1, function(i) dots(...))[[1]]
  named <- function(rows, weights) read_model(y ~ ., d, subset = rows, weights = weights)
  expect_identical(dots(y ~ ., d, subset = a > limit)$rows, expected)
  expect_identical(dots(y ~ ., d, subset = d$a > limit)$rows, expected)
  expect_identical(nested(y ~ ., d, subset = a > limit)$rows, expected)
  expect_identical(lapply(list(y ~ .), read_model, d, subset = a > limit)[[1]]$rows, expected)
  expect_identical(named(expected)$rows, expected)
  expect_null(named(expected)$weights)
})

test_that("a default counts as a value", {
  d <- input_firms()
  d$a[2] <- NA
  omitting <- function(formula, data, na.action = na.omit) read_training()
  wrapper <- function(action = na.omit) read_model(y ~ ., d, na.action = action)
  expect_identical(omitting(y ~ ., d)$n_dropped, 1L)
  expect_identical(wrapper()$n_dropped, 1L)
})

test_that("a column of weights or groups is no predictor, unless it is listed", {
  d <- input_firms()
  expect_identical(read_model(y ~ ., d, weights = b, groups = "s")$schema$names, "a")
  expect_identical(read_model(y ~ ., d, weights = d$b, groups = d[["s"]])$schema$names, "a")
  expect_identical(read_model(d[1:3], d$y, groups = s)$schema$names, c("a", "b"))
  expect_identical(read_model(as.matrix(d[1:2]), d$y, weights = b)$schema$names, "a")
  expect_identical(read_model(y ~ a + b, d, weights = b)$schema$names, c("a", "b"))
  expect_identical(read_model(y ~ ., d, strata = s)$schema$names, c("a", "b", "s"))
})

test_that("an argument that a wrapper passes on without a value is not given", {
  d <- input_firms()
  expect_null((function(w) read_model(y ~ ., d, weights = w))()$weights)
  expect_no_error((function(s) split_data(d, strata = s))())
})

test_that("an empty string names no column", {
  expect_refusal(cart(cultivar ~ ., wine, weights = ""), "`weights`")
  expect_refusal(split_data(wine, strata = NA_character_), "`strata`")
})
