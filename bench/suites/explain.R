# SHAP values and partial dependence. Each tool explains a forest that it grew itself, to the same
# depth and with the same `mtry` and sampling, so the trees are of like size: see `leaves`.

suite(
  workloads = list(
    wine = list(ntree = 500L, depth = 30L, n_rows = 36L),
    insolvency = list(ntree = 500L, depth = 30L, n_rows = 200L),
    spam = list(ntree = 100L, depth = 30L, n_rows = 200L),
    diamonds = list(ntree = 20L, depth = 12L, n_rows = 500L),
    friedman = list(ntree = 50L, depth = 4L, n_rows = 25000L)
  ),
  settings = function(data) {
    list(
      mtry = as.integer(if (is.factor(data$y)) sqrt(ncol(data$x)) else ncol(data$x) / 3),
      # The peers explain numbers, so every tool does: the first class's indicator, given classes.
      number = if (is.factor(data$y)) as.double(as.integer(data$y) == 1L) else as.double(data$y),
      rows = data$x_test[seq_len(data$n_rows), ]
    )
  },
  tools = list(
    arboleda = r_tool(
      "arboleda",
      setup = {
        fit <- random_forest(x, number, ntree, mtry, nodesize = 1L, maxdepth = depth)
        row <- rows[1L, ]
        usual <- random_forest(x, y, ntree, mtry, maxnodes = 2^depth)
        variable <- names(x)[which.max(importance(usual))]
      },
      timed = alist(
        shap = shap(fit, rows, threads = threads),
        shap_one = shap(fit, row, threads = threads),
        dependence = partial_dependence(usual, x_test, variable, threads = threads)
      ),
      figures = alist(leaves = mean(vapply(fit$forest$trees, `[`, 0L, 1L) + 1) / 2)
    ),
    treeshap = r_tool(
      "treeshap",
      setup = {
        x <- as.data.frame(data.matrix(x))
        rows <- as.data.frame(data.matrix(rows))
        row <- rows[1L, ]
        fit <- ranger::ranger(x = x, y = number, num.trees = ntree, mtry = mtry, min.node.size = 1L,
                              max.depth = depth, num.threads = threads, verbose = FALSE)
        unified <- ranger.unify(fit, x)
      },
      timed = alist(
        shap = treeshap(unified, rows, verbose = FALSE),
        shap_one = treeshap(unified, row, verbose = FALSE)
      ),
      figures = alist(leaves = sum(is.na(unified$model$Feature)) / ntree)
    ),
    xgboost = python_tool(
      "xgboost",
      setup = c(
        "import xgboost",
        "options = dict(num_parallel_tree=ntree, max_depth=depth, eta=1, reg_lambda=0,",
        "               subsample=0.632, colsample_bynode=(mtry + 0.01) / x.shape[1],",
        "               nthread=threads)",
        "fit = xgboost.train(options, xgboost.DMatrix(x, number), 1)",
        "explain = lambda rows: fit.predict(xgboost.DMatrix(rows), pred_contribs=True)"
      ),
      timed = c(shap = "explain(rows)", shap_one = "explain(rows[:1])"),
      figures = c(leaves = "np.mean([tree.count('leaf') for tree in fit.get_dump()])")
    ),
    randomForest = r_tool(
      "randomForest",
      setup = {
        usual <- randomForest(x, y, ntree = ntree, mtry = mtry, maxnodes = if (depth < 30L) 2^depth)
        variable <- names(x)[which.max(importance(usual))]
      },
      timed = alist(dependence = do.call(partialPlot, list(usual, x_test, variable, plot = FALSE)))
    )
  ),
  targets = list(
    target("shap", "best", 2),
    target("shap_one", "best", 2),
    target("dependence", "randomForest", 10)
  )
)
