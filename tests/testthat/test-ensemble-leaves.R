set.seed(1)
hard <- rare_rows(3000)
easy <- transform(hard, a = a + 6 * (y == "Yes"))
leaf_of <- function(fit) fit$rules$minbucket

test_that("leaves are large where the rare class is hard to find", {
  for (model in ensembles[c("forest", "bagging")]) {
    expect_identical(leaf_of(model(y ~ ., easy, ntree = 5, balance = "up")), 1L)
    expect_gt(leaf_of(model(y ~ ., hard, ntree = 5, balance = "up")), 10L)
  }
  fit <- random_forest(y ~ ., hard, ntree = 5, balance = "up")
  expect_output(print(fit), paste("minbucket =", leaf_of(fit)))
  expect_gte(min(table(predict(fit, hard, type = "leaf")[, 1])), leaf_of(fit))
})

test_that("the pilot's AUC is that of a down-sampled forest", {
  input <- (function(formula, data) supervised(read_training(), NULL))(y ~ ., hard)
  set.seed(2)
  found <- pilot_auc(input, 1L)
  set.seed(2)
  fit <- random_forest(y ~ ., hard, ntree = 50, minbucket = 1, balance = "down")
  expect_equal(found, assess(fit)$estimate[1], tolerance = 0.01)
})

test_that("a size that the user gives is kept", {
  expect_identical(leaf_of(random_forest(y ~ ., hard, 5, nodesize = 3, balance = "up")), 1L)
  expect_identical(leaf_of(random_forest(y ~ ., hard, 5, minbucket = 2, balance = "up")), 2L)
  expect_equal(leaf_of(bagging(y ~ ., hard, 5, cart_control(minbucket = 3), balance = "up")), 3)
})

test_that("forests whose pilots differ can be joined", {
  forests <- replicate(3, random_forest(y ~ ., hard, ntree = 5, balance = "up"), simplify = FALSE)
  expect_identical(do.call(c, forests)$ntree, 15L)
})
