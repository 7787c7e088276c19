# Dealing a table's rows at random. Each row goes to a slot, whose rows make a chunk. The slots go
# in turn to hands, and the hands in turn to blocks, so any of the three is a random sample.

# A default block is 128 MB of doubles, and at most so many rows. Spark's arrays end at 2 GB.
block_values <- 2^24
block_rows <- 2e6
max_block_values <- 2^27

# The scores of a factor's levels are judged by how this many hands, or more, agree on them.
least_hands <- 16L

#' @param blocks What the user passed.
#' @param n_columns The number of columns that are packed.
#' @return A list of `n_blocks`, `n_hands` and `n_slots`.
#' @noRd
plan_deal <- function(blocks, n_rows, n_columns, ntree) {
  if (n_rows == 0) {
    abort("There are no rows to fit.")
  }
  n_values <- n_rows * n_columns
  default <- ceiling(max(n_values / block_values, n_rows / block_rows))
  n_blocks <- check_count(blocks %||% default, "blocks")
  fewest <- ceiling(n_values / max_block_values)
  if (n_blocks < fewest) {
    abort("A block may hold 1 GB, so {.arg blocks} must be at least {fewest}, not {n_blocks}.")
  }
  if (ntree < n_blocks) {
    abort(c(
      "Each of the {n_blocks} blocks needs a tree, but {.arg ntree} is {ntree}.",
      "Give more trees, fewer {.arg blocks}, or a sample of the rows."
    ))
  }
  n_hands <- n_blocks * ceiling(least_hands / n_blocks)
  n_slots <- n_hands * ceiling(n_values / chunk_values / n_hands)
  lapply(list(n_blocks = n_blocks, n_hands = n_hands, n_slots = n_slots), as.integer)
}

#' Deal the rows, with a partition for each block
#'
#' A row's slot is a hash of its values, and so does not depend on how the table is stored. Equal
#' rows are numbered first, or a table of a few categories would have each kind in a single block.
#' @param frame The `frame` of `read_spark_table()`.
#' @param plan A list from `plan_spark_fit()`.
#' @param together `NULL`, or the names of columns: rows that agree in them share a slot.
#' @return A frame from `pack_chunks()`.
#' @noRd
deal_chunks <- function(frame, plan, together) {
  ids <- plan$columns$id[match(together, plan$columns$name)]
  unit <- if (length(ids) > 0L) {
    toString(ids)
  } else {
    "numbers, text, row_number() OVER (PARTITION BY numbers, text ORDER BY text)"
  }
  rows <- select_sql(
    select_sql(frame, packed_row_sql(plan$columns), ids), "numbers", "text",
    sprintf("int(pmod(xxhash64(%d, %s), %d)) AS slot", plan$seed, unit, plan$n_slots)
  )
  keys <- toString(partition_keys(frame, plan$n_blocks))
  rows <- select_sql(rows, "*", sprintf("array(%s)[slot %% %d] AS home", keys, plan$n_blocks))
  rows <- sparklyr::invoke(rows, "repartition", plan$n_blocks, sql_columns(rows, "home"))
  pack_chunks(rows, by = "home")
}

#' For each of `n` partitions, an integer that Spark's hash sends there
#' @noRd
partition_keys <- function(frame, n) {
  session <- sparklyr::spark_session(sparklyr::spark_connection(frame))
  query <- "SELECT int(min(id)) AS key FROM range(%.0f) GROUP BY pmod(hash(int(id)), %d)"
  collect_frame(sparklyr::invoke(session, "sql", sprintf(query, 50 * n, n)))$key
}

#' What a worker does with its partition: call a function on each block in it
#' @param name The function's name, a string. It takes a block, the `plan` and the `arguments`. A
#'   block is a list of its `number`, its `rows`, a data frame, and each row's `hand`.
#' @return A list of the results, named by block.
#' @noRd
work_on_blocks <- function(bytes, name, plan, arguments) {
  chunks <- map_chunks(bytes, plan$columns, function(slot, rows) {
    rows[names(plan$levels)] <- Map(rows[names(plan$levels)], plan$levels, f = function(x, levels) {
      new_factor(match(as.character(x), levels), levels)
    })
    list(slot = slot, rows = rows)
  })
  slots <- vapply(chunks, `[[`, 0L, "slot")
  lapply(split(order(slots), sort(slots) %% plan$n_blocks + 1L), function(members) {
    parts <- lapply(chunks[members], `[[`, "rows")
    block <- list(
      number = slots[members[1L]] %% plan$n_blocks + 1L, rows = list2DF(bind_fields(parts)),
      hand = rep(slots[members] %% plan$n_hands + 1L, vapply(parts, nrow, 0L))
    )
    do.call(name, c(list(block, plan), arguments))
  })
}
