# The size of a forest that is saved to predict with, at randomForest's default `mtry`.

suite(
  workloads = list(
    spam = list(ntree = 500L), letter = list(ntree = 50L), diamonds = list(ntree = 20L),
    factors = list(ntree = 20L), rare = list(ntree = 20L), noisy = list(ntree = 10L)
  ),
  settings = forest_settings,
  tools = list(
    arboleda = r_tool(
      "arboleda",
      timed = alist(fit = random_forest(y ~ ., train, ntree, mtry, threads = threads)),
      figures = alist(whole_mb = serialized_mb(fit), saved_mb = serialized_mb(slim(fit)))
    ),
    ranger = r_tool(
      "ranger",
      timed = alist(fit = ranger(
        y ~ ., train, ntree, mtry, oob.error = FALSE,
        respect.unordered.factors = "order", num.threads = threads, verbose = FALSE
      )),
      figures = alist(saved_mb = serialized_mb(fit))
    )
  ),
  targets = list(target("saved_mb", "ranger", 3))
)
