skip_if_not_installed("survival")

test_that("times that cannot be modelled are refused, with the cause", {
  rows <- seeded(followed_rows(30))
  surv <- survival::Surv
  expect_refusal(cart(surv(time - 0.5, status) ~ a, rows), "not negative")
  expect_refusal(cart(surv(time, 0 * status) ~ a, rows), "no event")
  expect_refusal(cart(surv(time, status) ~ a, rows, weights = 1 - status), "no event")
  expect_refusal(cart(surv(time, status, type = "left") ~ a, rows), "left-censored")
  expect_refusal(cart(surv(time, time + 1, type = "interval2") ~ a, rows), "interval-censored")
  expect_refusal(cart(surv(time, factor(status + (a > 0))) ~ a, rows), "several kinds")
  expect_refusal(adaboost(by_time, rows), "event")
})

test_that("the concordance is survival's, with ties, weights and start times", {
  rows <- seeded(followed_rows(400, digits = 1L))
  rows$w <- seeded(runif(400))
  rows$start <- rows$time - seeded(sample(5, 400, TRUE)) / 8 + 1
  for (formula in c(
    survival::Surv(time, status) ~ round(a), survival::Surv(start, time + 1, status) ~ round(a)
  )) {
    fit <- survival::coxph(formula, rows)
    for (weights in list(NULL, rows$w)) {
      y <- eval(formula[[2L]], rows)
      theirs <- survival::concordance(y ~ round(rows$a), weights = weights, reverse = TRUE)
      ours <- assess(fit, rows, weights = weights)
      expect_equal(ours$estimate[1L], theirs$concordance)
      if (is.null(weights)) {
        expect_equal(ours$upper[1L] - ours$lower[1L], 3.92 * sqrt(theirs$var), tolerance = 0.1)
      }
    }
  }
})

test_that("the Brier score makes up for censoring", {
  rows <- seeded(followed_rows(20000))
  fit <- survival::coxph(survival::Surv(time, status) ~ a, rows)
  predicted <- exp(-predict(fit, transform(rows, time = 1), type = "expected"))
  truth <- exp(-true_hazard(rows))
  expected <- mean(truth * (1 - predicted)^2 + (1 - truth) * predicted^2)
  expect_equal(assess(fit, rows, times = 1)$estimate[2L], expected, tolerance = 0.02)

  uncensored <- rows$status == 1
  plain <- mean(((rows$time > 1) - predicted)[uncensored]^2)
  expect_equal(assess(fit, rows[uncensored, ], times = 1)$estimate[2L], plain, tolerance = 1e-6)
})

test_that("a weight counts as so many rows in the Brier score", {
  rows <- seeded(followed_rows(100, digits = 1L))
  fit <- survival::coxph(by_time, rows)
  counts <- rep(0:3, 25)
  expect_equal(
    assess(fit, rows, weights = counts, times = c(0.2, 1))$estimate,
    assess(fit, rows[rep(1:100, counts), ], times = c(0.2, 1))$estimate
  )
  expect_draws(plot(assess(fit, rows)))
  expect_refusal(assess(fit, rows, times = 1e6), "no row is followed")
  expect_refusal(assess(lm(mpg ~ wt, mtcars), mtcars, times = 1), "is for survival")
})

test_that("cross_validate() scores each fold as assess() does, and shares out the events", {
  rows <- seeded(followed_rows(150))
  cox <- survival::coxph
  result <- seeded(cross_validate(by_time, rows, cox, folds = 3))
  deciles <- quantile(rows$time[rows$status == 1], 1:9 / 10, type = 1)
  held <- result$folds[, 1L] == 2L
  expected <- assess(cox(by_time, rows[!held, ]), rows[held, ], times = deciles)
  expect_equal(unname(unlist(result$metrics[2L, expected$metric])), expected$estimate)
  expect_identical(result$metric, "concordance")
  expect_lte(diff(range(tapply(rows$status, result$folds, sum))), 1)
})
