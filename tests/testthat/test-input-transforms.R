test_that("a term has its training value for a row alone", {
  d <- input_firms()
  k <- 2
  formula <- y ~ scale(a) + poly(b, 2) + I(a - mean(a)) + I(scale(b)^k) + base::scale(b) +
    cut(a, quantile(a), include.lowest = TRUE) + factor(s) + I(s == "agri") +
    as.numeric(factor(s)) + relevel(factor(s), "build")
  input <- read_model(formula, d)
  k <- 3
  expect_equal(training_matrix(input)[, 1:3], unname(cbind(scale(d$a), poly(d$b, 2))))
  for (rows in list(12, c(30, 2), integer())) {
    expect_equal(new_matrix(input, d[rows, ]), training_matrix(input)[rows, , drop = FALSE])
  }
})

test_that("a term that depends on other rows is refused", {
  d <- input_firms()
  for (formula in list(y ~ rank(a), y ~ cumsum(b), y ~ cut(a, 3), y ~ ave(a, s))) {
    expect_refusal(read_model(formula, d), "depends on the other rows")
  }
  expect_refusal(read_model(y ~ log(s), d), "`log\\(s\\)` could not be evaluated")
})

test_that("a term's inputs are held to their training types", {
  d <- transform(input_firms(), s = factor(s), wait = as.difftime(b, units = "hours"))
  d$day <- as.Date("2024-01-01") + 1:40
  input <- read_model(y ~ as.integer(s) + as.numeric(wait) + I(a > 0) + weekdays(day), d)
  changed <- transform(d, s = factor(s, rev(levels(s))))
  units(changed$wait) <- "mins"
  expect_equal(new_matrix(input, changed), training_matrix(input))
  expect_refusal(new_matrix(input, transform(d, a = "high")), "`a` must hold numbers")
})

test_that("new data never borrow a column from the environment", {
  d <- input_firms()
  outside <- d$b
  input <- read_model(y ~ a + log(outside), d)
  expect_refusal(new_matrix(input, d), "needs the column `outside`")
  expect_identical(new_matrix(input, cbind(d, outside)), training_matrix(input))
})

test_that("a new level of a factor inside a term is reported", {
  rows <- data.frame(s = rep(c("p", "q", "r"), 10), y = 1:30)
  new <- data.frame(s = c("q", "z", NA))
  fit <- cart(y ~ as.integer(factor(s)), rows)
  expect_warning(predict(fit, new), "never saw.*\"z\"", class = "arboleda_warning")
  expect_silent(predict(fit, new[-2, , drop = FALSE]))
  expect_silent(predict(cart(y ~ as.integer(factor(s, c("p", "q"))), rows), rows))
})
