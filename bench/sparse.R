# The time and memory of models on a sparse matrix of 100,000 rows, 50,000 columns and 2 million
# cells. Run from the package's root, with arboleda installed: Rscript bench/sparse.R

library(arboleda)
options(cli.progress_show_after = Inf, arboleda.threads = 1L)

set.seed(1)
x <- Matrix::rsparsematrix(1e5, 5e4, nnz = 2e6)
effects <- stats::rnorm(ncol(x)) * (stats::runif(ncol(x)) < 0.2)
y <- factor(as.vector(x %*% effects) + stats::rnorm(nrow(x)) > 0)

steps <- alist(
  boosted <- gradient_boost(x, y, ntree = 100L), predict(boosted, x),
  forest <- random_forest(x, y, ntree = 5L), predict(forest, x)
)
for (step in steps) {
  seconds <- system.time(eval(step))[["user.self"]]
  # The most memory that the process has held so far, as Linux reports it.
  peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  cat(sprintf("%-50s %6.1f s of CPU  %s\n", deparse1(step), seconds, peak))
}
