# A forest on Spark beside Spark's own and a local one, on two cores and on Linux. Run it from the
# package's root, with arboleda installed and ARBOLEDA_SPARK_HOME set:
#
#   Rscript bench/spark.R [--save]

library(arboleda)
options(cli.progress_show_after = Inf)
source("tests/testthat/helper-spark-connection.R")

n_rows <- 2e6
n_test <- 2e5
ntree <- 24L
maxdepth <- 10L
mtry <- 4L
predictors <- paste0("x", 1:20)
formula <- stats::reformulate(predictors, "y")
results <- file.path(getwd(), "bench", "results", "spark.csv")

#' Normal predictors, and two classes that depend on five of them and on noise
make_rows <- function(n) {
  rows <- as.data.frame(lapply(stats::setNames(nm = predictors), function(name) stats::rnorm(n)))
  signal <- rows$x1 + rows$x2 * rows$x3 + sin(2 * rows$x4) + rows$x5 / 2
  rows$y <- ifelse(signal + stats::rnorm(n) > 0, "yes", "no")
  rows
}

#' Rows as a cached Spark table, by way of a file, as copy_to() is slow at this size
load_table <- function(spark, rows, name) {
  data.table::fwrite(rows, paste0(name, ".csv"))
  types <- ifelse(vapply(rows, is.double, NA), "double", "character")
  sparklyr::spark_read_csv(
    spark, name, paste0(name, ".csv"),
    columns = types, infer_schema = FALSE, memory = TRUE
  )
}

#' The seconds on the clock, and those of CPU for this session, for Java and for Java's workers
#' @param java Java's process id.
clocks <- function(java) {
  ticks <- as.double(scan(file.path("/proc", java, "stat"), "", quiet = TRUE)[14:17])
  c(seconds = proc.time()[["elapsed"]], cpu_seconds = sum(proc.time()[1:2], ticks / 100))
}

#' @param code What is timed. Its value is given to `wrong`, which says by test row if it errs.
#' @return A data frame of one row.
measure <- function(tool, step, n, java, code, wrong) {
  before <- clocks(java)
  force(code)
  used <- clocks(java) - before
  load <- scan("/proc/loadavg", n = 1L, quiet = TRUE)
  row <- data.frame(
    tool, step, rows = n, t(round(used, 1L)), rows_a_second = round(n / used[["seconds"]]), load,
    error = round(mean(wrong(code)), 4L)
  )
  print(row, row.names = FALSE)
  row
}

compare <- function() {
  spark <- local_spark(list(`sparklyr.shell.driver-memory` = "6g"))
  java <- sparklyr::invoke_new(spark, "java.io.File", "/proc/self")
  java <- basename(sparklyr::invoke(java, "getCanonicalPath"))
  set.seed(1)
  train <- make_rows(n_rows)
  test <- make_rows(n_test)
  on_spark <- Map(load_table, list(spark), list(train, test), c("train", "test"))
  names(on_spark) <- c("train", "test")
  grow_on <- function(data, ...) {
    random_forest(formula, data, ntree = ntree, mtry = mtry, maxdepth = maxdepth, ...)
  }
  ours_wrong <- function(fit) predict(fit, test) != test$y
  differ <- function(scored, class) {
    both <- dplyr::collect(dplyr::select(scored, dplyr::all_of(c("y", class))))
    both[[1L]] != both[[2L]]
  }
  rbind(
    measure("arboleda, local", "fit", n_rows, java, grow_on(train), ours_wrong),
    measure(
      "arboleda", "fit", n_rows, java, fit <- grow_on(on_spark$train, blocks = 4), ours_wrong
    ),
    measure(
      "arboleda", "score", n_test, java,
      differ(augment(fit, on_spark$test), ".pred_class"), identity
    ),
    measure(
      "ml_random_forest", "fit", n_rows, java,
      sparklyr::ml_random_forest(
        on_spark$train, formula,
        type = "classification", num_trees = ntree, max_depth = maxdepth,
        feature_subset_strategy = as.character(mtry), seed = 1
      ),
      function(fit) differ(sparklyr::ml_predict(fit, on_spark$test), "predicted_label")
    )
  )
}

figures <- compare()
cat(sprintf(
  "Spark's own forest takes %.1f times as long (target: 3), and %.1f times the CPU.\n",
  figures$seconds[4L] / figures$seconds[2L], figures$cpu_seconds[4L] / figures$cpu_seconds[2L]
))
if ("--save" %in% commandArgs()) utils::write.csv(figures, results, row.names = FALSE)
