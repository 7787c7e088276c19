# Runs the installed package's tests on one engine of tools/engines.R. A test that is skipped, for
# want of a program or a package, is a failure.
#
#   Rscript .ci/tests.R ENGINE

source("tools/engines.R")
engine <- match.arg(commandArgs(trailingOnly = TRUE), c(names(databases), "onnx", "spark"))
exporter <- if (engine == "onnx") "onnx" else "sql"
options(arboleda.test_exporters = exporter, arboleda.test_database = databases[[engine]])
Sys.setenv(NOT_CRAN = "true")

message("Testing on ", engine)
files <- if (engine == "spark") "^spark-fit$" else paste0("^export-(plan|", exporter, ")$")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat", files, reporter = "check", package = "arboleda", load_package = "installed"
))
quit(status = as.integer(any(results$skipped) || sum(results$passed) == 0L))
