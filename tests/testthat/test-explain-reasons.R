loans <- seeded(loan_data())
later <- seeded(loan_data(40L), 2L)
models <- seeded(loan_models(loans))

reasons_by_hand <- function(values, n) {
  do.call(rbind, lapply(seq_len(nrow(values)), function(row) {
    top <- head(sort(values[row, ][values[row, ] > 0], decreasing = TRUE), n)
    data.frame(
      row = rep(row, length(top)), rank = seq_along(top), variable = as.character(names(top)),
      effect = unname(top)
    )
  }))
}

test_that("the reasons are each row's greatest positive SHAP values", {
  for (fit in models[names(models) != "logistic"]) {
    values <- shap(fit, later)$values
    expect_equal(reason_codes(fit, later, 2L)[-4L], reasons_by_hand(values, 2L))
    expect_equal(reason_codes(fit, later, 9L, class = "No")[-4L], reasons_by_hand(-values, 9L))
  }
})

test_that("values are the row's own, as text", {
  rows <- data.frame(debt = c(3.25, 1234567.8, NA), cash = 5, noise = 0, sector = "build")
  reasons <- reason_codes(models$logistic, rows)
  expect_identical(reasons$value[reasons$variable == "debt"], c("3.25", "1234568"))
  expect_identical(unique(reasons$value[reasons$variable == "sector"]), "build")
  rows <- data.frame(y = c(9, 9, 9, 0, 0), s = rep(c("a", "b"), 3:2), x = exp(rep(2:1, 3:2)))
  fit <- cart(y ~ s, rows, minsplit = 2L)
  expect_warning(reasons <- reason_codes(fit, data.frame(s = c("new", NA))), "never saw")
  expect_identical(reasons$value, c("new", NA))
  expect_identical(reason_codes(cart(y ~ log(x), rows, minsplit = 2L), rows[1L, ])$value, "2")
})

test_that("a linear model's effects add up to the distance from its mean row", {
  fit <- glm(default ~ debt * cash + sector, quasibinomial, loans, weights = month)
  both <- rbind(reason_codes(fit, later), reason_codes(fit, later, direction = "down"))
  baseline <- plogis(weighted.mean(predict(fit), loans$month))
  expect_equal(as.vector(tapply(both$effect, both$row, sum)), loan_risk(fit, later) - baseline)
  expect_match(both$value[both$variable == "debt:cash"], ", ")

  linear <- lm(mpg ~ wt, mtcars)
  effects <- coef(linear)[["wt"]] * (mtcars$wt - mean(mtcars$wt))
  expect_equal(reason_codes(linear, mtcars)$effect, effects[effects > 0])
})

test_that("a logistic model explains its rarer class, whichever level that is", {
  flipped <- glm(loan_formula, binomial, transform(loans, default = relevel(default, "Yes")))
  expect_equal(reason_codes(flipped, later), reason_codes(models$logistic, later))
})

test_that("no rows give no reasons, and many classes need one named", {
  expect_identical(dim(reason_codes(models$forest, later[0L, ])), c(0L, 5L))
  fit <- cart(Species ~ ., iris)
  expect_refusal(reason_codes(fit, iris), "for one `class`")
  expect_identical(reason_codes(fit, iris[1L, ], 1L, class = "setosa")$variable, "Petal.Length")
  expect_refusal(reason_codes(models$tree, later, n = 0), "`n`")
  expect_refusal(reason_codes(lm(mpg ~ wt, mtcars), mtcars, class = "a"), "for classification")
})
