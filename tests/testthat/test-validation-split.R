test_that("the parts hold every row once, in order, and follow the seed", {
  set.seed(1)
  parts <- split_data(mtcars)
  expect_identical(vapply(parts, nrow, 0L), c(train = 24L, test = 8L))
  expect_identical(parts$test, mtcars[!rownames(mtcars) %in% rownames(parts$train), ])
  set.seed(1)
  expect_identical(split_data(as.matrix(mtcars)), lapply(parts, as.matrix))
  expect_false(identical(split_data(mtcars), parts))
})

test_that("shares may be fractions, counts or one number", {
  sizes <- function(shares) vapply(split_data(iris[1:100, 1, drop = FALSE], shares), nrow, 0L)
  expect_identical(sizes(c(0.57, 0.14, 0.29)), c(train = 57L, validation = 14L, test = 29L))
  expect_identical(sizes(c(z = 90, a = 10)), c(z = 90L, a = 10L))
  expect_identical(sizes(0.8), c(train = 80L, test = 20L))
  expect_identical(sizes(c(test = 0.2)), c(train = 80L, test = 20L))
  expect_refusal(sizes(c(0.7, 0.2)), "sum to 1")
  expect_refusal(sizes(c(1, 0)), "positive")
  expect_refusal(sizes(c(a = 0.5, 0.5)), "name")
  expect_refusal(sizes(c(0.999, 0.001)), '"test" would be empty')
})

test_that("strata may be named, given, crossed, numeric or missing", {
  set.seed(2)
  d <- data.frame(y = rep(c("a", "b", NA), c(160, 32, 8)), side = gl(2, 1, 200), x = rexp(200))
  for (strata in list("y", quote(y), d$y)) {
    parts <- do.call(split_data, list(d, strata = strata))
    expect_equal(as.vector(table(parts$test$y, useNA = "always")), c(40, 8, 2))
  }
  crossed <- split_data(d, strata = c("y", "side"))$test
  expect_equal(as.vector(table(crossed$y, crossed$side)), c(20, 4, 20, 4))
  expect_equal(sum(split_data(d, strata = x)$test$x > quantile(d$x, 0.9)), 5)
  expect_refusal(split_data(d, strata = "z"), "`z`")
  expect_refusal(split_data(d, strata = 1:3), "200 rows")
})

test_that("a group is never divided", {
  set.seed(3)
  parts <- split_data(ChickWeight, strata = Diet, groups = "Chick")
  expect_length(intersect(parts$train$Chick, parts$test$Chick), 0)
  expect_equal(nrow(parts$test) / nrow(ChickWeight), 0.25, tolerance = 0.1)
  expect_refusal(split_data(iris, groups = rep(1, 150)), "too few groups")
  expect_refusal(split_data(iris, groups = c(NA, 2:150)), "missing")
  expect_refusal(split_data(1:10), "data frame")
})

test_that("a part is what `[` gives, whatever its columns", {
  set.seed(4)
  d <- data.frame(id = 1:20, x = rnorm(20), f = gl(2, 10), o = gl(4, 5, ordered = TRUE), s = "a")
  d$noted <- structure(rnorm(20), label = "dropped by `[`")
  d$when <- as.Date("2020-01-01") + 1:20
  d$matrix <- matrix(1:40, 20)
  d$list <- as.list(1:20)
  contrasts(d$f) <- "contr.sum"
  for (data in list(d, structure(d, row.names = letters[1:20], note = "kept"))) {
    for (part in split_data(data, strata = f)) expect_identical(part, data[part$id, ])
  }
})
