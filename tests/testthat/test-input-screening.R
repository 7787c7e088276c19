flagged <- transform(input_firms(120L), failed = as.double(y == "Yes"), y = NULL)
left_out <- function(...) read_model(...)$schema$left_out

test_that("a text identifier is left out of `.` and of x, unless it is named", {
  firms <- transform(input_firms(), id = sprintf("F%03d", 1:40))
  input <- read_model(y ~ ., firms)
  expect_identical(input$schema$left_out, "id")
  expect_identical(new_matrix(input, firms[1:3]), training_matrix(read_model(y ~ . - id, firms)))
  expect_identical(left_out(firms[-4L], firms$y), "id")
  expect_identical(left_out(y ~ ., transform(firms, id = sprintf("%06d", 1:40))), "id")
  for (formula in c(y ~ . + id, y ~ a + id, y ~ . - id)) expect_null(left_out(formula, firms))
  expect_null(left_out(y ~ ., transform(firms, id = factor(id))))
  expect_refusal(read_model(y ~ ., firms[c("id", "y")]), "without `id`")
})

test_that("identifiers may repeat, and categories of small data are none", {
  withr::local_seed(1L)
  firms <- sprintf("F%03d", 1:200)
  expect_true(is_identifier(rep(rownames(mtcars), 2L)))
  expect_true(is_identifier(rep(firms[1:30], each = 5L)))
  expect_true(is_identifier(rep(firms, sample(6L, 200L, TRUE))))
  expect_true(is_identifier(c(firms, "", NA)))
  expect_false(is_identifier(month.name))
  expect_false(is_identifier(sample(letters, 60L, TRUE)))
  expect_false(is_identifier(rep(state.name, 3L)))
  expect_false(is_identifier(sample(firms, 3000L, TRUE)))
})

test_that("the response is left out under any recoding", {
  expect_identical(left_out(as.factor(flagged[, 4L]) ~ ., flagged), "failed")
  expect_identical(left_out(flagged[1:8, ], factor(flagged[1:8, ]$failed)), "failed")
  responses <- with(flagged, list(failed, failed == 0, ifelse(failed == 1, "bad", "good")))
  for (response in responses) {
    expect_identical(left_out(flagged, response), "failed")
    expect_identical(left_out(as.matrix(flagged[-3L]), response), "failed")
    expect_identical(left_out(y ~ ., cbind(flagged, y = response)), "failed")
    expect_identical(left_out(failed ~ ., cbind(flagged, copy = response)), "copy")
  }
  expect_identical(left_out(b ~ ., transform(flagged, copy = replace(b, 1:9, NA))), "copy")
  expect_identical(left_out(flagged, log(flagged[, 2L])), "b")
  expect_identical(left_out(Species ~ ., transform(iris, code = as.integer(Species))), "code")
})

test_that("a matrix without names predicts with the column that was left out", {
  x <- unname(as.matrix(flagged[-3L]))
  expect_identical(new_matrix(read_model(x, factor(x[, 3L])), x), x[, 1:2])
})

test_that("the response is refused among the terms that are named", {
  for (formula in c(factor(failed) ~ a + failed, failed ~ I(failed * a),
                    factor(flagged[, 4L]) ~ failed)) {
    expect_refusal(read_model(formula, flagged), "`failed` cannot also be a predictor")
  }
  expect_identical(read_model(I(a / b) ~ b, flagged)$schema$names, "b")
})

test_that("another predictor that separates the classes stays", {
  expect_null(left_out(flagged, factor(flagged$a > 0)))
  expect_null(left_out(y ~ ., transform(flagged, y = 2 * a)))
  expect_null(left_out(y ~ ., transform(flagged, y = paste(s, "rule"))))
  expect_null(left_out(y ~ ., data.frame(u = c(0, 0, 1, 1), v = c(0, 1, 0, 1), y = c(0, 0, 1, 1))))
  expect_null(left_out(y ~ ., data.frame(u = 1:50, y = 1:50)))
})

test_that("samplers, impute() and cross_validate() leave out the same columns", {
  clean <- input_firms(120L)
  clean$b[1:5] <- NA
  untidy <- transform(clean, id = sprintf("F%03d", 1:120), failed = y == "Yes")
  seeded <- function(fun, ...) withr::with_seed(1L, fun(y ~ ., ...))
  expect_identical(seeded(smote, untidy)$a, seeded(smote, clean)$a)
  expect_identical(seeded(impute, untidy, ntree = 10L)$b, seeded(impute, clean, ntree = 10L)$b)
  validated <- function(data) seeded(cross_validate, data, cart, 3L)$summary
  expect_identical(validated(untidy), validated(clean))
})
