# Spark's own data frames, which unlike sparklyr's tables have no name, and so leave none behind.
# Users' names and levels never enter the SQL as they are: columns go by their positions.

is_spark_table <- function(value) inherits(value, "tbl_spark")

#' @param table A sparklyr table.
#' @return A list of its `frame`, and its `columns`: a data frame of each one's `name`, its `id` in
#'   the frame, its Spark `type`, and its `kind` from `packed_kinds`, which may be `NA`.
#' @noRd
read_spark_table <- function(table) {
  fields <- unname(sparklyr::sdf_schema(table))
  type <- sub("Type.*", "", vapply(fields, `[[`, "", "type"))
  columns <- data.frame(
    name = vapply(fields, `[[`, "", "name"), id = paste0("c", seq_along(fields)), type = type,
    kind = unname(packed_kinds[type])
  )
  list(frame = rename_columns(sparklyr::spark_dataframe(table), columns$id), columns = columns)
}

rename_columns <- function(frame, names) sparklyr::invoke(frame, "toDF", as.list(names))

#' @param ... Character vectors of SQL expressions.
#' @noRd
select_sql <- function(frame, ...) sparklyr::invoke(frame, "selectExpr", as.list(unname(c(...))))

filter_sql <- function(frame, condition) sparklyr::invoke(frame, "filter", condition)

#' @param by A character vector of columns.
#' @param totals A character vector of SQL aggregates.
#' @noRd
aggregate_sql <- function(frame, by, totals) {
  totals <- sql_columns(frame, totals)
  grouped <- sparklyr::invoke(frame, "groupBy", sql_columns(frame, by))
  sparklyr::invoke(grouped, "agg", totals[[1L]], totals[-1L])
}

#' @param expressions A character vector of SQL.
#' @return A list of Spark's objects for them.
#' @noRd
sql_columns <- function(frame, expressions) {
  connection <- sparklyr::spark_connection(frame)
  lapply(expressions, function(sql) {
    sparklyr::invoke_static(connection, "org.apache.spark.sql.functions", "expr", sql)
  })
}

#' Text as SQL that is neither escaped nor searched for Spark's `${}`
#' @noRd
spark_text <- function(text) {
  digits <- vapply(enc2utf8(text), function(one) paste(charToRaw(one), collapse = ""), "")
  sprintf("CAST(X'%s' AS STRING)", digits)
}

#' Evaluate code that runs a Spark job, so that its failure is a short error of our class
#' @noRd
in_spark <- function(expr) {
  tryCatch(expr, error = function(error) {
    # When a worker dies, sparklyr puts a page of Spark's log below the first line.
    cause <- sub("\n.*", "", error$message[1L])
    abort(c("Spark failed: {cause}", if (grepl("rscript failure", cause, fixed = TRUE)) {
      "A worker's R ended, or lacks dplyr. If it ran out of memory, give more {.arg blocks}."
    }))
  })
}

collect_frame <- function(frame) in_spark(sparklyr::sdf_collect(frame, arrow = FALSE))

#' Call a function of ours on the workers, once for each partition of some chunks
#' @param chunks A frame from `pack_chunks()`.
#' @param name The function's name, a string. Its first argument is the chunks, a raw vector.
#' @param arguments A named list of its other arguments.
#' @param answer A function in base R that makes the task's result of a `work_on_share()` reply.
#' @param ... Arguments for `sparklyr::spark_apply()`, whose result this is.
#' @noRd
apply_on_spark <- function(chunks, name, arguments, answer, ...) {
  connection <- sparklyr::spark_connection(chunks)
  views <- basename(tempfile(c("arboleda_in_", "arboleda_out_")))
  on.exit(for (view in views) drop_view(connection, view))
  in_base <- function(action) `environment<-`(utils::removeSource(action), baseenv())
  order <- list(name = name, arguments = arguments, version = getNamespaceVersion(topenv()))
  context <- list(
    libraries = .libPaths(), work = in_base(work_on_share), answer = in_base(answer),
    order = serialize(order, NULL, xdr = FALSE)
  )
  task <- function(rows, context) {
    .libPaths(c(context$libraries, .libPaths()))
    bytes <- unlist(rows[[1L]], use.names = FALSE)
    context$answer(context$work(bytes, unserialize(context$order)))
  }
  result <- sparklyr::spark_apply(
    sparklyr::sdf_register(select_sql(chunks, "chunk"), views[1L]), in_base(task), ...,
    context = context, name = views[2L], memory = FALSE, arrow = FALSE, single_binary_column = TRUE,
    env = list(R_ENABLE_JIT = "0") # Compiling sparklyr's script is half of a worker's start.
  )
  if (is_spark_table(result)) sparklyr::spark_dataframe(result) else result
}

drop_view <- function(connection, name) {
  catalog <- sparklyr::invoke(sparklyr::spark_session(connection), "catalog")
  sparklyr::invoke(catalog, "dropTempView", name)
}

#' `apply_on_spark()`, run at once
#' @return A list with the value for each partition that has rows.
#' @noRd
ask_spark_workers <- function(chunks, name, arguments) {
  answer <- function(reply) list(reply)
  replies <- in_spark(apply_on_spark(chunks, name, arguments, answer, fetch_result_as_sdf = FALSE))
  warnings <- do.call(c, lapply(replies, `[[`, "warnings"))
  for (message in unique(vapply(warnings, conditionMessage, ""))) warn("{message}")
  for (reply in replies) {
    if (!is.null(reply$error)) abort("A Spark worker failed: {reply$error}")
  }
  lapply(replies, `[[`, "value")
}
