withr::local_seed(1)
firms <- seeded(firms_for_partners())
models <- seeded(list(
  tree = cart(failed ~ . - risk, firms),
  forest = random_forest(failed ~ . - risk, firms, 30, importance = TRUE),
  bag = bagging(risk ~ . - failed, firms, 30, importance = TRUE),
  boost = adaboost(failed ~ . - risk, firms, 10),
  balanced = adaboost(failed ~ . - risk, firms, 10, balance = "down")
))

test_that("tidy() gives a tree's leaves and an ensemble's importance", {
  leaves <- tidy(models$tree)
  expect_identical(class(leaves), "data.frame")
  expect_identical(leaves$rule, rules(models$tree)$rule)
  terms <- tidy(models$forest)
  expect_identical(terms$term, rownames(models$forest$importance))
  expect_equal(as.matrix(terms[-1L]), models$forest$importance, ignore_attr = TRUE)
  expect_named(tidy(models$bag), c("term", "%IncMSE", "IncNodePurity"))
})

test_that("var_imp() ranks one measure, with its standard error", {
  ranked <- var_imp(models$forest)
  expect_false(is.unsorted(rev(ranked$value)))
  expect_equal(ranked$value, unname(models$forest$importance[ranked$term, 3L]))
  expect_equal(ranked$std.error, unname(models$forest$importanceSD[ranked$term, 3L]))
  rare <- var_imp(models$forest, class = "yes")
  expect_equal(rare$std.error, unname(models$forest$importanceSD[rare$term, "yes"]))
  expect_named(var_imp(models$bag), c("term", "value", "std.error"))
  expect_named(var_imp(models$bag, "impurity"), c("term", "value"))
  expect_named(var_imp(models$bag, scale = TRUE), c("term", "value"))
  expect_equal(sum(var_imp(models$boost)$value), 100)
  expect_identical(var_imp(models$tree)$term[1L], names(models$tree$variable.importance)[1L])
  expect_setequal(var_imp(random_forest(firms[1:3], ntree = 5))$term, names(firms)[1:3])
})

test_that("glance() gives rows that bind, and only errors that are a fair test", {
  rows <- do.call(rbind, lapply(models, glance))
  expect_identical(rows$nobs, rep(240L, 5L))
  expect_identical(rows$positive, c("yes", "yes", NA, "yes", "yes"))
  expect_equal(rows$leaves[1L], sum(models$tree$frame$var == "<leaf>"))
  expect_equal(rows$error, c(
    NA, mean(models$forest$predicted != firms$failed), mean((models$bag$predicted - firms$risk)^2),
    NA, 1 - glance(assess(models$balanced))$accuracy
  ))
  resampled <- random_forest(failed ~ debt, upsample(failed ~ ., firms), 10)
  expect_identical(glance(resampled)$error, NA_real_)
})

test_that("augment() adds each row's predictions", {
  for (fit in models[c("tree", "forest", "boost")]) {
    rows <- augment(fit, firms[9:1, ])
    expect_identical(rows[names(firms)], firms[9:1, ])
    expect_identical(rows$.pred_class, unname(predict(fit, firms[9:1, ], type = "class")))
    expect_identical(rows$.pred_yes, unname(predict(fit, firms[9:1, ], type = "prob")[, "yes"]))
    expect_identical(dim(augment(fit, firms[0L, ])), c(0L, 9L))
  }
  tree <- cart(log(mpg) ~ wt, mtcars)
  expect_equal(augment(tree, mtcars)$.resid, unname(residuals(tree)))
  expect_named(augment(tree, as.matrix(mtcars["wt"])), c("wt", ".pred"))
  skip_if_not_installed("tibble")
  expect_s3_class(augment(models$bag, tibble::as_tibble(firms)), "tbl_df")
})

test_that("augment() predicts a forest's training data out of bag", {
  fit <- seeded(random_forest(failed ~ . - risk, firms, 30, na.action = na.exclude))
  rows <- augment(fit, data = firms)
  expect_identical(is.na(rows$.pred_class), is.na(firms$cash))
  expect_identical(rows$.pred_class[!is.na(firms$cash)], unname(fit$predicted))
  expect_refusal(augment(fit, data = firms[1:9, ]), "predictors differ")
  expect_refusal(augment(fit), "newdata")
  expect_refusal(augment(fit, new_data = firms), "Did you mean `newdata`")
})
