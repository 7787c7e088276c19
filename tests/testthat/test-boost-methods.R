boosted_models <- function(ntree = 12L) {
  data <- seeded(transform(mixed_rows(200, 3L), size = rexp(200), flag = runif(200) < 0.3))
  x <- data[setdiff(names(data), c("y", "size", "flag"))]
  seeded(list(x = x, fits = list(
    gradient_boost(x, data$y, ntree, folds = 2), gradient_boost(x, data$flag, ntree),
    gradient_boost(x, data$size, ntree), gradient_boost(x, data$size, ntree, objective = "gamma")
  )))
}

scores_by <- function(fit, x, ...) {
  as.matrix(predict(fit, x, if (is.null(fit$classes)) "response" else "prob", ...))
}

test_that("SHAP values add up to the prediction, and dependence is its mean", {
  models <- boosted_models()
  x <- models$x[1:20, ]
  for (fit in models$fits) {
    explained <- shap(fit, x, fit$classes)
    values <- array(explained$values, c(dim(x), length(explained$baseline)))
    totals <- sweep(apply(values, c(1L, 3L), sum), 2L, explained$baseline, "+")
    expect_equal(totals, unname(scores_by(fit, x)))
    moved <- replace(x, 1L, 0.3)
    found <- partial_dependence(fit, x, names(x)[1L], fit$classes, grid = 0.3)$estimate
    expect_equal(as.vector(found), unname(colMeans(scores_by(fit, moved))))
  }
  raw <- shap(models$fits[[2L]], x, scale = "raw")
  log_odds <- qlogis(scores_by(models$fits[[2L]], x)[, "TRUE"])
  expect_equal(raw$baseline + rowSums(raw$values), log_odds)
})

test_that("a prediction is the sum of get_tree()'s trees", {
  models <- boosted_models(3L)
  fit <- models$fits[[4L]]
  steps <- sapply(1:3, function(k) predict(get_tree(fit, k), models$x))
  expect_equal(predict(fit, models$x), exp(fit$forest$sum$base + rowSums(steps)))
  expect_output(print(get_tree(models$fits[[1L]], 2L)))
})

test_that("grow() gives the longer model, whose first rounds are the shorter", {
  short <- seeded(gradient_boost(Species ~ ., iris, 5))
  long <- seeded(gradient_boost(Species ~ ., iris, 12))
  expect_identical(grow(short, iris, 7)$forest, long$forest)
  expect_equal(predict(long, iris, "prob", ntree = 5), predict(short, iris, "prob"))

  firms <- seeded(risky_firms(400))
  chosen <- set_cutoff(seeded(gradient_boost(y ~ ., firms)))
  grown <- grow(chosen, firms, 10)
  expect_identical(grown$ntree, chosen$ntree + 10L)
  expect_equal(predict(grown, firms, "prob", ntree = chosen$ntree), predict(chosen, firms, "prob"))
  expect_match(printed(grown), "youden")
  expect_refusal(c(short, long), "grow")
})

test_that("the error curve has the error of each length", {
  fit <- seeded(gradient_boost(mpg ~ ., mtcars[1:24, ], 6, folds = 2))
  new <- mtcars[25:32, ]
  error_at <- function(k) mean((predict(fit, new, ntree = k) - new$mpg)^2)
  errors <- vapply(seq_len(fit$ntree), error_at, 0)
  expect_equal(error_curve(fit, new)$error, errors)
  expect_equal(error_curve(fit)$error, fit$validation.loss[seq_len(fit$ntree)])
})

test_that("it is summarised, drawn, tidied and validated as other models are", {
  firms <- seeded(risky_firms(500))
  fit <- seeded(gradient_boost(y ~ ., firms))
  expect_identical(tidy(fit)$term[which.min(importance(fit))], "noise")
  expect_equal(sum(importance(fit)), 100)
  expect_equal(glance(fit)$error, with(assess(fit), 1 - estimate[metric == "accuracy"]))
  expect_equal(augment(fit, firms)$.pred_Yes, unname(risk_of(fit, firms)))
  expect_match(printed(summary(fit)), "Leaves in a tree")
  expect_true("Held out" %in% plotted_text(plot(fit)))
  expect_identical(update(fit, ntree = 3)$ntree, 3L)
  expect_equal(mean(risk_of(calibrate(fit), firms)), mean(firms$y == "Yes"), tolerance = 0.1)
  validated <- seeded(cross_validate(y ~ ., firms, gradient_boost, folds = 2, ntree = 20))
  expect_gt(with(validated$summary, estimate[metric == "auc"]), 0.65)
  expect_refusal(predict(fit, firms, "vote"), "no votes")
  resampled <- seeded(gradient_boost(y ~ ., smote(y ~ ., firms), 5, folds = 2))
  expect_refusal(assess(resampled), "sampler")
})

test_that("parsnip and caret fit the same model", {
  skip_if_not_installed("parsnip")
  skip_if_not_installed("caret")
  direct <- seeded(gradient_boost(mpg ~ ., mtcars, 9, 0.3, 2, 4, sampsize = 1, mtry = 10))
  spec <- parsnip::boost_tree("regression", "arboleda_gradient",
    mtry = 10, trees = 9, min_n = 4, tree_depth = 2, learn_rate = 0.3, sample_size = 1
  )
  fitted <- parsnip::fit(spec, mpg ~ ., mtcars)
  expect_equal(predict(fitted, mtcars)$.pred, unname(predict(direct, mtcars)))
  trained <- caret::train(mtcars[-1L], mtcars$mpg, caret_model("gradient_boost"),
    ntree = 9, learning_rate = 0.3, minbucket = 4, sampsize = 1, mtry = 10,
    tuneGrid = data.frame(maxdepth = 2), trControl = caret::trainControl("none")
  )
  expect_equal(unname(predict(trained, mtcars)), unname(predict(direct, mtcars)))
})

test_that("asking for proximities leaves the predictions as they are", {
  for (formula in c(cultivar ~ ., alcohol ~ .)) {
    fit <- gradient_boost(formula, wine, 3L)
    expect_identical(predict(fit, wine, proximity = TRUE)$predicted, predict(fit, wine))
  }
})
