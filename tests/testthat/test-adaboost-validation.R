withr::local_seed(1L)
rows <- rare_rows(3000L, -5)

test_that("the validation loss is the deviance of the votes after a logistic calibration", {
  held <- rare_rows(2000L, -5)
  fit <- adaboost(y ~ ., rows, 30L, validation = held, patience = 30L)
  full <- adaboost(y ~ ., rows, 30L)
  deviances <- vapply(c(5L, 15L, 30L), function(ntree) {
    share <- predict(full, held, "vote", ntree = ntree)[, "Yes"]
    deviance(glm(held$y ~ share, family = binomial)) / 2000
  }, 0)
  expect_equal(fit$validation.loss[c(5L, 15L, 30L)], deviances, tolerance = 0.005)
  expect_identical(fit$ntree, which.min(fit$validation.loss))
})

test_that("early stopping keeps the trees that find a rare class, though no error falls", {
  new <- rare_rows(10000L, -5)
  auc_of <- function(...) auroc(new$y, risk_of(adaboost(y ~ ., rows, ...), new), "Yes")
  expect_gt(mean(replicate(3L, auc_of(validation = 0.3))), auc_of(ntree = 20L) - 0.03)
})

test_that("a share is set aside by class and by group, and shapes no tree", {
  aside <- function(...) {
    read <- function(formula, data, groups) supervised(read_training(), NULL)
    seeded(set_aside(read(y ~ ., rows, ...), 0.2)$is_aside)
  }
  expect_lte(max(abs(table(rows$y[aside()]) - 0.2 * table(rows$y))), 1)
  firm <- rep(1:500, 6L)
  expect_length(intersect(firm[aside(groups = firm)], firm[!aside(groups = firm)]), 0L)

  by_share <- seeded(adaboost(y ~ ., rows, 20L, validation = 0.2))
  by_hand <- adaboost(y ~ ., rows[!aside(), ], 20L, validation = rows[aside(), ])
  expect_equal(by_share$validation.loss, by_hand$validation.loss)
  expect_equal(by_share$train.error, by_hand$train.error)
  expect_refusal(adaboost(y ~ ., rows, validation = 0.2, groups = rep(1, 3000L)), "too few")
})

test_that("a share of a sampler's rows gives no error to report", {
  fit <- adaboost(y ~ ., upsample(y ~ ., rows), 5L, validation = 0.2)
  expect_no_match(printed(fit), "Validation error")
  expect_draws(plot(fit))
  real <- adaboost(y ~ ., upsample(y ~ ., rows), 5L, validation = rare_rows(500L))
  expect_match(printed(real), "Validation error")
})
