# Forests of extra trees, on bootstrap samples and with randomForest's default `mtry`.

suite(
  workloads = list(
    spam = list(ntree = 200L), letter = list(ntree = 50L), diamonds = list(ntree = 50L),
    friedman = list(ntree = 10L)
  ),
  settings = forest_settings,
  tools = list(
    arboleda = r_tool(
      "arboleda",
      timed = alist(
        fit = random_forest(x, y, ntree, mtry, questions = "random", threads = threads)
      ),
      figures = alist(error = test_error(predict(fit, x_test), y_test))
    ),
    ranger = r_tool(
      "ranger",
      setup = x <- as.matrix(x),
      timed = alist(
        fit = ranger(x = x, y = y, num.trees = ntree, mtry = mtry, splitrule = "extratrees",
                     num.threads = threads, verbose = FALSE)
      ),
      figures = alist(error = test_error(predict(fit, x_test)$predictions, y_test))
    )
  ),
  targets = list(target("fit", "ranger", 1))
)
