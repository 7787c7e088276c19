# AdaBoost with trees of depth 3: SAMME for classes, R2 for numbers. No tool resamples, but for
# scikit-learn's R2, which always does.

suite(
  workloads = list(
    wine = list(ntree = 100L), insolvency = list(ntree = 100L), spam = list(ntree = 100L),
    letter = list(ntree = 100L), diamonds = list(ntree = 20L), noisy = list(ntree = 10L)
  ),
  settings = function(data) {
    list(classify = is.factor(data$y), leaf = min(nrow(data$x) %/% 25L, 7L)) # Our default leaf.
  },
  tools = list(
    arboleda = r_tool(
      "arboleda",
      timed = alist(
        fit.formula = adaboost(y ~ ., train, ntree = ntree, threads = threads),
        fit.xy = adaboost(x, y, ntree = ntree, threads = threads),
        predict = predict(fit, x_test)
      ),
      figures = alist(error = test_error(predict, y_test))
    ),
    adabag = r_tool(
      "adabag",
      setup = control <- rpart.control(2L, leaf, cp = -1, xval = 0L, maxdepth = 3L),
      timed = alist(
        fit = boosting(y ~ ., train, FALSE, ntree, coeflearn = "Zhu", control = control),
        predict = predict(fit, x_test)
      ),
      figures = alist(error = test_error(predict$class, y_test)),
      skip = c("letter", "diamonds")
    ),
    `scikit-learn` = python_tool(
      "scikit-learn",
      setup = c(
        "from sklearn import ensemble, tree",
        "Booster = ensemble.AdaBoostClassifier if classify else ensemble.AdaBoostRegressor",
        "Tree = tree.DecisionTreeClassifier if classify else tree.DecisionTreeRegressor",
        "x, x_test = np.asarray(x, np.float32, order='F'), x_test.astype(np.float32)"
      ),
      timed = c(
        fit = "Booster(Tree(max_depth=3, min_samples_leaf=leaf), n_estimators=ntree).fit(x, y)",
        predict = "fit.predict(x_test)"
      ),
      figures = c(error = "test_error(predict, y_test)")
    )
  ),
  targets = list(
    target("fit", "adabag", 50), target("fit", "scikit-learn", 10), target("predict", "best", 2)
  )
)
