test_that("terms are those of terms()", {
  d <- input_firms()
  formulas <- list(
    y ~ . - s, y ~ a + b - 1, y ~ 0 + b + a + b, y ~ log(b) + I(a^2), y ~ . - (a + s),
    y ~ . - a + a, y ~ -a + ., y ~ b + ., y ~ . + log(b) - b, y ~ (a + log(b)) - log(b)
  )
  for (formula in formulas) {
    expected <- attr(terms(formula, data = d), "term.labels")
    expect_setequal(read_model(formula, d)$schema$names, expected)
  }
  expect_identical(read_model(y ~ s + log(b) + ., d)$schema$names, c("s", "log(b)", "a", "b"))
})

test_that("no term is dropped silently", {
  d <- input_firms()
  for (formula in list(y ~ a:b, y ~ a * b, y ~ .^2, y ~ a / b, y ~ a | s, y ~ a %in% s)) {
    expect_refusal(read_model(formula, d), "interaction")
  }
  expect_refusal(read_model(y ~ a + offset(b), d), "no offset")
  expect_refusal(read_model(y ~ a + stats::offset(b), d), "no offset")
  expect_refusal(read_model(y ~ a + "b", d), "must be a name or a call")
  expect_refusal(read_model(y ~ . - misspelt, d), "`misspelt`")
})

test_that("names are never parsed or evaluated", {
  odd <- c("debt/equity", "a\u00f1o", "2024 sales", "stop('no')", "{stop('no')}", "a`b", "if")
  d <- stats::setNames(as.data.frame(diag(7)), odd)
  d$`the class` <- 1:7
  input <- read_model(`the class` ~ ., d)
  expect_identical(input$schema$names, odd)
  expect_identical(input$schema$response, "the class")
  expect_identical(new_matrix(input, rev(d)), diag(7))
  expect_named(model.frame(full_terms(input$schema), d), c("the class", odd))
  expect_refusal(read_predictors(input$schema, d[-5]), "\\{stop")
  expect_identical(read_model(`the class` ~ `2024 sales`, d)$schema$names, "2024 sales")
})

test_that("a sum of thousands of terms is read", {
  d <- as.data.frame(matrix(0, 2, 3000))
  expect_identical(read_model(reformulate(names(d)[-1], "V1"), d)$schema$names, names(d)[-1])
})
