loans <- seeded(loan_data(600L)[sample(600L), ])
loans$day <- as.Date("2020-01-01") + 30 * loans$month

test_that("parts follow each other in time, as near to their shares as ties allow", {
  parts <- split_data(loans, c(0.5, 0.2, 0.3), time = day)
  expect_lt(max(parts$train$day), min(parts$validation$day))
  expect_lt(max(parts$validation$day), min(parts$test$day))
  sizes <- cumsum(table(loans$month))
  expect_equal(nrow(parts$train), sizes[[which.min(abs(sizes - 300))]])
  expect_identical(parts$test, loans[loans$day >= min(parts$test$day), ])
  expect_identical(sum(sapply(parts, nrow)), 600L)

  heavy <- data.frame(year = ordered(c(rep("a", 97L), "b", "c", "d")))
  parts <- split_data(heavy, c(a = 0.3, b = 0.3, c = 0.4), time = "year")
  expect_equal(sapply(parts, nrow), c(a = 97, b = 1, c = 2))
})

test_that("a gap drops the end of the earlier part, in the time's units or its own", {
  whole <- split_data(loans, time = month)
  parts <- split_data(loans, time = month, gap = 2)
  expect_identical(parts$test, whole$test)
  expect_identical(parts$train, whole$train[whole$train$month < min(whole$test$month) - 2, ])
  expect_identical(split_data(loans, time = day, gap = 60), parts)
  expect_identical(split_data(loans, time = 2020 + month / 12, gap = 2 / 12), parts)
  weeks <- as.difftime(9, units = "weeks")
  expect_identical(split_data(loans, time = day, gap = weeks), parts)
  expect_identical(split_data(loans, time = as.POSIXlt(day), gap = weeks), parts)
})

test_that("each fold is predicted from all that went before its gap, and from nothing else", {
  seen <- list()
  spy <- function(formula, data) {
    seen[[length(seen) + 1L]] <<- data
    lm(formula, data)
  }
  rows <- loans[c("risk", "debt", "month")]
  result <- cross_validate(risk ~ ., rows, spy, 4L, time = month, gap = 3)
  fold <- result$folds[, 1L]
  expect_named(seen[[1L]], c("risk", "debt"))
  expect_false(is.unsorted(replace(fold, is.na(fold), 0L)[order(loans$month, -fold)]))
  for (k in 1:4) {
    past <- loans[loans$month < min(loans$month[which(fold == k)]) - 3, ]
    expect_identical(seen[[k]]$debt, past$debt)
    held <- result$predictions[result$predictions$fold == k, ]
    expect_equal(held$predicted, unname(predict(lm(risk ~ debt, past), loans[held$row, ])))
  }
  expect_match(printed(result), "4 folds in order of time, each after a gap of 3")
})

test_that("few times give few folds, unless more were asked for", {
  years <- function(...) cross_validate(risk ~ debt, loans, lm, time = (month - 1) %/% 6, ...)
  expect_identical(years()$metrics$fold, 1:3)
  expect_identical(years(folds = "loo")$folds, years()$folds)
  expect_refusal(years(folds = 4), "a number up to 3")
  expect_refusal(years(gap = 3), "two distinct values after the first gap")
  expect_refusal(years(repeats = 2), "no `repeats`")
  expect_refusal(years(groups = sector), "takes no `groups`")
})

test_that("times without an order, or too few, are refused", {
  expect_refusal(split_data(loans, time = replace(day, 7L, NA)), "no missing values, but row 7")
  expect_refusal(split_data(loans, time = replace(month, 7L, Inf)), "finite, but row 7")
  expect_refusal(split_data(loans, time = format(day)), "as.Date")
  expect_refusal(split_data(loans, time = sector), "ordered factor")
  expect_refusal(split_data(loans, time = 0 * month), "1 distinct value, too few for 2 parts")
  expect_refusal(split_data(loans, time = month, gap = 30), "\"train\" would be empty")
  expect_refusal(split_data(loans, time = month, gap = -1), "gap")
  expect_refusal(split_data(loans, gap = 1), "`gap` needs `time`")
  expect_refusal(split_data(loans, time = month, strata = default), "takes no `strata`")
  expect_refusal(split_data(loans, c(test = 0.2, train = 0.8), time = month), "earliest part")
})
