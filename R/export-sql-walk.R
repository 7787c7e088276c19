# A plan's trees as arrays, along which each row walks. As CASE expressions, a default forest would
# take PostgreSQL gigabytes to plan, and DuckDB minutes. In the templates, @ stands for the prefix
# of the query's own names. The arrays are:
#
#   left, feature, right, set, number   by node. `right` is 1 if missing values go right, and
#                                       `number` is a split's cut or a leaf's value.
#   root                                by tree
#   first_tree, first_member            by total and by set, with one more for the end
#   member                              the sets' codes

#' @inherit totals_by_case params return
#' @noRd
totals_by_walk <- function(plan, names, writer) {
  trees <- plan$trees
  members <- "@member[@first_member[@set[@n]]:@first_member[@set[@n] + 1] - 1]"
  move <- paste(
    "CASE WHEN @left[@n] = 0 THEN @n ELSE @left[@n] + coalesce(CAST(CASE",
    "WHEN @set[@n] = 0 THEN @x[@feature[@n]] >= @number[@n]",
    "ELSE (", sprintf(writer$contains, members, "@x[@feature[@n]]"), ") <> (@right[@n] = 1)",
    "END AS INTEGER), @right[@n]) END"
  )
  own <- function(template) gsub("@", writer$prefix, template, fixed = TRUE)
  walk <- writer$walk(
    node_arrays(trees, writer), move, length(splits_by_depth(trees)), length(names), own
  )
  features <- sprintf(as_real, vapply(plan$features, sql_formula, "", writer))
  c(
    list(
      sql_step("x", sprintf("ARRAY[%s]", toString(features)), steps_in(plan$features)),
      sql_step("totals", walk$sql, "x", walk$joins)
    ),
    unname(Map(sql_step, names, own(sprintf("@totals[%d]", seq_along(names))), "totals"))
  )
}

#' A list of each array's elements as one `text`, with commas between them, and of their `type`
#' @noRd
node_arrays <- function(trees, writer) {
  arrays <- list(
    left = trees$left, feature = trees$feature, right = as.integer(trees$missing_right),
    set = trees$set, number = ifelse(trees$left > 0L, trees$cut, trees$value), root = trees$root,
    first_tree = cumsum(c(1L, tabulate(trees$total))),
    first_member = cumsum(c(1L, lengths(trees$sets))), member = c(unlist(trees$sets), 0)
  )
  joined <- function(values) {
    commas <- rep(c("", ","), c(1L, length(values) - 1L))
    in_core(core_paste_runs(list(commas, values), length(values), writer$infinity))
  }
  list(
    text = vapply(arrays, joined, ""),
    type = ifelse(vapply(arrays, is.double, NA), "FLOAT8[]", "INTEGER[]")
  )
}

#' The array of a row's totals, each of which adds its trees in their order, as `predict()` does
#' @param arrays A list from `node_arrays()`.
#' @param move The template of the node after `@n`, which is the same for a leaf.
#' @param depth That of the deepest tree.
#' @param own A function that fills in a template.
#' @return A list of the `sql`, and of what it `joins`: see `sql_step()`.
#' @noRd
postgresql_walk <- function(arrays, move, depth, n_totals, own) {
  # A round of recursion costs several moves.
  moves <- Reduce(
    function(from, i) sprintf("(SELECT @t, %s AS @n FROM %s OFFSET 0) AS moved", move, from),
    seq_len(min(depth, 8L)), "(SELECT * FROM walked WHERE @left[@n] > 0) AS moved"
  )
  total <- paste(
    "(WITH RECURSIVE walked(@t, @n) AS (",
    "SELECT t, n FROM unnest(@root[@first_tree[@k]:@first_tree[@k + 1] - 1])",
    "WITH ORDINALITY AS roots(n, t)",
    "UNION ALL SELECT * FROM", moves,
    ") SELECT sum(@number[@n] ORDER BY @t) FROM walked WHERE @left[@n] = 0)"
  )
  names <- own(paste0("@", names(arrays$text)))
  columns <- paste0("'{", arrays$text, "}'::", arrays$type, " AS ", names)
  list(sql = paste0(
    own(sprintf("(SELECT ARRAY(SELECT %s FROM generate_series(1, %d) AS @k)", total, n_totals)),
    " FROM (SELECT ", paste(columns, collapse = ",\n"), " OFFSET 0) AS nodes)"
  ))
}

#' @inherit postgresql_walk params return
#' @noRd
duckdb_walk <- function(arrays, move, depth, n_totals, own) {
  # Every walk is as long as the longest: given lists of several lengths, list_reduce() of DuckDB
  # 1.5 mixes up the rows.
  leaf <- sprintf("list_reduce(range(%d), lambda @n, @i: %s, @root[@t])", depth, move)
  total <- sprintf(
    "list_sum(list_transform(range(@first_tree[@k], @first_tree[@k + 1]), lambda @t: @number[%s]))",
    leaf
  )
  # Text is split as the query runs. A written-out list would be copied all through planning.
  names <- own(paste0("@", names(arrays$text)))
  columns <- sprintf("CAST(string_split(%1$s, ',') AS %2$s) AS %1$s", names, arrays$type)
  list(
    sql = own(sprintf("list_transform(range(1, %d), lambda @k: %s)", n_totals + 1L, total)),
    joins = paste0(
      "(SELECT ", toString(columns), " FROM (VALUES ('", paste(arrays$text, collapse = "',\n'"),
      "')) AS texts(", toString(names), ")) AS nodes"
    )
  )
}
