# Proximities and what is built on them. The first four steps start from data or from a forest.
# The others start from the same kind of matrix in both tools, which randomForest needs.

# A tenth of the cells go missing.
with_holes <- function(x) {
  x[] <- lapply(x, function(column) replace(column, stats::runif(length(column)) < 0.1, NA))
  x
}

suite(
  workloads = list(
    wine = list(ntree = 500L, iter = 5L, n_mapped = 142L),
    insolvency = list(ntree = 500L, iter = 2L, n_mapped = 1000L),
    spam = list(ntree = 200L, iter = 1L, n_mapped = 1000L)
  ),
  settings = function(data) list(holed = with_holes(data$x)),
  tools = list(
    arboleda = r_tool(
      "arboleda",
      setup = {
        options(arboleda.threads = threads)
        mapped <- random_forest(x[1:n_mapped, ], y[1:n_mapped], proximity = TRUE)
      },
      timed = alist(
        fit = random_forest(x, y, ntree = ntree, proximity = TRUE),
        proximity = predict(fit, x, proximity = TRUE),
        impute = impute(holed, y, iter = iter, ntree = ntree),
        unsupervised = random_forest(x, ntree = ntree %/% 5L),
        median = impute(holed, method = "median"),
        outliers = outliers(fit),
        prototypes = prototypes(fit$proximity, x, y),
        mds = mds(mapped),
        tune_mtry = tune_mtry(x, y, improve = 1)
      ),
      figures = alist(impute_error = mean(abs(impute[-1L] - x)[is.na(holed)] /
        vapply(x, sd, 0)[col(x)[is.na(holed)]]))
    ),
    randomForest = r_tool(
      "randomForest",
      setup = mapped <- randomForest(x[1:n_mapped, ], y[1:n_mapped], proximity = TRUE),
      timed = alist(
        fit = randomForest(x, y, ntree = ntree, proximity = TRUE),
        proximity = predict(fit, x, proximity = TRUE),
        impute = {
          utils::capture.output(filled <- rfImpute(holed, y, iter = iter, ntree = ntree))
          filled
        },
        unsupervised = randomForest(x, ntree = ntree %/% 5L),
        median = na.roughfix(holed),
        outliers = outlier(fit),
        prototypes = classCenter(x, y, fit$proximity),
        # What MDSplot() computes before it draws.
        mds = stats::cmdscale(1 - mapped$proximity, eig = TRUE),
        tune_mtry = utils::capture.output(tuneRF(x, y, improve = 1, trace = FALSE, plot = FALSE))
      ),
      figures = alist(impute_error = mean(abs(impute[-1L] - x)[is.na(holed)] /
        vapply(x, sd, 0)[col(x)[is.na(holed)]]))
    )
  ),
  targets = c(
    lapply(c("proximity", "impute"), target, "randomForest", 10),
    lapply(
      c("fit", "unsupervised", "median", "outliers", "prototypes", "mds", "tune_mtry"),
      target, "randomForest", 2
    )
  )
)
