# Runs the installed package's tests of exported models on one engine of tools/engines.R. A test
# that is skipped, for want of a program or a package, is a failure.
#
#   Rscript .ci/exports.R ENGINE

source("tools/engines.R")
engine <- match.arg(commandArgs(trailingOnly = TRUE), c(names(databases), "onnx"))
exporter <- if (engine == "onnx") "onnx" else "sql"
options(arboleda.test_exporters = exporter, arboleda.test_database = databases[[engine]])
Sys.setenv(NOT_CRAN = "true")

message("Exported models on ", engine)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat", paste0("^export-(plan|", exporter, ")$"),
  reporter = "check", package = "arboleda", load_package = "installed"
))
quit(status = as.integer(any(results$skipped) || sum(results$passed) == 0L))
