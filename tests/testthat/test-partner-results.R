withr::local_seed(1)
firms <- seeded(firms_for_partners())
fit <- seeded(random_forest(failed ~ . - risk, firms, 30))

test_that("an assessment, a confusion table and a ROC curve become tables", {
  figures <- assess(fit)
  expect_identical(tidy(figures)$conf.high, figures$upper)
  expect_equal(glance(figures)$accuracy, mean(fit$predicted == firms$failed))

  table <- confusion(firms$failed, fit$predicted, "yes")
  missed <- subset(tidy(table), truth == "yes" & predicted == "no")
  expect_identical(missed$n, sum(firms$failed == "yes" & fit$predicted == "no"))
  expect_identical(unlist(glance(table)), table$metrics)

  roc <- roc_analysis(firms$failed, firms$debt, "yes")
  expect_identical(tidy(roc)$sensitivity, roc$curve$sensitivity)
  expect_equal(glance(roc)$auc, auroc(firms$failed, firms$debt, "yes"))
})

test_that("a cross-validation is summed up by its best setting", {
  tuned <- seeded(cross_validate(risk ~ debt, firms, cart, 3, grid = list(maxdepth = 1:3)))
  errors <- subset(tidy(tuned), metric == "rmse")
  expect_identical(glance(tuned)$rmse, min(errors$estimate))
  expect_identical(glance(tuned)$maxdepth, which.min(errors$estimate))
  expect_identical(nrow(glance(cross_validate(risk ~ debt, firms, lm, 3))), 1L)
})

test_that("explanations become long tables", {
  values <- shap(fit, firms[1:3, ])
  long <- tidy(values)
  expect_equal(as.vector(rowsum(long$contribution, long$row)), unname(rowSums(values$values)))

  values <- shap(random_forest(cultivar ~ ., wine, 5), wine[c(1, 99), ])
  cell <- subset(tidy(values), row == 2L & term == "proline" & class == "3")
  expect_identical(cell$contribution, values$values[2L, "proline", "3"])

  dependence <- partial_dependence(fit, firms, "debt")
  expect_identical(tidy(dependence), as.data.frame(dependence))
})

test_that("several scores or models get a row each, with their own figures", {
  scores <- list(economy = mtcars$mpg, lightness = -mtcars$wt)
  alone <- lapply(scores, function(score) glance(roc_analysis(mtcars$am, score)))
  together <- glance(roc_analysis(mtcars$am, scores))
  expect_identical(as.character(together$model), names(scores))
  expect_equal(together[-1L], do.call(rbind, unname(alone)))

  fits <- list(tree = cart(mpg ~ ., mtcars), line = lm(mpg ~ wt, mtcars))
  both <- assess(fits, mtcars)
  line <- assess(fits$line, mtcars)
  expect_equal(tidy(both)[both$model == "line", -1L], tidy(line), ignore_attr = "row.names")
  expect_equal(unlist(glance(both)[2L, -1L]), estimates_of(line))
})
