# Whether rebalancing leaks, and whether its probabilities can be taken at their word.
#
#   Rscript bench/studies/balance-simulations.R

source("bench/studies/common.R")

simulate <- function(n) {
  x <- as.data.frame(matrix(stats::rnorm(n * 8), ncol = 8))
  log_odds <- -4.2 + x$V1 - 0.7 * x$V2 + 0.6 * x$V3 * x$V4 + (x$V5 > 1)
  cbind(x, y = stats::runif(n) < stats::plogis(log_odds))
}
fit <- function(model, data, ...) match.fun(model)(y ~ ., data, ...)
estimate <- function(figures, metric) figures$estimate[figures$metric == metric]
settings <- expand.grid(balance = balances, model = ensembles, stringsAsFactors = FALSE)

# With shuffled labels there is nothing to find, so every held-out AUC should be about 0.5.
samplers <- c("downsample", "upsample", "rebalance", "smote", "rose")
set.seed(1)
areas <- replicate(60L, {
  data <- simulate(1000L)
  data$y <- sample(data$y)
  fits <- .mapply(fit, settings, list(data = data, ntree = 40L))
  inside <- lapply(fits, function(model) estimate(assess(model), "auc"))
  outside <- cross_validate(y ~ ., data, random_forest, 5L,
    ntree = 40L, grid = list(sampler = samplers), optimism = FALSE
  )
  c(unlist(inside), estimate(outside$summary, "auc"))
})
report(name = "balance-shuffled", data.frame(
  model = c(settings$model, rep("cross_validate", length(samplers))),
  method = c(settings$balance, samplers),
  auc = rowMeans(areas), standard_error = apply(areas, 1L, stats::sd) / sqrt(ncol(areas))
))

# The slope of the true class on the predicted log-odds is 1 for calibrated probabilities.
set.seed(2)
train <- simulate(20000L)
test <- simulate(100000L)
settings <- rbind(data.frame(balance = "none", model = "random_forest"), settings)
figures <- .mapply(dots = settings, MoreArgs = NULL, function(...) {
  model <- fit(data = train, ntree = 100L, ...)
  risk <- predict(model, test, type = "prob")[, "TRUE"]
  log_odds <- stats::qlogis(pmin(pmax(risk, 1e-4), 1 - 1e-4))
  c(
    slope = stats::coef(stats::glm(test$y ~ log_odds, stats::binomial))[[2L]],
    mean_risk = mean(risk), prevalence = mean(test$y), auc = auroc(test$y, risk),
    confusion(test$y, predict(model, test))$metrics[c("sensitivity", "specificity")]
  )
})
report(cbind(settings, do.call(rbind, figures)), "balance-calibration")
