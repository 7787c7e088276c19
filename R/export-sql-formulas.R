# The formulas of a plan in SQL. A `writer` is a dialect with:
#
#   inputs    the plan's
#   columns   the table's, as a data frame of their types
#   prefix    what the names of steps begin with, so that none is a column's

sql_step_names <- function(names, writer) {
  sprintf("%s%s", writer$prefix, names)
}

#' @return A string.
#' @noRd
sql_formula <- function(formula, writer) {
  if (is.name(formula)) {
    return(sql_step_names(as.character(formula), writer))
  }
  if (!is.call(formula)) {
    return(sql_numbers(formula, writer))
  }
  name <- as.character(formula[[1L]])
  arguments <- as.list(formula)[-1L]
  special <- switch(name,
    number = sql_number, decode = sql_decode, lacks = sql_lacks, lookup = sql_lookup,
    weighted_median = sql_median
  )
  if (!is.null(special)) {
    return(do.call(special, c(list(writer), arguments), quote = TRUE))
  }
  x <- vapply(arguments, sql_formula, "", writer)
  is_cut <- name %in% c("<", ">=") && is_number_in(arguments[[2L]], -Inf, Inf)
  if (is_cut && !is.null(writer$compared)) {
    x[2L] <- sprintf(writer$compared, x[2L], x[1L])
  }
  sql_call(name, x, writer)
}

#' No function is given a value for which R has an answer and the engine has an error
#' @param x The arguments, in SQL.
#' @noRd
sql_call <- function(name, x, writer) {
  infinity <- sql_numbers(c(Inf, -Inf), writer)
  compare <- function(sign) sprintf("CAST(%s %s %s AS INTEGER)", x[1L], sign, x[2L])
  switch(name,
    `(` = x,
    `+` = , `-` = , `*` = paste0("(", x[1L], " ", name, " ", x[2L], ")"),
    sum = paste0("(", paste(x, collapse = " + "), ")"),
    `/` = sprintf(
      "CASE WHEN %2$s = 0 THEN %1$s * %3$s ELSE %4$s / %2$s END",
      x[1L], x[2L], infinity[1L], sprintf(as_real, x[1L])
    ),
    `<` = , `>=` = compare(name),
    `==` = compare("="),
    is.na = sprintf("CAST(%s IS NULL AS INTEGER)", x),
    ifelse = sprintf("CASE %s WHEN 1 THEN %s WHEN 0 THEN %s END", x[1L], x[2L], x[3L]),
    known = sprintf(writer$known, x),
    sqrt = sprintf("CASE WHEN %1$s >= 0 THEN sqrt(%1$s) END", x),
    log = sprintf(
      "CASE WHEN %1$s > 0 THEN %2$s WHEN %1$s = 0 THEN %3$s END",
      x, sprintf(writer$log, x), infinity[2L]
    ),
    # PostgreSQL refuses a product that underflows, so what is nearly zero is zero.
    exp = sprintf(
      "CASE WHEN %1$s < -300 THEN 0 WHEN %1$s > 709 THEN %2$s ELSE exp(%1$s) END", x, infinity[1L]
    ),
    paste0(switch(name, pmin = writer$least, pmax = writer$greatest, name), "(", toString(x), ")")
  )
}

#' What a column holds: "text", "numeric", "logical", "Date", "POSIXct" or "difftime"
#' @noRd
stored_kind <- function(column, writer) {
  values <- writer$columns[[column]]
  kinds <- c("Date", "POSIXct", "difftime", "logical")
  if (is.numeric(values)) "numeric" else c(intersect(kinds, class(values)), "text")[1L]
}

seconds_in <- c(secs = 1, mins = 60, hours = 3600, days = 86400, weeks = 604800)

#' The number in a column that was of this `kind` in training
#' @noRd
sql_number <- function(writer, column, kind = writer$inputs[[column]]) {
  stored <- stored_kind(column, writer)
  wanted <- if (kind %in% names(seconds_in)) "difftime" else kind
  is_date <- wanted %in% c("Date", "POSIXct")
  is_number <- stored %in% c("numeric", "logical")
  # Without types, anything may spell a date. With them, only a date is one.
  suits <- stored == wanted || if (is_date) !writer$is_typed else is_number
  if (!suits) {
    expected <- describe_kind(if (kind == "logical") "numeric" else kind)
    abort("{.var {printable(column)}} must hold {expected}, as it did in training.")
  }
  reader <- writer$read[[if (writer$is_typed) stored else wanted]]
  number <- sprintf(reader, sql_names(column, writer))
  if (stored == "difftime") {
    number <- paste(number, "/", sql_numbers(seconds_in[[kind]], writer))
  }
  sprintf(writer$known, number)
}

#' As in `match_levels()`, a column of numbers is matched to the numbers that the labels spell
#' @noRd
sql_decode <- function(writer, column, labels, values, trims) {
  reader <- if (trims) "trim(CAST(%s AS TEXT))" else "CAST(%s AS TEXT)"
  text <- sprintf(reader, sql_names(column, writer))
  by_label <- sql_choice(text, DBI::dbQuoteString(writer$con, labels), values, writer)
  numbers <- suppressWarnings(as.double(labels))
  numbers[is.na(numbers)] <- as.logical(labels[is.na(numbers)])
  spelt <- !is.na(numbers) & !duplicated(numbers)
  if (!any(spelt) || !stored_kind(column, writer) %in% c("numeric", "logical")) {
    return(by_label)
  }
  number <- sql_number(writer, column, "numeric")
  keys <- sql_numbers(numbers[spelt], writer)
  sprintf("coalesce(%s, %s)", sql_choice(number, keys, values[spelt], writer), by_label)
}

sql_lacks <- function(writer, column) {
  sprintf("CAST(%s IS NULL AS INTEGER)", sql_names(column, writer))
}

sql_lookup <- function(writer, x, keys, values) {
  sql_choice(sql_formula(x, writer), sql_numbers(keys, writer), values, writer)
}

#' @param x,keys SQL.
#' @param values A number for each key.
#' @noRd
sql_choice <- function(x, keys, values, writer) {
  if (length(keys) == 0L) {
    return(sql_numbers(NA, writer))
  }
  paste("CASE", x, paste("WHEN", keys, "THEN", sql_numbers(values, writer), collapse = " "), "END")
}

sql_median <- function(writer, weights, half, ...) {
  terms <- vapply(list(...), sql_formula, "", writer)
  sprintf(
    paste(
      "(WITH t(v, w) AS (VALUES %s)",
      "SELECT min(v) FROM (SELECT v, sum(w) OVER (ORDER BY v) AS up_to FROM t) AS sorted",
      "WHERE up_to >= %s)"
    ),
    toString(sprintf("(%s, %s)", terms, sql_numbers(weights, writer))), sql_numbers(half, writer)
  )
}
