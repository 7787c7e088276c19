# Permutation importance. ranger measures it only as it fits, so the whole call is timed.
# ranger gives the overall figure alone, and arboleda each class's as well.

suite(
  workloads = list(
    wine = list(ntree = 500L), insolvency = list(ntree = 200L), spam = list(ntree = 200L),
    letter = list(ntree = 50L), diamonds = list(ntree = 20L), wide = list(ntree = 100L)
  ),
  settings = forest_settings,
  tools = list(
    arboleda = r_tool(
      "arboleda",
      timed = alist(
        permutation = random_forest(x, y, ntree, mtry, importance = TRUE, threads = threads)
      )
    ),
    ranger = r_tool(
      "ranger",
      setup = x <- as.matrix(x),
      timed = alist(
        permutation = ranger(x = x, y = y, num.trees = ntree, mtry = mtry, num.threads = threads,
                             importance = "permutation", verbose = FALSE)
      )
    )
  ),
  targets = list(target("permutation", "ranger", 4))
)
