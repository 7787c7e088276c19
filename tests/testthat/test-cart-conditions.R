rules_for <- function(x, y = rep(c(0, 5, 1), each = 20), ...) {
  sort(rules(cart(y ~ x, data.frame(x, y), xval = 0), ...)$rule, method = "radix")
}

test_that("each kind of column is described in its own terms", {
  expect_identical(rules_for(1:60 > 20), c("x is FALSE", "x is TRUE"))
  expect_identical(
    rules_for(as.Date("2023-12-31") + 1:60),
    c("2024-01-21 <= x < 2024-02-10", "x < 2024-01-21", "x >= 2024-02-10")
  )
  expect_identical(
    rules_for(rep(c("p", "q", "r", "s"), c(10, 10, 20, 20))), c("x = r", "x = s", "x in {p, q}")
  )
  expect_identical(rules_for(ordered(gl(6, 10))), c("3 <= x <= 4", "x <= 2", "x >= 5"))
})

test_that("a cut keeps its whole digits and a decimal", {
  expect_identical(rules_for(1e6 + 1:60, digits = 3)[2], "x < 1000020.5")
  expect_identical(rules_for(1e6 + 1:60 / 1e4)[1], "1000000.00205 <= x < 1000000.00405")
})

test_that("infinite values are set apart by name", {
  expect_identical(
    rules_for(c(rep(-Inf, 20), 1:20, rep(Inf, 20))), c("-Inf < x < Inf", "x = -Inf", "x >= Inf")
  )
})

test_that("odd names and levels are shown as they are", {
  data <- data.frame(rep(c("{x}", "a\u00f1o"), each = 20), rep(0:1, each = 20))
  names(data) <- c("debt/equity", "y")
  expect_identical(
    rules(cart(y ~ ., data))$rule, paste("debt/equity =", printable(c("{x}", "a\u00f1o")))
  )
})

test_that("projections are spelt out, and long lists cut short", {
  terms <- list(variable = 1:2, centre = c(0, -1.5), coefficient = c(2, -0.25))
  schema <- list(names = c("u", "v"))
  text <- function(is_ball) projection_text(c(terms, is_ball = is_ball), schema, 4L, Inf)
  expect_identical(text(FALSE), "2 u - 0.25 (v + 1.5)")
  expect_identical(text(TRUE), "norm(2 u, -0.25 (v + 1.5))")
  expect_identical(first_items(letters, 3L), c("a", "b", "24 more"))
})
