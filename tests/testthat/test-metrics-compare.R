set.seed(1)
train <- rare_rows(400, -1.5)
test <- transform(rare_rows(300, -1.5), w = runif(300))
fits <- list(logistic = glm(y ~ ., binomial, train), forest = random_forest(y ~ ., train, 30))

test_that("each model gets the figures that it gets alone", {
  both <- assess(fits, test, weights = w, level = 0.9)
  for (name in names(fits)) {
    alone <- assess(fits[[name]], test, weights = w, level = 0.9)
    expect_equal(c(both[both$model == name, -1]), c(alone))
  }
  expect_identical(assess(fits[2])$estimate, assess(fits$forest)$estimate)
})

test_that("a comparison prints a row for each model, in whole or in part", {
  both <- assess(fits, test)
  brier <- both[both$model == "forest" & both$metric == "brier", ]
  cell <- sprintf("forest +%.3f \\(%.3f, %.3f\\)", brier$estimate, brier$lower, brier$upper)
  expect_output(print(both, "brier"), paste0("300 rows.*", cell))
  expect_output(print(subset(both, metric == "brier")), cell)
  expect_output(print(both[c("model", "estimate")]), "estimate")
  expect_refusal(print(both, "rmse"), "metrics")
})

test_that("models share a plot if they have curves of one class", {
  withr::local_pdf(NULL)
  for (type in curve_types) expect_invisible(plot(assess(fits, test), type))
  expect_refusal(plot(assess(list(line = lm(a ~ b, train)), test)), "two classes")
})

test_that("models need names, and one positive class", {
  expect_refusal(assess(unname(fits), test), "name")
  expect_refusal(assess(list(a = 1), test), "fitted model")
  fits$other <- cart(y ~ ., train, positive = "No")
  expect_refusal(assess(fits, test), "positive")
  expect_s3_class(assess(fits, test, positive = "Yes"), "arboleda_comparison")
})
