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

test_that("a row that one model cannot predict is left out for all", {
  test$a[1:100] <- NA
  test$y[91:110] <- NA
  expect_warning(both <- assess(fits, test, weights = w), "90 of 280")
  for (name in names(fits)) {
    alone <- assess(fits[[name]], test[-(1:110), ], weights = w)
    expect_equal(c(both[both$model == name, -1]), c(alone))
  }
  expect_output(print(both), "190 rows .110 more")
})

test_that("held-out predictions are compared on the training rows that the models share", {
  early <- random_forest(y ~ ., train, ntree = 50, subset = 1:300)
  late <- random_forest(y ~ ., train, ntree = 50, subset = 400:101)
  both <- assess(list(early = early, late = late))
  expected <- c(
    auroc(train$y[101:300], risk_of(early)[101:300], "Yes"),
    auroc(train$y[300:101], risk_of(late)[101:300], "Yes")
  )
  expect_equal(both$estimate[both$metric == "auc"], expected)
  other <- random_forest(y ~ a, test, ntree = 50)
  expect_refusal(assess(list(early = early, other = other)), "different data")
})
