# Spark on two cores and on loopback, for its tests and its benchmark. `settings` are added to its
# configuration. Its workers are not told where arboleda is.
local_spark <- function(settings, env = parent.frame()) {
  home <- normalizePath(Sys.getenv("ARBOLEDA_SPARK_HOME"), mustWork = TRUE)
  withr::local_dir(withr::local_tempdir(.local_envir = env), .local_envir = env)
  withr::local_envvar(
    R_LIBS = paste(libraries_without_arboleda(), collapse = .Platform$path.sep), R_TESTS = "",
    SPARK_HOME = home, SPARK_LOCAL_IP = "127.0.0.1",
    SPARKLYR_LOG_FILE = file.path(getwd(), "spark.log")
  )
  config <- utils::modifyList(sparklyr::spark_config(), c(settings, list(
    spark.driver.host = "127.0.0.1", spark.driver.bindAddress = "127.0.0.1",
    spark.ui.enabled = "false", spark.local.dir = getwd(),
    spark.sql.catalogImplementation = "in-memory", sparklyr.connect.enablehivesupport = FALSE,
    # R CMD check puts an Rscript that fails on the path.
    spark.r.command = file.path(R.home("bin"), "Rscript"),
    sparklyr.connect.aftersubmit = await_gateway
  )))
  # sparklyr warns that the web page of the jobs is off.
  connection <- suppressWarnings(sparklyr::spark_connect("local[2]", config = config))
  withr::defer(sparklyr::spark_disconnect(connection), env)
  connection
}

# Java tries its port before it listens there, and a client that connects in between is cut off.
await_gateway <- function(log = Sys.getenv("SPARKLYR_LOG_FILE")) {
  for (attempt in seq_len(600L)) {
    Sys.sleep(0.2)
    lines <- if (file.exists(log)) readLines(log, warn = FALSE)
    if (any(grepl("is waiting for sparklyr client", lines, fixed = TRUE))) return()
  }
  stop("Spark did not start: ", paste(lines, collapse = "\n"))
}

libraries_without_arboleda <- function() {
  .libPaths()[!dir.exists(file.path(.libPaths(), "arboleda"))]
}
