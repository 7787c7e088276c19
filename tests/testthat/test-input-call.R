test_that("a stored call names its arguments by their roles", {
  d <- input_firms()
  expect_identical(read_model(y ~ ., d)$call, quote(read_model(formula = y ~ ., data = d)))
  expect_identical(read_model(d[, 1:2], d$y)$call, quote(read_model(x = d[, 1:2], y = d$y)))
  expect_identical(read_formula_only(y ~ a, d, x = TRUE)$call$x, TRUE)
})

test_that("forwarded arguments are stored as they were written", {
  d <- input_firms()
  wrapper <- function(...) read_model(...)
  call <- wrapper(y ~ ., d, other = a + 1)$call
  expect_identical(call, quote(read_model(formula = y ~ ., data = d, other = a + 1)))
})

test_that("do.call() leaves no data, function or environment in the call", {
  d <- input_firms(2000L)
  settings <- list(loss = diag(2), control = list(cp = 0), na.action = na.omit)
  input <- do.call(read_model, c(list(y ~ ., d, weights = d$b), settings))
  expect_lt(serialized_size(input$call), 1000)
  expect_identical(input$call$data, quote(`<data.frame>`))
  expect_identical(lapply(as.list(input$call)[names(settings)], eval), settings)
})

test_that("update() refits from a stored call", {
  d <- input_firms()
  expect_identical(update(read_model(d[1:2], d$y), subset = 1:3)$rows, 1:3)
  expect_identical(update(do.call("read_model", list(y ~ a, d)), data = d[1:3, ])$rows, 1:3)
})
