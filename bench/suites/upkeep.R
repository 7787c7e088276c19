# What is done with a fitted model: growing, joining, pruning and reading it.

suite(
  workloads = list(
    wine = list(ntree = 200L), insolvency = list(ntree = 200L), spam = list(ntree = 100L)
  ),
  tools = list(
    arboleda = r_tool(
      "arboleda",
      setup = {
        options(arboleda.threads = threads)
        forest <- random_forest(x, y, ntree = ntree)
        other <- random_forest(x, y, ntree = ntree)
        tree <- cart(y ~ ., train, cp = 0.001)
      },
      timed = alist(
        grow = grow(forest, x, how.many = ntree),
        combine = c(forest, other),
        get_tree = get_tree(forest, 1L),
        margins = margins(forest),
        importance = importance(forest),
        var_imp = var_imp(forest),
        prune = prune(tree, cp = 0.02),
        rules = rules(tree)
      )
    ),
    randomForest = r_tool(
      "randomForest",
      setup = {
        # grow() runs the call again where `x` means something else, so the call holds the data.
        forest <- do.call(randomForest, list(x, y, ntree = ntree))
        other <- randomForest(x, y, ntree = ntree)
      },
      timed = alist(
        grow = grow(forest, ntree),
        combine = combine(forest, other),
        get_tree = getTree(forest, 1L, labelVar = TRUE),
        margins = margin(forest),
        importance = importance(forest),
        var_imp = caret::varImp(forest)
      ),
      needs = "caret"
    ),
    rpart = r_tool(
      "rpart",
      setup = tree <- rpart(y ~ ., train, cp = 0.001),
      timed = alist(prune = prune(tree, cp = 0.02), rules = rpart.plot::rpart.rules(tree)),
      needs = "rpart.plot"
    )
  ),
  targets = lapply(
    c("grow", "combine", "get_tree", "margins", "importance", "var_imp", "prune", "rules"),
    target, "best", 2
  )
)
