test_that("a tuned result prints and plots its settings, and does not vouch for the best", {
  set.seed(1)
  curved <- function(formula, data, degree, link) glm(y ~ poly(a, degree), binomial(link), data)
  grid <- list(degree = 2:1, link = c("logit", "probit"))
  cv <- suppressWarnings(cross_validate(y ~ a, rare_event_data(), curved, 3, 2, grid = grid))
  expect_output(print(cv), "3-fold.*repeated 2 times.*Positive class: Yes.*best.*optimistic")
  expect_true(all(c("degree", "link = probit", "Cross-validated auc") %in% plotted_text(plot(cv))))
  expect_true("Cross-validated brier" %in% plotted_text(plot(cv, metric = "brier")))
  expect_true("Sensitivity" %in% plotted_text(plot(cv, "roc")))
})

test_that("a single setting plots its held-out predictions", {
  cv <- cross_validate(mpg ~ wt, mtcars, lm, "loo")
  expect_output(print(cv), "Leave-one-out.*pooled predictions: rmse")
  expect_true("Observed" %in% plotted_text(plot(cv)))
  expect_true("Cross-validated rmse" %in% plotted_text(plot(cv, "settings")))
})
