# Chooses the factors of R/ensemble-leaves.R from the results of balance-defaults.R: the mean AUC
# when each data set's leaf is the factor times its squared shortfall from an AUC of 1, interpolated
# between the sizes that were tried.
#
#   Rscript bench/studies/balance-leaves.R

source("bench/studies/common.R")

results_of <- function(model) {
  utils::read.csv(sprintf("bench/results/balance-defaults-%s.csv", model))
}
forests <- subset(results_of("random_forest"), mtry == 1 & node == 0)
results <- list(random_forest = forests, bagging = results_of("bagging"))

# A pilot has fewer trees than these forests, and an AUC about 0.01 lower.
shortfall <- with(subset(forests, balance == "down" & leaf == 0), setNames(1.01 - auc, data))

settings <- expand.grid(
  factor = c(0:4, 6L, 8L), balance = balances, model = names(results), stringsAsFactors = FALSE
)
settings$auc <- unlist(.mapply(dots = settings, MoreArgs = NULL, function(factor, balance, model) {
  tried <- results[[model]][results[[model]]$balance == balance, ]
  mean(vapply(split(tried, tried$data), function(rows) {
    stats::approx(rows$leaf, rows$auc, factor * shortfall[[rows$data[1L]]]^2, rule = 2L)$y
  }, 0))
}))
report(settings, "balance-leaves")
