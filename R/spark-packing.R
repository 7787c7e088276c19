# sparklyr hands R one value at a time, at about 0.1 s a row, and R's reader of decimals is not
# exact. So Spark packs rows into chunks of bytes, which R reads whole. A chunk holds, big-endian:
#
# * three 32-bit integers: its slot, its number of rows, and the bytes of its text;
# * row by row, the bits of a double for each column that is not text;
# * row by row, a string for each text column: "+" and the text, or nothing for NULL, and a zero.

# About this many values make a chunk, so that what sparklyr spends on each hardly counts.
chunk_values <- 500000

packed_kinds <- c(
  Double = "number", Float = "number", Decimal = "number", Long = "number", Integer = "number",
  Short = "number", Byte = "number", Boolean = "logical", Null = "logical", Date = "date",
  Timestamp = "time", TimestampNTZ = "time", String = "text", Varchar = "text", Char = "text"
)

#' The rows of `columns` with these names, all of which can be packed
#' @param columns The `columns` of `read_spark_table()`.
#' @noRd
columns_to_pack <- function(columns, names) {
  columns <- columns[match(unique(names), columns$name), ]
  odd <- columns[is.na(columns$kind), ]
  if (nrow(odd) > 0L) {
    abort("{.var {odd$name[1L]}} has the type {odd$type[1L]}, not numbers, categories or dates.")
  }
  columns
}

#' @return SQL for the two parts of a packed row, `numbers` and `text`.
#' @noRd
packed_row_sql <- function(columns) {
  is_text <- columns$kind == "text"
  as_double <- c(
    number = "double(%s)", logical = "double(%s)", date = "double(unix_date(%s))",
    time = "double(timestamp(%s))"
  )
  numbers <- sprintf(as_double[columns$kind[!is_text]], columns$id[!is_text])
  bits <- sprintf("bigint(reflect('java.lang.Double', 'doubleToLongBits', %s))", numbers)
  missing <- paste(writeBin(NA_real_, raw(), endian = "big"), collapse = "")
  digits <- sprintf("if(%s IS NULL, '%s', lpad(hex(%s), 16, '0'))", numbers, missing, bits)
  strings <- sprintf(
    "coalesce(concat('+', replace(%s, chr(0))), ''), chr(0)", columns$id[is_text]
  )
  # Spark joins the rows only as strings, which may hold any bytes.
  c(
    sprintf("string(unhex(concat(%s))) AS numbers", toString(c("''", digits))),
    sprintf("concat(%s) AS text", toString(c("''", strings)))
  )
}

#' Gather the rows of each slot, in an order that depends only on their values
#' @param rows A frame with `numbers`, `text` and an integer `slot`.
#' @param by A character vector of other columns, which the slot determines.
#' @return A frame of `slot` and `chunk`.
#' @noRd
pack_chunks <- function(rows, by = NULL) {
  gathering <- "sort_array(collect_list(struct(numbers, text))) AS members"
  joined <- select_sql(
    aggregate_sql(rows, c(by, "slot"), gathering), "slot", "size(members) AS n",
    sprintf("binary(concat_ws('', members.%1$s)) AS %1$s", c("numbers", "text"))
  )
  header <- toString(sprintf("unhex(lpad(hex(%s), 8, '0'))", c("slot", "n", "length(text)")))
  select_sql(joined, "slot", sprintf("concat(%s, numbers, text) AS chunk", header))
}

#' Read chunks one at a time
#' @param bytes A raw vector of chunks, end to end.
#' @param action A function of a chunk's `slot` and its `rows`, a data frame.
#' @return A list of its results.
#' @noRd
map_chunks <- function(bytes, columns, action) {
  stream <- rawConnection(bytes)
  on.exit(close(stream))
  is_text <- columns$kind == "text"
  by_column <- function(values, n_rows) matrix_columns(matrix(values, n_rows, byrow = TRUE))
  results <- list()
  while (length(header <- readBin(stream, "integer", 3L, endian = "big")) > 0L) {
    n_rows <- header[2L]
    numbers <- readBin(stream, "double", n_rows * sum(!is_text), endian = "big")
    strings <- readBin(readBin(stream, "raw", header[3L]), "character", n_rows * sum(is_text))
    text <- `Encoding<-`(sub("+", "", strings, fixed = TRUE, useBytes = TRUE), "UTF-8")
    values <- vector("list", nrow(columns))
    values[!is_text] <- by_column(numbers, n_rows)
    values[is_text] <- by_column(replace(text, !nzchar(strings), NA), n_rows)
    results[[length(results) + 1L]] <- action(header[1L], typed_rows(values, columns))
  }
  results
}

#' @param values A list with a double or character vector for each of `columns`.
#' @noRd
typed_rows <- function(values, columns) {
  typed <- Map(values, columns$kind, f = function(value, kind) {
    switch(kind,
      number = value, text = as.character(value), logical = as.logical(value),
      date = .Date(value), time = .POSIXct(value, "UTC")
    )
  })
  list2DF(stats::setNames(typed, columns$name))
}

#' A data frame with these columns and no rows
#' @noRd
no_rows <- function(columns) typed_rows(rep(list(double()), nrow(columns)), columns)

#' A small frame's rows, exactly
#' @noRd
collect_packed <- function(frame, columns) {
  chunks <- pack_chunks(select_sql(frame, packed_row_sql(columns), "0 AS slot"))
  bytes <- as.raw(unlist(collect_frame(select_sql(chunks, "chunk"))))
  c(map_chunks(bytes, columns, function(slot, rows) rows), list(no_rows(columns)))[[1L]]
}
