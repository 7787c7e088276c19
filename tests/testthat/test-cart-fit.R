test_that("every criterion finds each variable's best split, with weights and missing values", {
  withr::local_seed(1)
  loss <- matrix(c(0, 1, 4, 2, 0, 1, 1, 3, 0), 3)
  for (n in c(40, 400)) {
    weights <- proportions(rexp(n)) * n
    data <- mixed_data(n, 3, missing = 0.15)
    for (split in c("gini", "entropy", "twoing", "misclassification", "cost_gini")) {
      parms <- list(split = split, loss = if (split == "cost_gini") loss)
      fit <- stump(data, weights = weights, parms = parms)
      best <- vapply(data[1:6], best_gain, 1, data$y, weights, split, loss)
      found <- splits_at(fit, 1)
      expect_equal(setNames(found$improve, found$variable), sort(best[best > 1e-9], TRUE))
      expect_equal(found$count, colSums(!is.na(data[found$variable])), ignore_attr = TRUE)
    }
    data <- mixed_data(n, missing = 0.15)
    fit <- stump(data, weights = weights)
    best <- vapply(data[1:6], best_gain, 1, data$y, weights, "anova")
    expect_equal(fit$splits[, "improve"] * fit$frame$dev[1], sort(best, TRUE))
  }
})

test_that("surrogates have the greatest agreement that any question reaches", {
  withr::local_seed(2)
  data <- mixed_data(500, missing = 0.1)
  data$h <- cut(data$a + rnorm(500), 5)
  data[paste0("z", 1:9)] <- lapply(1:9, function(j) (-1)^j * data$c + rnorm(500, sd = j / 4))
  weights <- rexp(500)
  for (style in 0:1) {
    fit <- cart(y ~ ., data, weights, maxdepth = 1, maxsurrogate = 8, surrogatestyle = style)
    found <- splits_at(fit, 1)
    primary <- found$variable[1]
    left <- ifelse(is.na(data[[primary]]), NA, fit$where == 2L)
    others <- data[setdiff(names(data), c("y", primary))]
    best <- vapply(others, best_surrogate, c(agree = 1, adj = 1), left, weights, style)
    best <- best[, best["adj", ] > 1e-9]
    best <- best[, head(order(-best["agree", ]), 8)]
    found <- found[found$is_surrogate, ]
    expect_identical(found$variable, colnames(best))
    expect_equal(rbind(found$improve, found$adj), best, ignore_attr = TRUE)
  }
})

test_that("cross-validation equals fitting, pruning and predicting each fold", {
  withr::local_seed(3)
  settings <- list(
    list(data = mixed_data(120, missing = 0.1), weights = runif(120, 0.5, 2), cp = 0.02),
    list(data = mixed_data(120, 2, missing = 0.1), risk = "brier", cp = 0.02, usesurrogate = 1),
    list(data = mixed_data(120, 3), parms = list(prior = c(0.5, 0.3, 0.2), split = "twoing")),
    # Small nodes lack levels that held-out rows have.
    list(data = mixed_data(60)[c("g", "o", "k", "y")], minsplit = 4, cp = 0.02)
  )
  for (arguments in settings) {
    arguments$formula <- y ~ .
    arguments$xval <- rep_len(1:3, nrow(arguments$data))
    fit <- do.call(cart, arguments)
    expect_gt(nrow(fit$cptable), 2)
    expect_equal(fit$cptable[, 4:5], slow_validation(fit, arguments), ignore_attr = TRUE)
  }
})

test_that("leave-one-out holds out each row in turn", {
  arguments <- list(formula = y ~ wt + hp, data = transform(mtcars, y = mpg), xval = 1:32)
  fit <- cart(mpg ~ wt + hp, mtcars, xval = 32)
  expect_equal(fit$cptable[, 4:5], slow_validation(fit, arguments), ignore_attr = TRUE)
})

test_that("a tree is the same for any threads, vector path or order of rows", {
  withr::local_seed(4)
  for (n_classes in c(0, 2, 3)) {
    data <- cbind(mixed_data(1500, n_classes, missing = 0.1), w = rexp(1500))
    folds <- rep_len(1:3, 1500)
    grown <- function(rows = 1:1500, ...) {
      fit <- cart(y ~ ., data[rows, ], weights = w, cp = 0.001, xval = folds[rows], ...)
      fit[c("frame", "splits", "csplit", "cptable")]
    }
    plain <- grown(threads = 1)
    expect_identical(grown(threads = 2), plain)
    for (path in vector_paths) expect_identical(with_path(path, grown()), plain)
    expect_equal(grown(sample(1500)), plain)
  }
})

test_that("a whole weight counts as that many rows, and a zero as none", {
  withr::local_seed(5)
  data <- mixed_data(150, 2)
  times <- sample(0:3, 150, TRUE)
  weighted <- cart(y ~ ., data, times * 1000, minsplit = 2, maxdepth = 3, xval = 0)
  repeated <- cart(y ~ ., data[rep(1:150, times), ], minsplit = 2, maxdepth = 3, xval = 0)
  expect_equal(weighted$cptable, repeated$cptable)
  expect_equal(predict(weighted, data[times > 0, ]), predict(repeated, data[times > 0, ]))
})

test_that("the Brier score keeps a split between two low rates, which errors discard", {
  expect_identical(n_splits(cart(y ~ x, rare_events)), 0L)
  fit <- cart(y ~ x, rare_events, risk = "brier")
  expect_equal(unname(predict(fit, data.frame(x = 0:1))[, "yes"]), c(0.01, 0.4))
  expect_equal(fit$frame$dev[2:3], 2 * c(400 * 0.01 * 0.99, 100 * 0.4 * 0.6))
})

test_that("a monotone predictor moves the prediction one way only", {
  withr::local_seed(6)
  data <- data.frame(x = runif(300), z = runif(300))
  data$y <- data$x + sin(12 * data$x) / 3 + data$z + rnorm(300, sd = 0.1)
  fit <- cart(y ~ ., data, monotone = c(x = 1), cp = 0.001)
  surface <- matrix(predict(fit, expand.grid(x = 0:50 / 50, z = 0:10 / 10)), 51)
  expect_gte(min(diff(surface)), 0)
  expect_gt(max(diff(surface)), 0)
})

test_that("one hyperplane or ball does what no threshold can", {
  withr::local_seed(7)
  data <- data.frame(u = rnorm(400), v = rnorm(400))
  truths <- list(hyperplane = data$u > data$v, ball = data$u^2 + data$v^2 < 1)
  for (kind in names(truths)) {
    data$y <- factor(truths[[kind]])
    fit <- cart(y ~ ., data, questions = kind, maxdepth = 1)
    expect_false(inherits(fit, "rpart"))
    expect_lt(mean(predict(fit, data, type = "class") != data$y), 0.1)
    expect_setequal(names(fit$variable.importance), c("u", "v"))
  }
})

test_that("a fit can be updated and saved, and holds no predictors", {
  fit <- cart(mpg ~ ., mtcars)
  expect_identical(update(fit, minsplit = 5)$frame, cart(mpg ~ ., mtcars, minsplit = 5)$frame)
  expect_identical(predict(unserialize(serialize(fit, NULL)), mtcars), predict(fit))
  wide <- withr::with_seed(8, data.frame(matrix(rnorm(2e5), 1000)))
  expect_lt(serialized_size(cart(X1 ~ ., wide, xval = 0)), serialized_size(wide) / 4)
})
