test_that("medians and commonest levels keep each column's type", {
  data <- data.frame(
    number = c(1, 2, Inf, 9, NA), count = c(1L, 2L, 4L, 9L, NA),
    flag = c(NA, TRUE, TRUE, FALSE, NA),
    tied = factor(c("a", "c", "a", "c", NA), c("z", "c", "a")), text = c("b", "a", "b", " ", NA),
    grade = ordered(c(1, 1, 2, 3, NA)), day = .Date(c(1, 2, 5, 9, NA)),
    time = .POSIXct(c(1, 2, 3, 9, NA), "UTC"), lag = as.difftime(c(1, 2, 3, 9, NA), units = "days"),
    row.names = letters[1:5]
  )
  expected <- data
  expected[5L, ] <- list(
    2, 3L, TRUE, "c", "b", "1", .Date(4), .POSIXct(2.5, "UTC"), as.difftime(2.5, units = "days")
  )
  expected$flag[1L] <- TRUE
  expected$text[4L] <- "b"
  expect_identical(impute(data, method = "median"), expected)
  filled <- withr::with_seed(1L, impute(data, ntree = 20L))
  expect_identical(lapply(filled, attributes), lapply(data, attributes))
  expect_identical(lapply(filled, typeof), lapply(data, typeof))
  expect_true(is.finite(filled$number[5L]) && !anyNA(filled))
})

test_that("medians agree with na.roughfix()", {
  skip_if_not_installed("randomForest")
  x <- as.matrix(airquality)
  expect_equal(impute(x, method = "median"), randomForest::na.roughfix(x))
})
