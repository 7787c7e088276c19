test_that("figures of any size keep their leading digits", {
  figures <- vapply(c(0, 0.12345, -0.00012345, 1234567.8, NA), format_figure, "")
  expect_identical(figures, c("0.000", "0.123", "-0.00012", "1234568", "NA"))
})

test_that("counts are written in full, even beyond the integers", {
  expect_identical(count_of(3e9, "row"), "3,000,000,000 rows")
  expect_identical(count_of(1L, "leaf", "leaves"), "1 leaf")
})

odd_options <- list(
  list(OutDec = ",", warn = 2L), list(scipen = -5L, warn = 2L), list(scipen = 100L, warn = 2L),
  list(digits = 1L, warn = 2L), list(digits = 22L, warn = 2L)
)

test_that("the user's options change no model's report and no message", {
  withr::local_seed(1)
  rows <- data.frame(a = rnorm(1200), y = runif(1200) < 0.05)
  fits <- list(
    random_forest(y ~ a, rows, ntree = 20), random_forest(a ~ y, rows, ntree = 20),
    adaboost(y ~ a, rows, ntree = 5, balance = "down"), cart(y ~ a, rows)
  )
  said <- function() {
    c(
      vapply(fits, printed, "", digits = 4L),
      tryCatch(adaboost(y ~ a, rows, learning_rate = 10.5), error = conditionMessage),
      tryCatch(cart(y ~ a, rows, parms = list(prior = c(0.25, 0.5))), error = conditionMessage)
    )
  }
  usual <- said()
  for (options in odd_options) {
    expect_identical(withr::with_options(options, said()), usual)
  }
})
