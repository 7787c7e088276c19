test_that("an unknown argument is refused with the nearest right one", {
  fit <- function(newdata, ntree, nodesize, ...) check_dots_empty(...)
  expect_null(fit(1, ntree = 2))
  expect_refusal(fit(ntrees = 1), "Did you mean `ntree`")
  expect_error(fit(mfinal = 1), "Did you mean `ntree`")
  expect_error(fit(data = stop("evaluated")), "Did you mean `newdata`")
  expect_error(fit(min_n = 1), "Did you mean `nodesize`")
  expect_error(fit(unheard_of = 1), "The arguments are newdata, ntree, nodesize")
  expect_error(fit(1, 2, 3, 4), "without a name")
})

test_that("a peer's name is translated to what the function has", {
  expect_identical(nearest_argument("min_n", c("cp", "minsplit")), "minsplit")
  expect_null(nearest_argument("mfinal", "cp"))
})

test_that("the functions that look inside a model offer the nearest argument", {
  fit <- bagging(cultivar ~ ., wine, ntree = 2L)
  expect_refusal(error_curve(fit, data = wine), "Did you mean `newdata`")
  expect_refusal(margins(fit, data = wine), "Did you mean `newdata`")
  expect_refusal(get_tree(fit, K = 1L), "Did you mean `k`")
  expect_refusal(rules(get_tree(fit), digts = 1L), "Did you mean `digits`")
})
