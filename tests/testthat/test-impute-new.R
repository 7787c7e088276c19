training <- iris[c(TRUE, FALSE), ]
complete <- iris[c(FALSE, TRUE), ]
holed <- complete[-5L]
holes <- seq(1L, 75L, 3L)
holed$Petal.Length[holes] <- NA
holed$Sepal.Width[1:6] <- NA

fill <- function(newdata, ...) {
  seeded(impute(Species ~ ., training, newdata = newdata, iter = 2L, ntree = 50L, ...))
}

test_that("new rows are filled from the training rows, far better than by medians", {
  by_median <- fill(holed, method = "median")
  expect_equal(by_median$Petal.Length[holes], rep(median(training$Petal.Length), 25L))
  filled <- fill(holed)
  expect_identical(filled[!is.na(holed)], holed[!is.na(holed)])
  error <- function(rows) mean(abs(rows$Petal.Length - complete$Petal.Length))
  expect_lt(error(filled), error(by_median) / 2)
})

test_that("a new row's values owe nothing to its response, or to other new rows", {
  filled <- fill(holed)
  expect_identical(fill(cbind(holed, Species = "setosa"))[1:4], filled)
  expect_equal(fill(holed[c(40L, 1L), 4:1]), filled[c(40L, 1L), 4:1])
  expect_identical(fill(holed[0L, ]), holed[0L, ])
})

test_that("filled columns take the training's types and levels, and keep their own", {
  rows <- data.frame(
    y = sin(1:40), n = 1:40, day = as.Date("2020-01-01") + 1:40,
    s = factor(rep(c("a", "b"), c(30L, 10L)))
  )
  for (method in c("median", "proximity")) {
    fill <- function(newdata) impute(y ~ ., rows, newdata = newdata, method = method, ntree = 20L)
    empty <- fill(data.frame(n = NA, day = NA, s = NA))
    expect_identical(lapply(empty, class), lapply(rows[-1L], class))
    expect_false(anyNA(empty))
    filled <- fill(data.frame(n = 1L, day = rows$day[1L], s = factor(c("new", NA))))
    expect_identical(as.character(filled$s), c("new", "a"))
  }
  expect_refusal(fill(rows[1:3]), "`newdata` needs the column `s`")
  expect_refusal(fill(transform(rows, n = "x")), "`n` must hold numbers")
})
