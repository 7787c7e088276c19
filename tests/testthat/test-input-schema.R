test_that("full terms are those of model.frame()", {
  d <- transform(input_firms(), flag = a > 0, day = as.Date("2024-01-01"), f = ordered(s))
  names(d)[2] <- "b/c"
  for (formula in list(y ~ ., log(`b/c`) ~ poly(a, 2) + scale(a) + s, ~ a + f)) {
    expected <- attributes(terms(model.frame(formula, d)))
    found <- attributes(full_terms(read_model(formula, d)$schema))
    compared <- setdiff(names(expected), ".Environment")
    expect_equal(found[compared], expected[compared])
  }
})

test_that("a fit to x and y has no formula, but can have terms", {
  d <- input_firms()
  schema <- read_model(d[1:3], d$y)$schema
  expect_null(schema$terms)
  expect_named(model.frame(full_terms(schema), d), c("y", "a", "b", "s"))
})

test_that("the stored formula is spelt out, so that it can be updated", {
  formula <- read_model(y ~ ., input_firms())$schema$terms
  expect_identical(environment(formula), globalenv())
  expect_identical(deparse(update(formula, . ~ . - b)), "y ~ a + s")
})

test_that("a schema does not grow with the rows, and only linearly with the columns", {
  sizes <- function(n_rows, n_columns) {
    schema <- read_model(V1 ~ ., as.data.frame(matrix(0, n_rows, n_columns)))$schema
    c(serialized_size(schema), serialized_size(full_terms(schema)))
  }
  expect_identical(sizes(1000, 5), sizes(2, 5))
  expect_lt(max(sizes(2, 20000) / sizes(2, 2000)), 11)
})

test_that("the terms of a very wide fit still make a model frame", {
  d <- as.data.frame(matrix(0, 2, 2000))
  expect_named(model.frame(full_terms(read_model(V1 ~ ., d)$schema), d), names(d))
})
