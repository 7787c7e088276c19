# How long a default model takes to export, and how fast one engine then scores it. Run from the
# package's root, with arboleda installed: Rscript bench/export.R ENGINE [--save]
# ENGINE is R, or one of those in tools/engines.R, which says what each needs.

library(arboleda)
options(cli.progress_show_after = Inf)
source("bench/workloads.R")
source("bench/harness/report.R")
source("tools/engines.R")

arguments <- commandArgs(trailingOnly = TRUE)
engine <- match.arg(arguments[1L], c("R", "onnx", names(databases)))
threads <- 2L
most_export_seconds <- 5

seconds <- function(action) {
  start <- Sys.time()
  force(action)
  as.double(Sys.time() - start, units = "secs")
}

# Each of these takes a model and rows. It gives the engine's `version`, the seconds to `export` and
# the result's size in `mb`, and the seconds to score the `first` row alone and `all` of them.

in_r <- function(fit, rows) {
  score <- function(rows) seconds(predict(fit, rows, type = "prob"))
  list(
    version = format(utils::packageVersion("arboleda")), export = seconds(small <- slim(fit)),
    mb = length(serialize(small, NULL)) / 1e6, first = score(rows[1L, ]), all = score(rows)
  )
}

in_database <- function(fit, rows) {
  con <- databases[[engine]]()
  on.exit(DBI::dbDisconnect(con))
  version <- if (engine == "sqlite") "SELECT sqlite_version()" else "SELECT version()"
  version <- DBI::dbGetQuery(con, version)[[1L]]
  DBI::dbWriteTable(con, "scored_rows", rows[1L, ], overwrite = TRUE)
  export <- seconds(query <- to_sql(fit, con, "scored_rows"))
  first <- seconds(DBI::dbGetQuery(con, query))
  DBI::dbWriteTable(con, "scored_rows", rows, overwrite = TRUE)
  list(
    version = regmatches(version, regexpr("[0-9.]+", version)), export = export,
    mb = nchar(query, "bytes") / 1e6, first = first, all = seconds(DBI::dbGetQuery(con, query))
  )
}

in_onnxruntime <- function(fit, rows) {
  files <- tempfile(c("model", "rows"))
  export <- seconds(to_onnx(fit, files[1L]))
  writeBin(unlist(rows, use.names = FALSE), files[2L])
  timer <- shQuote(c("bench/harness/time-onnx.py", files, threads))
  timed <- system2(Sys.getenv("ARBOLEDA_ONNX_PYTHON"), timer, stdout = TRUE)
  list(
    version = timed[1L], export = export, mb = file.size(files[1L]) / 1e6,
    first = as.double(timed[2L]), all = as.double(timed[3L])
  )
}

set.seed(1)
firms <- function(n) with_xy(with_missing(noisy_normal(n, 20), 0.05))
train <- firms(5000)$train
rows <- firms(if (engine %in% names(databases)) 4000 else 100000)$x
measure <- switch(engine, R = in_r, onnx = in_onnxruntime, in_database)

figures <- do.call(rbind, lapply(c("random_forest", "gradient_boost"), function(learner) {
  set.seed(1)
  fit <- match.fun(learner)(y ~ ., train)
  found <- measure(fit, rows)
  data.frame(
    workload = engine, version = found$version, model = learner, trees = length(fit$forest$trees),
    lapply(FUN = signif, digits = 3L, list(
      export_s = found$export, mb = found$mb, start_s = found$first,
      rows_per_s = (nrow(rows) - 1) / (found$all - found$first)
    )),
    met = found$export < most_export_seconds
  )
}))
print(figures, row.names = FALSE)
if ("--save" %in% arguments) {
  about <- list(machine = describe_machine(), date = format(Sys.Date()))
  save_results(cbind(figures, about), "bench/results/export.csv")
}
