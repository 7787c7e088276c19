# Bagging of unpruned trees. To ranger and oneDAL it is a forest that tries every predictor.

suite(
  workloads = list(
    wine = list(ntree = 25L), insolvency = list(ntree = 25L), spam = list(ntree = 25L),
    letter = list(ntree = 25L), diamonds = list(ntree = 10L), noisy = list(ntree = 2L)
  ),
  settings = function(data) list(classify = is.factor(data$y)),
  tools = list(
    arboleda = r_tool(
      "arboleda",
      timed = alist(
        fit.formula = bagging(y ~ ., train, ntree = ntree, threads = threads),
        fit.xy = bagging(x, y, ntree = ntree, threads = threads),
        predict = predict(fit, x_test)
      ),
      figures = alist(error = test_error(predict, y_test))
    ),
    ipred = r_tool(
      "ipred",
      setup = control <- rpart::rpart.control(minsplit = 2L, cp = 0, xval = 0L),
      timed = alist(
        fit = bagging(y ~ ., train, nbagg = ntree, control = control),
        predict = predict(fit, x_test)
      ),
      figures = alist(error = test_error(predict, y_test))
    ),
    ranger = r_tool(
      "ranger",
      setup = {
        x <- as.matrix(x)
        x_test <- as.matrix(x_test)
      },
      timed = alist(
        fit = ranger(x = x, y = y, num.trees = ntree, mtry = ncol(x), min.node.size = 1L,
                     num.threads = threads, verbose = FALSE),
        predict = predict(fit, x_test, num.threads = threads, verbose = FALSE)
      ),
      figures = alist(error = test_error(predict$predictions, y_test))
    ),
    oneDAL = python_tool(
      "scikit-learn-intelex",
      setup = c(
        "from sklearnex.ensemble import RandomForestClassifier, RandomForestRegressor",
        "Forest = RandomForestClassifier if classify else RandomForestRegressor",
        "x, x_test = np.asarray(x, np.float32, order='C'), x_test.astype(np.float32)"
      ),
      timed = c(
        fit = "Forest(ntree, max_features=None, n_jobs=threads).fit(x, y)",
        predict = "fit.predict(x_test)"
      ),
      figures = c(error = "test_error(predict, y_test)")
    )
  ),
  targets = list(target("fit", "ipred", 10), target("fit", "best", 2), target("predict", "best", 2))
)
