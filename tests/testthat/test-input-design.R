test_that("variables come from the formula's environment when the data lack them", {
  d <- input_firms()
  first <- d$a
  outcome <- d$y
  expect_identical(training_matrix(read_model(outcome ~ first)), matrix(d$a))
  expect_identical(training_matrix(read_model(y ~ b + first, d)), cbind(d$b, d$a))
  expect_identical(training_matrix(read_model(d$y ~ d$a + d[, 2])), cbind(d$a, d$b))
  expect_refusal(read_model(outcome ~ .), "needs `data`")
  expect_refusal(read_model(y ~ absent + mean, d), "`absent` and `mean`")
})

test_that("the response never becomes a predictor", {
  d <- input_firms()
  outcome <- d$y
  for (formula in list(d$y ~ ., d[, 4] ~ ., outcome ~ ., factor(y) ~ .)) {
    expect_identical(read_model(formula, d)$schema$names, c("a", "b", "s"))
  }
  expect_identical(read_model(log(b) ~ ., d)$schema$names, c("a", "s", "y"))
  expect_refusal(read_model(y ~ a + y, d), "cannot also be a predictor")
  expect_refusal(read_model(d, d$y), "cannot also be a predictor")
})

test_that("a formula may have no response, but needs a predictor", {
  d <- input_firms()
  input <- read_model(~., d)
  expect_null(input$y)
  expect_identical(input$schema$names, names(d))
  expect_refusal(read_model(y ~ 1, d), "at least one predictor")
})

test_that("lengths must agree", {
  d <- input_firms()
  short <- 1:3
  expect_refusal(read_model(y ~ short, d), "`short` must have one value for each of 40 rows")
  expect_refusal(read_model(d[1:2], short), "`short` must have one value for each of 40 rows")
})
