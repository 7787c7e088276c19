test_that("text, factor, logical and 0/1 responses give the same result", {
  set.seed(1)
  d <- rare_event_data(100)
  auc <- function(data, formula = y ~ .) {
    set.seed(2)
    cross_validate(formula, data, glm, 3, family = binomial)$metrics$auc
  }
  expected <- auc(d)
  expect_equal(auc(transform(d, y = as.character(y))), expected)
  expect_equal(auc(transform(d, y = y == "Yes")), expected)
  expect_equal(auc(transform(d, y = as.integer(y == "Yes"))), expected)
  expect_equal(auc(d, y == "Yes" ~ .), expected)
  expect_equal(auc(cbind(d, id = paste0("firm", 1:100)), y ~ . - id), expected)
  expect_equal(auc(setNames(d, c("debt/equity", "2024 b", "s", "y"))), expected)
  expect_refusal(auc(transform(d, b = sub(".", ",", b, fixed = TRUE))), "numbers as text")
})

test_that("rows outside the subset or without a response take no part", {
  cars <- mtcars
  cars$mpg[1] <- NA
  cv <- cross_validate(mpg ~ wt, cars, lm, "loo", subset = cyl > 4)
  used <- setdiff(which(mtcars$cyl > 4), 1)
  expect_identical(cv$predictions$row, used)
  expect_equal(cv$summary, cross_validate(mpg ~ wt, mtcars[used, ], lm, "loo")$summary)
  expect_output(print(cv), "missing response: 1")
})

test_that("rows that no fold could hold out are refused", {
  outside <- mtcars$wt
  expect_refusal(cross_validate(mpg ~ outside, mtcars, lm), "outside")
  expect_refusal(cross_validate(mtcars$mpg ~ wt, mtcars, lm), "outside")
  expect_refusal(cross_validate(mpg ~ wt, mtcars, lm, subset = c(1:32, 1)), "repeats rows")
  expect_refusal(cross_validate(~wt, mtcars, lm), "response")
})

test_that("a text predictor has the same levels in every fold", {
  skip_if_not_installed("randomForest")
  set.seed(3)
  d <- data.frame(f = rep(c("a", "b", "c"), 6), y = gl(3, 1, 18))
  cv <- cross_validate(y ~ f, d, randomForest::randomForest, "loo", ntree = 15)
  expect_equal(estimates_of(cv$summary)[["accuracy"]], 1)
})
