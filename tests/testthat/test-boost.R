test_that("one round is the tree that brute force finds", {
  for (seed in 1:6) {
    seeded(seed = seed, {
      x <- data.frame(a = rnorm(120), b = sample(9L, 120, TRUE), s = factor(sample(4L, 120, TRUE)))
      signal <- x$a + (x$s == "2") - x$b / 4 + rnorm(120)
      x[] <- lapply(x, function(column) replace(column, sample(120, 15), NA))
      w <- rexp(120)
    })
    w <- w / mean(w)
    fit <- plain_boost(y ~ ., cbind(x, y = signal), 1L, maxdepth = 3L, lambda = 2, weights = w)
    start <- weighted.mean(signal, w)
    expected <- start + brute_force_steps(x, w * (start - signal), w, 2, 3L)
    expect_equal(unname(predict(fit, x)), expected, tolerance = 1e-5)

    y <- signal > -0.5
    fit <- plain_boost(y ~ ., cbind(x, y), 1L, maxdepth = 2L, lambda = 2, weights = w)
    p <- weighted.mean(y, w)
    expected <- qlogis(p) + brute_force_steps(x, w * (p - y), w * p * (1 - p), 2, 2L)
    expect_equal(unname(qlogis(predict(fit, x, "prob")[, "TRUE"])), expected, tolerance = 1e-5)
  }
})

test_that("it finds its own length, and comes near the true risk", {
  seeded({
    fit <- gradient_boost(y ~ ., risky_firms(2000))
    new <- risky_firms(4000)
  })
  expect_identical(fit$ntree, which.min(fit$validation.loss))
  expect_gt(length(fit$validation.loss), fit$ntree)
  expect_lt(mean(abs(risk_of(fit, new) - plogis(-2 + new$a + 0.8 * new$b))), 0.035)
  aucs <- vapply(list(assess(fit), assess(fit, new)), function(figures) figures$estimate[1L], 0)
  expect_lt(abs(diff(aucs)), 0.04)
  expect_match(printed(fit), "mean of 5 models.*Cross-validated log loss")
})

test_that("held-out scores find nothing in noise, in copies or in groups", {
  auc_of <- function(data, ...) assess(gradient_boost(y ~ a + b, data, ...))$estimate[1L]
  aucs <- seeded(replicate(6L, {
    noise <- transform(risky_firms(200, 0), y = sample(y))
    twice <- rbind(noise, noise)
    alike <- transform(twice, a = a + rnorm(400, sd = 0.001))
    c(auc_of(noise), auc_of(twice), auc_of(alike, groups = rep(1:200, 2L)))
  }))
  expect_lt(max(rowMeans(aucs)), 0.54)
})

test_that("with ntree it runs that many rounds, and holds nothing out", {
  fit <- seeded(gradient_boost(Species ~ ., iris, ntree = 7))
  expect_identical(c(fit$ntree, length(fit$train.loss), length(fit$forest$trees)), c(7L, 7L, 21L))
  expect_refusal(assess(fit), "newdata")
  stopped <- seeded(gradient_boost(y ~ ., risky_firms(500), ntree = 400, validation = 0.3))
  expect_lt(stopped$ntree, 200L)
  expect_equal(mean(!is.na(stopped$held_out$scores[, 1L])), 0.3)
})

test_that("the model is the same on any threads and vector path", {
  data <- seeded(mixed_rows(13000, 3L))
  small <- seeded(mixed_rows(300, 0L))
  fits <- function(threads) {
    lapply(list(
      seeded(gradient_boost(y ~ ., data, ntree = 3, threads = threads)),
      seeded(gradient_boost(y ~ ., small, maxdepth = 3, threads = threads))
    ), learnt)
  }
  expected <- fits(1L)
  expect_identical(fits(2L), expected)
  expect_identical(with_path("baseline", fits(2L)), expected)
})

test_that("no leaf has fewer rows than minbucket, however the curvature lies", {
  firms <- seeded(risky_firms(600, -3))
  fit <- plain_boost(y ~ ., firms, 30L, learning_rate = 0.5, minbucket = 12L, maxdepth = 9L)
  sizes <- apply(predict(fit, firms, type = "leaf"), 2L, function(leaves) min(table(leaves)))
  expect_identical(min(sizes), 12L)
})

test_that("weights describe a population, and a loss moves only the decision", {
  seeded({
    all <- risky_firms(20000, -3.6)
    kept <- all[all$y == "Yes" | runif(20000) < 0.1, ]
    fit <- gradient_boost(y ~ ., kept, weights = ifelse(y == "Yes", 1, 10))
    costly <- gradient_boost(y ~ ., all[1:3000, ], loss = matrix(c(0, 20, 1, 0), 2L))
  })
  expect_equal(mean(risk_of(fit, all)) / mean(all$y == "Yes"), 1, tolerance = 0.12)
  expect_equal(mean(risk_of(costly, all)) / mean(all$y == "Yes"), 1, tolerance = 0.3)
  expect_gt(mean(predict(costly, all)[all$y == "Yes"] == "Yes"), 0.55)
})

test_that("every balance gives calibrated risks and finds the rare class", {
  firms <- seeded(risky_firms(1200, -3.3))
  new <- seeded(risky_firms(5000, -3.3), 2L)
  for (balance in c("down", "up", "smote", "rose")) {
    fit <- seeded(gradient_boost(y ~ ., firms, maxdepth = 2, balance = balance))
    expect_equal(mean(risk_of(fit, new)) / mean(firms$y == "Yes"), 1, tolerance = 0.2)
    expect_gt(mean(predict(fit, new)[new$y == "Yes"] == "Yes"), 0.55)
  }
})

test_that("a table of counts is boosted as its people are", {
  counts <- subset(as.data.frame(Titanic), Freq > 0)
  fit <- seeded(gradient_boost(Survived ~ ., counts, weights = Freq))
  men <- counts$Sex == "Male" & counts$Class == "Crew"
  expect_equal(unname(risk_of(fit, counts[men, ])), rep(192 / 862, 2L), tolerance = 0.1)
})

test_that("many levels are learnt if they matter, and do no harm if not", {
  seeded({
    firms <- transform(risky_firms(9000), branch = factor(sample(200, 9000, TRUE)))
    firms$level <- rnorm(200)[firms$branch] + rnorm(9000)
    train <- firms[1:3000, ]
    fits <- lapply(c(y ~ a + b, y ~ a + b + branch), gradient_boost, train)
    by_level <- gradient_boost(level ~ branch + a, train)
  })
  new <- firms[-(1:3000), ]
  aucs <- vapply(fits, function(fit) auroc(new$y, risk_of(fit, new), "Yes"), 0)
  expect_gt(aucs[2L], aucs[1L] - 0.01)
  expect_lt(mean((predict(by_level, new) - new$level)^2), 1.2)
})

test_that("a few dozen meaningless levels are no more important than any other noise", {
  firms <- seeded(transform(risky_firms(3000), branch = factor(sample(30, 3000, TRUE))))
  gains <- importance(seeded(gradient_boost(y ~ ., firms)))[, 1L]
  expect_lt(gains[["branch"]], 1.3 * gains[["noise"]])
})

test_that("monotone holds under every objective", {
  data <- seeded(data.frame(a = runif(300), b = replace(rnorm(300), 1:30, NA), y = rexp(300)))
  data$y <- data$y * exp(sin(9 * data$a))
  for (objective in numbers_outcome$objectives) {
    fit <- seeded(gradient_boost(y ~ ., data, 25, 0.5, objective = objective, monotone = c(a = -1)))
    curves <- partial_dependence(fit, data[21:50, ], "a", individual = TRUE)$individual
    expect_lt(max(diff(t(curves))), 1e-12)
    expect_lt(min(diff(t(curves))), 0)
  }
  expect_refusal(gradient_boost(Species ~ ., iris, monotone = c(Sepal.Width = 1)), "two classes")
})

test_that("data with nothing to learn give the constant", {
  expect_equal(unname(predict(gradient_boost(mpg ~ ., mtcars[1L, ]), mtcars[1:2, ])), c(21, 21))
  flat <- gradient_boost(y ~ a, data.frame(a = 1, y = 1:20), ntree = 3, sampsize = 1)
  expect_equal(unname(predict(flat, data.frame(a = 2))), 10.5)
  one <- seeded(gradient_boost(Species ~ ., iris[1:50, ]))
  expect_equal(unname(predict(one, iris[101L, ], "prob")), rbind(c(1, 0, 0)))
  two <- seeded(gradient_boost(Species ~ ., iris[51:150, ], ntree = 20))
  prob <- predict(two, iris[c(60, 110), ], "prob")
  expect_equal(unname(c(prob[, 1L], rowSums(prob), max.col(prob))), c(0, 0, 1, 1, 2, 3))
})

test_that("a setting that cannot be met is named", {
  boost <- function(...) gradient_boost(mpg ~ ., mtcars, ...)
  expect_refusal(boost(nrounds = 5), "ntree")
  expect_refusal(boost(shrinkage = 0.1), "learning_rate")
  expect_refusal(boost(interaction.depth = 2), "maxdepth")
  expect_refusal(boost(tau = 0.9), "quantile")
  expect_refusal(boost(folds = 3, validation = 0.2), "either")
  expect_refusal(boost(groups = rep(1, 32)), "too few rows, or groups")
  expect_refusal(gradient_boost(Species ~ ., iris, objective = "poisson"), "logistic")
})

test_that("an infinite value is predicted as it was fitted, and not as a missing one", {
  withr::local_seed(1L)
  data <- data.frame(a = rep(c(1:5, Inf, NA), 40L))
  data$y <- 5 * is.na(data$a) + rnorm(nrow(data), sd = 0.1)
  for (direction in -1:1) {
    fit <- gradient_boost(y ~ a, data, ntree = 60L, monotone = c(a = direction))
    expect_equal(mean((predict(fit, data) - data$y)^2), fit$train.loss[60L], tolerance = 1e-4)
  }
})

test_that("the loss that is printed is that of the held-out scores, and not the curve's least", {
  withr::local_seed(1L)
  noise <- data.frame(matrix(rnorm(1000L), 100L), y = rnorm(100L))
  fit <- gradient_boost(y ~ ., noise)
  loss <- mean((held_out_scores(fit)$scores - noise$y)^2)
  expect_gt(loss, min(fit$validation.loss))
  expect_output(print(fit), paste("squared error:", format(loss, digits = 4L)), fixed = TRUE)
})

test_that("a row without its offset is left out of the error curve, and a vast offset is refused", {
  withr::local_seed(1L)
  policies <- motor_policies(300L, base = 1)
  boost <- function(formula) gradient_boost(formula, policies, 5L, objective = "poisson")
  fit <- boost(claims ~ age + offset(log(years)))
  holes <- transform(policies, years = replace(years, 1:9, NA))
  expect_equal(error_curve(fit, holes), error_curve(fit, policies[-(1:9), ]))
  expect_refusal(boost(claims ~ age + offset(years * 1e4)), "offset\\(log")
})

test_that("a flag too rare for the sample that places the cuts is still used", {
  withr::local_seed(1L)
  flags <- as.data.frame(replicate(5L, sample(1e5L) <= 2L))
  y <- rowSums(flags)
  fit <- gradient_boost(flags, y, 30L, 0.5, minbucket = 1L, mtry = 5L, sampsize = 1)
  expect_lt(max(abs(predict(fit, flags) - y)), 0.01)
})
