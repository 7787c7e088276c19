# Chooses the defaults of `balance`, by the mean test AUC over the data of balance-data.R.
#
#   Rscript bench/studies/balance-defaults.R [random_forest] [bagging] [adaboost]

source("bench/studies/common.R")
source("bench/studies/balance-data.R")

# A size in units of the square root of the rare class's count, scaled to the tree's own sample.
size_of <- function(units, y, balance) {
  per_class <- switch(balance, down = sum(y), rose = length(y) / 2, sum(!y))
  max(round(units * per_class / sqrt(sum(y))), 1)
}

studies <- list(
  random_forest = list(
    repeats = 2L,
    grid = data.frame(
      leaf = c(0, 0.05, 0.1, 0.2, 0.4, 0.2, 0),
      node = c(0, 0, 0, 0, 0, 0, 1),
      mtry = c(1, 1, 1, 1, 1, 0.5, 1)
    ),
    fit = function(train, balance, leaf, node, mtry) {
      random_forest(y ~ ., train, 250L, ceiling(mtry * floor(sqrt(ncol(train) - 1))),
        size_of(node, train$y, balance),
        minbucket = size_of(leaf, train$y, balance), balance = balance, threads = 1L
      )
    }
  ),
  bagging = list(
    repeats = 1L,
    grid = data.frame(leaf = c(0, 0.1, 0.2, 0.4, 0.8)),
    fit = function(train, balance, leaf) {
      size <- size_of(leaf, train$y, balance)
      limits <- cart_control(minsplit = 2 * size, minbucket = size, cp = -1)
      bagging(y ~ ., train, 50L, limits, balance = balance, threads = 1L)
    }
  ),
  adaboost = list(
    repeats = 1L,
    grid = data.frame(rate = c(1, 0.3, 0.1, 0.1), leaf = c(0.1, 0.1, 0.1, 0.8)),
    fit = function(train, balance, rate, leaf) {
      size <- size_of(leaf, train$y, balance)
      limits <- cart_control(minsplit = 2 * size, minbucket = size, cp = -1, maxdepth = 3L)
      adaboost(y ~ ., train, control = limits, learning_rate = rate, balance = balance)
    }
  )
)

# `skill` is the share of the constant forecast's Brier score that the model saves, and `inflation`
# its mean probability over the prevalence.
judge <- function(fit, test) {
  risk <- predict(fit, test, type = "prob", threads = 1L)[, "TRUE"]
  c(
    auc = auroc(test$y, risk), skill = 1 - mean((risk - test$y)^2) / stats::var(test$y),
    inflation = mean(risk) / mean(test$y), ntree = fit$ntree
  )
}

one_split <- function(study, name, seed) {
  set.seed(seed)
  data <- unbalanced[[name]]()
  parts <- split_data(data, min(0.5, 1500 / nrow(data)), strata = "y")
  settings <- merge(data.frame(balance = balances), study$grid)
  figures <- .mapply(function(...) judge(study$fit(parts$train, ...), parts$test), settings, NULL)
  cbind(data = name, settings, do.call(rbind, figures))
}

asked <- commandArgs(trailingOnly = TRUE)
for (model in if (length(asked) > 0L) asked else names(studies)) {
  study <- studies[[model]]
  splits <- merge(data.frame(name = names(unbalanced)), data.frame(seed = seq_len(study$repeats)))
  rows <- do.call(rbind, .mapply(one_split, splits, list(study = study)))
  measures <- c("auc", "skill", "inflation", "ntree")
  means <- stats::aggregate(rows[measures], rows[c(names(study$grid), "balance", "data")], mean)
  report(means, paste0("balance-defaults-", model))
}
