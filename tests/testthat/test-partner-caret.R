withr::local_seed(1)
firms <- seeded(firms_for_partners())
x <- firms[1:4]

test_that("every model trains under caret, and ends as the model that its settings give", {
  skip_without_partners("caret")
  control <- caret::trainControl("cv", 2, classProbs = TRUE, seeds = list(1:9, 1:9, 7L))
  for (model in c("cart", "random_forest", "bagging", "adaboost")) {
    settings <- if (model %in% c("random_forest", "bagging")) list(ntree = 10)
    for (y in firms[c("failed", "risk")]) {
      control$classProbs <- is.factor(y)
      trained <- do.call(caret::train, c(settings, list(
        x = x, y = y, method = caret_model(model), trControl = control, tuneLength = 2,
        weights = firms$age
      )))
      settings_used <- c(settings, if (model != "bagging") trained$bestTune)
      direct <- seeded(seed = 7L, do.call(model, c(
        list(y ~ ., cbind(x, y), weights = firms$age), settings_used
      )))
      expect_false(anyNA(trained$results[[trained$metric]]))
      expect_identical(predict(trained, x), unname(predict(direct, x, type = "response")))
      if (is.factor(y)) {
        expect_equal(predict(trained, x, "prob")$yes, unname(predict(direct, x, "prob")[, "yes"]))
      }
      ranked <- var_imp(direct)
      expect_equal(caret::varImp(trained, scale = FALSE)$importance[ranked$term, ], ranked$value)
      expect_setequal(caret::predictors(trained), ranked$term[ranked$value > 0])
    }
  }
})

test_that("a formula, a random search and out-of-bag resampling work", {
  skip_without_partners("caret")
  control <- caret::trainControl("oob", search = "random", seeds = list(1:3, 2L))
  trained <- seeded(caret::train(cultivar ~ ., wine, caret_model(), trControl = control))
  expect_gt(min(trained$results$Accuracy), 0.9)
  expect_equal(
    caret_out_of_bag(trained$finalModel)[["Accuracy"]],
    mean(predict(trained$finalModel) == wine$cultivar)
  )
  expect_error(
    caret_model()$fit(x, firms$failed, NULL, data.frame(mtry = 1), mtry = 2), "tuneGrid",
    class = "arboleda_error"
  )
  expect_named(caret_out_of_bag(bagging(mpg ~ ., mtcars)), c("RMSE", "Rsquared", "MAE"))
})

test_that("grids run from the simplest setting", {
  for (model in c("cart", "random_forest", "adaboost")) {
    about <- caret_model(model)
    expect_named(about$grid(wine, NULL, 1L), about$parameters$parameter)
    expect_named(about$grid(wine, NULL, 4L, "random"), about$parameters$parameter)
  }
  expect_identical(caret_model("cart")$sort(data.frame(cp = c(0.01, 0.1)))$cp, c(0.1, 0.01))
})

test_that("every sampler gives caret the rows that it gives by itself", {
  for (method in sampler_names) {
    sampled <- seeded(caret_sampler(method)$func(x, firms$failed))
    direct <- seeded(do.call(method, list(failed ~ ., firms[-5L])))
    expect_equal(sampled$x, direct[1:4], ignore_attr = TRUE)
    expect_identical(sampled$y, direct$failed)
  }
  halved <- caret_sampler("downsample", ratio = 0.5)$func(as.matrix(x[1:3]), firms$failed)
  expect_identical(dim(halved$x), c(144L, 3L))
  expect_refusal(caret_sampler("smote", neighbors = 3), "`k`")
  expect_refusal(caret_model("rf"), "random_forest")
})

test_that("a sampler serves any model under caret, and ours know of it", {
  skip_without_partners("caret", "recipes")
  control <- caret::trainControl("cv", 2, sampling = caret_sampler("smote"))
  trained <- seeded(caret::train(failed ~ debt + sector, firms, "glm", trControl = control))
  expect_identical(nobs(trained$finalModel), 2L * 192L)

  train_bag <- function(sampling, ...) {
    control <- caret::trainControl("none", sampling = sampling)
    caret::train(x[c(1, 3)], firms$failed, caret_model("bagging"),
      ntree = 30, preProcess = "pca", trControl = control, ...
    )$finalModel
  }
  for (sampling in list(caret_sampler("rose"), "up")) {
    expect_refusal(assess(train_bag(sampling)), "sampler's output")
  }
  expect_s3_class(assess(seeded(train_bag(NULL))), "arboleda_assessment")
  expect_refusal(train_bag("up", weights = firms$age), "not resample")

  control <- caret::trainControl("none", sampling = caret_sampler("upsample"))
  recipe <- recipes::recipe(failed ~ debt + cash, firms)
  trained <- caret::train(recipe, firms, caret_model("bagging"), trControl = control, ntree = 5)
  expect_identical(trained$finalModel$resampled, "upsample")
})

test_that("caret_model() refuses an unknown argument", {
  expect_refusal(caret_model(modle = "cart"), "Did you mean `model`")
})

test_that("the final model knows its response, however train() was given it", {
  skip_without_partners("caret", "recipes")
  flowers <- droplevels(iris[51:150, ])
  final <- function(...) {
    none <- caret::trainControl("none")
    caret::train(..., method = caret_model("bagging"), trControl = none, ntree = 10)$finalModel
  }
  models <- list(
    final(Species ~ ., flowers), final(recipes::recipe(Species ~ ., flowers), flowers),
    final(flowers[1:4], flowers$Species)
  )
  for (model in models) {
    expected <- mean(predict(model, flowers) == flowers$Species)
    expect_equal(estimates_of(assess(model, flowers))[["accuracy"]], expected)
  }
  unnamed <- final(flowers[1:4], flowers[[5]])
  expect_refusal(assess(unnamed, flowers), ".outcome")
  expect_s3_class(assess(unnamed, cbind(flowers, .outcome = flowers[[5]])), "arboleda_assessment")
})
