#' Score a table inside its database
#'
#' `to_sql()` writes a model as one `SELECT`, which gives every row of a table its predictions with
#' no R at hand. [augment()] does the same to a dbplyr table, and collects nothing.
#'
#' @param fit A model from [cart()], [random_forest()], [bagging()], [adaboost()] or
#'   [gradient_boost()].
#' @param con A DBI connection to SQLite (RSQLite), PostgreSQL 12 or later (RPostgres or
#'   RPostgreSQL) or DuckDB 1.3 or later. It is asked only for the names and types of the table's
#'   columns.
#' @param table The name of a table or view: a string, or a [DBI::Id()].
#' @param ... Must be empty.
#'
#' @section What is exported:
#' The exported model gives the answer of `predict()`, to 1e-9, with its calibration and cut-off:
#' the class and its probabilities, the number with any offset, the rate, or the survival risk.
#' Missing values, surrogates, unseen levels, infinite values and values on a cut go the same way.
#'
#' The one difference is in misspelt labels. A level is known in lower, upper, sentence or title
#' case, without its accents, with hyphens or underscores for spaces, and with spaces around it.
#' Any rarer spelling that `predict()` would know is an unseen level, and so is treated as missing.
#'
#' Terms of the formula may use `+`, `-`, `*`, `/`, `^2`, `abs()`, `sqrt()`, `pmin()`, `pmax()`,
#' `scale()`, comparisons, `%in%` for text, `&`, `|`, `!`, `is.na()`, `ifelse()` and `factor()` of a
#' column; and `log()`, `log1p()`, `log2()` or `log10()` around the whole term. Other functions
#' are refused by name, and so are matrix columns, hyperplanes and balls.
#'
#' @section Databases:
#' | | SQLite | PostgreSQL | DuckDB |
#' |---|---|---|---|
#' | Splits of an ensemble | 2 million | 5 million | 5 million |
#' | Splits and surrogates of a [cart()] | 100,000 | 5,000 | 5,000 |
#' | Columns, with those that the query computes | 2,000 | 1,600 | 5,000 |
#'
#' A split counts once for each class below it, or just once in a forest of two classes with pure
#' leaves. In a forest of numbers with weights, or of rates, it counts twice.
#' A larger model is refused at once, with the size that would fit.
#'
#' Dates and times have their own types or, in SQLite, are numbers as RSQLite stores them or text
#' such as `2024-12-31 23:59:59`. A time without a zone is in UTC. A time difference that is stored
#' as a number must be in the units of training. SQLite needs its mathematical functions for
#' boosted or calibrated models. With dozens of classes, PostgreSQL can spend longer compiling the
#' query than running it, unless you `SET jit = off`.
#'
#' The query scores every row that it is given, so filter before it: in a view, or with
#' [dplyr::filter()] before `augment()`.
#'
#' @return The query, a string of class [DBI::SQL]. It has the table's columns and those that
#'   [augment()] adds to a data frame, which replace any of the same name. The class is text.
#' @seealso [to_onnx()], [slim()], and `vignette("deployment")`
#' @examplesIf requireNamespace("RSQLite", quietly = TRUE)
#' con <- DBI::dbConnect(RSQLite::SQLite())
#' DBI::dbWriteTable(con, "wines", wine[c(1, 60, 178), ])
#' fit <- random_forest(cultivar ~ ., wine, ntree = 50)
#' DBI::dbGetQuery(con, to_sql(fit, con, "wines"))[-(1:13)]
#' DBI::dbDisconnect(con)
#' @export
to_sql <- function(fit, con, table, ...) {
  check_dots_empty(...)
  check_model(fit)
  check_given(con)
  check_given(table)
  check_partner("DBI")
  dialect <- dialect_of(con)
  if (!inherits(table, "Id")) {
    check_string(table, "table")
  }
  DBI::SQL(scoring_query(fit, dialect, sql_names(table, dialect))$sql)
}

#' `augment()` for a dbplyr table
#' @noRd
augment_in_database <- function(fit, newdata) {
  con <- dbplyr::remote_con(newdata)
  query <- scoring_query(fit, dialect_of(con), paste0("(", dbplyr::sql_render(newdata), ")"))
  # With its names given, dbplyr does not prepare the query just to learn them.
  scored <- dplyr::tbl(con, dbplyr::sql(query$sql), vars = query$columns)
  dplyr::group_by(scored, !!!dplyr::groups(newdata))
}

#' @param source A table's quoted name, or a query in parentheses.
#' @return A list of the `sql` and the names of its `columns`.
#' @noRd
scoring_query <- function(fit, dialect, source) {
  columns <- column_types(dialect, source)
  plan <- plan_model(fit, dialect, names(columns))
  table_columns(read_table(columns, "table"), names(plan$inputs), "fit")
  prefix <- unused_prefix(names(columns))
  writer <- c(dialect, list(inputs = plan$inputs, columns = columns, prefix = prefix))
  added <- sql_outputs(plan, writer)
  kept <- setdiff(names(columns), names(added))
  check_sql_names(c(kept, names(added)), writer)
  layers <- sql_layers(sql_steps(plan, writer), steps_in(plan$outputs), source, writer)
  all <- union(names(columns), names(added))
  selected <- sql_names(all, writer)
  at <- match(names(added), all)
  selected[at] <- paste(added, "AS", selected[at])
  sql <- paste0(
    "SELECT * FROM (WITH\n", paste(layers, collapse = ",\n"),
    "\nSELECT ", toString(selected), " FROM ", names(layers)[length(layers)], "\n) AS scored"
  )
  list(sql = sql, columns = all)
}

#' One row of NULLs in the source's columns. For no rows, some drivers give no columns.
#' @noRd
column_types <- function(dialect, source) {
  query <- paste(
    "SELECT typed.* FROM (SELECT 1) AS one LEFT JOIN",
    "(SELECT * FROM", source, "AS given LIMIT 0) AS typed ON 1 = 0"
  )
  # RPostgreSQL's dbGetQuery() would print an error, and go on.
  result <- tryCatch(DBI::dbSendQuery(dialect$con, query), error = function(error) {
    abort(c("{dialect$name} could not read the table.", "{conditionMessage(error)}"))
  })
  on.exit(DBI::dbClearResult(result))
  DBI::dbFetch(result)
}

#' The SQL of the columns that are added, under their names
#' @noRd
sql_outputs <- function(plan, writer) {
  outputs <- vapply(plan$outputs, sql_formula, "", writer)
  classes <- plan$classes
  if (is.null(classes)) {
    return(stats::setNames(outputs, c(value = ".pred", residual = ".resid")[names(outputs)]))
  }
  labels <- DBI::dbQuoteString(writer$con, enc2utf8(classes))
  whens <- paste("WHEN", seq_along(classes), "THEN", labels, collapse = " ")
  outputs[1L] <- paste("CASE", outputs[1L], whens, "END")
  stats::setNames(outputs, make.unique(c(".pred_class", paste0(".pred_", enc2utf8(classes)))))
}

#' Refuse names that the engine would shorten, or would not tell apart
#' @noRd
check_sql_names <- function(names, writer) {
  long <- names[nchar(names, "bytes") > writer$max_name_bytes]
  if (length(long) > 0L) {
    abort("{.var {printable(long[1L])}} is over {writer$name}'s {writer$max_name_bytes} bytes.")
  }
  keys <- if (writer$ignores_case) chartr("A-Z", "a-z", printable(names)) else names
  alike <- names[keys %in% keys[anyDuplicated(keys)]]
  if (length(alike) > 0L) {
    abort("{writer$name} cannot tell apart the columns {.var {printable(alike)}}.")
  }
}

#' @param name The name of a column that the query computes, without its prefix.
#' @param uses The names of the steps that its `sql` reads.
#' @param joins `NULL`, or a table of one row that it reads too.
#' @noRd
sql_step <- function(name, sql, uses, joins = NULL) {
  list(name = name, sql = sql, uses = uses, joins = joins)
}

#' A plan's steps as a list of `sql_step()`, each after those that it uses
#' @noRd
sql_steps <- function(plan, writer) {
  is_total <- vapply(plan$steps, is_call_to, NA, "total")
  steps <- unname(Map(
    function(name, formula) sql_step(name, sql_formula(formula, writer), all.vars(formula)),
    names(plan$steps)[!is_total], plan$steps[!is_total]
  ))
  append(steps, writer$totals(plan, names(plan$steps)[is_total], writer), which.max(is_total) - 1L)
}

#' Common table expressions, under their names. Each computes the steps that it can from the one
#' before, and passes on only those that are still needed.
#' @param results The names of the steps that the last must have.
#' @noRd
sql_layers <- function(steps, results, source, writer) {
  names <- vapply(steps, `[[`, "", "name")
  first <- last <- stats::setNames(integer(length(steps)), names)
  for (i in seq_along(steps)) {
    used <- match(steps[[i]]$uses, names)
    first[i] <- max(0L, first[used]) + 1L
    last[used] <- pmax(last[used], first[i] - 1L)
  }
  last[results] <- max(first)
  own <- sql_step_names(names, writer)
  tables <- sql_step_names(paste0("layer", seq_len(max(first))), writer)
  from <- c(paste(source, "AS given"), tables)
  given <- sql_names(names(writer$columns), writer)
  stats::setNames(vapply(seq_along(tables), function(layer) {
    new <- steps[first == layer]
    sql <- vapply(new, `[[`, "", "sql")
    is_long <- nchar(sql, "bytes") > 2000L
    sql[is_long] <- sprintf(writer$long, sql[is_long])
    selected <- c(given, own[first < layer & last >= layer], paste(sql, "AS", own[first == layer]))
    check_sql_width(length(selected), length(given), writer)
    joined <- c(from[layer], unique(unlist(lapply(new, `[[`, "joins"))))
    select <- paste("SELECT", paste(selected, collapse = ",\n"), "FROM", toString(joined))
    sprintf(writer$layer, tables[layer], select)
  }, ""), tables)
}

check_sql_width <- function(n_columns, n_given, writer) {
  if (n_columns > writer$max_columns) {
    abort(c(
      "The query needs {n_columns} columns at once, but {writer$name} can have
       {writer$max_columns}.",
      "The table has {n_given}. That leaves {max(writer$max_columns - n_given, 0L)} for the
       predictors in use, the classes, or the trees of a boosted median."
    ))
  }
}
