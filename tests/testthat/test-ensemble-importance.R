test_that("impurity importance is the mean over trees of each predictor's gains", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 3L)) {
    data <- mixed_rows(80L, n_classes)
    weights <- proportions(runif(80L)) * 80
    fit <- random_forest(y ~ ., data, 3L, weights = weights, keep.inbag = TRUE)
    gains <- vapply(1:3, function(k) {
      mass <- fit$inbag[, k] * weights
      gain <- vapply(nodes_with_rows(fit, k, data, which(mass > 0)), function(node) {
        if (is.null(node$left)) 0 else parting_gains(node$left, data$y[node$rows], mass[node$rows])
      }, 0)
      used <- factor(get_tree(fit, k)$frame$var, names(data)[-7L])
      c(tapply(gain, used, sum, default = 0))
    }, numeric(6L))
    expect_equal(importance(fit)[, 1L], rowMeans(gains), tolerance = 1e-6)
  }
})

test_that("importance is on randomForest's scale", {
  skip_if_not_installed("randomForest")
  withr::local_seed(1L)
  for (data in list(list(wine[-14L], wine$cultivar), list(mtcars[-1L], mtcars$mpg))) {
    arguments <- c(data, ntree = 1500L, importance = TRUE)
    ours <- do.call(random_forest, arguments)
    theirs <- do.call(randomForest::randomForest, arguments)
    for (measure in colnames(theirs$importance)) {
      expect_equal(ours$importance[, measure], theirs$importance[, measure], tolerance = 0.2)
    }
    expect_equal(sum(ours$importanceSD) / sum(theirs$importanceSD), 1, tolerance = 0.1)
    expect_identical(importance(theirs), randomForest::importance(theirs))
    expect_identical(randomForest::importance(ours), importance(ours))
  }
})

test_that("an unused predictor has no importance, and what was not measured is refused", {
  fit <- random_forest(cultivar ~ ., cbind(wine, flat = 1), 9L, importance = TRUE)
  expect_identical(unname(importance(fit)["flat", ]), rep(0, 5L))
  expect_refusal(importance(fit, "local"), "localImp")
  expect_refusal(importance(fit, class = "none"), "`class`")
  expect_refusal(importance(fit, class = ""), "`class`")
  expect_refusal(importance(fit, "impurity", class = levels(wine$cultivar)[1L]), "Only permutation")
  expect_refusal(importance(bagging(mpg ~ ., mtcars, 2L), 1), "importance = TRUE")
  expect_refusal(importance(lm(mpg ~ wt, mtcars)), "a tree or an ensemble")
})

test_that("importance becomes a data frame, and its plot shows the first predictors", {
  fit <- seeded(random_forest(cultivar ~ ., wine, 30L, importance = TRUE))
  values <- importance(fit)
  expect_identical(as.matrix(as.data.frame(values)), unclass(values))
  shown <- plotted_text(plot(values, n = 4L))
  ranked <- names(sort(-values[, "MeanDecreaseAccuracy"]))
  expect_setequal(intersect(shown, names(wine)), ranked[1:4])
  expect_true(all(c("MeanDecreaseAccuracy", "MeanDecreaseGini") %in% shown))
})
