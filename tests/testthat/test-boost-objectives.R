objective_rows <- function(n = 400L) {
  data <- data.frame(s = factor(sample(3L, n, TRUE)), t = runif(n) < 0.4, e = runif(n, 0.5, 2))
  mean <- data$e * exp(0.4 * as.integer(data$s) - 0.6 * data$t)
  cbind(data, count = rpois(n, mean), size = rgamma(n, 2, 2 / mean), w = rexp(n))
}

test_that("stumps on categories converge to glm()", {
  data <- seeded(objective_rows())
  tweedie <- quasi("log", list(
    name = "tweedie", varfun = function(mu) mu^1.5, validmu = function(mu) all(mu > 0),
    dev.resids = function(y, mu, wt) 4 * wt * (sqrt(y) - sqrt(mu))^2 / sqrt(mu),
    initialize = expression(mustart <- y + 0.1)
  ))
  families <- list(
    gaussian = gaussian(), poisson = poisson(), gamma = Gamma("log"), tweedie = tweedie
  )
  for (objective in names(families)) {
    data$y <- data[[if (objective == "gamma") "size" else "count"]]
    formula <- y ~ s + t + offset(log(e))
    fit <- plain_boost(formula, data, 80L, maxdepth = 1L, objective = objective, weights = data$w)
    peer <- glm(formula, families[[objective]], data, weights = w)
    expect_equal(predict(fit, data), fitted(peer), tolerance = 1e-4)
    expect_equal(fit$train.loss[80L], deviance(peer) / sum(data$w), tolerance = 1e-4)
  }
  fit <- plain_boost(count > 1 ~ s + t, data, 80L, maxdepth = 1L)
  peer <- glm(count > 1 ~ s + t, binomial, data)
  expect_equal(predict(fit, data, "prob")[, "TRUE"], fitted(peer), tolerance = 1e-4)
  expect_equal(fit$train.loss[80L], deviance(peer) / 800, tolerance = 1e-4)

  rates <- plain_boost(cbind(e, count) ~ s + t, data, 80L, maxdepth = 1L)
  peer <- glm(count ~ s + t + offset(log(e)), poisson, data)
  expect_equal(predict(rates, data), fitted(peer) / data$e, tolerance = 1e-4)
})

test_that("the other objectives converge to each category's own answer", {
  data <- seeded(objective_rows())
  classes <- transform(data, y = factor(pmin(count, 2)))
  fit <- plain_boost(y ~ s, classes, 40L)
  shares <- unclass(proportions(table(classes$s, classes$y), 1L))[classes$s, ]
  expect_equal(unname(predict(fit, classes, "prob")), unname(shares), tolerance = 1e-4)

  fit <- plain_boost(size ~ s, data, 300L, learning_rate = 0.2, objective = "quantile", tau = 0.8)
  expect_lt(max(abs(tapply(data$size <= predict(fit, data), data$s, mean) - 0.8)), 0.015)

  fit <- plain_boost(size ~ s, data, 60L, objective = "huber", delta = 0.7)
  pulls <- pmin(pmax(data$size - predict(fit, data), -0.7), 0.7)
  expect_lt(max(abs(tapply(pulls, data$s, mean))), 1e-4)
})

test_that("a short step lowers each loss as its finite differences say", {
  # A stump moves each side by -rate G / H, and its loss by G times that. So the sign and the size
  # of each side's gradient are checked, given a penalty that swamps the curvature.
  data <- seeded(objective_rows())
  losses <- list(
    gaussian = function(y, m) (y - m)^2 / 2, poisson = function(y, m) exp(m) - y * m,
    gamma = function(y, m) y * exp(-m) + m,
    tweedie = function(y, m) 2 * (y * exp(-m / 2) + exp(m / 2)),
    huber = function(y, m) ifelse(abs(y - m) < 1, (y - m)^2 / 2, abs(y - m) - 0.5),
    quantile = function(y, m) abs(y - m) / 2
  )
  data$size <- data$size / mean(data$size)
  for (objective in names(losses)) {
    delta <- if (objective == "huber") 1
    fit <- plain_boost(size ~ t, data, 1L, objective = objective, lambda = 1e6, delta = delta)
    start <- fit$forest$sum$base
    loss <- losses[[objective]]
    change <- loss(data$size, start + 1e-6) - loss(data$size, start - 1e-6)
    gradients <- tapply(change / 2e-6, data$t, sum)
    steps <- tapply(predict(fit, data, predict.all = TRUE)$individual, data$t, mean)
    unit <- if (objective == "quantile") mad(data$size, start, 1, low = TRUE) else 1
    expect_equal(-1e6 * steps / unit, gradients, tolerance = 0.01)
  }
})

test_that("the response's origin and unit change nothing, and outliers do not move a median", {
  data <- seeded(transform(data.frame(a = rnorm(300)), y = a + rnorm(300)))
  fitted_to <- function(y, ...) predict(seeded(gradient_boost(data["a"], y, 20, ...)), data)
  expect_equal(fitted_to(1e9 + data$y) - 1e9, fitted_to(data$y), tolerance = 1e-4)
  expect_equal(fitted_to(1e-40 * data$y) * 1e40, fitted_to(data$y), tolerance = 1e-4)
  wild <- fitted_to(replace(data$y, 1:3, 1e40), objective = "quantile")
  expect_lt(median(abs(wild - fitted_to(data$y, objective = "quantile"))), 0.2)
})

test_that("a response outside an objective's range is named by its row", {
  data <- data.frame(a = 1:5, y = c(NA, 2, 0, -1, 3))
  expect_refusal(gradient_boost(y ~ a, data, objective = "poisson"), "-1 in row 4")
  expect_refusal(gradient_boost(y ~ a, data, objective = "gamma"), "0 in row 3")
  expect_refusal(gradient_boost(0 * y ~ a, data, 2, objective = "tweedie"), "always zero")
})

test_that("a quantile covers its share of new rows, and is not tuned by the squared error", {
  data <- seeded(transform(data.frame(a = runif(6000), b = runif(6000)), y = 3 * a + rnorm(6000)))
  train <- data[1:1000, ]
  for (tau in c(0.05, 0.9)) {
    fit <- seeded(gradient_boost(y ~ ., train, 100, objective = "quantile", tau = tau))
    expect_lt(abs(mean((data$y < predict(fit, data))[-(1:1000)]) - tau), 0.04)
  }
  expect_refusal(
    cross_validate(y ~ ., train, gradient_boost, grid = list(ntree = 1:2), objective = "quantile"),
    "among models of a quantile"
  )
})
