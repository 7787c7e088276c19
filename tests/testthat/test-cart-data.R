test_that("a tree keeps the data that it is asked to", {
  plain <- cart(mpg ~ wt + hp, mtcars, y = FALSE)
  expect_false(any(c("model", "x", "y", "wt") %in% names(plain)))
  fit <- cart(mpg ~ wt + hp, mtcars, model = TRUE, x = TRUE)
  expect_equal(fit$model, mtcars[c("mpg", "wt", "hp")], ignore_attr = "terms")
  expect_identical(fit$x, as.matrix(mtcars[c("wt", "hp")]))
  expect_identical(fit$y, setNames(mtcars$mpg, rownames(mtcars)))
})

test_that("the model frame keeps the columns' types and only the rows used", {
  data <- withr::with_seed(1, mixed_data(50, 2, missing = 0.1))
  data$day <- as.Date("2024-01-01") + 1:50
  data$y[3] <- NA
  frame <- model.frame(cart(y ~ ., data, subset = k > 1, model = TRUE))
  used <- data[data$k > 1 & !is.na(data$y), names(frame)]
  expect_equal(frame, used, ignore_attr = c("terms", "na.action"))
})

test_that("data that were not kept are read again, if they can be found unchanged", {
  expect_identical(
    model.frame(cart(log(mpg) ~ wt, mtcars, weights = hp, subset = am == 1)),
    cart(log(mpg) ~ wt, mtcars, weights = hp, subset = am == 1, model = TRUE)$model
  )
  local_rows <- mtcars
  expect_refusal(model.frame(cart(mpg ~ wt, local_rows)), "model = TRUE")
  # The name now finds the data set, of which the tree saw a changed copy.
  mtcars$wt <- rev(mtcars$wt)
  expect_refusal(model.frame(cart(mpg ~ wt, mtcars)), "have changed")
})
