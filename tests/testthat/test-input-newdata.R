test_that("a row is read alike alone, in a batch, and among other columns", {
  d <- input_firms()
  input <- read_model(y ~ ., d)
  expected <- training_matrix(input)
  expect_identical(new_matrix(input, cbind(extra = 1, rev(d))), expected)
  expect_identical(new_matrix(input, d[12, ]), expected[12, , drop = FALSE])
  expect_identical(new_matrix(input, as.list(d[12, ])), expected[12, , drop = FALSE])
  expect_identical(new_matrix(input, d[0, ]), expected[0, ])
})

test_that("a matrix matches by name, or by position if names are lacking", {
  x <- as.matrix(input_firms()[1:2])
  named <- read_model(x)
  expect_identical(new_matrix(named, cbind(x[, 2:1], extra = 0)), unname(x))
  expect_identical(new_matrix(named, unname(x)), unname(x))
  expect_identical(new_matrix(named, x[3, 2:1]), unname(x[3, , drop = FALSE]))
  expect_refusal(new_matrix(named, diag(3)), "must have 2 columns, not 3")
  unnamed <- read_model(unname(x))
  expect_identical(new_matrix(unnamed, data.frame(x)), unname(x))
  expect_identical(new_matrix(unnamed, rev(as.data.frame(unname(x)))), unname(x))
  expect_refusal(new_matrix(read_model(a ~ log(b), x), unname(x)), "must have column names")
})

test_that("absent and mistyped columns are named", {
  d <- input_firms()
  input <- read_model(y ~ ., d)
  expect_refusal(new_matrix(input, d[-2]), "`newdata` needs the column `b`")
  expect_refusal(new_matrix(input, transform(d, b = "1,5")), "`b` must hold numbers.*\"1,5\"")
  expect_refusal(new_matrix(input, transform(d, b = factor(b))), "`b` must hold numbers")
  expect_refusal(new_matrix(input, list(a = 1:2, b = 1, s = "agri")), "`b` must have one value")
  expect_refusal(new_matrix(input, NULL), "`newdata`")
})

test_that("a matrix column must have its training columns", {
  d <- data.frame(y = 1:2)
  d$m <- cbind(p = 1:2, q = 3:4)
  input <- read_model(y ~ m, d)
  expect_identical(new_matrix(input, list(m = d$m[, 2:1])), training_matrix(input))
  expect_refusal(new_matrix(input, list(m = 1:2)), "`m` must have 2 columns, not 1")
  expect_refusal(new_matrix(input, list(m = cbind(p = 1, r = 2))), "`q`")
})

test_that("a data frame that needs no conversion is read as a list of its columns is", {
  d <- data.frame(
    a = c(1.5, 2, NA, 4), i = 4:1, f = factor(c("u", "v", NA, "u"), c("u", "v", "w")),
    o = ordered(c(1, 2, 2, 3)), y = 1:4
  )
  for (formula in c(y ~ ., y ~ a + i)) {
    schema <- read_model(formula, d)$schema
    for (new in list(d, d[schema$names], d[2L, ])) {
      expect_identical(
        as.list(core_ready_predictors(schema, new)$values),
        read_predictors(schema, as.list(new))$values
      )
    }
  }
})

test_that("a data frame with the training names is still checked", {
  d <- data.frame(a = c(1.5, 2), f = factor(c("u", "v"), c("u", "v", "w")), y = 1:2)
  schema <- read_model(y ~ ., d)$schema
  expect_warning(read_predictors(schema, replace(d, "f", factor("w", levels(d$f)))), "never saw")
  expect_refusal(read_predictors(schema, replace(d, "a", list(.Date(1:2)))), "must hold numbers")
  expect_refusal(read_predictors(schema, replace(d, "a", list(diag(2)))), "1 column")
  expect_refusal(read_predictors(schema, cbind(d, a = 1)), "repeated")
  reordered <- replace(d, "f", list(factor(d$f, c("v", "u", "w"))))
  expect_identical(read_predictors(schema, reordered)$values$f, 1:2)
})
