# A learner of one rate for each region, which any package might have written.
by_region <- function(formula, data) {
  rates <- tapply(data$claims, data$region, sum) / tapply(data$years, data$region, sum)
  structure(list(formula = formula, rates = rates), class = "region_rates")
}
.S3method("predict", "region_rates", function(object, newdata, ...) {
  as.vector(object$rates[newdata$region])
})

test_that("bad counts are refused by their cause and their row", {
  read <- function(formula, data, subset, weights) supervised(read_training(xy = FALSE), NULL)
  d <- data.frame(t = c(1, 2, 0.5, 1), e = c(0, 3, NA, 1), x = 1:4)
  expect_equal(read(cbind(t, e) ~ ., d)$y, cbind(exposure = c(1, 2, 1), events = c(0, 3, 1)))
  expect_equal(read(cbind(t, e) ~ ., d)$schema$names, "x")
  expect_refusal(read(cbind(e, t) ~ x, d), "exposure.*above 0.*row 1 has 0")
  expect_refusal(read(cbind(t, 2 - e) ~ x, d, subset = -1), "events.*row 2 has -1")
  expect_refusal(read(cbind(t / (x < 4), e) ~ x, d), "exposure.*row 4 has Inf")
  expect_refusal(read(cbind(t, 0 * e) ~ x, d), "no event")
  expect_refusal(read(cbind(t, e) ~ x, d, weights = c(1, 0, 1, 0)), "no event")
  expect_refusal(adaboost(cbind(t, e) ~ x, d), "rate")
})

test_that("assess() gives glm()'s deviance for each row, with weights too", {
  set.seed(1)
  d <- motor_policies(2000)
  fit <- by_region(cbind(years, claims) ~ region, d)
  result <- assess(fit, d)
  expect_equal(result$metric, "deviance")
  peer <- glm(claims ~ region + offset(log(years)), poisson, d)
  expect_equal(result$estimate, deviance(peer) / nrow(d))
  expect_equal(
    assess(fit, d, weights = age)$estimate,
    glm_deviance(d$claims, fitted(peer), d$age) / sum(d$age), tolerance = 1e-6
  )
  withr::local_pdf(NULL)
  expect_no_error(plot(result))
  expect_equal(poisson_deviance(c(0, 1), 0), c(0, -2 * log(.Machine$double.eps) - 2))
})

test_that("the deviance's interval covers the truth, though claims are rare", {
  set.seed(2)
  expected <- runif(150, 0.005, 0.05)
  truth <- mean(vapply(expected, function(mu) sum(dpois(0:9, mu) * poisson_deviance(0:9, mu)), 0))
  covers <- replicate(300, {
    paired <- list(truth = new_counts(1, rpois(150, expected)), predicted = expected)
    limits <- metric_limits(paired, NULL, NULL, 0.95)
    limits[1L] <= truth && truth <= limits[2L]
  })
  expect_gt(mean(covers), 0.92)
})

test_that("cross_validate() scores held-out rates by their deviance", {
  set.seed(3)
  d <- motor_policies(1500)
  folds <- rep_len(1:3, nrow(d))
  result <- cross_validate(cbind(years, claims) ~ region, d, by_region, folds = folds)
  rates <- unsplit(lapply(1:3, function(k) {
    predict(by_region(NULL, d[folds != k, ]), d[folds == k, ])
  }), folds)
  expect_equal(result$metric, "deviance")
  expect_equal(result$summary$estimate, glm_deviance(d$claims, rates * d$years) / nrow(d))
  expect_output(print(result), "deviance")
})

test_that("successes and failures are not taken for exposure and events", {
  fit <- glm(cbind(ncases + 1, ncontrols) ~ agegp, binomial, esoph)
  expect_refusal(assess(fit, esoph), "successes")
})
