test_that("an error curve is the error of predicting with the first 1, 2, ... trees", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 2L, 4L)) {
    data <- mixed_rows(150L, n_classes)
    new <- mixed_rows(1100L, n_classes)
    new$y[1:30] <- NA
    for (learner in ensembles) {
      fit <- learner(y ~ ., data, 6L, maxdepth = 3L)
      predictions <- lapply(1:6, function(k) predict(fit, new, ntree = k)[-(1:30)])
      expected <- plain_curve(predictions, new$y[-(1:30)], decide = as.integer)
      curve <- error_curve(fit, new)
      expect_named(curve, c("ntree", "error", levels(data$y)))
      expect_equal(unname(as.matrix(curve)), cbind(seq_len(fit$ntree), expected))
      expect_identical(error_curve(fit, new[-7L], new$y), curve)
    }
  }
})

test_that("without new data the curve is out of bag, which boosting lacks", {
  fit <- bagging(mpg ~ ., mtcars, 5L)
  expect_identical(error_curve(fit)$error, fit$mse)
  expect_refusal(error_curve(adaboost(mpg ~ ., mtcars, 2L)), "newdata")
  expect_refusal(error_curve(fit, mtcars[-1L]), "mpg")
  expect_refusal(error_curve(fit, mtcars[0L, ]), "no row")
  expect_refusal(error_curve(cart(mpg ~ ., mtcars), mtcars), "`fit`")
})

test_that("a margin is the true class's share of the votes less its best rival's", {
  withr::local_seed(1L)
  plain_margins <- function(votes, y) {
    vapply(seq_along(y), function(i) votes[i, y[i]] - max(votes[i, -as.integer(y[i])]), 0)
  }
  data <- mixed_rows(100L, 3L)
  new <- mixed_rows(50L, 3L)
  for (learner in ensembles) {
    fit <- learner(y ~ ., data, 9L)
    ballots <- predict(fit, new, predict.all = TRUE)$individual
    weights <- proportions(fit[["weights"]] %||% rep(1, 9L))
    votes <- vapply(levels(new$y), function(k) drop((ballots == k) %*% weights), numeric(50L))
    expect_equal(as.vector(margins(fit, new)), plain_margins(votes, new$y))
    expect_identical(is.na(as.vector(margins(fit, new, replace(new$y, 2L, NA)))), 1:50 == 2L)
  }
  forest <- random_forest(y ~ ., data, 4L)
  expect_equal(as.vector(margins(forest)), plain_margins(forest$votes, data$y))
  expect_identical(data.frame(margin = margins(forest))[[1L]][5:6], margins(forest)[5:6])
  expect_refusal(margins(bagging(mpg ~ ., mtcars, 2L)), "classification")
})

test_that("curves and margins are drawn with their labels", {
  fit <- seeded(bagging(cultivar ~ ., wine, 9L))
  labels <- c("Number of trees", "Error rate", "All rows", levels(wine$cultivar), "Mine")
  expect_true(all(labels %in% plotted_text(plot(error_curve(fit), main = "Mine"))))
  expect_true("9" %in% plotted_text(plot(error_curve(fit)[7:9, ])))
  expect_true("Margin" %in% plotted_text(plot(margins(fit))))
})
