test_that("classes become a plain factor", {
  expect_identical(read_classes(c(p = "b", q = "a", r = " "), "y"), factor(c("b", "a", NA)))
  expect_identical(read_classes(c(TRUE, NA), "y"), factor(c(TRUE, NA), c(FALSE, TRUE)))
  expect_identical(read_classes(c(10, 9, NA), "y"), factor(c(10, 9, NA)))
  declared <- ordered(c("b", "", NA), c("b", "", "unused", NA), exclude = NULL)
  expect_identical(read_classes(declared, "y"), factor(c("b", NA, NA), c("b", "unused")))
  expect_refusal(read_classes(list("a"), "truth"), "`truth` must be one vector")
})

test_that("a numeric response is a bare double vector", {
  x <- diag(3)
  for (y in list(c(p = 1L, q = 2L, r = 3L), matrix(1:3), data.frame(1:3), I(1:3))) {
    expect_identical(read_model(x, y)$y, c(1, 2, 3))
  }
  expect_identical(read_model(x, 1e9 + 1:3 / 1e6)$y, 1e9 + 1:3 / 1e6)
  expect_refusal(read_model(x, diag(3)), "one vector")
  expect_refusal(read_model(x, Sys.Date() + 1:3), "one vector")
})

test_that("a response that cannot be squared is refused", {
  x <- diag(3)
  expect_refusal(read_model(x, c(1, NA, -Inf)), "must be finite.*-Inf")
  expect_refusal(read_model(x, c(1, 2, 1e101)), "must be finite")
  expect_refusal(read_model(x, 1:3 * 1e-120), "varies by only")
  expect_identical(read_model(x, rep(1e-120, 3))$y, rep(1e-120, 3))
  expect_identical(read_model(x, c(1, 2, Inf), subset = 1:2)$y, c(1, 2))
})

test_that("new data's response is matched to the classes by label", {
  d <- input_firms()
  schema <- read_model(y ~ ., d)$schema
  newdata <- data.frame(y = c("Yes", "", NA))
  yes <- match("Yes", d$y)
  expect_identical(read_response(schema, d), d$y)
  expect_identical(read_response(schema, newdata, c("No", "Yes")), d$y[c(yes, NA, NA)])
  expect_refusal(read_response(schema, d, c("No", "Maybe")), "\"Yes\", which the model")
  expect_refusal(read_response(schema, d[1:3]), "must hold the response, `y`")
  expect_refusal(read_response(read_model(~., d)$schema, d), "without a response")
})

test_that("a computed response is computed as in training", {
  d <- input_firms()
  expect_identical(read_response(read_model(log(b) ~ a, d)$schema, d[3, ]), log(d$b[3]))
  input <- read_model(I(b > median(b)) ~ a, d)
  expect_identical(read_response(input$schema, d[1:3, ]), input$y[1:3])
  expect_refusal(read_response(read_model(b ~ a, d)$schema, list(b = "u")), "must hold numbers")
})

test_that("after a fit to x and y, no predictor is taken for the response", {
  d <- input_firms()
  expect_identical(read_response(read_model(d[1:2], d$y)$schema, d), d$y)
  places <- data.frame(x = d$a, y = d$b)
  schema <- read_model(places, factor(d$s))$schema
  expect_refusal(read_response(schema, places), "must hold the response")
})
