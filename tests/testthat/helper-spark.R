# Spark's part of a fit, done slowly in R, so that the rest is tested without Java.

# What read_spark_table() would say of a data frame's columns.
spark_columns_of <- function(data) {
  types <- c(
    numeric = "Double", integer = "Integer", logical = "Boolean", character = "String",
    Date = "Date", POSIXct = "Timestamp", list = "Array"
  )
  type <- unname(types[vapply(data, function(column) class(column)[1L], "")])
  data.frame(name = names(data), id = names(data), type = type, kind = unname(packed_kinds[type]))
}

chunk_of <- function(rows, slot) {
  is_text <- vapply(rows, is.character, NA)
  by_row <- function(columns, convert) c(do.call(rbind, lapply(columns, convert)))
  strings <- by_row(rows[is_text], function(x) ifelse(is.na(x), "", paste0("+", enc2utf8(x))))
  text <- writeBin(as.character(strings), raw(), useBytes = TRUE)
  c(
    writeBin(as.integer(c(slot, nrow(rows), length(text))), raw(), endian = "big"),
    writeBin(as.double(by_row(rows[!is_text], as.double)), raw(), endian = "big"), text
  )
}

plan_without_spark <- function(formula, data, blocks, ntree = 40L, ..., by_row = list(),
                               learner = "random_forest") {
  columns <- spark_columns_of(data)
  terms <- read_spark_terms(formula, columns, c(by_row$weights, by_row$groups))
  labels <- lapply(data[category_columns(terms, columns)$name], function(column) {
    counts <- table(column)
    list(label = names(counts), count = as.vector(counts), is_sample = FALSE)
  })
  design <- spark_design(terms, environment(formula), columns, labels, by_row)
  plan_spark_fit(learner, design, by_row, list(..., threads = 1L), ntree, blocks, nrow(data))
}

fit_without_spark <- function(formula, data, ...) {
  plan <- plan_without_spark(formula, data, ...)
  fit_dealt <- function(together) {
    units <- if (is.null(together)) seq_len(nrow(data)) else do.call(paste, data[together])
    slots <- sample.int(plan$n_slots, nrow(data), TRUE)[match(units, units)] - 1L
    parts <- split(data[plan$columns$name], slots)
    chunks <- Map(chunk_of, parts, names(parts))
    fit_in_blocks(plan = plan, may_part_copies = is.null(together), function(
      name, arguments = list(), n_slots = plan$n_slots
    ) {
      bytes <- unlist(chunks[as.integer(names(chunks)) < n_slots], use.names = FALSE)
      work_on_blocks(bytes, name, plan, arguments)
    })
  }
  fit <- fit_dealt(plan$by_row$groups) %||% fit_dealt(plan$predictors)
  as_spark_fit(fit, plan, quote(random_forest()))
}

# Loans whose `risk` of failing is known, sorted by class as a warehouse might keep them.
known_loans <- function(n, intercept = -1) {
  towns <- sprintf("town %s", c(letters, paste0(letters, "x")))
  loans <- data.frame(
    debt = rnorm(n), cash = rnorm(n), town = sample(towns, n, TRUE),
    sector = sample(c("it's", "a\\b", "caf\u00e9", NA), n, TRUE), id = sprintf("L%06d", seq_len(n))
  )
  loans$risk <- plogis(intercept + 1.5 * loans$debt + 1.5 * sin(match(loans$town, towns)))
  loans$cash[seq_len(n / 10)] <- NA
  loans$failed <- ifelse(runif(n) < loans$risk, "yes", "no")
  loans[order(loans$failed), ]
}

# Spark on two cores and on loopback, from SPARK_HOME. Its workers are not told where arboleda is.
local_spark <- function(env = parent.frame()) {
  skip_on_cran()
  if (!nzchar(Sys.getenv("SPARK_HOME")) || !requireNamespace("sparklyr", quietly = TRUE)) {
    if (nzchar(Sys.getenv("CI"))) stop("CI needs sparklyr and SPARK_HOME.")
    skip("Spark needs sparklyr and SPARK_HOME")
  }
  withr::local_dir(withr::local_tempdir(.local_envir = env), .local_envir = env)
  withr::local_envvar(
    R_LIBS = paste(libraries_without_arboleda(), collapse = .Platform$path.sep), R_TESTS = "",
    SPARK_LOCAL_IP = "127.0.0.1", SPARKLYR_LOG_FILE = file.path(getwd(), "spark.log")
  )
  config <- utils::modifyList(sparklyr::spark_config(), list(
    spark.driver.host = "127.0.0.1", spark.driver.bindAddress = "127.0.0.1",
    spark.ui.enabled = "false", spark.local.dir = getwd(),
    spark.sql.catalogImplementation = "in-memory", sparklyr.connect.enablehivesupport = FALSE,
    # R CMD check puts an Rscript that fails on the path.
    spark.r.command = file.path(R.home("bin"), "Rscript"),
    # These jobs are too short to repay Java's optimising compiler.
    `sparklyr.shell.driver-java-options` = "-XX:TieredStopAtLevel=1",
    sparklyr.connect.aftersubmit = await_gateway
  ))
  # sparklyr warns that the web page of the jobs is off.
  connection <- suppressWarnings(sparklyr::spark_connect("local[2]", config = config))
  withr::defer(sparklyr::spark_disconnect(connection), env)
  connection
}

# Java tries its port before it listens there, and a client that connects in between is cut off.
await_gateway <- function(log = Sys.getenv("SPARKLYR_LOG_FILE")) {
  for (attempt in seq_len(600L)) {
    Sys.sleep(0.2)
    if (any(grepl("is waiting for sparklyr client", readLines(log, warn = FALSE)))) return()
  }
  stop("Spark did not start: ", paste(readLines(log, warn = FALSE), collapse = "\n"))
}

libraries_without_arboleda <- function() {
  .libPaths()[!dir.exists(file.path(.libPaths(), "arboleda"))]
}
