# Random data and arguments go through every export. See helper-properties.R for the rule.

learners <- c("cart", "random_forest", "bagging", "adaboost", "gradient_boost")

for (learner in learners) {
  test_that(paste("all that follows", learner, "gives a valid result or our error"), {
    expect_no_faults(property_seeds(6L), function(data, call) {
      formula <- if (learner == "random_forest" && happens(0.15)) ~. else y ~ .
      use_in_every_way(random_fit(learner, formula, data, call), data, call)
    })
  })
}

test_each(list(counts = random_counts, times = random_times), "so does any model", function(y) {
  skip_if_not_installed("survival")
  expect_no_faults(property_seeds(4L), response = y, function(data, call) {
    for (learner in c("cart", "random_forest", "gradient_boost")) {
      use_in_every_way(random_fit(learner, y ~ ., data, call), data, call)
      call("cross_validate", formula = y ~ ., data = data, learner = learner, folds = 2L)
    }
  })
})

test_that("so does each objective, with an offset or without", {
  expect_no_faults(property_seeds(8L), response = random_amounts, function(data, call) {
    data$shift <- rnorm(nrow(data)) * one_of(1, 1, 100)
    formula <- one_of(y ~ ., y ~ . + offset(shift))
    objective <- sensible_value("objective", data)
    fit <- random_fit("gradient_boost", formula, data, call, objective = objective)
    use_in_every_way(fit, data, call)
  })
})

test_that("so does a forest of quantiles", {
  expect_no_faults(property_seeds(3L), response = random_amounts, function(data, call) {
    use_in_every_way(random_fit("random_forest", y ~ ., data, call, quantreg = TRUE), data, call)
  })
})

test_each(exporters(), "an exported model predicts as in R, or is refused", function(score) {
  skip_if_not_installed("survival")
  response <- function(n) one_of(random_response, random_response, random_counts, random_times)(n)
  expect_no_faults(property_seeds(20L), response = response, function(data, call) {
    data$m <- NULL
    fit <- random_fit(draw_from(learners, 1L), y ~ ., data, call)
    if (!is.null(fit)) tryCatch(expect_exported(fit, data, score), arboleda_error = identity)
  })
})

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
    learner <- draw_from(learners[-1L], 1L)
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
