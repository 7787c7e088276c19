# One deep tree and nothing else: no competitors, surrogates or cross-validation. This is the job
# that scikit-learn's tree does.

suite(
  workloads = list(
    wine = list(), insolvency = list(), spam = list(), letter = list(), diamonds = list(),
    noisy = list()
  ),
  settings = function(data) list(classify = is.factor(data$y)),
  tools = list(
    arboleda = r_tool(
      "arboleda",
      timed = alist(
        fit = cart(
          y ~ ., train,
          cp = -1, xval = 0, maxcompete = 0, maxsurrogate = 0, threads = threads
        ),
        predict = predict(fit, x_test, type = "response", threads = threads)
      ),
      figures = alist(error = test_error(predict, y_test))
    ),
    `scikit-learn` = python_tool(
      "scikit-learn",
      setup = c(
        "from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor",
        "Tree = DecisionTreeClassifier if classify else DecisionTreeRegressor"
      ),
      timed = c(
        fit = "Tree(min_samples_split=20, min_samples_leaf=7, max_depth=30).fit(x, y)",
        predict = "fit.predict(x_test)"
      ),
      figures = c(error = "test_error(predict, y_test)")
    )
  ),
  targets = list(target("fit", "best", 2), target("predict", "best", 2))
)
