test_that("columns without names are named after their position", {
  expect_identical(read_model(diag(2), 1:2)$schema$names, c("V1", "V2"))
  x <- cbind(a = 1:2, 3:4)
  input <- read_model(x, 1:2)
  expect_identical(input$schema$names, c("a", "V2"))
  expect_identical(new_matrix(input, x), training_matrix(input))
})

test_that("repeated names are refused where they matter", {
  d <- input_firms()
  expect_refusal(read_model(y ~ ., cbind(d, a = 1)), "`a` is repeated")
  input <- read_model(y ~ a, d)
  expect_refusal(new_matrix(input, cbind(d, a = 1)), "`a` is repeated")
  expect_identical(new_matrix(input, cbind(d, b = 1)), training_matrix(input))
})

test_that("other objects are refused", {
  expect_refusal(read_model(y ~ ., "firms.csv"), "`data` must be a data frame or a matrix")
  expect_refusal(read_model(1:3, 1:3), "`x` must be a data frame or a matrix")
})

test_that("a long list of names is cut short", {
  expect_identical(some(letters), c(letters[1:5], "21 more"))
})
