test_that("a binomial glm gives the second class's probability, however it was coded", {
  cars <- transform(mtcars, gears = factor(am, 1:0, c("manual", "auto")))
  expected <- unname(fitted(glm(am ~ wt, binomial, cars)))
  expect_equal(predictions_of(glm(am ~ wt, binomial, cars), cars)$prob[, "1"], expected)
  expect_equal(predictions_of(glm(am > 0 ~ wt, binomial, cars), cars)$prob[, "TRUE"], expected)
  expect_equal(predictions_of(glm(gears ~ wt, binomial, cars), cars)$prob[, "manual"], expected)
  expect_type(predictions_of(glm(carb ~ wt, poisson, cars), cars)$predicted, "double")
  expect_refusal(predictions_of(glm(factor(cyl) ~ qsec, binomial, cars), cars), "two classes")
})

test_that("other packages' models are assessed on their own predictions", {
  for (package in c("rpart", "randomForest", "ranger", "MASS")) skip_if_not_installed(package)
  set.seed(1)
  train <- iris[c(TRUE, FALSE), ]
  test <- iris[c(FALSE, TRUE), ]
  formula <- Species ~ Sepal.Width + Sepal.Length
  expect_accuracy <- function(fit, predicted, has_prob = TRUE) {
    figures <- estimates_of(assess(fit, test))
    expect_equal(figures[["accuracy"]], mean(predicted == test$Species), tolerance = 0.05)
    expect_identical("auc" %in% names(figures), has_prob)
  }
  tree <- rpart::rpart(formula, train)
  expect_accuracy(tree, predict(tree, test, type = "class"))
  forest <- randomForest::randomForest(formula, train, ntree = 51)
  expect_accuracy(forest, predict(forest, test))
  votes <- ranger::ranger(Species ~ Sepal.Width + Sepal.Length, train, num.trees = 51)
  expect_accuracy(votes, predict(votes, test)$predictions, has_prob = FALSE)
  shares <- ranger::ranger(Species ~ ., train, num.trees = 51, probability = TRUE)
  expect_accuracy(shares, levels(test$Species)[max.col(predict(shares, test)$predictions)])
  linear <- MASS::lda(formula, train)
  expect_accuracy(linear, predict(linear, test)$class)
})

test_that("predictions are aligned by label, and classes that a fit lacks get no probability", {
  prediction <- most_probable(cbind(c = c(0.9, 0.5), a = c(0.1, 0.5)))
  aligned <- align_predictions(prediction, factor(c("a", "b"), c("a", "b", "c")))
  expect_identical(aligned$predicted, factor(c("c", "c"), c("a", "b", "c")))
  expect_equal(aligned$prob[1, ], c(a = 0.1, b = 0, c = 0.9))
  expect_refusal(align_predictions(prediction, factor("a")), "2 values for 1 row")
  expect_refusal(align_predictions(prediction, c(2, 3)), "Make it a factor")
  expect_refusal(align_predictions(list(predicted = 1), factor("a")), "predicts numbers")
  expect_refusal(align_predictions(most_probable(cbind(a = 3)), factor("a")), "sum to 1")
})
