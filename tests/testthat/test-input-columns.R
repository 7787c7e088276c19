typed_columns <- function() {
  d <- data.frame(
    flag = c(TRUE, NA, FALSE), grade = ordered(c("low", "high", "low"), c("low", "mid", "high")),
    day = as.Date("1970-01-02") + 0:2, time = as.POSIXct("1970-01-01", "UTC") + 1:3,
    wait = as.difftime(1:3, units = "hours"), plain = I(c(-Inf, NaN, 1e308)), y = 1:3
  )
  d$m <- cbind(p = 1:3, q = 4:6)
  d
}

test_that("each type of column becomes numbers", {
  input <- read_model(y ~ ., typed_columns())
  expected <- cbind(c(1, NA, 0), c(1, 3, 1), 1:3, 1:3, 1:3, c(-Inf, NaN, 1e308), 1:3, 4:6)
  expect_identical(training_matrix(input), expected)
  expect_identical(new_matrix(input, typed_columns()), expected)
  expect_identical(input$predictors$n_levels, integer(8))
  expect_identical(input$schema$names[7:8], c("mp", "mq"))
  expect_identical(which(input$schema$ordered), 2L)
})

test_that("units are converted, and other scales refused", {
  d <- typed_columns()
  input <- read_model(y ~ day + time + wait, d)
  units(d$wait) <- "mins"
  d$time <- as.POSIXlt(d$time, "Asia/Tokyo")
  expect_equal(new_matrix(input, d), training_matrix(input))
  expect_refusal(new_matrix(input, replace(d, "day", 1)), "`day` must hold dates")
  expect_refusal(new_matrix(input, replace(d, "wait", 1)), "`wait` must hold time differences")
  d$time <- d$day
  expect_refusal(new_matrix(input, d), "`time` must hold date-times")
})

test_that("a column of NA suits any type", {
  d <- cbind(typed_columns()[-8], s = c("u", "v", "w"))
  input <- read_model(y ~ ., d)
  d[] <- NA
  expect_identical(expect_silent(new_matrix(input, d)), matrix(NA_real_, 3, 7))
})

test_that("columns that are not vectors are refused by name", {
  d <- input_firms()
  d$notes <- as.list(d$a)
  expect_refusal(read_model(y ~ ., d), "`notes` is a list column")
  expect_identical(read_model(y ~ . - notes, d)$schema$names, c("a", "b", "s"))
  d$notes <- complex(40)
  expect_refusal(read_model(y ~ ., d), "`notes` is a complex column")
})

test_that("levels match by label, in any order, type or encoding", {
  d <- data.frame(s = c("caf\u00e9", "t\u00e9"), n = factor(c(100000L, 4L)), y = 1:2)
  input <- read_model(y ~ ., d)
  changed <- data.frame(s = factor(iconv(d$s, "UTF-8", "latin1")), n = c(1e5, 4))
  changed$s <- factor(changed$s, rev(levels(changed$s)))
  expect_identical(expect_silent(new_matrix(input, changed)), training_matrix(input))
})

test_that("unseen levels are missing, with one warning", {
  d <- transform(input_firms(), f = factor(s, c("agri", "build", "retail", "fishing")))
  input <- read_model(y ~ s + f, d)
  expect_identical(input$predictors$n_levels, 3:4)
  newdata <- data.frame(s = c("mining", "agri", NA), f = c("agri", "fishing", NA))
  warnings <- capture_warnings(values <- new_matrix(input, newdata))
  expect_length(warnings, 1L)
  expect_match(warnings, "`s`: \"mining\".*`f`: \"fishing\"")
  expect_identical(values, cbind(c(NA, 1, NA), c(1, NA, NA)))
})

test_that("a declared NA level is a category", {
  d <- data.frame(f = addNA(factor(c("u", NA))), y = 1:2)
  input <- read_model(y ~ f, d)
  expect_identical(training_matrix(input), matrix(c(1, 2)))
  expect_identical(new_matrix(input, data.frame(f = factor(c("u", NA)))), matrix(c(1, 2)))
})

test_that("a fingerprint follows the values and not their storage", {
  x <- matrix(c(0, 1, NA, 3, 4, 5), 3)
  print_of <- function(x) fingerprint(read_model(x)$predictors)
  expect_identical(print_of(data.frame(c(-0, 1, NaN), 3:5)), print_of(x))
  others <- list(x[3:1, ], x[, 2:1], matrix(x, 2), replace(x, 2, 1 + 2^-52), -x, x)
  expect_length(unique(lapply(others, print_of)), 6L)

  long <- matrix(c(NA, 1:21), 11)
  expect_identical(print_of(long), print_of(as.data.frame(long + 0)))
  changed <- lapply(seq_along(long), function(cell) replace(long, cell, -1L))
  others <- c(changed, list(long, long[c(2:1, 3:11), ], long[c(5:8, 1:4, 9:11), ]))
  expect_length(unique(lapply(others, print_of)), length(others))
})
