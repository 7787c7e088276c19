test_that("nodes are described as rpart's methods expect, one or many", {
  fit <- cart(y ~ x, rare_events, risk = "brier")
  yval <- fit$frame$yval2
  expect_identical(
    fit$functions$print(yval, fit$classes, 2),
    c("no (0.91 0.09)", "no (0.99 0.01)", "no (0.60 0.40)")
  )
  expect_identical(fit$functions$text(yval[3, ], 0, 0, fit$classes, 2, 100, TRUE), "no\n60/40")
  expect_match(fit$functions$summary(yval[3, ], 0, 0, fit$classes, 2), "P\\(node\\)=0.2\n")

  means <- cart(mpg ~ ., mtcars)$functions
  expect_identical(means$text(20.0906, 0, 0, NULL, 4, 32, TRUE), "20.09\nn=32")
  expect_identical(means$summary(2, 30, 10, NULL, 4), "  mean=2, MSE=3")
})

test_that("each number has its own scale and all its whole digits", {
  expect_identical(format_each(c(123456.7, 0.0012345, NA), 3), c("123457", "0.00123", "NA"))
})
