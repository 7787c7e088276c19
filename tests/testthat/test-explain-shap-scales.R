withr::local_seed(1L)
d <- explain_data(300L)
weights <- rep_len(c(1, 4, 0.5), 300L)

test_each(ensembles, "SHAP values add up to what predict() gives", function(learn) {
  for (setting in list(list(), list(weights = weights), list(balance = "down"))) {
    fit_to <- function(y) do.call(learn, c(list(d$x, y, ntree = 30L), setting))
    two <- fit_to(d$two)
    expect_adds_up(shap(two, d$x, "no"), predict(two, d$x, "prob")[, "no"])
    three <- fit_to(d$three)
    expect_adds_up(shap(three, d$x), predict(three, d$x, "prob"))
    if (is.null(setting$balance)) {
      number <- fit_to(d$number)
      expect_adds_up(shap(number, d$x), predict(number, d$x))
    }
  }
})

test_that("a calibration multiplies a row's values by its slope from the baseline", {
  fit <- random_forest(d$x, d$two, 30L, balance = "down")
  raw <- shap(fit, d$x, scale = "raw")
  explained <- shap(fit, d$x)
  slopes <- (explained$score - explained$baseline) / (raw$score - raw$baseline)
  expect_true(all(slopes > 0))
  expect_equal(explained$values, raw$values * c(slopes))
})

test_that("a predictor that no tree uses gets nothing on any scale", {
  x <- cbind(d$x, same = 1)
  fits <- list(
    adaboost(x, d$number, 10L), adaboost(x, d$two, 10L), bagging(x, d$two, 10L, weights = weights)
  )
  for (fit in fits) expect_true(all(shap(fit, x)$values[, "same"] == 0))
})
