incomplete_firms <- function() {
  d <- input_firms(8L)
  d$y[2] <- NA
  d$a[4] <- NA
  d$s[6] <- ""
  rownames(d) <- letters[1:8]
  d
}

test_that("subset takes conditions, numbers and names", {
  d <- input_firms(8L)
  rownames(d) <- letters[1:8]
  input <- read_model(y ~ a, d, subset = c(5, 1, 5))
  expect_identical(training_matrix(input), matrix(d$a[c(5, 1, 5)]))
  expect_identical(input$row_names, c("e", "a", "e"))
  expect_identical(read_model(y ~ a, d, subset = -(1:6))$rows, 7:8)
  expect_identical(read_model(y ~ a, d, subset = "c")$rows, 3L)
  expect_identical(read_model(y ~ a, d, subset = c(NA, TRUE, logical(6)))$rows, 2L)
  expect_identical(read_model(y ~ s, d, subset = s == "agri")$schema$levels, list("agri"))
  for (wrong in list(9, 1.5, "z", c(-1, 2), c(TRUE, FALSE), factor(1), logical(8))) {
    expect_refusal(read_model(y ~ a, d, subset = wrong), "subset")
  }
})

test_that("by default only rows without a response are dropped", {
  d <- incomplete_firms()
  for (action in list(NULL, na.pass)) {
    input <- read_model(y ~ ., d, na.action = action, weights = c(1, NA, rep(1, 6)))
    expect_identical(input$rows, c(1L, 3:8))
    expect_identical(input$na.action, structure(c(b = 2L), class = "omit"))
    expect_identical(input$n_dropped, 1L)
  }
  expect_refusal(read_model(y ~ ., d[2, ]), "all were dropped")
  expect_refusal(read_model(y ~ ., d[0, ]), "no rows")
})

test_that("the standard actions do what they do in model.frame()", {
  d <- incomplete_firms()
  clean <- transform(d, s = replace(s, s == "", NA))
  for (action in list(na.omit, na.exclude, "na.omit")) {
    input <- read_model(y ~ ., d, subset = -1, na.action = action)
    frame <- model.frame(y ~ ., clean, subset = -1, na.action = action)
    expect_identical(input$na.action, attr(frame, "na.action"))
    expect_identical(input$row_names, rownames(frame))
    expect_identical(training_matrix(input)[, 1], frame$a)
  }
  x <- as.matrix(d[1:2])
  expect_identical(read_model(x, d$y, na.action = na.omit)$rows, c(1L, 3L, 5:8))
  expect_refusal(read_model(y ~ ., d, na.action = na.fail), "`y`, `a`,? and `s` have missing")
  expect_identical(read_model(b ~ I(c > 1), transform(d, c = b), na.action = na.fail)$n_dropped, 0L)
})

test_that("the user's own action may fill in values", {
  d <- incomplete_firms()
  fill <- function(frame) replace(frame, "a", list(replace(frame$a, is.na(frame$a), 99)))
  input <- read_model(y ~ a, d, na.action = fill)
  expect_identical(training_matrix(input), matrix(replace(d$a, 4, 99)[-2]))
  expect_refusal(read_model(y ~ a, d, na.action = nrow), "must return the data frame")
  expect_refusal(read_model(y ~ a, d, na.action = "absent"), "must be a function")
})

test_that("weights have mean 1 whatever their scale", {
  d <- input_firms(4L)
  weights_of <- function(weights) read_model(y ~ a, d, weights = weights)$weights
  expect_identical(weights_of(rep(1 / 49, 4)), rep(1, 4))
  expect_identical(weights_of(c(0, 1, 1, 2) * 8e307), c(0, 1, 1, 2))
  expect_refusal(weights_of(c(1, -1, 1, 1)), "not negative")
  expect_refusal(weights_of(c(1, Inf, 1, 1)), "finite")
  expect_refusal(weights_of(c(1, NA, 1, 1)), "row 2")
  expect_refusal(weights_of(numeric(4)), "all be zero")
  expect_refusal(weights_of(1:3), "each of 4 rows")
  expect_refusal(weights_of(letters[1:4]), "must be numbers")
})

test_that("groups are numbered and strata are a factor, for the kept rows", {
  d <- input_firms(6L)
  input <- read_model(y ~ a, d, subset = s != "retail", groups = s, strata = s)
  expect_identical(input$groups, c(1L, 2L, 1L, 2L))
  expect_identical(input$strata, factor(c("agri", "build", "agri", "build")))
  expect_refusal(read_model(y ~ a, d, groups = c(1:5, NA)), "no missing values")
  expect_refusal(read_model(y ~ a, d, groups = c(1:5, "")), "blank")
})
