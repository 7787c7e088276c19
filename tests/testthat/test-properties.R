# Random data and arguments go through every export. See helper-properties.R for the rule.

for (learner in c("cart", "random_forest", "bagging", "adaboost")) {
  test_that(paste("all that follows", learner, "gives a valid result or our error"), {
    expect_no_faults(property_seeds(6L), function(data, call) {
      formula <- if (learner == "random_forest" && happens(0.15)) ~. else y ~ .
      size <- if (learner == "cart") list(minsplit = 4L) else list(ntree = one_of(1L, 4L, 15L))
      fit <- NULL
      for (attempt in 1:3) {
        fit <- fit %||% do.call(call, c(learner, formula = formula, list(data = data), size))
      }
      if (!is.null(fit)) {
        for (use in model_uses(fit, data, function() random_rows(data), call)) use()
        # A call keeps no data, so it can be run again only if these are the only ones it had.
        given <- intersect(names(fit$call), c(data_arguments, "validation"))
        if (identical(given, "data")) call("update", fit, data = data)
      }
    })
  })
}

test_that("samplers keep the columns and their types, or give our error", {
  expect_no_faults(property_seeds(20L), function(data, call) {
    is_alike <- function(result, arguments) {
      identical(lapply(result, class), lapply(arguments$data, class)) && !has_nan(result) &&
        identical(lapply(result, levels), lapply(arguments$data, levels))
    }
    for (sampler in c("upsample", "downsample", "rebalance", "smote", "rose")) {
      call("is_synthetic", data = call(sampler, formula = y ~ ., data = data, valid = is_alike))
    }
    call("split_data", data = data, valid = function(parts, arguments) {
      sum(vapply(parts, nrow, 0L)) == nrow(arguments$data) && !has_nan(parts)
    })
  })
})

test_that("metrics of bare vectors are numbers, or our error", {
  expect_no_faults(property_seeds(20L), function(data, call) {
    truth <- data$y
    score <- one_of(runif(nrow(data)), round(runif(nrow(data))), data[[1L]])
    positive <- if (happens(0.8)) sensible_value("positive", data)
    for (metric in c("auroc", "roc_analysis", "best_cutoff")) {
      look_at(call(metric, truth = truth, score = score, positive = positive), call)
    }
    predicted <- draw_from(truth, length(truth))
    look_at(call("confusion", truth = truth, predicted = predicted, positive = positive), call)
  })
})

test_that("functions that fit many models give a valid result or our error", {
  expect_no_faults(property_seeds(10L), function(data, call) {
    learner <- one_of("random_forest", "bagging", "adaboost")
    results <- list(
      call("cross_validate", formula = y ~ ., data = data, learner = "cart", folds = 3L),
      call("cross_validate", formula = y ~ ., data = data, learner = learner, folds = 2L,
           grid = list(ntree = 2:3)),
      call("tune_mtry", y ~ ., data, ntreeTry = 5L, ntree = 5L),
      call("impute", formula = y ~ ., data = data, ntree = 4L, iter = 2L)
    )
    for (result in results) look_at(result, call)
  })
})

test_that("adapters give a valid result or our error", {
  expect_no_faults(property_seeds(10L), function(data, call) {
    call("cart_control", minsplit = 5L)
    call("caret_model", model = "cart")
    call("caret_sampler", method = "smote")
    call("parsnip_fit", formula = y ~ ., data = data, learner = "random_forest", ntree = 2L)
  })
})

test_that("a recipe's step is made, or gives our error", {
  skip_without_partners("recipes")
  recipe <- recipes::recipe(cultivar ~ ., wine)
  expect_no_faults(property_seeds(20L), function(data, call) {
    call("step_rebalance", recipe = recipe, "cultivar", method = one_of("smote", "rose"))
  })
})

test_that("a search in which every call is refused fails", {
  refused <- function(data, call) call("cart", absent ~ ., data = data)
  expect_failure(expect_no_faults(1:2, refused), "Every call was refused")
})
