test_that("an assessment has the plots that suit its model", {
  two <- assess(glm(am ~ wt, binomial, mtcars), mtcars)
  expect_true(sprintf("AUC %.3f", two$estimate[1]) %in% plotted_text(plot(two)))
  expect_true("Lift" %in% plotted_text(plot(two, "lift")))
  expect_true("True class" %in% plotted_text(plot(two, "confusion")))
  numbers <- assess(lm(mpg ~ wt, mtcars), mtcars)
  expect_true("Observed" %in% plotted_text(plot(numbers)))
  expect_refusal(plot(numbers, "roc"), "observed")

  skip_if_not_installed("rpart")
  many <- assess(rpart::rpart(Species ~ ., iris), iris)
  expect_true("setosa (AUC 1.000)" %in% plotted_text(plot(many)))
})
