loans <- seeded(loan_data())
later <- seeded(loan_data(800L), 2L)
models <- seeded(loan_models(loans))
failed <- later$default == "Yes"

test_that("the partial area is pROC's, with ties too", {
  skip_if_not_installed("pROC")
  for (score in lapply(models, loan_risk, later)) {
    curve <- pROC::roc(failed, score, direction = "<", quiet = TRUE)
    for (range in list(c(0.9, 1), c(0.55, 0.8), c(0, 1))) {
      area <- function(...) as.vector(pROC::auc(curve, partial.auc = range, ...))
      expect_equal(auroc(failed, score, specificity = range), area())
      expect_equal(
        auroc(failed, score, specificity = range, standardize = TRUE),
        area(partial.auc.correct = TRUE)
      )
    }
  }
})

test_that("a weight stands for so many rows in the partial area", {
  rows <- rep(1:800, later$month)
  expect_equal(
    auroc(failed, later$risk, weights = later$month, specificity = 0.8),
    auroc(failed[rows], later$risk[rows], specificity = c(0.8, 1))
  )
  expect_refusal(auroc(failed, later$risk, specificity = 1), "a range within 0 to 1")
  expect_refusal(auroc(failed, later$risk, specificity = c(80, 100)), "a range within 0 to 1")
})

test_that("assess() has Gini, KS and the partial area, for every kind of model", {
  for (fit in models) {
    score <- loan_risk(fit, later)
    result <- assess(fit, later, specificity = 0.9)
    row <- function(metric) unlist(result[result$metric == metric, -1L])
    expect_equal(row("gini"), 2 * row("auc") - 1)
    test <- suppressWarnings(ks.test(score[failed], score[!failed], exact = FALSE))
    expect_equal(row("ks")[["estimate"]], test$statistic[["D"]])
    expect_equal(row("partial_auc")[["estimate"]], auroc(failed, score, specificity = 0.9))
  }
  one_class <- assess(models$tree, later[!failed, ], specificity = 0.9)
  undefined <- one_class[one_class$metric %in% c("gini", "ks", "partial_auc"), -1L]
  expect_identical(unlist(undefined, use.names = FALSE), rep(NA_real_, 9L))
})

test_that("the intervals cover the values of two normal classes", {
  fit <- glm(y ~ x, binomial, data.frame(x = c(0, 1, 2, 3), y = c(0, 1, 0, 1)))
  area <- integrate(function(rate) pnorm(qnorm(rate) + 1), 0, 0.2)$value
  covered <- seeded(replicate(60L, {
    y <- rep(0:1, c(300L, 40L))
    result <- assess(fit, data.frame(x = rnorm(340L) + y, y = y), specificity = 0.8)
    result <- result[match(c("ks", "partial_auc"), result$metric), ]
    truth <- c(2 * pnorm(0.5) - 1, area)
    result$lower < truth & truth < result$upper
  }))
  expect_gt(min(rowMeans(covered)), 0.88)
})
