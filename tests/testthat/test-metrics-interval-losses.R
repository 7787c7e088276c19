limits_of <- function(outcome, positive = NULL) {
  outcome_intervals(outcome_metrics(outcome, positive), outcome, positive, 0.95)
}
with_errors <- function(errors) {
  predicted <- rnorm(length(errors))
  list(truth = predicted + errors, predicted = predicted)
}

test_that("skewed errors are covered", {
  set.seed(1)
  variance <- exp(1) * (exp(1) - 1)
  truth <- c(rmse = sqrt(variance), r_squared = 1 / (1 + variance))
  covered <- replicate(400, {
    limits <- limits_of(with_errors(rlnorm(100) - exp(0.5)))[names(truth), ]
    limits[, "lower"] <= truth & truth <= limits[, "upper"]
  })
  expect_gt(min(rowMeans(covered)), 0.92)
})

test_that("normal errors get little more than the chi-squared interval's width", {
  set.seed(2)
  widths <- replicate(50, diff(limits_of(with_errors(rnorm(200)))["rmse", ]))
  expect_lt(median(widths) / diff(sqrt(200 / qchisq(c(0.975, 0.025), 200))), 1.2)
})

test_that("the limits follow the response's units, down to no error at all", {
  set.seed(3)
  outcome <- with_errors(rexp(50))
  for (unit in c(1e-90, 1e90)) {
    scaled <- limits_of(lapply(outcome, `*`, unit))
    expect_equal(scaled / unit^c(1, 2, 1, 0), limits_of(outcome))
  }
  expect_equal(as.vector(limits_of(with_errors(double(9)))), rep(c(0, 0, 0, 1), 2))
})

test_that("with no event, the Brier score's limit is that of a Poisson count of none", {
  truth <- factor(rep("no", 200), c("no", "yes"))
  outcome <- list(truth = truth, predicted = truth, prob = cbind(rep(1, 200), 0))
  expect_equal(unname(limits_of(outcome, "yes")["brier", ]), poisson.test(0, 200)$conf.int[1:2])
})
