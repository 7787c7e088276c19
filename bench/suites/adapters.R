# A forest through each adapter, beside ranger through the same one, with the same settings. The
# adapters' own work is in every figure, and is the same for both.

partners <- c("caret", "parsnip", "recipes", "workflows")

through_adapters <- alist(
  parsnip_fit = parsnip::fit(spec, y ~ ., train),
  parsnip_predict = predict(parsnip_fit, x_test),
  workflow_fit = parsnip::fit(workflow, train),
  workflow_predict = predict(workflow_fit, x_test),
  caret_fit = train_once(),
  caret_predict = predict(caret_fit, x_test)
)

errors <- alist(
  error = test_error(parsnip_predict[[1L]], y_test),
  caret_error = test_error(caret_predict, y_test)
)

suite(
  workloads = list(
    insolvency = list(ntree = 500L), spam = list(ntree = 500L), letter = list(ntree = 200L),
    diamonds = list(ntree = 100L)
  ),
  settings = function(data) {
    classify <- is.factor(data$y)
    mtry <- if (classify) sqrt(ncol(data$x)) else max(ncol(data$x) / 3, 1)
    list(
      mode = if (classify) "classification" else "regression", mtry = as.integer(mtry),
      nodesize = if (classify) 1L else 5L
    )
  },
  tools = list(
    arboleda = r_tool(
      "arboleda",
      setup = {
        spec <- parsnip::rand_forest(mode, mtry = !!mtry, trees = !!ntree, min_n = !!nodesize) |>
          parsnip::set_engine("arboleda", threads = !!threads)
        workflow <- workflows::workflow(recipes::recipe(y ~ ., train), spec)
        train_once <- function() {
          caret::train(x, y, caret_model("random_forest"),
            trControl = caret::trainControl("none"), tuneGrid = data.frame(mtry = mtry),
            ntree = ntree, nodesize = nodesize, threads = threads
          )
        }
      },
      timed = through_adapters, figures = errors, needs = partners
    ),
    ranger = r_tool(
      "ranger",
      setup = {
        spec <- parsnip::rand_forest(mode, mtry = !!mtry, trees = !!ntree, min_n = !!nodesize) |>
          parsnip::set_engine("ranger", num.threads = !!threads)
        workflow <- workflows::workflow(recipes::recipe(y ~ ., train), spec)
        grid <- data.frame(
          mtry = mtry, min.node.size = nodesize,
          splitrule = if (is.factor(y)) "gini" else "variance"
        )
        train_once <- function() {
          caret::train(x, y, "ranger",
            trControl = caret::trainControl("none"), tuneGrid = grid,
            num.trees = ntree, num.threads = threads, verbose = FALSE
          )
        }
      },
      timed = through_adapters, figures = errors, needs = partners
    )
  ),
  targets = lapply(names(through_adapters), target, peer = "ranger", ratio = 2)
)
