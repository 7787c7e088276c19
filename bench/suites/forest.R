# Random forests, with randomForest's default `mtry` and `nodesize` for every tool.

# oneDAL's forests take the same arguments as scikit-learn's.
python_forest <- function(package, module, fit_order, skip) {
  python_tool(
    package,
    setup = c(
      sprintf("from %s import RandomForestClassifier, RandomForestRegressor", module),
      "Forest = RandomForestClassifier if classify else RandomForestRegressor",
      "options = dict(max_features=mtry, min_samples_split=nodesize + 1, n_jobs=threads)",
      sprintf("x = np.asarray(x, np.float32, order='%s')", fit_order),
      "x_test = x_test.astype(np.float32)",
      "row = x_test[:1]",
      "w = w if weighted else None"
    ),
    timed = c(
      fit = "Forest(ntree, **options).fit(x, y, w)",
      predict = "fit.predict(x_test)",
      predict_one = "fit.predict(row)"
    ),
    figures = c(error = "test_error(predict, y_test)"),
    skip = skip
  )
}

suite(
  workloads = list(
    insolvency = list(ntree = 500L), spam = list(ntree = 500L), letter = list(ntree = 200L),
    diamonds = list(ntree = 100L), wide = list(ntree = 500L), noisy = list(ntree = 50L),
    friedman = list(ntree = 50L), million = list(ntree = 10L),
    # Other kinds of data.
    wine = list(ntree = 500L), satellite = list(ntree = 200L), classes = list(ntree = 30L),
    factors = list(ntree = 50L), gappy = list(ntree = 30L), sparse = list(ntree = 20L),
    weighted = list(ntree = 30L), rare = list(ntree = 30L)
  ),
  settings = function(data) {
    classify <- is.factor(data$y)
    mtry <- if (classify) sqrt(ncol(data$x)) else max(ncol(data$x) / 3, 1)
    list(classify = classify, mtry = as.integer(mtry), nodesize = if (classify) 1L else 5L,
         weighted = !is.null(data[["w"]]))
  },
  tools = list(
    arboleda = r_tool(
      "arboleda",
      setup = {
        row <- x_test[1L, ]
        w <- if (weighted) w
      },
      timed = alist(
        fit.formula = random_forest(y ~ ., train, ntree, mtry, weights = w, threads = threads),
        fit.xy = random_forest(x, y, ntree, mtry, weights = w, threads = threads),
        predict = predict(fit, x_test),
        predict_one = predict(fit, row)
      ),
      figures = alist(
        error = test_error(predict, y_test),
        forest_mb = serialized_mb(fit$forest),
        fit_mb = serialized_mb(fit)
      )
    ),
    ranger = r_tool(
      "ranger",
      setup = {
        if (!is.factor(x[[1L]])) {
          x <- as.matrix(x)
          x_test <- as.matrix(x_test)
        }
        w <- if (weighted) w
        row <- x_test[1L, , drop = FALSE]
      },
      timed = alist(
        fit = ranger(x = x, y = y, num.trees = ntree, mtry = mtry, min.node.size = nodesize,
                     case.weights = w, respect.unordered.factors = "order",
                     num.threads = threads, verbose = FALSE),
        predict = predict(fit, x_test, num.threads = threads, verbose = FALSE),
        predict_one = predict(fit, row, num.threads = threads, verbose = FALSE)
      ),
      figures = alist(
        error = test_error(predict$predictions, y_test),
        forest_mb = serialized_mb(fit$forest),
        fit_mb = serialized_mb(fit)
      )
    ),
    # Neither takes factors, and oneDAL takes no missing values.
    `scikit-learn` = python_forest(
      "scikit-learn", "sklearn.ensemble", "F", c("million", "factors")
    ),
    oneDAL = python_forest("scikit-learn-intelex", "sklearnex.ensemble", "C", c("factors", "gappy"))
  ),
  targets = list(
    target("fit", "best", 2),
    target("fit", "ranger", 4, on = c("insolvency", "spam", "letter", "diamonds", "wide")),
    target("fit", "ranger", 20, on = c("noisy", "friedman", "million")),
    target("predict", "best", 2),
    target("predict_one", "ranger", 20, on = c("insolvency", "spam", "wide")),
    target("forest_mb", "ranger", 3),
    target("peak_mb", "ranger", 1)
  )
)
