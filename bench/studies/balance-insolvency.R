# Each `balance` method on the insolvency data, beside randomForest's balanced bootstrap, over the
# 5 x 5 folds of vignette("insolvency").
#
#   ARBOLEDA_INSOLVENCY=path/to/Insolvencia.RData Rscript bench/studies/balance-insolvency.R

source("bench/studies/common.R")
firms <- get(load(Sys.getenv("ARBOLEDA_INSOLVENCY")))

balanced_bootstrap <- function(formula, data, nodesize) {
  size <- min(table(data$failed_insolvent))
  randomForest::randomForest(formula, data, sampsize = c(size, size), nodesize = nodesize)
}

validate <- function(learner, ...) {
  set.seed(2)
  cross_validate(failed_insolvent ~ ., firms, learner, 5L, 5L, ..., optimism = FALSE)
}
runs <- c(
  list(randomForest = validate(balanced_bootstrap, grid = list(nodesize = c(1, 30)))),
  sapply(ensembles, validate, grid = list(balance = balances), simplify = FALSE)
)
peer <- runs$randomForest$metrics$auc[runs$randomForest$metrics$setting == 1L]

# `gain` is over the peer's default, fold by fold.
figures <- Map(function(model, run) {
  stopifnot(identical(run$folds, runs$randomForest$folds))
  estimate <- function(metric) run$summary$estimate[run$summary$metric == metric]
  gains <- split(run$metrics$auc - peer, run$metrics$setting)
  data.frame(
    model = model, setting = paste(names(run$grid), "=", run$grid[[1L]]), auc = estimate("auc"),
    gain = vapply(gains, mean, 0), folds_ahead = vapply(gains, function(gain) sum(gain > 0), 0L),
    brier = estimate("brier"),
    mean_risk = c(tapply(run$predictions$prob[, "Yes"], run$predictions$setting, mean)),
    sensitivity = estimate("sensitivity"), specificity = estimate("specificity")
  )
}, names(runs), runs)
report(do.call(rbind, figures), "balance-insolvency")
