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
