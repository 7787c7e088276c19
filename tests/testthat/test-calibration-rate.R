loans <- seeded(loan_data())
later <- seeded(loan_data(1000L), 2L)
models <- seeded(loan_models(loans))

test_that("the mean held-out probability is the rate, and order and classes stay", {
  for (method in c("logistic", "isotonic")) {
    for (rate in c(1e-5, 0.02, 0.6, 1 - 1e-5)) {
      fit <- calibrate(models$forest, method = method, rate = rate)
      expect_equal(mean(predict(fit, type = "prob")[, "Yes"]), rate, tolerance = 1e-6)
    }
    fit <- calibrate(models$forest, method = method, rate = 0.02)
    expect_identical(predict(fit, later), predict(models$forest, later))
    expect_equal(auroc(later$default, loan_risk(fit, later), "Yes"),
                 auroc(later$default, loan_risk(models$forest, later), "Yes"))
  }
  expect_match(printed(fit), "isotonic calibration on out-of-bag rows, moved to a rate of 0.02")
})

test_that("it multiplies every row's odds alike", {
  odds <- function(...) qlogis(loan_risk(calibrate(models$forest, ...), later))
  expect_lt(diff(range(odds(rate = 0.03) - odds())), 0.001)
})

test_that("new data and their weights can carry the rate, and more trees keep it", {
  for (fit in models[names(models) != "logistic"]) {
    moved <- calibrate(fit, later, weights = month, rate = 0.02)
    expect_equal(weighted.mean(loan_risk(moved, later), later$month), 0.02, tolerance = 1e-6)
  }
  grown <- grow(calibrate(models$forest, rate = 0.02), loans, 10L)
  expect_equal(mean(predict(grown, type = "prob")[, "Yes"]), 0.02, tolerance = 1e-6)
})

test_that("a rate is a share, of one of two classes", {
  expect_refusal(calibrate(models$forest, rate = 2), "`rate` must be")
  expect_refusal(calibrate(models$forest, rate = 0), "`rate` must be")
  expect_refusal(calibrate(random_forest(Species ~ ., iris, ntree = 5L), rate = 0.1), "two classes")
})
