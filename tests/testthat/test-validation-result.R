test_that("leave-one-out takes from pooled predictions what one row cannot give", {
  cv <- cross_validate(am ~ mpg, mtcars, glm, "loo", family = binomial)
  figures <- estimates_of(cv$summary)
  expect_equal(figures[["auc"]], pairwise_auc(mtcars$am == 1, cv$predictions$prob[, "1"]))
  expected <- confusion(mtcars$am, cv$predictions$predicted)$metrics
  expect_equal(figures[names(expected)], expected)
  expect_setequal(cv$summary$metric[!cv$summary$pooled], c("accuracy", "brier", "deviance"))

  numbers <- estimates_of(cross_validate(mpg ~ wt, mtcars, lm, "loo")$summary)
  expect_equal(numbers[["rmse"]], sqrt(numbers[["mse"]]))
})

test_that("more folds than rare rows, or a fold without weight, lose no metric", {
  set.seed(1)
  d <- data.frame(x = rnorm(60), y = rep(c("rare", "common"), c(3, 57)))
  cv <- cross_validate(y ~ x, d, glm, 5, family = binomial)
  expect_equal(sum(is.na(cv$metrics$auc)), 2)
  expect_equal(cv$summary$estimate[1], auroc(d$y, cv$predictions$prob, "rare"))

  weighted <- cross_validate(mpg ~ wt, mtcars, lm, "loo", weights = rep(0:1, c(2, 30)))
  without <- cross_validate(mpg ~ wt, mtcars[-(1:2), ], lm, "loo")
  expect_equal(weighted$summary$estimate, without$summary$estimate)
})

test_that("a fit that memorises its rows is optimistic by every metric", {
  skip_if_not_installed("rpart")
  set.seed(2)
  d <- transform(rare_event_data(), y = sample(y))
  cv <- cross_validate(y ~ ., d, rpart::rpart, 4, minsplit = 2, cp = 0)
  expect_true(all(cv$summary$optimism > 0))
  quick <- cross_validate(y ~ ., d, rpart::rpart, 2, optimism = FALSE)
  expect_true(all(is.na(quick$summary$optimism)))
})

test_that("rows that a learner cannot score are warned of once", {
  cars <- mtcars
  cars$wt[1:2] <- NA
  warnings <- capture_warnings(cv <- cross_validate(mpg ~ wt, cars, lm, 4))
  expect_match(warnings, "2 of 32")
  expect_length(warnings, 1)
  expect_equal(sum(cv$metrics$n), 30)
})

test_that("settings are scored on the rows that all of them predict", {
  set.seed(1)
  rows <- data.frame(a = rnorm(60), b = replace(rnorm(60), 1:20, NA))
  rows$y <- rows$a + rnorm(60, sd = rep(c(10, 1), c(20, 40)))
  learner <- function(formula, data, both) lm(if (both) y ~ a + b else y ~ a, data)
  expect_warning(
    tuned <- cross_validate(y ~ ., rows, learner, 3, 2, grid = list(both = c(FALSE, TRUE))),
    "left out"
  )
  shared <- tuned$predictions[tuned$predictions$row > 20, ]
  expected <- tapply((shared$truth - shared$predicted)^2, shared$setting, mean)
  expect_equal(tuned$summary$estimate[tuned$summary$metric == "mse"], as.vector(expected))
})
