loans <- seeded(loan_data(400L, intercept = -1))

validate <- function(...) {
  seeded(cross_validate(loan_formula, loans, cart, 4L, xval = 0L, ...))
}
figures_of <- function(result, metric) {
  summary <- result$summary
  as.list(summary[summary$metric == metric, c("estimate", "sd", "training", "optimism")])
}

test_that("the user's metric is treated as the built-in one that it copies", {
  squares <- function(weights, prob, truth) {
    weighted.mean((prob[, "Yes"] - (truth == "Yes"))^2, weights)
  }
  settings <- list(maxdepth = c(1L, 2L, 10L))
  own <- validate(grid = settings, metric = squares, maximize = FALSE, weights = loans$month)
  expect_equal(figures_of(own, "squares"), figures_of(own, "brier"))
  expect_equal(own$metrics$squares, own$metrics$brier)
  brier <- figures_of(own, "brier")$estimate
  expect_identical(own$best_setting, which.min(brier))
  worst <- validate(grid = settings, metric = squares, maximize = TRUE, weights = loans$month)
  expect_identical(worst$best_setting, which.max(brier))
  expect_match(printed(own), "squares")
})

test_that("it can reach the data by their rows, and is pooled where folds are too small", {
  lost <- function(rows, predicted) mean(loans$size[rows] * (predicted != loans$default[rows]))
  result <- validate(metric = lost, subset = 101:400)
  expect_equal(figures_of(result, "lost")$estimate, with(result$predictions, lost(row, predicted)))
  expect_identical(figures_of(result, "lost")$optimism, NA_real_)
  single <- cross_validate(
    mpg ~ wt, mtcars, lm, "loo", metric = \(truth, predicted) cor(truth, predicted)
  )
  expect_equal(figures_of(single, "custom")$estimate, cor(mtcars$mpg, single$predictions$predicted))
})

test_that("a metric that cannot be used is refused", {
  expect_refusal(validate(metric = function(obs, pred) 1), "must be among `truth`")
  expect_refusal(validate(metric = function(truth) truth), "must return one number")
  expect_refusal(validate(metric = function(truth) 1, grid = list(cp = 0:1)), "`maximize`")
  expect_refusal(validate(metric = "auc", maximize = TRUE), "is a function")
})

test_that("the best setting is refitted to all the rows in use", {
  result <- validate(grid = list(maxdepth = 1:3), weights = month, subset = 11:400, refit = TRUE)
  direct <- cart(loan_formula, loans[11:400, ], month, xval = 0L, maxdepth = result$best$maxdepth)
  expect_equal(predict(result$fit, loans), predict(direct, loans))
  expect_null(validate()$fit)
})
