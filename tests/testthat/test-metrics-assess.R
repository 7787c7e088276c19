test_that("an assessment agrees with the functions of bare vectors", {
  set.seed(1)
  fit <- glm(y ~ ., binomial, rare_event_data())
  test <- rare_event_data()
  score <- predict(fit, test, type = "response")
  result <- assess(fit, test)
  expect_named(result, c("metric", "estimate", "lower", "upper"))
  roc <- roc_analysis(test$y, score, "Yes")
  expect_equal(unname(unlist(result[1, -1])), unname(c(roc$auc, roc$ci)))
  expected <- confusion(test$y, score > 0.5, "Yes")$metrics
  expect_equal(estimates_of(result)[names(expected)], expected)
  exact <- binom.test(sum(score[test$y == "Yes"] > 0.5), sum(test$y == "Yes"))$conf.int
  expect_equal(unname(unlist(result[result$metric == "sensitivity", 3:4])), as.vector(exact))
  expect_output(print(result), "200 rows.*Positive class: Yes")

  relabelled <- transform(test, y = factor(y, c("Yes", "No")))
  expect_equal(assess(fit, relabelled[4:1]), result)
  other_way <- estimates_of(assess(fit, test, positive = "No"))
  expect_equal(other_way[["specificity"]], expected[["sensitivity"]])
})

test_that("regression metrics equal those of a weighted lm, on the response's own scale", {
  fit <- lm(log(mpg) ~ wt, mtcars, weights = hp)
  figures <- estimates_of(assess(fit, mtcars, weights = hp))
  expect_equal(figures[["r_squared"]], summary(fit)$r.squared)
  expect_equal(figures[["rmse"]], sqrt(deviance(fit) / sum(mtcars$hp)))
  expect_equal(figures[["mae"]], weighted.mean(abs(resid(fit)), mtcars$hp))
  expect_equal(assess(fit, mtcars, weights = mtcars$hp / 1000), assess(fit, mtcars, weights = "hp"))
})

test_that("rows without a response are counted, and those without a prediction are warned of", {
  fit <- lm(mpg ~ wt, mtcars)
  cars <- mtcars
  cars$mpg[1:2] <- NA
  expect_output(print(assess(fit, cars)), "30 rows \\(2 more left out\\)")
  cars$wt[3] <- NA
  expect_warning(result <- assess(fit, cars), "1 of 30", class = "arboleda_warning")
  expect_equal(result$estimate, assess(fit, mtcars[-(1:3), ])$estimate)
})

test_that("one class or one row leaves some metrics undefined, and no more", {
  fit <- glm(am ~ wt, binomial, mtcars)
  for (rows in list(mtcars$am == 0, mtcars$am == 1, 1)) {
    figures <- estimates_of(assess(fit, mtcars[rows, ], positive = 1))
    expect_identical(unname(is.na(figures[c("auc", "accuracy", "brier")])), c(TRUE, FALSE, FALSE))
  }
  expect_identical(is.na(assess(lm(mpg ~ wt, mtcars), mtcars[1, ])$estimate), 1:4 == 4)
})

test_that("without new data, the model's held-out scores are used", {
  fit <- structure(class = "arboleda_ensemble", list(
    y = factor(c("a", "a", "b", "b")), classes = c("a", "b"), positive = "a", negative = "b",
    cutoff = 0.5, held_out = list(scores = cbind(c(1, 0.3, 0.4, 0), c(0, 0.7, 0.6, 1)))
  ))
  expect_equal(estimates_of(assess(fit))[c("auc", "sensitivity")], c(auc = 0.75, sensitivity = 0.5))
  expect_output(print(assess(fit)), "held-out training rows")
  expect_refusal(assess(fit, weights = 1:4), "needs? `newdata`")
  expect_refusal(assess(lm(mpg ~ wt, mtcars)), "no held-out scores")
})

test_that("what cannot be assessed is refused with its cause", {
  fit <- glm(factor(am) ~ wt, binomial, mtcars)
  expect_refusal(assess(fit, mtcars["wt"]), "must hold the response")
  expect_refusal(assess(fit, mtcars["am"]), "wt")
  expect_refusal(assess(fit, transform(mtcars, am = am + 1)), "does not know")
  expect_refusal(assess(fit, data = mtcars), "Did you mean `newdata`")
  expect_refusal(assess(mtcars, fit), "a fitted model")
  expect_refusal(assess(lm(mpg ~ wt, mtcars), mtcars[0, ]), "No row")
  expect_refusal(assess(lm(mpg ~ wt, mtcars), mtcars, positive = 1), "two classes")
})

test_that("a forest is assessed with its own positive class, and its transformed response", {
  set.seed(2)
  fit <- random_forest(y ~ ., rare_event_data(), ntree = 20, positive = "No")
  test <- rare_event_data()
  figures <- estimates_of(assess(fit, transform(test, y = as.character(y))))
  expect_equal(figures[["auc"]], auroc(test$y, predict(fit, test, type = "prob"), "No"))
  expect_equal(figures[["sensitivity"]], mean(predict(fit, test)[test$y == "No"] == "No"))
  expect_length(capture_warnings(assess(fit, transform(test, s = "mining"))), 1)
  expect_warning(assess(fit, upsample(y ~ ., test)), "sampler", class = "arboleda_warning")

  fit <- random_forest(log(mpg) ~ ., mtcars, ntree = 20)
  errors <- log(mtcars$mpg) - predict(fit, mtcars)
  expect_equal(estimates_of(assess(fit, mtcars))[["mae"]], mean(abs(errors)))
})
