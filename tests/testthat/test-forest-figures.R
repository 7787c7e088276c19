# More rows than the core scores in one block, and few enough trees that some are never out of bag.
out_of_bag_case <- function(n_classes, learner = random_forest, ...) {
  withr::local_seed(n_classes + 1L)
  data <- mixed_rows(1100L, n_classes)
  weights <- runif(1100L, 0.5, 2)
  fit <- learner(y ~ ., data, 7L, maxdepth = 5L, weights = weights, keep.inbag = TRUE, ...)
  by_tree <- scores_by_tree(fit, data, weights)
  counts <- unname(leaf_masses(fit, data, weights) * (fit$inbag == 0L))
  means <- running_means(by_tree, counts)
  list(fit = fit, y = data$y, weights = weights, by_tree = by_tree, counts = counts, means = means)
}

test_that("out-of-bag figures for numbers equal plain R's", {
  for (learner in list(random_forest, bagging)) {
    with(out_of_bag_case(0L, learner), {
      expect_equal(fit$oob.times, unname(rowSums(fit$inbag == 0L)))
      expect_true(anyNA(fit$predicted))
      expect_equal(unname(fit$predicted), drop(means[[7L]]))
      expect_identical(predict(fit), fit$predicted)
      expect_equal(fit$mse, drop(plain_curve(means, y, weights)))
      expect_equal(fit$rsq, 1 - fit$mse / weighted.mean((y - weighted.mean(y, weights))^2, weights))
    })
  }
})

test_that("out-of-bag figures for classes equal plain R's", {
  for (n_classes in c(2L, 4L)) {
    with(out_of_bag_case(n_classes, positive = if (n_classes == 2L) "c1"), {
      expect_equal(unname(predict(fit, type = "prob")), means[[7L]], tolerance = 1e-6)
      expect_identical(as.integer(fit$predicted), leaders(means[[7L]]))
      expect_identical(predict(fit), fit$predicted)
      expect_equal(unname(fit$err.rate), plain_curve(means, y, weights))
      ballots <- lapply(by_tree, function(scores) diag(n_classes)[leaders(scores), ])
      expect_equal(unname(fit$votes), running_means(ballots, counts)[[7L]], tolerance = 1e-6)
      expect_equal(c(fit$confusion[, 1:n_classes]), c(table(y, fit$predicted)))
      expect_equal(fit$confusion[, "class.error"], fit$err.rate[7L, -1L])
    })
  }
})

test_that("cutoff changes the errors and the classes, but not the trees", {
  cutoff <- c(c3 = 0.6, c1 = 0.1, c2 = 0.3)
  with(out_of_bag_case(3L, cutoff = cutoff), {
    decide <- function(scores) leaders(sweep(scores, 2L, cutoff[levels(y)], "/"))
    expect_identical(as.integer(fit$predicted), decide(means[[7L]]))
    expect_equal(unname(fit$err.rate), plain_curve(means, y, weights, decide))
    plain <- out_of_bag_case(3L)$fit
    expect_identical(fit$forest, plain$forest)
    expect_identical(predict(plain, cutoff = cutoff), fit$predicted)
  })
})

test_that("votes are counts or shares, whichever the fit kept", {
  counts <- seeded(random_forest(cultivar ~ ., wine, 4L, norm.votes = FALSE))
  shares <- seeded(random_forest(cultivar ~ ., wine, 4L))
  expect_equal(unname(rowSums(counts$votes)), counts$oob.times)
  expect_equal(predict(counts, type = "vote"), shares$votes)
  expect_equal(predict(shares, type = "vote", norm.votes = FALSE), counts$votes)
  expect_equal(predict(counts, type = "prob"), predict(shares, type = "prob"))
})

test_that("a test set's figures are those of predict()", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 2L, 3L)) {
    data <- mixed_rows(100L, n_classes)
    new <- mixed_rows(60L, n_classes)
    new$y[1:5] <- NA
    fit <- random_forest(y ~ ., data, 6L, xtest = new, ytest = new$y, keep.forest = TRUE)
    expect_identical(fit$test$predicted, predict(fit, new))
    expect_equal(overall_errors(fit$test), error_curve(fit, new)$error)
    if (n_classes > 0L) {
      expect_equal(fit$test$votes, predict(fit, new, "vote"))
      expect_equal(c(fit$test$confusion[, 1:n_classes]), c(table(new$y, predict(fit, new))))
    } else {
      known <- new$y[-(1:5)]
      expect_equal(fit$test$rsq, 1 - fit$test$mse / mean((known - mean(known))^2))
    }
    unlabelled <- random_forest(y ~ ., data, 6L, xtest = new[-7L])
    expect_length(unlabelled$test$predicted, 60L)
    expect_null(overall_errors(unlabelled$test))
  }
})

test_that("no overall error is given if some rows are in every sample", {
  fit <- seeded(random_forest(cultivar ~ ., wine, 20L, replace = FALSE, sampsize = c(30, 30, 48)))
  expect_true(all(is.na(fit$err.rate[, "OOB"])))
  expect_identical(unname(is.na(fit$predicted)), as.integer(wine$cultivar) == 3L)
  expect_match(printed(fit), "No out-of-bag error: 48 rows")
  expect_refusal(error_curve(fit), "every tree's sample")
})

test_that("na.exclude pads out-of-bag results to the rows of the data", {
  data <- wine
  data$hue[c(2L, 50L)] <- NA
  fit <- seeded(random_forest(cultivar ~ ., data, 40L, na.action = na.exclude))
  for (result in list(predict(fit), predict(fit, type = "prob")[, 1L], margins(fit))) {
    expect_identical(unname(which(is.na(result))), c(2L, 50L))
  }
})
