# The mean test AUC, over the data of balance-data.R, of other defaults for `balance`.
#
#   Rscript bench/studies/balance-defaults.R [random_forest] [bagging] [adaboost]

source("bench/studies/common.R")
source("bench/studies/balance-data.R")

# A leaf size in units of the square root of the rare class's count, scaled to the tree's own sample.
size_of <- function(units, y, balance) {
  per_class <- switch(balance, down = sum(y), rose = length(y) / 2, sum(!y))
  max(round(units * per_class / sqrt(sum(y))), 1)
}

# A leaf has a `fixed` number of units, or `factor` times the squared shortfall of a pilot's AUC.
leaves <- data.frame(fixed = c(0, 0.05, 0.2, 0, 0, 0), factor = c(0, 0, 0, 2, 4, 6))
leaf_size <- function(train, balance, fixed, factor) {
  pilot <- random_forest(y ~ ., train, 50L, minbucket = 1L, balance = "down")
  size_of(fixed + factor * (1 - assess(pilot)$estimate[1L])^2, train$y, balance)
}

limits <- function(size, ...) cart_control(minsplit = 2 * size, minbucket = size, cp = -1, ...)

studies <- list(
  random_forest = list(grid = leaves, fit = function(train, balance, ...) {
    random_forest(y ~ ., train, 250L, minbucket = leaf_size(train, balance, ...), balance = balance)
  }),
  bagging = list(grid = leaves, fit = function(train, balance, ...) {
    bagging(y ~ ., train, 50L, limits(leaf_size(train, balance, ...)), balance = balance)
  }),
  adaboost = list(grid = data.frame(rate = c(1, 0.3, 0.1)), fit = function(train, balance, rate) {
    adaboost(y ~ ., train, learning_rate = rate, balance = balance)
  })
)

# `skill` is the share of the constant forecast's Brier score that the model saves.
judge <- function(fit, test) {
  risk <- predict(fit, test, type = "prob")[, "TRUE"]
  c(auc = auroc(test$y, risk), skill = 1 - mean((risk - test$y)^2) / stats::var(test$y))
}

one_split <- function(name, study) {
  set.seed(3)
  data <- unbalanced[[name]]()
  parts <- split_data(data, min(0.5, 1500 / nrow(data)), strata = "y")
  settings <- merge(data.frame(balance = balances), study$grid)
  figures <- .mapply(function(...) judge(study$fit(parts$train, ...), parts$test), settings, NULL)
  cbind(settings, do.call(rbind, figures))
}

asked <- commandArgs(trailingOnly = TRUE)
for (model in if (length(asked) > 0L) asked else names(studies)) {
  study <- studies[[model]]
  rows <- do.call(rbind, lapply(names(unbalanced), one_split, study))
  means <- stats::aggregate(rows[c("auc", "skill")], rows[c(names(study$grid), "balance")], mean)
  report(means, paste0("balance-defaults-", model))
}
