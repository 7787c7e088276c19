# Judging a model, and adjusting it to held-out rows. Each tool uses models that it fitted itself.
# The cross-validated tree has the same limits on its size in all, and ten folds.

suite(
  workloads = list(wine = list(), insolvency = list(), spam = list()),
  settings = function(data) {
    is_first <- function(y) factor(as.integer(y) == 1L)
    list(first = is_first(data$y), first_test = is_first(data$y_test))
  },
  tools = list(
    arboleda = r_tool(
      "arboleda",
      setup = {
        options(arboleda.threads = threads)
        forest <- random_forest(x, first, ntree = 100L)
        boosted <- adaboost(x, y, ntree = 50L, maxdepth = 1L)
        tree <- cart(y ~ ., train)
        test <- cbind(x_test, y = y_test)
      },
      timed = alist(
        split = split_data(train, strata = y),
        cross_validate = cross_validate(y ~ ., train, cart, xval = 0L, optimism = FALSE),
        assess = assess(tree, test),
        error_curve = error_curve(boosted, x_test, y_test),
        logistic = calibrate(forest, x_test, y = first_test),
        isotonic = calibrate(forest, x_test, "isotonic", y = first_test),
        cutoff = set_cutoff(forest, "youden", x_test, y = first_test)
      )
    ),
    caret = r_tool(
      "caret",
      setup = {
        tree <- rpart::rpart(y ~ ., train)
        test <- cbind(x_test, y = y_test)
      },
      timed = alist(
        split = {
          rows <- createDataPartition(y, p = 0.75, list = FALSE)
          list(train[rows, ], train[-rows, ])
        },
        cross_validate = caret::train(x, y, "rpart",
          trControl = trainControl("cv"), tuneGrid = data.frame(cp = 0.01)
        ),
        assess = confusionMatrix(predict(tree, test, type = "class"), test$y)
      ),
      needs = "rpart"
    ),
    ipred = r_tool(
      "ipred",
      timed = alist(cross_validate = errorest(y ~ ., train,
        model = function(...) rpart::rpart(..., xval = 0L),
        predict = function(object, newdata) predict(object, newdata, type = "class")
      )),
      needs = "rpart"
    ),
    `scikit-learn` = python_tool(
      "scikit-learn",
      setup = c(
        "from sklearn import ensemble, model_selection as selection, tree",
        "from sklearn.calibration import CalibratedClassifierCV",
        "from sklearn.frozen import FrozenEstimator",
        "forest = ensemble.RandomForestClassifier().fit(x, first)",
        "boosted = ensemble.AdaBoostClassifier(n_estimators=50).fit(x, y)",
        "single = tree.DecisionTreeClassifier(min_samples_split=20, min_samples_leaf=7)",
        "calibrator = lambda way: CalibratedClassifierCV(FrozenEstimator(forest), method=way)",
        "tuner = selection.TunedThresholdClassifierCV(forest, cv='prefit', refit=False)"
      ),
      timed = c(
        split = "selection.train_test_split(x, y, stratify=y)",
        cross_validate = "selection.cross_validate(single, x, y, cv=10)",
        error_curve = "list(boosted.staged_score(x_test, y_test))",
        logistic = "calibrator('sigmoid').fit(x_test, first_test)",
        isotonic = "calibrator('isotonic').fit(x_test, first_test)",
        cutoff = "tuner.fit(x_test, first_test)"
      )
    )
  ),
  targets = lapply(
    c("split", "cross_validate", "assess", "error_curve", "logistic", "isotonic", "cutoff"),
    target, "best", 2
  )
)
