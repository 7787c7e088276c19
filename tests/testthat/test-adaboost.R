# Unequal case weights leave no two splits, and no two classes in a leaf, with the same score.
boosting_rows <- function(n_classes, n = 80L) {
  withr::local_seed(n_classes + 1L)
  list(data = mixed_rows(n, n_classes), weights = runif(n, 0.5, 2))
}

any_size <- function(depth) cart_control(minsplit = 2L, minbucket = 1L, cp = -1, maxdepth = depth)

test_that("M1 and SAMME equal their formulas round by round", {
  settings <- data.frame(
    coeflearn = c("Freund", "Freund", "Breiman", "Zhu", "Zhu"),
    n_classes = c(2L, 3L, 3L, 3L, 6L), rate = c(1, 1, 1, 0.4, 1)
  )
  for (setting in split(settings, seq_len(nrow(settings)))) {
    rows <- boosting_rows(setting$n_classes)
    fit <- adaboost(y ~ ., rows$data, 8L,
      coeflearn = setting$coeflearn, control = any_size(2L), weights = rows$weights,
      learning_rate = setting$rate
    )
    plain <- plain_voting(
      rows$data$y, rows$weights, plain_learner(rows$data, 2L), fit$ntree, setting$coeflearn,
      setting$rate
    )
    expect_same_rounds(fit, plain, rows$data, rows$weights)
  }
})

test_that("M2 equals its formulas round by round", {
  for (setting in list(c(2, 1), c(4, 1), c(4, 0.5))) {
    rows <- boosting_rows(setting[1L])
    fit <- adaboost(y ~ ., rows$data, 8L, "M2",
      control = any_size(2L), weights = rows$weights, learning_rate = setting[2L]
    )
    plain <- plain_m2(rows$data$y, rows$weights, plain_learner(rows$data, 2L), 8L, setting[2L])
    expect_same_rounds(fit, plain, rows$data, rows$weights)
  }
})

test_that("R2 equals its formulas round by round, with each loss", {
  rows <- boosting_rows(0L)
  for (loss in c("linear", "square", "exponential")) {
    rate <- if (loss == "linear") 0.5 else 1
    fit <- adaboost(y ~ ., rows$data, 6L,
      control = any_size(2L), weights = rows$weights, residual_loss = loss, learning_rate = rate
    )
    plain <- plain_r2(rows$data$y, rows$weights, plain_learner(rows$data, 2L), 6L, loss, rate)
    expect_same_rounds(fit, plain, rows$data, rows$weights)
  }
})

test_that("trees grown on resamples are judged on all the rows", {
  withr::local_seed(1L)
  for (algorithm in c("SAMME", "M2", "R2")) {
    rows <- boosting_rows(if (algorithm == "R2") 0L else 3L, 200L)
    fit <- adaboost(y ~ ., rows$data, 6L, algorithm, boos = TRUE, weights = rows$weights)
    common <- list(rows$data$y, rows$weights, replaying_learner(fit, rows$data), fit$ntree)
    plain <- switch(algorithm,
      SAMME = do.call(plain_voting, c(common, "Zhu")),
      M2 = do.call(plain_m2, common),
      R2 = do.call(plain_r2, c(common, "linear"))
    )
    expect_same_rounds(fit, plain, rows$data, rows$weights)
  }
})

test_that("a resample draws rows in proportion to their weights", {
  withr::local_seed(1L)
  data <- data.frame(x = 0, y = rep(0:1, 50L))
  weights <- ifelse(data$y == 1, 4, 1)
  shares <- replicate(100L, {
    predict(suppressWarnings(adaboost(y ~ x, data, 1L, boos = TRUE, weights = weights)), data[1L, ])
  })
  expect_equal(mean(shares), 0.8, tolerance = 0.02)
  expect_equal(sd(shares) / sqrt(0.8 * 0.2 / 100), 1, tolerance = 0.3)
})

test_that("M1's training error obeys Freund and Schapire's bound", {
  withr::local_seed(1L)
  for (n_classes in 2:3) {
    for (boos in c(FALSE, TRUE)) {
      fit <- adaboost(y ~ ., mixed_rows(150L, n_classes), 60L, "M1", boos = boos, maxdepth = 6L)
      bound <- cumprod(2 * sqrt(fit$errors * (1 - fit$errors)))
      expect_true(all(fit$train.error <= bound))
      expect_lt(min(bound), 0.5)
    }
  }
})

test_that("a tree without error ends the boosting, with a finite weight", {
  data <- data.frame(x = 1:40)
  for (algorithm in c("SAMME", "M1", "M2", "R2")) {
    data$y <- if (algorithm == "R2") 0.1 + (data$x > 20L) else factor(data$x > 20L)
    fit <- adaboost(y ~ x, data, algorithm = algorithm)
    expect_identical(list(fit$ntree, fit$stopped, fit$errors), list(1L, "no error", 0))
    expect_true(is.finite(fit$weights) && fit$weights > 0)
    expect_equal(unname(predict(fit, data)), data$y)
    expect_match(printed(fit), "the last makes no error")
  }
})

test_that("a later tree without error leaves no training error, and silences no other tree", {
  fit <- adaboost(cultivar ~ ., wine, 2000L, control = any_size(3L))
  expect_identical(fit$stopped, "no error")
  expect_gt(fit$ntree, 1L)
  expect_identical(unname(predict(fit, wine)), wine$cultivar)
  expect_lt(min(margins(fit, wine)), 1)
})

test_that("a first tree no better than chance is kept, with a warning that says what to do", {
  data <- data.frame(x = 1:60, y = gl(6L, 10L))
  expect_warning(
    fit <- adaboost(y ~ x, data, algorithm = "M1", maxdepth = 1L), "chance.*SAMME",
    class = "arboleda_warning"
  )
  expect_identical(list(fit$ntree, fit$stopped), list(1L, "chance"))
  expect_equal(unname(rowSums(predict(fit, data, "prob"))), rep(1, 60L))
  expect_identical(adaboost(y ~ x, data, 20L, maxdepth = 1L)$ntree, 20L)
})

test_that("a later tree no better than chance is dropped", {
  data <- data.frame(x = 1, y = factor(rep(c("a", "b"), c(15L, 5L))))
  fit <- suppressWarnings(adaboost(y ~ x, data))
  expect_identical(fit$stopped, "chance")
  expect_equal(fit$weights, log(3))
  expect_equal(predict(fit, data[1L, ], "prob"), rbind(`1` = c(a = 0.75, b = 0.25)))
})

test_that("one unlucky resample does not end the boosting", {
  withr::local_seed(1L)
  data <- mixed_rows(400L, 2L)
  expect_identical(adaboost(y ~ ., data, 200L, boos = TRUE, maxdepth = 1L)$stopped, "ntree")
  hopeless <- data.frame(x = 1, y = gl(2L, 10L))
  expect_warning(adaboost(y ~ x, hopeless, boos = TRUE), "chance")
})

test_that("long or steep boosting yields no NaN", {
  withr::local_seed(1L)
  data <- mixed_rows(60L, 3L)
  for (algorithm in c("SAMME", "M1", "M2")) {
    for (rate in c(1, 10)) {
      fit <- adaboost(y ~ ., data, 1000L, algorithm, learning_rate = rate)
      expect_true(all(is.finite(c(fit$weights, fit$errors, fit$train.error, fit$importance))))
      expect_equal(unname(rowSums(predict(fit, data, "prob"))), rep(1, 60L))
    }
  }
})

test_that("early stopping keeps the best round, and waits as long as patience says", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 3L)) {
    data <- mixed_rows(200L, n_classes)
    held <- mixed_rows(150L, n_classes)
    full <- adaboost(y ~ ., data, 100L)
    curve <- error_curve(full, held)$error
    losses <- adaboost(y ~ ., data, 100L, validation = held, patience = 100L)$validation.loss
    best_so_far <- vapply(seq_along(losses), function(k) which.min(losses[1:k]), 0L)
    last <- match(5L, seq_along(losses) - best_so_far)
    fit <- adaboost(y ~ ., data, 100L, validation = held, patience = 5L)
    expect_equal(fit$validation.loss, if (n_classes == 0L) curve[1:last] else losses[1:last])
    expect_equal(fit$validation.error, curve[seq_len(last)])
    expect_identical(list(fit$ntree, fit$stopped), list(last - 5L, "validation"))
    expect_identical(predict(fit, held), predict(full, held, ntree = fit$ntree))
    pair <- adaboost(data[-7L], data$y, validation = list(x = held, y = held$y), patience = 5L)
    expect_identical(pair$validation.error, fit$validation.error)
  }
})

test_that("probabilities are the softmax of the votes, scaled down to a limit", {
  withr::local_seed(1L)
  data <- mixed_rows(400L, 3L)
  new <- mixed_rows(1000L, 3L)
  fit <- adaboost(y ~ ., data)
  votes <- predict(fit, new, "vote", norm.votes = FALSE)
  odds <- exp(votes * min(1, 12 * sqrt(2) / sum(fit$weights)))
  probabilities <- predict(fit, new, "prob")
  expect_equal(probabilities, odds / rowSums(odds))
  expect_identical(as.integer(predict(fit, new)), max.col(probabilities, "first"))
  brier <- function(shares) mean((shares - response_matrix(new$y))^2)
  expect_lt(brier(probabilities), brier(1 / 3))
})

test_that("a loss matrix alters the first weights, and the class is that of least expected loss", {
  rows <- boosting_rows(3L)
  loss <- rbind(c(0, 1, 2), c(5, 0, 3), c(1, 1, 0))
  fit <- adaboost(y ~ ., rows$data, 6L, control = any_size(2L), weights = rows$weights, loss = loss)
  first <- rows$weights * rowSums(loss)[rows$data$y]
  plain <- plain_voting(rows$data$y, first, plain_learner(rows$data, 2L), 6L, "Zhu")
  expect_equal(fit$weights, plain$weights)
  expected_loss <- predict(fit, rows$data, "prob") %*% loss
  expect_identical(as.integer(predict(fit, rows$data)), leaders(-expected_loss))
  expect_equal(fit$train.error[6L], weighted.mean(predict(fit, rows$data) != fit$y, rows$weights))
})

test_that("an error curve follows the probabilities, and not the votes that a loss has tilted", {
  rows <- boosting_rows(3L)
  loss <- rbind(c(0, 1, 1), c(20, 0, 20), c(1, 1, 0))
  fit <- adaboost(y ~ ., rows$data, 3L, control = any_size(1L), loss = loss)
  likeliest <- leaders(predict(fit, rows$data, "prob"))
  input <- list(predictors = read_predictors(fit$schema, rows$data), y = fit$y)
  curve <- evaluate(fit, input, 1L, rule = decision_rule(fit$classes, NULL))$curve
  expect_equal(curve[3L, 1L], mean(likeliest != as.integer(fit$y)))
})

test_that("rows of zero weight and unused levels change nothing", {
  withr::local_seed(1L)
  data <- mixed_rows(120L, 3L)
  kept <- seq_len(120L) > 20L
  expected <- adaboost(y ~ ., data[kept, ], 10L, control = any_size(2L))
  weighted <- adaboost(y ~ ., data, 10L, control = any_size(2L), weights = 1000 * kept)
  expect_equal(weighted$weights, expected$weights)
  data$y <- factor(data$y, c("none", levels(data$y)))
  wider <- adaboost(y ~ ., data[kept, ], 10L, control = any_size(2L))
  expect_equal(predict(wider, data, "prob"), cbind(none = 0, predict(expected, data, "prob")))
})

test_that("importance weighs each tree's gains as it votes, and adds up to 100", {
  rows <- boosting_rows(3L)
  fit <- adaboost(y ~ ., rows$data, 6L, control = any_size(1L), weights = rows$weights)
  gains <- numeric()
  learn <- function(weights, round) {
    gains[round] <<- brute_force_split(rows$data[-7L], rows$data$y, weights)$gain
    plain_learner(rows$data, 1L)(weights, round)
  }
  plain <- plain_voting(rows$data$y, rows$weights, learn, 6L, "Zhu")
  used <- vapply(1:6, function(k) as.character(get_tree(fit, k)$frame$var[1L]), "")
  totals <- tapply(gains * plain$weights, factor(used, names(rows$data)[-7L]), sum, default = 0)
  expect_equal(importance(fit)[, 1L], c(100 * totals / sum(totals)), tolerance = 1e-6)
})

test_that("the default suits the response, and algorithm and coeflearn must agree", {
  fit <- function(...) adaboost(cultivar ~ ., wine, 3L, ...)
  expect_identical(fit()$algorithm, "SAMME")
  expect_identical(adaboost(mpg ~ ., mtcars, 3L)$algorithm, "R2")
  expect_identical(fit(coeflearn = "Freund")$weights, fit(algorithm = "m1")$weights)
  expect_identical(max(node_table(get_tree(fit()))$depth), 3L)
  expect_refusal(fit(algorithm = "R2"), "`algorithm`")
  expect_refusal(fit(algorithm = "SAMME", coeflearn = "Freund"), "Zhu")
  expect_refusal(adaboost(mpg ~ ., mtcars, coeflearn = "Zhu"), "for classification")
  expect_refusal(fit(learning_rate = 0), "`learning_rate`")
  expect_refusal(fit(validation = wine, patience = 0), "`patience`")
  expect_refusal(fit(validation = 1.2), "`validation`")
  expect_refusal(fit(residual_loss = "square"), "for regression")
  expect_refusal(fit(mfinal = 3L), "ntree")
  expect_refusal(predict(fit()), "newdata")
})
