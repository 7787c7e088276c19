set.seed(1)
train <- rare_rows(800, -2.5)
other <- rare_rows(800, -2.5)
test <- rare_rows(1500, -2.5)
models <- list(
  cart(y ~ ., train, cp = 0, minsplit = 6), random_forest(y ~ ., train, ntree = 40),
  bagging(y ~ ., train, ntree = 20, balance = "down"), adaboost(y ~ ., train, ntree = 20)
)
forest <- models[[2]]

test_that("set_cutoff() stores best_cutoff()'s choice, and predict() uses it", {
  rules <- list(
    list(method = "youden"), list(method = "f1"), list(method = "cost", cost = 4),
    list(method = "sensitivity", target = 0.8)
  )
  for (fit in models) {
    for (rule in rules) {
      tuned <- do.call(set_cutoff, c(list(fit, newdata = other), rule))
      best <- do.call(best_cutoff, c(list(other$y, risk_of(fit, other), "Yes"), rule))
      expect_equal(tuned$cutoff, max(best, 0))
      expect_identical(risk_of(tuned, test), risk_of(fit, test))
      expect_class_follows_cutoff(tuned, test)
    }
    expect_identical(class_of(set_cutoff(fit, 0.2), test) == "Yes", risk_of(fit, test) >= 0.2)
    expect_true(all(class_of(set_cutoff(fit, 0), test) == "Yes"))
  }
  expect_equal(set_cutoff(forest)$cutoff, best_cutoff(train$y, risk_of(forest), "Yes"))
})

test_that("calibrate() keeps the decisions and the order, and finds the prevalence", {
  for (fit in c(models, lapply(models, set_cutoff, 0.25))) {
    for (method in c("logistic", "isotonic")) {
      calibrated <- calibrate(fit, other, method)
      expect_identical(class_of(calibrated, test), class_of(fit, test))
      expect_class_follows_cutoff(calibrated, test)
      # Scores that differ only by rounding may become tied.
      rises <- diff(risk_of(calibrated, test)[order(risk_of(fit, test))])
      expect_gt(min(rises), -1e-12)
      expect_true(all(rises[diff(sort(risk_of(fit, test))) > 1e-8] > 0))
      expect_equal(mean(risk_of(calibrated, other)), mean(other$y == "Yes"), tolerance = 0.05)
    }
  }
})

test_that("calibrate() keeps the decisions among many classes", {
  rows <- three_class_rows(600)
  fresh <- three_class_rows(600)
  loss <- matrix(c(0, 2, 9, 1, 0, 3, 1, 1, 0), 3)
  fits <- list(
    cart(y ~ ., rows, parms = list(loss = loss)), adaboost(y ~ ., rows, ntree = 10),
    random_forest(y ~ ., rows, ntree = 30, balance = "smote", loss = loss)
  )
  for (fit in fits) {
    calibrated <- calibrate(fit, fresh, "isotonic")
    expect_identical(class_of(calibrated, fresh), class_of(fit, fresh))
    shares <- c(proportions(table(fresh$y)))
    expect_equal(colMeans(predict(calibrated, fresh, "prob")), shares, tolerance = 0.02)
    expect_output(print(calibrated), "as it was before")
  }
})

test_that("a tree's tied leaf keeps its class, and the tree shows what it predicts", {
  rows <- data.frame(x = rep(1:3, each = 20))
  rows$y <- factor(rep(c("No", "Yes", "No", "Yes"), c(30, 10, 2, 18)))
  tree <- cart(y ~ x, rows, cp = -1, xval = 0)
  expect_identical(class_of(calibrate(tree, rows[-1, ]), rows), class_of(tree, rows))
  expect_output(print(set_cutoff(tree, 0.95)), "Cut-off: probability 0.95.* No \\(0.100 0.900\\)")
})

test_that("the response and weights of new data can be given apart", {
  fit <- random_forest(train[1:3], train$y, ntree = 20)
  weights <- rep(1:2, 400)
  expect_equal(
    set_cutoff(fit, "f1", other[1:3], y = other$y, weights = weights)$cutoff,
    set_cutoff(fit, "f1", other[rep(1:800, weights), 1:3], y = rep(other$y, weights))$cutoff
  )
})

test_that("rows that are no fair guide are refused", {
  refused <- function(code, text) expect_error(code, text, class = "arboleda_error")
  for (adjust in list(set_cutoff, calibrate)) {
    refused(adjust(models[[1]]), "needs `newdata`")
    refused(adjust(models[[4]]), "needs `newdata`")
    refused(adjust(forest, newdata = train), "training rows")
    refused(adjust(forest, newdata = downsample(y ~ ., other)), "sampler")
    refused(adjust(forest, newdata = other[other$y == "No", ]), "at least two")
    refused(adjust(random_forest(y ~ ., smote(y ~ ., train), ntree = 5)), "sampler's output")
    refused(adjust(update(forest, replace = FALSE, sampsize = 800)), "every tree")
    refused(adjust(random_forest(a ~ ., train, ntree = 5)), "classification")
    refused(adjust(lm(a ~ b, train)), "must be a model")
  }
  refused(set_cutoff(cart(cultivar ~ ., wine), 0.3), "two classes")
  refused(set_cutoff(forest, 1.2), "up to 1")
  refused(set_cutoff(forest, 0.2, other), "takes no")
  refused(calibrate(forest, "isotonic"), "by name")
  tuned <- set_cutoff(forest, "f1", other)
  expect_warning(assess(tuned, other), "too good", class = "arboleda_warning")
})
