# Quantile forests: a fit, then three quantiles for each held-out row. The `pinball` loss is their
# mean.

suite(
  workloads = list(
    boston = list(ntree = 500L), diamonds = list(ntree = 100L), friedman = list(ntree = 20L)
  ),
  settings = function(data) {
    probs <- c(0.1, 0.5, 0.9)
    list(probs = probs, mtry = ncol(data$x) %/% 3L, pinball = function(quantiles, truth) {
      excess <- t(truth - quantiles)
      mean(excess * (probs - (excess < 0)))
    })
  },
  tools = list(
    arboleda = r_tool(
      "arboleda",
      timed = alist(
        both = random_forest(x, y, ntree, mtry, quantreg = TRUE, threads = threads) |>
          predict(x_test, "quantile", probs = probs, threads = threads)
      ),
      figures = alist(pinball = pinball(both, y_test))
    ),
    ranger = r_tool(
      "ranger",
      setup = {
        x <- as.matrix(x)
        x_test <- as.matrix(x_test)
      },
      timed = alist(
        both = ranger(x = x, y = y, num.trees = ntree, mtry = mtry, quantreg = TRUE,
                      num.threads = threads, verbose = FALSE) |>
          predict(x_test, type = "quantiles", quantiles = probs, num.threads = threads)
      ),
      figures = alist(pinball = pinball(both$predictions, y_test))
    )
  ),
  targets = list(target("both", "ranger", 4))
)
