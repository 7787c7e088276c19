loans <- seeded(loan_data())
later <- seeded(loan_data(1500L), 2L)
models <- seeded(loan_models(loans))

rises_of <- function(result) setNames(result$estimate, result$variable)

test_that("the rise is that of the same shuffle made by hand, for every kind of model", {
  donors <- seeded(sample.int(1500L))
  brier <- function(fit, rows) mean((loan_risk(fit, rows) - (rows$default == "Yes"))^2)
  for (fit in models) {
    shuffled <- later
    shuffled[c("debt", "cash")] <- later[donors, c("debt", "cash")]
    sets <- list(ratios = c("debt", "cash"))
    result <- seeded(importance(fit, newdata = later, sets = sets, repeats = 1L))
    expect_setequal(result$variable, c("ratios", "noise", "sector"))
    expect_identical(result$variable[1L], "ratios")
    expect_equal(result$estimate[1L], brier(fit, shuffled) - brier(fit, later))
  }
})

test_that("the interval covers a linear model's true rise, with weights too", {
  fit <- lm(y ~ x, data.frame(x = 0:1, y = 0:1))
  covers <- function(is_sampled) {
    rows <- data.frame(x = rnorm(400L))
    rows$y <- rows$x + rnorm(400L)
    rows$w <- if (is_sampled) ifelse(abs(rows$x) > 1, 1, 3) else 1
    result <- importance(fit, newdata = rows[runif(400L) < 1 / rows$w, ], weights = w)
    # The slope is 1, so the rise is twice the variance of x.
    result$lower < 2 && 2 < result$upper
  }
  expect_gt(mean(seeded(replicate(100L, covers(FALSE)))), 0.88)
  expect_gt(mean(seeded(replicate(100L, covers(TRUE)))), 0.88)
})

test_that("a set shows what its copies hide, and noise shows nothing", {
  twins <- function(rows) transform(rows, twin = debt + rnorm(nrow(rows), sd = 0.05))
  seeded({
    fit <- random_forest(risk ~ debt + twin + cash + noise, twins(loans), ntree = 50L, mtry = 2L)
    sets <- list(both = c("debt", "twin"), debt = "debt", twin = "twin")
    rises <- rises_of(importance(fit, newdata = twins(later), sets = sets, repeats = 2L))
  })
  expect_gt(rises[["both"]], rises[["debt"]] + rises[["twin"]])
  expect_lt(abs(rises[["noise"]]), rises[["cash"]] / 20)
  stump <- importance(cart(risk ~ debt + noise, loans, maxdepth = 1L), newdata = later)
  expect_equal(unlist(stump[2L, -1L]), c(estimate = 0, lower = 0, upper = 0))
})

test_that("rows without a response or a prediction take no part", {
  holed <- rbind(later, transform(later[1:5, ], default = NA), transform(later[1:5, ], cash = NA))
  expect_warning(result <- seeded(importance(models$logistic, holed, metric = "deviance")), "5 of")
  expect_equal(result, seeded(importance(models$logistic, later, metric = "deviance")))
})

test_that("bad input is refused, and the training rows get a warning", {
  shuffle <- function(...) importance(models$tree, newdata = later, ...)
  expect_refusal(shuffle(sets = list(a = "size")), "`size`, which the model does not read")
  expect_refusal(shuffle(sets = list("debt")), "a distinct name for each set")
  expect_refusal(shuffle(sets = list(cash = "debt")), "name of another predictor")
  expect_refusal(shuffle(metric = "accuracy"), "metric")
  expect_refusal(importance(models$tree, newdata = later[1L, ]), "at least two rows")
  expect_refusal(importance(models$forest, sets = list(a = "debt")), "newdata")
  expect_warning(importance(models$forest, newdata = loans, repeats = 1L), "training rows")
})

test_that("it prints its loss, and its plot returns what it draws", {
  result <- seeded(importance(models$logistic, later))
  expect_match(printed(result), "Rise in brier from 0.0[0-9]+ when shuffled, with 95% intervals")
  expect_draws(drawn <- plot(result, n = 2L))
  expect_identical(drawn$variable, result$variable[1:2])
})

test_that("counts rise in deviance, with their exposure in the response or in an offset", {
  claims <- function(rows) transform(rows, k = seeded(rpois(nrow(rows), month * risk)))
  past <- claims(loans)
  rows <- claims(later)
  shuffled <- transform(rows, debt = debt[seeded(sample.int(1500L))])
  deviance <- function(fit, rows) estimates_of(assess(fit, rows))[["deviance"]]
  for (formula in c(cbind(month, k) ~ debt + cash, k ~ debt + cash + offset(log(month)))) {
    fit <- cart(formula, past, method = "poisson", xval = 0L)
    rises <- rises_of(seeded(importance(fit, rows, repeats = 1L)))
    expect_named(rises, c("debt", "cash"))
    expect_equal(rises[["debt"]], deviance(fit, shuffled) - deviance(fit, rows))
  }
  fit <- gradient_boost(formula, past, ntree = 10L, objective = "poisson")
  result <- importance(fit, newdata = rows, repeats = 1L)
  expect_equal(attr(result, "loss"), mean((rows$k - predict(fit, rows))^2))
})

test_that("the risks of a survival model and of Cox's are shuffled, explained and compared", {
  skip_if_not_installed("survival")
  timed <- function(rows) transform(rows, wait = seeded(rexp(nrow(rows), exp(debt))))
  formula <- survival::Surv(pmin(wait, 2), wait < 2) ~ debt + noise
  past <- timed(loans[1:600, ])
  rows <- timed(later[1:600, ])
  fits <- seeded(list(
    random_forest(formula, past, ntree = 30L), survival::coxph(formula, past, model = TRUE)
  ))
  for (fit in fits) {
    result <- seeded(importance(fit, newdata = rows, repeats = 1L))
    expect_identical(result$variable, c("debt", "noise"))
    expect_gt(result$lower[1L], 5 * abs(result$estimate[2L]))
    drift <- stability(fit, past, transform(rows, debt = debt + 1))
    expect_identical(drift$psi > 0.25, c(TRUE, TRUE, FALSE))
  }
  expect_identical(reason_codes(fits[[1L]], data.frame(debt = 2, noise = 0), 1L)$variable, "debt")
  expect_refusal(gains_table(fits[[1L]], rows), "counts events")
})
