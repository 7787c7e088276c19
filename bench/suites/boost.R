# Gradient boosting at equal settings: 100 trees of depth 6 at a rate of 0.1, on every row and
# predictor, with 255 bins, a penalty of 1 and leaves of 5 rows.

boosting_peer <- function(package, setup, fit, predict) {
  python_tool(
    package, setup = setup, timed = c(fit = fit, predict = predict),
    figures = c(error = paste(
      "np.mean(-np.log(np.where(y_test == 1, predict, 1 - predict))) if classify",
      "else test_error(predict, y_test)"
    ))
  )
}

suite(
  workloads = list(
    spam = list(), gappy = list(), diamonds = list(), friedman = list(), noisy = list(),
    million = list()
  ),
  settings = function(data) list(classify = is.factor(data$y)),
  tools = list(
    arboleda = r_tool(
      "arboleda",
      setup = type <- if (classify) "prob" else "response",
      timed = alist(
        fit = gradient_boost(y ~ ., train, 100L, 0.1, 6L, 5L, ncol(x), 1, threads = threads),
        predict = predict(fit, x_test, type, threads = threads)
      ),
      figures = alist(error = if (classify) {
        -mean(log(predict[cbind(seq_along(y_test), y_test)]))
      } else {
        test_error(predict, y_test)
      })
    ),
    LightGBM = boosting_peer(
      "lightgbm",
      c(
        "import lightgbm",
        "rules = dict(objective='binary' if classify else 'l2', max_depth=6, num_leaves=64,",
        "  min_data_in_leaf=5, lambda_l2=1, num_threads=threads, verbose=-1)"
      ),
      "lightgbm.train(rules, lightgbm.Dataset(x, y), 100)",
      "fit.predict(x_test, num_threads=threads)"
    ),
    XGBoost = boosting_peer(
      "xgboost",
      c(
        "import xgboost",
        "rules = dict(objective='binary:logistic' if classify else 'reg:squarederror',",
        "  max_depth=6, eta=0.1, min_child_weight=1 if classify else 5, nthread=threads)",
        "x, x_test = x.astype(np.float32), x_test.astype(np.float32)"
      ),
      "xgboost.train(rules, xgboost.QuantileDMatrix(x, y, nthread=threads), 100)",
      "fit.inplace_predict(x_test)"
    )
  ),
  targets = list(
    target("fit", "best", 2.5), target("predict", "best", 3),
    target("peak_mb", "LightGBM", 1, c("friedman", "noisy", "million"))
  )
)
