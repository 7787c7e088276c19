test_that("a fit reads predictors, response and rows", {
  d <- input_firms()
  input <- read_model(y ~ ., d)
  expect_identical(training_matrix(input), cbind(d$a, d$b, as.integer(factor(d$s))))
  expect_identical(input$predictors$n_levels, c(0L, 0L, 3L))
  expect_identical(input$y, d$y)
  expect_identical(input$rows, 1:40)
  expect_identical(input$row_names, 1:40)
  expect_identical(input$n_dropped, 0L)
  expect_identical(unlist(input[c("weights", "groups", "strata", "na.action", "resampled")]), NULL)
})

test_that("every kind of table reads alike and is left unchanged", {
  d <- input_firms()[c("a", "b")]
  expected <- matrix(d$b)
  tibble <- structure(d, class = c("tbl_df", "tbl", "data.frame"))
  for (data in list(d, tibble, as.matrix(d), as.list(d), list2env(d, parent = emptyenv()))) {
    before <- serialize(data, NULL)
    expect_identical(training_matrix(read_model(a ~ ., data)), expected)
    expect_identical(serialize(data, NULL), before)
  }
  expect_identical(training_matrix(read_model("a ~ .", d)), expected)
})

test_that("only formulas are read where x and y are flags", {
  d <- input_firms()
  expect_identical(read_formula_only(y ~ a, d, x = TRUE)$y, d$y)
  expect_refusal(read_formula_only(d[1:2], d$y), "must be a formula")
})

test_that("a sampler's mark is passed on", {
  d <- structure(input_firms(), arboleda_sampler = "smote")
  expect_identical(read_model(y ~ ., d)$resampled, "smote")
  expect_identical(read_model(d, rnorm(40))$resampled, "smote")
})

test_that("one row, one class and constant predictors are read", {
  input <- read_model(y ~ ., input_firms()[7, ])
  expect_identical(input$predictors$n_rows, 1L)
  expect_identical(levels(input$y), c("No", "Yes"))
  expect_identical(input$row_names, 7L)
})

test_that("bare numbers are passed on without a copy", {
  skip_if_not(capabilities("profmem"))
  address <- function(object) {
    on.exit(untracemem(object))
    tracemem(object)
  }
  x <- matrix(rnorm(30), 10)
  d <- data.frame(x, y = rnorm(10))
  expect_identical(address(read_model(x, d$y)$predictors$values), address(x))
  input <- read_model(y ~ ., d)
  expect_identical(address(input$predictors$values[[2]]), address(d$X2))
  expect_identical(address(read_predictors(input$schema, d)$values[[2]]), address(d$X2))
  expect_identical(address(read_predictors(input$schema, x)$values), address(x))
})
