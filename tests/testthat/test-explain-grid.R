test_that("the default grid is randomForest's, over the finite values", {
  skip_if_not_installed("randomForest")
  fit <- random_forest(mpg ~ ., mtcars, ntree = 2L)
  peer <- randomForest::randomForest(mpg ~ ., mtcars, ntree = 2L)
  expected <- randomForest::partialPlot(peer, mtcars, "wt", plot = FALSE)$x
  odd <- rbind(mtcars, Inf, NA)
  expect_equal(partial_dependence(fit, odd, "wt")$grid$wt, expected)
})

test_that("a given grid may be unsorted, repeated, missing or infinite", {
  d <- explain_data()
  fit <- random_forest(d$x, d$number, ntree = 10L)
  expect_matches_prediction(fit, d$x, "a", grid = c(1, NA, -Inf, 0, 1, Inf, -1))
  expect_matches_prediction(fit, d$x, c("a", "s"), grid = list(s = c("e", NA, "a")), n_points = 3L)
  expect_matches_prediction(fit, d$x, "b", grid = 1)
})

test_that("dates, durations and text keep their types", {
  d <- explain_data(missing = 0)
  x <- data.frame(
    day = as.Date("2024-01-01") + round(100 * d$x$a), wait = as.difftime(d$x$b, units = "hours"),
    at = as.POSIXct("2024-01-01", "UTC") + 1e5 * d$x$b, text = as.character(d$x$s)
  )
  fit <- random_forest(x, d$number, ntree = 10L)
  expect_matches_prediction(fit, x, c("day", "text"), n_points = 3L)
  expect_matches_prediction(fit, x, c("wait", "at"), n_points = 3L)
  minutes <- partial_dependence(fit, x, "wait", grid = as.difftime(90, units = "mins"))
  expect_equal(minutes$grid$wait, as.difftime(1.5, units = "hours"))
})

test_that("terms are computed again from a column that moves", {
  d <- explain_data()
  data <- cbind(d$x, y = d$number)
  fit <- random_forest(y ~ a + I(a^2) + log(b) + I(b < 1 & s == "d") + o, data, ntree = 10L)
  for (variables in list("a", "s", c("o", "b"))) {
    expect_matches_prediction(fit, data, variables, n_points = 4L)
  }
  plain <- random_forest(y ~ a + log(b), data, ntree = 10L)
  expect_equal(
    partial_dependence(plain, data, "log(b)", grid = log(1:3))$estimate,
    partial_dependence(plain, data, "b", grid = 1:3)$estimate
  )
})

test_that("bad variables and grids are refused", {
  d <- explain_data()
  fit <- random_forest(d$x, d$number, ntree = 2L)
  refused <- function(pattern, ...) expect_refusal(partial_dependence(fit, d$x, ...), pattern)
  refused("one or two", c("a", "b", "s"))
  refused("does not use `z`", "z")
  refused("not a level of `s`", "s", grid = "z")
  refused("must hold numbers", "a", grid = "1")
  refused("at least one value", "a", grid = numeric())
  refused("named after", c("a", "b"), grid = 1:3)
  refused("named after", c("a", "b"), grid = list(z = 1))
  d$x$a <- NA
  refused("no finite value", "a")
})

test_that("a grid of more cells than a matrix has rows is refused before it is filled", {
  fit <- random_forest(mpg ~ wt + hp, mtcars, ntree = 1L)
  row <- list(values = list(3, 100), n_rows = 1L, n_levels = c(0L, 0L))
  grid <- rep(list(as.double(seq_len(2L^16L))), 2L)
  expect_refusal(in_core(core_score_on_grid(fit$forest, row, 1:2, grid, new_job(1L))), "R matrix")
})
