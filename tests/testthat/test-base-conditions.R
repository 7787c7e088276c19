test_that("conditions have our classes and one line for each bullet", {
  long <- paste(rep("word", 60), collapse = " ")
  error <- expect_error(abort(c("{long}", "Second.")), class = "arboleda_error")
  expect_identical(conditionMessage(error), paste0(long, "\nSecond."))
  expect_warning(warn("Careful."), "Careful.", class = "arboleda_warning")
})

test_that("the user's text is not interpolated", {
  name <- "{stop('evaluated')}"
  expect_error(abort("{.var {name}}"), name, fixed = TRUE, class = "arboleda_error")
})

test_that("an error names the outermost of our functions, without its arguments", {
  expect_identical(conditionCall(expect_error(new_job(threads = 0))), quote(new_job()))
  expect_null(conditionCall(expect_error(do.call(new_job, list(threads = 0)))))
})
