simulated_outcome <- function(n, k, weighted = FALSE) {
  weights <- if (weighted) rescale_weights(rexp(n) + 0.5)
  if (k == 0) {
    predicted <- rnorm(n)
    return(list(truth = predicted + rnorm(n), predicted = predicted, weights = weights))
  }
  odds <- exp(matrix(rnorm(n * k), n) - rep(seq_len(k) / 2, each = n))
  as_class <- function(merits) factor(max.col(merits, "first"), seq_len(k))
  list(
    truth = as_class(odds / rexp(n * k)), predicted = as_class(odds), prob = odds / rowSums(odds),
    weights = weights
  )
}

test_that("losses follow their definitions", {
  set.seed(1)
  two <- simulated_outcome(50, 2, weighted = TRUE)
  p <- two$prob[, 2]
  hit <- two$truth == "2"
  metrics <- outcome_metrics(two, "2")
  expect_equal(metrics[["brier"]], weighted.mean((p - hit)^2, two$weights))
  expect_equal(metrics[["deviance"]], weighted.mean(-2 * dbinom(hit, 1, p, TRUE), two$weights))
  many <- simulated_outcome(50, 3)
  errors <- many$prob - diag(3)[many$truth, ]
  expect_equal(outcome_metrics(many, NULL)[["brier"]], sum(errors^2) / 50)
  computed <- c(names(metrics), names(outcome_metrics(simulated_outcome(5, 0))))
  expect_setequal(computed, c(classes_outcome$metrics, numbers_outcome$metrics))
})

test_that("the area for many classes is Hand and Till's", {
  skip_if_not_installed("pROC")
  set.seed(2)
  many <- simulated_outcome(120, 4)
  peer <- pROC::multiclass.roc(many$truth, `colnames<-`(many$prob, 1:4), direction = ">")
  expect_equal(outcome_metrics(many, NULL)[["auc"]], as.vector(peer$auc))
})

test_that("80% intervals cover the population's values about that often", {
  set.seed(3)
  for (k in c(0, 2, 3)) {
    positive <- if (k == 2) "2"
    population <- outcome_metrics(simulated_outcome(1e5, k), positive)
    covered <- replicate(150, {
      outcome <- simulated_outcome(200, k, weighted = TRUE)
      limits <- outcome_intervals(outcome_metrics(outcome, positive), outcome, positive, 0.8)
      limits[, "lower"] <= population & population <= limits[, "upper"]
    })
    expect_gt(min(rowMeans(covered)), 0.68)
    # The limits of `ks` are bounds over all cut-offs, and so cover more.
    expect_lt(max(rowMeans(covered)[names(population) != "ks"]), 0.95)
  }
})
