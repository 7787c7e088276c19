read_with_offset <- function(formula, data, subset, na.action) {
  read_training(xy = FALSE, offset = TRUE)
}

test_that("offsets are added up as model.offset() does, and are no predictors", {
  formula <- mpg ~ wt + offset(log(hp)) + qsec + offset(cyl / 2)
  input <- read_with_offset(formula, mtcars, subset = gear > 3)
  expect_equal(input$offset, model.offset(model.frame(formula, mtcars, subset = gear > 3)))
  expect_equal(input$schema$names, c("wt", "qsec"))
  expect_equal(read_offset(input$schema, mtcars[3:1, ]), with(mtcars[3:1, ], log(hp) + cyl / 2))
  expect_equal(read_with_offset(input$schema$terms, mtcars)$offset, log(mtcars$hp) + mtcars$cyl / 2)
  expect_identical(read_offset(input$schema, mtcars[0L, ]), double())
  expect_refusal(read_offset(input$schema, mtcars[c("wt", "qsec")]), "hp")
})

test_that("a model without an offset has none, and new data get what training learnt", {
  plain <- read_with_offset(mpg ~ wt, mtcars)
  expect_null(plain$offset)
  expect_null(read_offset(plain$schema, mtcars))
  centred <- read_with_offset(mpg ~ wt + stats::offset(hp - mean(hp)), mtcars)
  expect_equal(read_offset(centred$schema, mtcars[5L, ]), mtcars$hp[5L] - mean(mtcars$hp))
})

test_that("a row without its offset is dropped, and any other bad offset is named", {
  cars <- transform(mtcars, hp = replace(hp, c(2L, 7L), c(NA, 0)), name = rownames(mtcars))
  input <- read_with_offset(mpg ~ wt + offset(hp), cars)
  expect_equal(input$offset, cars$hp[-2L])
  expect_equal(input$n_dropped, 1L)
  expect_equal(read_offset(input$schema, cars[1:2, ]), c(110, NA))
  expect_refusal(read_with_offset(mpg ~ wt + offset(log(hp)), cars, subset = -1), "-Inf in row 7")
  expect_length(read_with_offset(mpg ~ wt + offset(log(hp)), cars, subset = hp > 0)$offset, 30L)
  expect_refusal(read_with_offset(mpg ~ wt + offset(name), cars), "numbers")
  expect_refusal(read_with_offset(mpg ~ wt - offset(hp), cars), "sign")
  expect_refusal(read_with_offset(mpg ~ wt + offset(rank(qsec)), cars), "other rows")
})
