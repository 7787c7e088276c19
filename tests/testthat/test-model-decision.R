set.seed(2)
rows <- rare_rows(600, -2)
fit <- random_forest(y ~ ., rows, ntree = 40, balance = "down")

test_that("every form of a two-class rule is shown as one number", {
  cutoff <- function(...) random_forest(y ~ ., rows, ntree = 2, ...)$cutoff
  expect_identical(cutoff(), 0.5)
  expect_identical(cutoff(cutoff = 0.2), 0.2)
  expect_equal(cutoff(cutoff = c(Yes = 0.1, No = 0.3)), 0.25)
  expect_equal(cutoff(loss = matrix(c(0, 9, 1, 0), 2)), 0.1)
  expect_equal(cutoff(loss = matrix(c(0, 9, 1, 0), 2), positive = "No"), 0.9)
})

test_that("a cut-off at a row's own probability takes that row, before and after calibration", {
  for (cutoff in risk_of(fit, rows[1:10, ])) {
    expected <- risk_of(fit, rows) >= cutoff
    expect_identical(class_of(fit, rows, cutoff = cutoff) == "Yes", expected)
    recalibrated <- calibrate(set_cutoff(fit, cutoff), method = "isotonic")
    expect_identical(class_of(recalibrated, rows) == "Yes", expected)
  }
})

test_that("part of the trees get no calibration, and keep the cut-off on the raw scale", {
  expect_identical(risk_of(fit, rows, ntree = 40), risk_of(fit, rows))
  expect_warning(raw <- risk_of(fit, rows, ntree = 39), "not calib", class = "arboleda_warning")
  predictors <- read_predictors(fit$schema, rows)
  expect_equal(raw, raw_scores(trees_of(fit, 39), predictors, new_job())[, 2])
  expect_identical(class_of(fit, rows, ntree = 39) == "Yes", raw >= fit$decision$threshold)
})

test_that("an unused level is never predicted", {
  rows$y <- factor(rows$y, c("Maybe", "Yes", "No"))
  fit <- set_cutoff(random_forest(y ~ ., rows, ntree = 20, balance = "up"), 1)
  expect_true(all(predict(fit, rows) == "No"))
})

test_that("the error curve on new rows ends at the model's own error", {
  many <- three_class_rows(900)
  bagged <- bagging(y ~ ., many[1:400, ], 20, balance = "up")
  for (case in list(list(fit, rows), list(bagged, many))) {
    errors <- error_curve(case[[1]], case[[2]])$error
    expect_equal(errors[length(errors)], mean(predict(case[[1]], case[[2]]) != case[[2]]$y))
  }
})

test_that("a score on the cut-off is positive in predictions, errors and curves alike", {
  data <- data.frame(x = 1, y = factor(rep(c("a", "b"), c(3L, 1L))))
  rules <- list(list(cutoff = 0.25), list(cutoff = c(0.75, 0.25)), list(loss = rbind(0:1, c(3, 0))))
  for (rule in rules) {
    whole <- list(replace = FALSE, sampsize = 4L, xtest = data, ytest = data$y, keep.forest = TRUE)
    fit <- do.call(bagging, c(list(y ~ x, data, 2L), whole, rule))
    expect_true(all(c(predict(fit, data), fit$test$predicted) == "b"))
    expect_equal(c(fit$test$err.rate[, "Test"], error_curve(fit, data)$error), rep(0.75, 4L))
  }
})
