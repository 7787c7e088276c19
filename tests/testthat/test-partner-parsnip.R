withr::local_seed(1)
firms <- seeded(firms_for_partners())

engine_fit <- function(spec, formula, ...) {
  seeded(parsnip::fit(parsnip::set_engine(spec, "arboleda", ...), formula, firms))
}

test_that("each engine fits the model that its arguments name, on every row", {
  skip_without_partners("parsnip")
  # A predictor's name must not be taken for the case weights.
  firms$weights <- firms$age
  case_weights <- rep(1:3, 80)
  pairs <- list(
    list(
      parsnip::decision_tree(cost_complexity = 0.001, tree_depth = 4, min_n = 9),
      cart, cp = 0.001, maxdepth = 4, minsplit = 9
    ),
    list(
      parsnip::bag_tree(cost_complexity = 0.01, tree_depth = 4, min_n = 9),
      bagging, control = cart_control(cp = 0.01, maxdepth = 4, minsplit = 9)
    ),
    list(
      parsnip::rand_forest(mtry = 3, trees = 12, min_n = 9),
      random_forest, mtry = 3, ntree = 12, nodesize = 9
    ),
    list(
      parsnip::boost_tree(trees = 12, tree_depth = 2, learn_rate = 0.5, min_n = 2),
      adaboost, ntree = 12, maxdepth = 2, learning_rate = 0.5
    )
  )
  for (pair in pairs) {
    for (mode in c("classification", "regression")) {
      formula <- if (mode == "regression") risk ~ . - failed else failed ~ . - risk
      spec <- parsnip::set_mode(parsnip::set_engine(pair[[1L]], "arboleda"), mode)
      fitted <- seeded(parsnip::fit(spec, formula, firms, parsnip::frequency_weights(case_weights)))
      arguments <- c(list(formula, firms, weights = case_weights), pair[-(1:2)])
      direct <- seeded(do.call(pair[[2L]], arguments))
      expected <- augment(direct, firms)
      predicted <- augment(fitted, firms)
      added <- setdiff(names(expected), c(names(firms), ".resid"))
      expect_identical(as.list(predicted[added]), as.list(expected[added]))
      expect_identical(nrow(predict(fitted, firms[1L, ])), 1L)
    }
  }
})

test_that("engine arguments reach the model, and no argument is dropped in silence", {
  skip_without_partners("parsnip")
  forest <- engine_fit(parsnip::rand_forest("classification", trees = 20), failed ~ debt + cash,
    balance = "down", importance = TRUE
  )
  expect_identical(forest$fit$balance, "down")
  expect_identical(tidy(forest), tidy(forest$fit))
  expect_identical(dim(predict(forest, firms, "raw", opts = list(type = "leaf"))), c(240L, 20L))

  bag <- engine_fit(parsnip::bag_tree("classification", class_cost = 3), failed ~ debt, ntree = 5)
  expect_equal(bag$fit$decision$loss, rbind(c(0, 3), c(1, 0)))

  boost <- function(..., rows = NULL) {
    engine_fit(parsnip::boost_tree("regression", ...), risk ~ debt, validation = rows)$fit
  }
  expect_refusal(boost(mtry = 2), "mtry")
  others <- seeded(firms_for_partners(), seed = 2)
  expect_identical(boost(stop_iter = 1, rows = others)$stopped, "validation")
})

test_that("every argument that can be tuned has a range", {
  skip_without_partners("parsnip", "dials", "tune")
  tune <- parsnip::tune
  specs <- list(
    parsnip::decision_tree(cost_complexity = tune(), tree_depth = tune(), min_n = tune()) |>
      parsnip::set_engine("arboleda"),
    parsnip::bag_tree(class_cost = tune()) |>
      parsnip::set_engine("arboleda", ntree = tune(), balance = tune()),
    parsnip::rand_forest(mtry = tune(), trees = tune(), min_n = tune()) |>
      parsnip::set_engine("arboleda", maxnodes = tune()),
    parsnip::boost_tree(trees = tune(), learn_rate = tune()) |> parsnip::set_engine("arboleda")
  )
  dials <- lapply(specs, function(spec) parsnip::extract_parameter_set_dials(spec)$object)
  expect_identical(lengths(dials), c(3L, 3L, 4L, 2L))
  expect_true(all(vapply(unlist(dials, recursive = FALSE), inherits, NA, "param")))
})

test_that("a model from a workflow knows its response", {
  skip_without_partners("parsnip", "recipes", "workflows")
  rows <- firms[names(firms) != "risk"]
  others <- seeded(firms_for_partners(), seed = 2)
  spec <- parsnip::set_engine(parsnip::rand_forest("classification", trees = 30), "arboleda")
  bare <- workflows::workflow(spec = spec)
  flows <- list(
    workflows::add_formula(bare, failed ~ .),
    workflows::add_recipe(bare, recipes::recipe(failed ~ ., rows)),
    workflows::add_variables(bare, failed, everything())
  )
  direct <- seeded(random_forest(failed ~ ., rows, ntree = 30))
  for (flow in flows) {
    fitted <- seeded(parsnip::fit(flow, rows))
    model <- workflows::extract_fit_engine(fitted)
    risk <- predict(fitted, others, type = "prob")$.pred_yes
    expect_null(names(risk))
    expect_null(names(predict(fitted, others)$.pred_class))
    expect_equal(assess(model, others)$estimate[1], auroc(others$failed, risk, "yes"))
    expect_s3_class(set_cutoff(calibrate(model, others), "youden", others), class(direct)[1])
    expect_identical(dim(error_curve(model, others)), dim(error_curve(direct, others)))
    expect_length(margins(model, others), length(margins(direct, others)))
    expect_output(print(model), "Response: failed")
  }
})

test_that("the name of a workflow's response stays text", {
  skip_without_partners("parsnip")
  spec <- parsnip::set_engine(parsnip::decision_tree("regression"), "arboleda")
  names(firms)[names(firms) == "risk"] <- "stop('no') + 1"
  model <- parsnip::fit_xy(spec, firms[1:4], firms[5])$fit
  expected <- mean((firms[[5]] - predict(model, firms))^2)
  expect_equal(estimates_of(assess(model, firms))[["mse"]], expected)
})

test_that("a forest gives quantiles and intervals through parsnip", {
  skip_if_not_installed("parsnip")
  forest <- parsnip::set_engine(parsnip::rand_forest(trees = 20L), "arboleda")
  probs <- c(0.2, 0.7)
  fit <- parsnip::set_mode(forest, "quantile regression", quantile_levels = probs) |>
    parsnip::fit(mpg ~ ., mtcars)
  expected <- unname(predict(fit$fit, mtcars, "quantile", probs = probs))
  expect_equal(unname(as.matrix(predict(fit, mtcars)$.pred_quantile)), expected)

  fit <- parsnip::fit(parsnip::set_mode(forest, "regression"), mpg ~ ., mtcars)
  ends <- predict(fit, mtcars, type = "pred_int", level = 0.8)
  expect_named(ends, c(".pred_lower", ".pred_upper"))
  expected <- predict(fit$fit, mtcars, interval = "prediction", level = 0.8)[, -1L]
  expect_equal(as.matrix(ends), expected, ignore_attr = TRUE)
})

test_that("censored regression gives each model's curves, and the area under them", {
  skip_without_partners("parsnip", "survival", "prodlim")
  rows <- seeded(followed_rows(120))
  specs <- list(
    parsnip::set_engine(parsnip::decision_tree(), "arboleda"),
    parsnip::set_engine(parsnip::bag_tree(), "arboleda", ntree = 5),
    parsnip::set_engine(parsnip::rand_forest(trees = 5), "arboleda"),
    parsnip::set_engine(parsnip::boost_tree(trees = 5), "arboleda_gradient")
  )
  events <- c(0, sort(rows$time[rows$status == 1]))
  for (spec in specs) {
    fit <- parsnip::fit(parsnip::set_mode(spec, "censored regression"), by_time, rows)
    curves_at <- function(times) unname(predict(fit$fit, rows[1:3, ], "survival", times = times))
    found <- predict(fit, rows[1:3, ], type = "survival", eval_time = c(1, 1 / 3))$.pred
    expect_identical(found[[2L]]$.eval_time, c(1, 1 / 3))
    expect_identical(found[[2L]]$.pred_survival, curves_at(c(1, 1 / 3))[2L, ])
    areas <- drop(curves_at(utils::head(events, -1L)) %*% diff(events))
    expect_equal(predict(fit, rows[1:3, ])$.pred_time, areas)
  }
})
