# Survival forests, with each tool's own defaults but for the number of trees. `discordance` is
# 1 less Harrell's concordance on the rows held out. grf is timed without out-of-bag predictions.

suite(
  workloads = list(
    liver = list(ntree = 500L), breast_held_out = list(ntree = 100L),
    light_chain = list(ntree = 50L), lifetimes_held_out = list(ntree = 30L),
    lifetimes_large = list(ntree = 100L)
  ),
  settings = function(data) {
    list(
      times = stats::quantile(data$y[data$y[, "status"] == 1, "time"], 1:30 / 31, names = FALSE),
      discordance = function(risk, y) survival::concordance(y ~ risk)$concordance
    )
  },
  tools = list(
    arboleda = r_tool(
      "arboleda",
      timed = alist(
        fit = random_forest(x, y, ntree, threads = threads),
        predict = predict(fit, x_test, type = "survival", times = times, threads = threads)
      ),
      figures = alist(
        discordance = discordance(predict(fit, x_test), y_test), fit_mb = serialized_mb(fit)
      ),
      needs = "survival"
    ),
    ranger = r_tool(
      "ranger",
      timed = alist(
        fit = ranger(x = x, y = y, num.trees = ntree, num.threads = threads, verbose = FALSE),
        predict = predict(fit, x_test, num.threads = threads, verbose = FALSE)
      ),
      figures = alist(
        discordance = discordance(rowSums(predict$chf), y_test),
        fit_mb = as.double(utils::object.size(fit$forest)) / 1e6
      ),
      skip = c("lifetimes_held_out", "lifetimes_large"), needs = "survival"
    ),
    grf = r_tool(
      "grf",
      setup = {
        x <- as.matrix(x)
        x_test <- as.matrix(x_test)
        y <- unclass(y)
      },
      timed = alist(
        fit = survival_forest(x, y[, 1L], y[, 2L], num.trees = ntree, fast.logrank = TRUE,
                              compute.oob.predictions = FALSE, num.threads = threads),
        predict = predict(fit, x_test, times, num.threads = threads)
      ),
      figures = alist(
        discordance = discordance(-rowSums(predict$predictions), y_test),
        fit_mb = serialized_mb(fit)
      ),
      skip = "lifetimes_large", needs = "survival"
    )
  ),
  targets = list(
    target("fit", "ranger", 10),
    target("fit", "grf", 2),
    target("discordance", "best", 1),
    target("fit_mb", "ranger", 20)
  )
)
