test_that("a schema keeps only the constants and functions that its formula needs", {
  fit_locally <- function() {
    ballast <- rnorm(1e5)
    shift <- 10
    times <- function(factor) function(value) value * factor
    twice <- times(2)
    thrice <- times(3)
    power <- function(value, n) if (n == 0) 1 else value * power(value, n - 1)
    read_model(y ~ twice(a) + thrice(a) + power(b, 2) + I(a + shift), input_firms())
  }
  input <- unserialize(serialize(fit_locally(), NULL))
  expect_lt(serialized_size(input$schema), 1e4)
  expect_identical(new_matrix(input, data.frame(a = 1, b = 3)), cbind(2, 3, 9, 11))
})

test_that("constants that are NULL or base R's, and functions in lists, ignore the workspace", {
  data <- data.frame(a = 1:60, y = sqrt(1:60))
  fits <- local({
    test_cap <- NULL
    capped <- function(v, cap = test_cap) if (is.null(cap)) v else pmin(v, cap)
    tools <- list(capped = function(v) pmin(v, c(test_cap, Inf)[1L]))
    formulas <- c(y ~ capped(a), y ~ capped(a, test_cap), y ~ tools$capped(a), y ~ I(a * pi))
    lapply(formulas, cart, data)
  })
  before <- lapply(fits, predict, data)
  list2env(list(test_cap = 10, pi = 0), globalenv())
  withr::defer(rm("test_cap", "pi", envir = globalenv()))
  expect_identical(lapply(fits, predict, data), before)
})
