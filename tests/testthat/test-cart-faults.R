# Inputs on which rpart gives a wrong answer, or none.

step_data <- data.frame(x = 1:20, y = rep(0:1, each = 10))

test_that("fault 1: a factor that agrees perfectly is a surrogate", {
  fit <- cart(y ~ x + g, cbind(step_data, g = gl(2, 10)))
  expect_identical(fit$frame$nsurrogate[1], 1L)
  expect_equal(fit$splits[3, c("improve", "adj")], c(improve = 1, adj = 1))
  expect_equal(unname(predict(fit, data.frame(x = NA, g = c("1", "2")))), c(0, 1))
})

test_that("fault 2: cross-validation reads the loss as fitting does", {
  skip_if_not_installed("rpart")
  data <- setNames(rpart::kyphosis, c("y", "Age", "Number", "Start"))
  arguments <- list(
    formula = y ~ ., data = data, parms = list(loss = matrix(c(0, 3, 1, 0), 2)),
    xval = rep_len(1:5, 81)
  )
  fit <- do.call(cart, arguments)
  expect_equal(fit$cptable[1, "xerror"], 1)
  expect_equal(fit$cptable[, 4:5], slow_validation(fit, arguments), ignore_attr = TRUE)
})

test_that("fault 3: a held-out row that stops has its own error", {
  fit_in <- function(rows) {
    cart(
      Temp ~ Ozone + Solar.R, airquality[rows, ],
      usesurrogate = 0, xval = rep_len(1:5, 153)[rows]
    )
  }
  expect_equal(fit_in(153:1)$cptable, fit_in(1:153)$cptable)
  arguments <- list(
    formula = y ~ Ozone + Solar.R, data = transform(airquality, y = Temp), usesurrogate = 0,
    xval = rep_len(1:5, 153)
  )
  fit <- do.call(cart, arguments)
  expect_equal(fit$cptable[, 4:5], slow_validation(fit, arguments), ignore_attr = TRUE)
})

test_that("fault 4: rows that stop at a node keep their risk", {
  data <- data.frame(x = c(1:20, NA, NA), z = 0, y = c(step_data$y, -9, 9))
  fit <- cart(y ~ x + z, data)
  stopped <- sum((c(-9, 9) - mean(data$y))^2)
  expect_equal(fit$cptable[2, "rel error"], stopped / sum((data$y - mean(data$y))^2))
  expect_equal(sum(residuals(fit)^2), stopped)
})

test_that("fault 5: probabilities do not depend on the scale of the weights", {
  skip_if_not_installed("rpart")
  fit <- cart(Kyphosis ~ Age, rpart::kyphosis, weights = rep(1 / 81, 81))
  expect_equal(fit$frame$yval2[1, 4:5], c(64, 17) / 81, ignore_attr = TRUE)
})

test_that("fault 6: training rows are predicted where fitting put them", {
  data <- data.frame(x = c(1:29, Inf), y = rep(0:1, c(20, 10)))
  expect_equal(unname(predict(cart(y ~ x, data))), data$y)
  withr::local_seed(1)
  data <- mixed_data(300, missing = 0.3)
  weights <- rexp(300)
  for (usesurrogate in 0:2) {
    fit <- cart(y ~ ., data, weights, usesurrogate = usesurrogate, maxsurrogate = 1, cp = 0)
    # The nodes' counts come from fitting, and `where` from prediction.
    through <- vapply(node_numbers(fit), function(node) length(rows_through(fit, node)), 1L)
    expect_identical(through, fit$frame$n)
    expect_identical(predict(fit), predict(fit, data))
  }
})

test_that("fault 7: empty classes, one class, a constant response and one row all work", {
  probabilities <- predict(cart(Species ~ ., iris[1:100, ]))
  expect_equal(unname(probabilities), diag(3)[rep(1:2, each = 50), ])
  expect_equal(unname(predict(cart(Species ~ ., iris[1:50, ]), iris[150, ])), cbind(1, 0, 0))
  expect_equal(c(cart(y ~ x, transform(step_data, y = 3))$cptable), c(0, 0, 1, 1, 0))
  one_row <- predict(cart(Species ~ ., iris), iris[1, ], type = "matrix")
  expect_equal(c(one_row), c(1, 50, 0, 0, 1, 0, 0, 1 / 3))
})

test_that("fault 8: many levels and three classes are no obstacle", {
  expect_identical(n_splits(cart(y ~ g, data.frame(g = gl(45, 3), y = gl(3, 1, 135)))), 0L)
  data <- data.frame(g = gl(45, 3), y = gl(3, 3, 135))
  expect_identical(unname(predict(cart(y ~ g, data), type = "class")), data$y)
})

test_that("fault 9: folds may have any labels, and a root is cross-validated too", {
  table_for <- function(...) cart(mpg ~ wt, mtcars, ...)$cptable
  expect_identical(table_for(xval = rep(c(10, 20), 16)), table_for(xval = rep(1:2, 16)))
  # Leaving out a row moves the mean away from it by a factor of n / (n - 1).
  expect_equal(table_for(xval = 32, cp = 2)[1, "xerror"], (32 / 31)^2)
})

test_that("fault 10: no setting is silently ignored", {
  splits_by <- function(split) cart(cultivar ~ ., wine, parms = list(split = split))$splits
  expect_identical(splits_by("entropy"), splits_by("information"))
  expect_false(identical(splits_by("entropy"), splits_by("gini")))
  expect_refusal(cart_control(minbuckt = 9), "minbucket")
  expect_identical(cart(mpg ~ ., mtcars, control = cart_control(), cp = 0.5)$control$cp, 0.5)
  control <- cart(mpg ~ ., mtcars, control = list(minbucket = 2), cp = 0.5)$control
  expect_identical(control[1:3], list(minsplit = 6L, minbucket = 2L, cp = 0.5))
})

test_that("fault 11: no term is lost, and classes are not taken for numbers", {
  expect_identical(cart(mpg ~ wt + hp - 1, mtcars)$splits, cart(mpg ~ wt + hp, mtcars)$splits)
  expect_equal(mean(predict(cart(mpg ~ wt + offset(hp), mtcars), mtcars)), mean(mtcars$mpg))
  expect_refusal(cart(Species ~ ., iris, method = "anova"), "holds classes")
})

test_that("fault 12: priors need add up to 1 only within rounding", {
  fit <- cart(Species ~ ., iris, parms = list(prior = c(0.01, 0.29, 0.7)))
  expect_equal(fit$frame$yval2[1, 5:7], c(0.01, 0.29, 0.7), ignore_attr = TRUE)
})

test_that("fault 13: values one step apart, or near the largest, are parted", {
  for (values in list(c(1, 1 + 2^-52), c(1.6e308, 1.7e308), c(-Inf, Inf))) {
    data <- data.frame(x = rep(values, each = 10), y = gl(2, 10))
    expect_identical(unname(predict(cart(y ~ x, data), data, type = "class")), data$y)
  }
})

test_that("fault 14: minsplit = 1 leaves a row on each side", {
  fit <- cart(mpg ~ ., mtcars, minsplit = 1, cp = 0)
  expect_identical(fit$control$minbucket, 1L)
  expect_equal(unname(predict(fit)), mtcars$mpg)
})
