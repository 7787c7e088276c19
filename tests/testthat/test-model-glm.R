loans <- seeded(loan_data())
later <- seeded(loan_data(1000L), 2L)
logistic <- glm(loan_formula, binomial, loans)

test_that("a logistic model takes the cut-off that its scores would get, and is judged by it", {
  fit <- set_cutoff(logistic, "cost", loans, cost = size, alarm_cost = 3000)
  expect_equal(fit$cutoff, best_cutoff(
    loans$default, fitted(logistic), "Yes", "cost", cost = loans$size, alarm_cost = 3000
  ))
  flagged <- loan_risk(logistic, later) >= fit$cutoff
  expect_identical(predict(fit, later) == "Yes", flagged)
  expect_equal(loan_risk(fit, later), loan_risk(logistic, later))
  expect_equal(
    estimates_of(assess(fit, later))[["sensitivity"]], mean(flagged[later$default == "Yes"])
  )
  expect_warning(assess(fit, loans), "These rows chose")
  expect_match(printed(fit), "Coefficients.*Cut-off: probability")
})

test_that("its rate moves as the correction of its intercept would move it", {
  fit <- calibrate(set_cutoff(logistic, 0.1), loans, rate = 0.02)
  expect_equal(mean(loan_risk(fit, loans)), 0.02, tolerance = 1e-6)
  shift <- uniroot(\(shift) mean(plogis(predict(logistic) + shift)) - 0.02, c(-5, 5))$root
  corrected <- unname(plogis(predict(logistic, later) + shift))
  expect_equal(loan_risk(fit, later), corrected, tolerance = 0.05)
  expect_identical(predict(fit, later) == "Yes", loan_risk(logistic, later) >= 0.1)

  expect_equal(gains_table(fit, later)$events, gains_table(logistic, later)$events)
  expect_equal(stability(fit, loans, later)$psi, stability(logistic, loans, later)$psi)
  expect_identical(seeded(importance(fit, later))$variable[1L], "debt")
  both <- rbind(reason_codes(fit, later), reason_codes(fit, later, direction = "down"))
  baselines <- loan_risk(fit, later) - tapply(both$effect, both$row, sum)
  expect_lt(diff(range(baselines)), 1e-8)
})

test_that("the positive class may be the first level, or a 1, and rows may lack a prediction", {
  flipped <- glm(loan_formula, binomial, transform(loans, default = relevel(default, "Yes")))
  expected <- set_cutoff(logistic, "youden", later)$cutoff
  expect_equal(set_cutoff(flipped, "youden", later)$cutoff, expected)
  coded <- function(rows) transform(rows, default = as.integer(default == "Yes"))
  fit <- glm(loan_formula, binomial, coded(loans))
  holed <- coded(rbind(later, transform(later[1:3, ], cash = NA)))
  expect_equal(set_cutoff(fit, "youden", holed)$cutoff, expected)
  expect_equal(set_cutoff(fit, "youden", holed[1:5], y = holed$default)$cutoff, expected)
  expect_identical(which(is.na(predict(calibrate(fit, holed), holed))), 1001:1003)
})

test_that("it needs rows, and two classes", {
  expect_refusal(calibrate(logistic, rate = 0.02), "needs `newdata`")
  expect_refusal(set_cutoff(logistic, "cost", cost = loans$size), "needs `newdata`")
  expect_refusal(set_cutoff(glm(mpg ~ wt, data = mtcars), 0.5), "binomial response")
})
