# A quick version of bench/studies/accuracy.R.

real_sets <- function(names) {
  responses <- c(Sonar = "Class", Vehicle = "Class", Glass = "Type", BostonHousing = "medv")
  lapply(setNames(nm = names), function(name) {
    data <- get(data(list = name, package = "mlbench", envir = environment()))
    setNames(data, replace(names(data), names(data) == responses[[name]], "y"))
  })
}

# On halves of each set, our test error is on average within a tenth of the peer's.
expect_level_with <- function(ours, theirs, names, n_splits) {
  withr::local_seed(1L)
  ratios <- vapply(real_sets(names), function(data) {
    errors <- rowSums(replicate(n_splits, {
      parts <- split_data(data, 0.5, strata = "y")
      y <- parts$test$y
      vapply(c(ours, theirs), function(learn) {
        predicted <- learn(parts$train, parts$test)
        if (is.factor(y)) mean(as.character(predicted) != y) else sqrt(mean((predicted - y)^2))
      }, 0)
    }))
    errors[1L] / errors[2L]
  }, 0)
  expect_lt(mean(ratios), 1.1)
}

test_that("a forest is as accurate as randomForest's and ranger's", {
  for (package in c("mlbench", "randomForest", "ranger")) skip_if_not_installed(package)
  ours <- function(train, test) predict(random_forest(y ~ ., train, 50L, 4L), test)
  peers <- c(
    function(train, test) {
      predict(randomForest::randomForest(y ~ ., train, ntree = 50L, mtry = 4L), test)
    },
    function(train, test) {
      fit <- ranger::ranger(y ~ ., train, 50L, 4L, num.threads = 1L)
      predict(fit, test, num.threads = 1L)$predictions
    }
  )
  for (peer in peers) {
    expect_level_with(ours, peer, c("Sonar", "Vehicle", "Glass", "BostonHousing"), 3L)
  }
})

test_that("bagging is as accurate as ipred's", {
  for (package in c("mlbench", "ipred")) skip_if_not_installed(package)
  control <- rpart::rpart.control(xval = 0L, maxcompete = 0L, maxsurrogate = 0L)
  expect_level_with(
    function(train, test) predict(bagging(y ~ ., train, 10L, control), test),
    function(train, test) {
      predict(ipred::bagging(y ~ ., train, nbagg = 10L, control = control), test)
    },
    c("Vehicle", "BostonHousing"), 4L
  )
})

test_that("boosting equals adabag's method, which is SAMME on rpart's weighted trees", {
  for (package in c("mlbench", "rpart")) skip_if_not_installed(package)
  data <- real_sets("Vehicle")$Vehicle
  control <- rpart::rpart.control(maxdepth = 2L, xval = 0L)
  learn <- function(weights, round) {
    predict(rpart::rpart(y ~ ., data, nrow(data) * weights, control = control))
  }
  plain <- plain_voting(data$y, rep(1, nrow(data)), learn, 6L, "Zhu")
  expect_same_rounds(adaboost(y ~ ., data, 6L, control = control), plain, data)
})
