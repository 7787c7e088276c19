expect_read_again <- function(data, ...) {
  input <- read_model(...)
  again <- expect_silent(read_training_again(random_forest(..., ntree = 2L), data))
  expect_identical(training_matrix(again), training_matrix(input))
  expect_identical(again[c("y", "weights")], input[c("y", "weights")])
  invisible(again)
}

test_that("the training rows are found again, whichever rows the fit used", {
  firms <- input_firms()
  firms$y[c(3L, 40L)] <- NA
  firms$a[7L] <- NA
  expect_identical(expect_read_again(firms, y ~ ., firms)$rows, c(1:2, 4:39))
  expect_read_again(firms[4:1], y ~ ., firms, na.action = na.omit, weights = b)
  expect_read_again(firms, y ~ ., firms, subset = s != "agri")
  expect_read_again(firms, y ~ ., firms, subset = c(30:10, 12L, 12L))
  expect_read_again(firms[11:30, ], y ~ ., firms, subset = 11:30)
  expect_read_again(firms, y ~ poly(b, 2) + scale(a), firms, subset = -1)
  x <- as.matrix(firms[1:2])
  expect_read_again(x, x, firms$y)
})

test_that("other data are refused", {
  firms <- input_firms()
  fit <- random_forest(y ~ log(b) + a, firms, ntree = 2L)
  expect_refusal(read_training_again(fit), "keeps no predictors")
  expect_refusal(read_training_again(fit, firms[40:1, ]), "same order")
  expect_refusal(read_training_again(fit, firms[-1L, ]), "on which the model was fitted")
  expect_refusal(read_training_again(fit, firms[-1L]), "`a`")
  firms$a[5L] <- 0
  expect_refusal(read_training_again(fit, firms), "predictors differ")
})

test_that("row numbers are stored in room that follows the gaps", {
  for (rows in list(1L, 5L, 1:9, c(3L, 1L, 1L, 2L), setdiff(1:100000, c(4L, 70L)))) {
    expect_identical(unpack_rows(pack_rows(rows)), rows)
    expect_lte(length(pack_rows(rows)$values), 5L)
  }
})
