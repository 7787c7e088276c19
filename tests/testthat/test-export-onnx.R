# What only ONNX asks. test-export-plan.R has the predictions of each kind of model.

skip_if_not_installed("RProtoBuf")
firms <- export_firms()

read_onnx <- function(fit) {
  file <- to_onnx(fit, withr::local_tempfile())
  RProtoBuf::read(RProtoBuf::P("arboleda.onnx.Model"), file)
}

field_of <- function(messages, name) vapply(messages, function(message) message[[name]], "")

test_that("default ensembles run in onnxruntime", {
  for (learner in list(random_forest, adaboost, gradient_boost)) {
    expect_exported(seeded(learner(firms$x, firms$pair)), firms$x, onnx_predictions)
  }
})

test_that("the file has an input for each column, and names its outputs and classes", {
  model <- read_onnx(cart(y ~ log(b) + sector + I(a / b), cbind(firms$x, y = firms$many)))
  expect_setequal(field_of(model$graph$input, "name"), c("b", "sector", "a"))
  types <- vapply(model$graph$input, function(input) input$type$tensor_type$elem_type, 0L)
  expect_identical(types == 8L, field_of(model$graph$input, "name") == "sector")
  expect_identical(field_of(model$graph$output, "name"), c("label", "probabilities"))
  expect_identical(field_of(model$metadata_props, "value"), levels(firms$many))

  expect_identical(field_of(read_onnx(cart(mpg ~ ., mtcars))$graph$output, "name"), "value")
  clashing <- cart(mpg ~ value, transform(mtcars, value = wt))
  expect_identical(field_of(read_onnx(clashing)$graph$output, "name"), "value.1")
})

test_that("a refusal leaves an earlier file as it was", {
  file <- withr::local_tempfile(lines = "earlier")
  expect_refusal(to_onnx(cart(mpg ~ exp(wt), mtcars), file), "exp\\(wt\\)")
  expect_identical(readLines(file), "earlier")
  fit <- cart(mpg ~ wt, mtcars)
  expect_refusal(to_onnx(fit, file.path(file, "absent", "model.onnx")), "can be written to")
  expect_refusal(to_onnx(fit, tempdir()), "can be written to")
  expect_refusal(to_onnx(fit), "`file` must be given")
})
