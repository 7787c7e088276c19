# Evened classes no longer show which was the rare one. Here it is the first level, and then the
# second, so that no rule for a tie can pass.

labelled_firms <- lapply(c("bad", "worse"), function(rare) {
  firms <- promised_firms()[c("a", "b", "y")]
  transform(firms, y = factor(ifelse(y == "Yes", rare, "good")))
})

expect_rare_positive <- function(fit_to) {
  found <- vapply(labelled_firms, function(firms) fit_to(firms)$positive, "")
  expect_identical(found, c("bad", "worse"))
}

test_each(promised_samplers, "keeps the positive class for every model", function(sampler) {
  for (fit in promised_models) {
    expect_rare_positive(function(firms) fit(y ~ ., sampler(y ~ ., firms)))
    chosen <- fit(y ~ ., sampler(y ~ ., labelled_firms[[1L]]), positive = "good")
    expect_identical(chosen$positive, "good")
  }
})

test_that("cross_validate() keeps the positive class under a sampler", {
  expect_rare_positive(function(firms) cross_validate(y ~ ., firms, cart, 2L, sampler = "smote"))
})

test_that("a workflow keeps the positive class under step_rebalance()", {
  skip_without_partners("parsnip", "recipes", "workflows")
  models <- list(
    parsnip::decision_tree(), parsnip::bag_tree(), parsnip::rand_forest(trees = 3L),
    parsnip::boost_tree(trees = 5L, stop_iter = 2L)
  )
  for (model in models) {
    model <- parsnip::set_mode(parsnip::set_engine(model, "arboleda"), "classification")
    expect_rare_positive(function(firms) {
      recipe <- step_rebalance(recipes::recipe(y ~ ., firms), y)
      workflows::extract_fit_engine(parsnip::fit(workflows::workflow(recipe, model), firms))
    })
  }
})

test_that("caret's final model keeps the positive class under its sampling and ours", {
  skip_without_partners("caret")
  suppressMessages(withr::local_package("caret")) # It looks for its samplers among those attached.
  for (sampling in list("up", "down", caret_sampler("smote"))) {
    control <- caret::trainControl("none", sampling = sampling)
    expect_rare_positive(function(firms) {
      caret::train(y ~ ., firms, method = caret_model("cart"), trControl = control)$finalModel
    })
  }
})
