# Scoring a Spark table. Only the distinct rows of the model's columns go to the workers, and their
# scores are joined back by a digest, so the other columns keep any type that Spark has.

#' @param x A model.
#' @param newdata A sparklyr table.
#' @param ... Arguments for `augment()`.
#' @return A lazy sparklyr table.
#' @noRd
augment_on_spark <- function(x, newdata, ...) {
  table <- read_spark_table(newdata)
  columns <- scored_columns(x, table$columns)
  added <- added_columns(x, no_rows(columns), list(...))
  rows <- select_sql(table$frame, "*", packed_row_sql(columns))
  rows <- select_sql(rows, "*", "md5(concat(numbers, text)) AS digest")
  scores <- score_distinct_rows(rows, slim(x), columns, list(...))
  matching <- sql_columns(rows, "digest = scored")[[1L]]
  joined <- sparklyr::invoke(rows, "join", scores, matching, "left")
  sql <- stats::setNames(table$columns$id, table$columns$name)
  # sparklyr cannot read a table with a quote in a column's name, and a class may hold one.
  sql[make.unique(chartr("'\"`", "___", names(added)))] <- score_sql(added)
  sparklyr::sdf_register(rename_columns(select_sql(joined, sql), names(sql)))
}

#' The rows of `columns` that a model reads, with the response if it has residuals
#' @noRd
scored_columns <- function(fit, columns) {
  needed <- scoring_columns(fit$schema)
  if (!all(needed %in% columns$name)) {
    abort_absent(list(names = columns$name), setdiff(needed, columns$name), "newdata")
  }
  others <- if (is.null(fit[["classes"]])) response_columns(fit$schema)
  columns_to_pack(columns, c(needed, intersect(others, columns$name)))
}

#' What `augment()` adds to a data frame
#' @param arguments A list of its other arguments.
#' @noRd
added_columns <- function(fit, rows, arguments) {
  augmented <- do.call(augment, c(list(quote(fit), quote(rows)), arguments))
  # A predictor may be another model's prediction, which is then replaced.
  augmented[!names(augmented) %in% names(rows) | grepl("^[.](pred|resid)", names(augmented))]
}

#' @param rows A frame with `numbers`, `text` and their `digest`.
#' @return A lazy frame with each digest as `scored`, and in `fields` the lines of `score_chunks()`.
#' @noRd
score_distinct_rows <- function(rows, fit, columns, arguments) {
  distinct <- sparklyr::invoke(select_sql(rows, "numbers", "text", "digest"), "distinct")
  # An id is a partition's number times 2^33, plus a row's place in it.
  numbered <- select_sql(distinct, "*", "monotonically_increasing_id() AS id")
  n_rows <- ceiling(chunk_values / nrow(columns))
  chunks <- pack_chunks(by = "batch", select_sql(
    numbered, "numbers", "concat(text, '+', digest, chr(0)) AS text", "0 AS slot",
    sprintf("id DIV %.0f AS batch", n_rows)
  ))
  answer <- function(reply) {
    failed <- !is.null(reply$error)
    lines <- if (failed) paste("A Spark worker failed:", reply$error) else reply$value
    data.frame(lines, failed)
  }
  replies <- apply_on_spark(
    chunks, "score_chunks", list(fit = fit, columns = columns, arguments = arguments), answer,
    columns = list(lines = "character", failed = "logical")
  )
  lines <- select_sql(replies, "explode(split(if(failed, raise_error(lines), lines), ';')) AS line")
  select_sql(lines, "left(line, 32) AS scored", "split(line, ',') AS fields")
}

#' On a worker: the scores of some chunks, whose last column is a digest
#' @return A string for each chunk, with a line for each row: its digest, then the numbers and the
#'   factors' codes that `augment()` adds. Java reads 17 digits exactly.
#' @noRd
score_chunks <- function(bytes, fit, columns, arguments) {
  before <- options(arboleda.threads = 1L)
  on.exit(options(before))
  last <- nrow(columns) + 1L
  columns[last, c("name", "kind")] <- list("", "text")
  unlist(map_chunks(bytes, columns, function(slot, rows) {
    added <- added_columns(fit, rows[-last], arguments)
    fields <- lapply(added, function(column) sprintf("%.17g", as.double(column)))
    paste(do.call(paste, c(unname(c(rows[last], fields)), sep = ",")), collapse = ";")
  }))
}

#' SQL for each added column, from the `fields` of its row
#' @param added A data frame from `added_columns()`.
#' @noRd
score_sql <- function(added) {
  changed <- "The table gave other rows when it was read again. Call compute() on it first."
  fields <- sprintf(
    "nullif(if(scored IS NULL, raise_error('%s'), fields[%d]), 'NA')", changed, seq_along(added)
  )
  mapply(added, fields, FUN = function(column, field) {
    if (is.factor(column)) {
      sprintf("element_at(array(%s), int(%s))", toString(spark_text(levels(column))), field)
    } else {
      sprintf("double(%s)", field)
    }
  })
}
