test_that("a forest's values are the Shapley values of its predictions", {
  d <- factorial_data()
  withr::local_seed(1L)
  whole <- function(y) random_forest(d$x, y, 5L, 2L, replace = FALSE, sampsize = nrow(d$x))
  numbers <- whole(d$number)
  classes <- whole(d$three)
  for (i in c(1L, 8L, 47L, 96L)) {
    expect_equal(
      as.vector(shap(numbers, d$x[i, ])$values),
      shap_by_prediction(function(x) predict(numbers, x), d$x, d$x[i, ]),
      tolerance = 1e-12
    )
    expect_equal(
      as.vector(shap(classes, d$x[i, ], "mid")$values),
      shap_by_prediction(function(x) predict(classes, x, "prob")[, "mid"], d$x, d$x[i, ]),
      tolerance = 1e-12
    )
  }
  expect_equal(shap(numbers, d$x)$baseline, mean(d$number))
})

test_that("a single tree's values are the Shapley values of its predictions", {
  d <- factorial_data()
  x <- d$x[stats::complete.cases(d$x), ]
  for (y in d[c("number", "three")]) {
    fit <- cart(y ~ ., cbind(x, y = y[stats::complete.cases(d$x)]), minsplit = 4L, cp = 0)
    class <- if (is.factor(y)) "mid"
    score <- function(x) if (is.factor(y)) predict(fit, x)[, class] else predict(fit, x)
    for (i in c(1L, 20L, 54L)) {
      found <- as.vector(shap(fit, x[i, ], class)$values)
      expect_equal(found, shap_by_prediction(score, x, x[i, ]), tolerance = 1e-12)
    }
  }
})

test_that("a single tree adds up wherever surrogates, priors and constraints put a row", {
  d <- explain_data(missing = 0.3)
  for (usesurrogate in 0:2) {
    grow_tree <- function(y, ...) {
      cart(y ~ ., cbind(d$x, y), minsplit = 5L, cp = 0, usesurrogate = usesurrogate, xval = 0L, ...)
    }
    fit <- grow_tree(d$number, monotone = c(a = 1))
    expect_adds_up(shap(fit, d$x), predict(fit, d$x))
    fit <- grow_tree(d$three, parms = list(prior = c(0.2, 0.2, 0.6)))
    expect_adds_up(shap(fit, d$x), predict(fit, d$x))
  }
  root <- prune(fit, 1)
  expect_adds_up(shap(root, d$x), predict(root, d$x))
  member <- get_tree(random_forest(d$x, d$three, ntree = 1L))
  expect_adds_up(shap(member, d$x), predict(member, d$x))
})

test_that("calibration and cut-offs leave the raw values as they were", {
  d <- explain_data()
  new <- cbind(d$x, y = d$two)
  for (fit in list(cart(y ~ ., new), bagging(y ~ ., new, 10L), adaboost(y ~ ., new, 10L))) {
    adjusted <- set_cutoff(calibrate(fit, explain_frame()), "youden", explain_frame())
    expect_identical(shap(adjusted, new, scale = "raw"), shap(fit, new, scale = "raw"))
    expect_adds_up(shap(adjusted, new), predict(adjusted, new, "prob")[, "yes"])
  }
})

test_that("values and baseline add up to the score of the classes asked for", {
  d <- explain_data()
  fit <- random_forest(d$x, d$number, ntree = 20L, weights = runif(150L))
  expect_adds_up(shap(fit, d$x), predict(fit, d$x))

  fit <- random_forest(d$x, d$two, ntree = 20L, nodesize = 10L, classwt = c(1, 1))
  expect_adds_up(shap(fit, d$x), predict(fit, d$x, "prob")[, "yes"])
  expect_equal(shap(fit, d$x, "no")$values, -shap(fit, d$x)$values)
  expect_identical(shap(fit, d$x)$scale, "Probability of class yes")
  expect_identical(shap(fit, d$x, scale = "raw")$scale, "Raw probability of class yes")

  fit <- random_forest(d$x, d$three, ntree = 20L)
  explained <- shap(fit, d$x)
  expect_adds_up(explained, predict(fit, d$x, "prob"))
  expect_identical(dimnames(explained$values), list(rownames(d$x), names(d$x), levels(d$three)))
  expect_identical(as.matrix(explained, "high"), shap(fit, d$x, "high")$values)
})

test_that("boosting's raw score is its vote share, or its trees' weighted mean", {
  d <- explain_data()
  for (algorithm in c("SAMME", "M2")) {
    fit <- adaboost(d$x, d$three, ntree = 10L, algorithm = algorithm)
    expect_adds_up(shap(fit, d$x, scale = "raw"), predict(fit, d$x, "vote"))
  }
  fit <- adaboost(d$x, d$number, ntree = 10L)
  by_tree <- predict(fit, d$x, predict.all = TRUE)$individual
  expect_adds_up(shap(fit, d$x, scale = "raw"), drop(by_tree %*% proportions(fit$weights)))
  expect_output(print(shap(fit, d$x, scale = "raw")), "Weighted mean of the trees")
})

test_that("boosting's raw baseline is the mean score of the training rows", {
  d <- explain_data()
  w <- rep(1:3, 50L)
  for (y in d[c("number", "two")]) {
    explained <- shap(adaboost(d$x, y, ntree = 20L, weights = w), d$x, scale = "raw")
    expect_equal(explained$baseline, weighted.mean(explained$score, w), tolerance = 1e-6)
  }
})

test_that("pruned bagging adds up", {
  d <- explain_data()
  fit <- bagging(d$x, d$two, ntree = 10L, prune = TRUE)
  expect_adds_up(shap(fit, d$x), predict(fit, d$x, "prob")[, "yes"])
})

test_that("factors with many levels, and levels never seen, go where they do in prediction", {
  withr::local_seed(1L)
  for (n_levels in c(33L, 63L, 64L, 200L)) {
    d <- data.frame(f = gl(n_levels, 1L, 400L), a = rnorm(400L), y = rnorm(400L))
    fit <- random_forest(y ~ ., d, ntree = 5L)
    expect_adds_up(shap(fit, d), predict(fit, d))
  }
  new <- data.frame(f = "new", a = 0)
  expect_warning(explained <- shap(fit, new), "never saw")
  expect_adds_up(explained, suppressWarnings(predict(fit, new)))
})

test_that("a row has the same values in any batch, on any threads and vector path", {
  d <- explain_data()
  fit <- random_forest(d$x, d$number, ntree = 400L)
  values <- shap(fit, d$x, threads = 1L)$values
  expect_identical(shap(fit, d$x, threads = 3L)$values, values)
  for (rows in list(12L, 1:5, 150:131)) {
    expect_identical(shap(fit, d$x[rows, ])$values, values[rows, , drop = FALSE])
  }
  withr::local_options(arboleda.baseline = TRUE)
  expect_identical(shap(fit, d$x)$values, values)
})

test_that("trees thousands of levels deep, or with hundreds of predictors on a path, add up", {
  chain <- function(x, y) {
    random_forest(x, y, 1L, ncol(x), 1L, replace = FALSE, sampsize = nrow(x))
  }
  x <- data.frame(a = 1:4000)
  fit <- chain(x, gl(2L, 1L, 4000L))
  x <- x[c(1:20, 3981:4000), , drop = FALSE]
  expect_adds_up(shap(fit, x), predict(fit, x, "prob")[, fit$positive])

  # Each split sets one row apart by its own predictor, so the score is 1 only if all are 0.
  p <- 400L
  x <- rbind(diag(p), matrix(0, 10L * p, p))
  fit <- chain(x, rep(0:1, c(p, 10L * p)))
  explained <- shap(fit, rbind(0, 1, x[1:10, ]))
  expect_adds_up(explained, rep(1:0, c(1L, 11L)))
  expect_true(all(explained$values[1L, ] > 0) && all(explained$values[2L, ] < 0))
})

test_that("no rows, root-only trees and unused predictors are explained", {
  d <- explain_data()
  d$x$same <- 1
  fit <- random_forest(d$x, d$three, ntree = 5L)
  expect_true(all(shap(fit, d$x)$values[, "same", ] == 0))
  nothing <- shap(fit, d$x[0L, ])
  expect_identical(dim(nothing$values), c(0L, 6L, 3L))
  expect_identical(nothing$baseline, shap(fit, d$x)$baseline)
  expect_output(print(nothing), "0 rows")
  roots <- random_forest(d$x["same"], d$number, ntree = 5L)
  expect_adds_up(shap(roots, d$x), predict(roots, d$x))
})

test_that("printing shows one row's reasons, or the mean sizes", {
  d <- explain_data(missing = 0)
  fit <- random_forest(d$x, d$three, ntree = 5L)
  expect_output(print(shap(fit, d$x[1L, ])), "low +mid +high.*Baseline.*flag = (TRUE|FALSE).*Score")
  expect_output(print(shap(fit, d$x[1L, ], "low"), n = 2L), "of class low.*Other predictors")
  expect_output(print(shap(fit, d$x)), "150 rows.*Mean absolute values")
})

test_that("what cannot be explained is refused", {
  d <- explain_data()
  fit <- random_forest(d$x, d$three, ntree = 2L)
  expect_refusal(shap(lm(mpg ~ wt, mtcars), mtcars), "must be a model from")
  expect_refusal(shap(fit), "needs `newdata`")
  expect_refusal(shap(fit, data = d$x), "Did you mean `newdata`")
  expect_refusal(shap(fit, d$x, "top"), "among \"low\"")
  expect_refusal(as.matrix(shap(fit, d$x)), "Choose one `class`")
  expect_refusal(shap(random_forest(d$x, d$number, 2L), d$x, "low"), "predicts a number")
  oblique <- random_forest(cultivar ~ ., wine, ntree = 5L, questions = "hyperplane")
  expect_refusal(shap(oblique, wine), "hyperplane or ball")
  withr::local_options(arboleda.max_bytes = 1e4)
  expect_refusal(shap(fit, d$x), "SHAP values would take")
})

test_that("a tree whose splits share a child, or lose one, is refused", {
  fit <- seeded(random_forest(mpg ~ wt, mtcars, ntree = 1L, nodesize = 1L, maxdepth = 2L))
  words <- fit$forest$trees[[1L]]
  # With one predictor, the gap to a split's left child starts at the fifth bit of its link.
  for (link in list(words[2L] + 16L * 2L, 0L)) {
    fit$forest$trees[[1L]][2L] <- link
    expect_refusal(shap(fit, mtcars[1L, ]), "damaged")
  }
})
