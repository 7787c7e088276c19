# The mean follows `a` alone, and the noise `b` alone.
uneven_rows <- function(n, draw = rnorm) {
  data <- data.frame(a = runif(n), b = runif(n), idle = runif(n))
  data$id <- factor(sample(200L, n, TRUE))
  transform(data, y = 10 * a + ifelse(b < 0.5, 0.5, 3) * draw(n))
}

interval_of <- function(fit, ...) predict(fit, ..., interval = "prediction")
is_covered <- function(ends, y) ends[, "lwr"] <= y & y <= ends[, "upr"]
widths_of <- function(ends) unname(ends[, "upr"] - ends[, "lwr"])

test_that("intervals hold their level, where the noise is small and where it is great", {
  withr::local_seed(1L)
  data <- uneven_rows(3000L)
  new <- uneven_rows(4000L)
  fits <- list(
    random_forest(y ~ ., data, 150L, mtry = 3L), bagging(y ~ ., data), gradient_boost(y ~ ., data)
  )
  for (fit in fits) {
    ends <- interval_of(fit, new)
    expect_identical(ends[, "fit"], predict(fit, new))
    expect_equal(mean(is_covered(ends, new$y)), 0.9, tolerance = 0.03)
    expect_lt(max(abs(tapply(is_covered(ends, new$y), new$b < 0.5, mean) - 0.9)), 0.06)
    expect_gt(mean(widths_of(ends)[new$b > 0.5]) / mean(widths_of(ends)[new$b < 0.5]), 3)
    expect_equal(mean(is_covered(interval_of(fit, new, level = 0.5), new$y)), 0.5, tolerance = 0.1)
  }
})

test_that("skewed noise is missed as often on either side, and more rows than the trees take do", {
  withr::local_seed(2L)
  skewed <- function(n) rexp(n) - 1
  fit <- random_forest(y ~ ., uneven_rows(12000L, skewed), 40L, nodesize = 100L)
  new <- uneven_rows(5000L, skewed)
  ends <- interval_of(fit, new)
  misses <- c(mean(new$y < ends[, "lwr"]), mean(new$y > ends[, "upr"]))
  expect_lt(max(abs(misses - 0.05)), 0.02)
  expect_equal(mean(is_covered(interval_of(fit), fit$y)), 0.9, tolerance = 0.001)
})

test_that("even noise gives intervals of about one width", {
  withr::local_seed(3L)
  data <- transform(uneven_rows(2000L), y = a + rnorm(2000L))
  widths <- widths_of(interval_of(random_forest(y ~ ., data, 100L), data))
  expect_lt(sd(widths) / mean(widths), 0.1)
})

test_that("with few rows, the ends are order statistics of the out-of-bag residuals", {
  data <- seeded(uneven_rows(39L))
  fit <- seeded(random_forest(y ~ a + b, transform(data, y = y - 20)))
  residuals <- sort(unname(fit$y - fit$predicted))
  for (k in 1:3) {
    ends <- c(fit = 0, lwr = residuals[k], upr = residuals[40L - k])
    expect_equal(interval_of(fit, data, level = 1 - k / 20), outer(predict(fit, data), ends, "+"))
  }
  expect_warning(widest <- interval_of(fit, data, level = 0.99), "39 held-out rows assure .* 0.95")
  expect_equal(widest, interval_of(fit, data, level = 0.95))
})

test_that("the level holds in the population that weights describe, on any scale", {
  withr::local_seed(4L)
  data <- uneven_rows(8000L)
  data$is_high <- data$y > 10 * data$a + 1
  data <- data[data$is_high | runif(8000L) < 0.2, ]
  fit <- function(scale) {
    seeded(random_forest(y ~ a + b, data, 60L, weights = scale * ifelse(is_high, 1, 5)))
  }
  new <- uneven_rows(4000L)
  ends <- interval_of(fit(1), new)
  expect_lt(max(abs(c(mean(new$y < ends[, "lwr"]), mean(new$y > ends[, "upr"])) - 0.05)), 0.025)
  expect_equal(interval_of(fit(1024), new), ends)
})

test_that("the level holds for new groups", {
  withr::local_seed(5L)
  firms <- function(n) {
    data <- transform(uneven_rows(n), firm = seq_len(n))[rep(seq_len(n), each = 4L), ]
    transform(data, y = y + rnorm(4L * n, sd = 0.05), a = a + rnorm(4L * n, sd = 0.001))
  }
  fit <- random_forest(y ~ a + b, firms(600L), 100L, groups = firm)
  new <- firms(1000L)
  expect_equal(mean(is_covered(interval_of(fit, new), new$y)), 0.9, tolerance = 0.05)
})

test_that("an interval holds its prediction, and stops at zero for a response that does", {
  withr::local_seed(6L)
  data <- transform(uneven_rows(500L), y = rexp(500L) * (runif(500L) < 0.03))
  ends <- interval_of(random_forest(y ~ ., data, 50L), data)
  expect_true(all(0 <= ends[, "lwr"] & ends[, "lwr"] <= ends[, 1L] & ends[, 1L] <= ends[, "upr"]))
  constant <- random_forest(data["a"], rep(2, 500L), 20L)
  expect_equal(interval_of(constant, data[1L, ]), matrix(2, 1L, 3L), ignore_attr = TRUE)
})

test_that("a matrix, missing values and grown or joined forests all give intervals", {
  withr::local_seed(7L)
  data <- uneven_rows(400L)[c("a", "b", "y")]
  data$b[1:40] <- NA
  fit <- function(ntree, seed = 1L) seeded(random_forest(y ~ ., data, ntree), seed)
  ends <- interval_of(fit(100L), data)
  expect_false(anyNA(ends))
  by_matrix <- seeded(random_forest(as.matrix(data[1:2]), data$y, 100L))
  expect_equal(interval_of(by_matrix, as.matrix(data[1:2])), ends, ignore_attr = TRUE)
  expect_identical(interval_of(grow(fit(2L), data, 98L), data), ends)
  joined <- interval_of(c(fit(2L), fit(98L, 2L)))
  expect_equal(mean(is_covered(joined, data$y)), 0.9, tolerance = 0.01)
  expect_identical(dim(interval_of(fit(100L), data[0L, ])), c(0L, 3L))
})

test_that("a forest of format 1 gives intervals of one width", {
  saved <- readRDS(test_path("fixtures", "format-1.rds"))
  ends <- interval_of(saved$saved$forest_numbers$model, saved$newdata)
  expect_equal(widths_of(ends), rep(widths_of(ends)[1L], nrow(ends)))
  expect_gt(widths_of(ends)[1L], 0)
})

test_that("what cannot give an interval is refused", {
  withr::local_seed(8L)
  data <- uneven_rows(200L)
  fit <- random_forest(y ~ ., data, 50L)
  expect_refusal(interval_of(random_forest(cultivar ~ ., wine, 5L), wine), "is for regression")
  expect_refusal(interval_of(adaboost(y ~ ., data, 3L), data), "held-out rows")
  expect_refusal(interval_of(gradient_boost(y ~ ., data, 3L), data), "held-out rows")
  expect_refusal(interval_of(update(fit, replace = FALSE, sampsize = 200L), data), "held-out rows")
  expect_refusal(interval_of(fit, data, ntree = 5L), "all the trees")
  expect_refusal(interval_of(fit, data, type = "leaf"), "all the trees")
  expect_refusal(interval_of(fit, data, level = 90), "between 0 and 1")
  expect_refusal(predict(fit, data, interval = "confidence"), "prediction")
  fit$noise$sizes <- 1
  expect_refusal(interval_of(fit, data), "damaged")
})
