# What ten times the rows, columns, trees, levels or classes costs, and the memory of a large fit.
# Run from the package's root, with arboleda installed: Rscript bench/scaling.R [--save]

library(arboleda)
options(cli.progress_show_after = Inf)
source("bench/workloads.R")

base <- list(rows = 20000, columns = 20, trees = 10, levels = 100, classes = 3)

#' Normal columns and one factor, with classes that depend on both
#' @param size A list like `base`.
make_data <- function(size) {
  set.seed(1)
  data <- random_columns(size$rows, size$columns - 1, stats::rnorm)
  data$level <- factor(sample.int(size$levels, size$rows, replace = TRUE))
  signal <- data$x1 + data$x2 + stats::rnorm(size$levels)[data$level] + stats::rnorm(size$rows)
  data$y <- factor(ceiling(size$classes * rank(signal) / size$rows))
  data
}

#' The least of three timings
#' @param action A function without arguments.
seconds <- function(action) {
  min(replicate(3L, {
    start <- Sys.time()
    action()
    as.double(Sys.time() - start, units = "secs")
  }))
}

#' @inheritParams make_data
time_calls <- function(size) {
  data <- make_data(size)
  # Predictions for more rows come from a forest of the same size.
  forest <- random_forest(y ~ ., data[seq_len(base$rows), ], ntree = size$trees)
  c(
    cart = seconds(function() cart(y ~ ., data)),
    random_forest = seconds(function() random_forest(y ~ ., data, ntree = size$trees)),
    adaboost = seconds(function() adaboost(y ~ ., data, ntree = size$trees)),
    predict = seconds(function() predict(forest, data))
  )
}

#' The most memory that a fresh R holds, data included, while it grows ten trees (Linux only)
#' @param rows The number of rows, of 20 columns.
peak_gb <- function(rows) {
  callr::r(function(rows) {
    source("bench/workloads.R")
    data <- noisy_normal(rows, 20)
    invisible(gc())
    arboleda::random_forest(y ~ ., data, ntree = 10)
    peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
    as.numeric(gsub("\\D", "", peak)) * 1024 / 1e9
  }, list(rows))
}

#' How many times faster two threads grow single trees than one does
#' @inheritParams make_data
second_thread <- function(size) {
  data <- make_data(size)
  times <- vapply(1:2, function(threads) {
    c(
      cart = seconds(function() cart(y ~ ., data, xval = 0, threads = threads)),
      adaboost = seconds(function() adaboost(y ~ ., data, ntree = size$trees, threads = threads))
    )
  }, numeric(2L))
  times[, 1L] / times[, 2L]
}

cat("The gain from a second thread, at 100,000 rows:\n")
print(signif(second_thread(replace(base, "rows", 1e5)), 2L))
at_base <- time_calls(base)
growth <- vapply(names(base), function(dimension) {
  time_calls(replace(base, dimension, 10 * base[[dimension]])) / at_base
}, at_base)
figures <- stats::setNames(as.data.frame.table(signif(growth, 2L)), c("call", "measure", "value"))
print(stats::xtabs(value ~ ., figures))
memory <- data.frame(call = "random_forest", measure = "peak_gb", value = signif(peak_gb(1e7), 2L))
print(memory, row.names = FALSE)
if ("--save" %in% commandArgs()) {
  utils::write.csv(rbind(figures, memory), "bench/results/scaling.csv", row.names = FALSE)
}
