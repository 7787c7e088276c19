# What differs between databases. Each dialect is a list of:
#
#   name, drivers   for messages, and the classes of its DBI connections
#   max_*           the most that it can take
#   real            what comes before and after the digits of a double; and the digits of `infinity`
#   known           the template that turns NaN, which would exceed every number, into NULL
#   read            templates that give a column's number, by what the column holds
#   is_typed        whether a column holds only values of its type
#   layer           the template of a common table expression whose columns are computed only once
#   long            the template of a long expression
#   totals          the function that sums the trees

as_real <- "CAST(%s AS DOUBLE PRECISION)"

typed_readers <- c(
  numeric = as_real,
  logical = sprintf(as_real, "CAST(%s AS INTEGER)"),
  Date = sprintf(as_real, "extract(epoch FROM %s) / 86400"),
  POSIXct = sprintf(as_real, "extract(epoch FROM %s)"),
  difftime = sprintf(as_real, "extract(epoch FROM %s)")
)

sqlite_dialect <- function() {
  # A column can hold anything, and text that is no number would be cast to 0.
  number <- "CASE WHEN typeof(%1$s) IN ('integer', 'real') THEN %1$s + 0e0"
  or_text <- function(formula) paste(number, "ELSE", formula, "END")
  list(
    name = "SQLite", drivers = "SQLiteConnection",
    max_splits = 2e6, max_questions = 100000L, max_columns = 2000L, max_nesting = 12L,
    max_name_bytes = Inf, ignores_case = TRUE, real = c("", ""), infinity = "9e999", known = "%s",
    least = "min", greatest = "max",
    # The base of log() is e under RSQLite, and 10 elsewhere.
    log = "log(%s) / log(exp(1))",
    # RSQLite stores dates and times as R does, and other programs as text.
    read = c(
      numeric = paste(number, "END"), logical = paste(number, "END"),
      difftime = paste(number, "END"),
      Date = or_text("julianday(%1$s) - 2440587.5"),
      POSIXct = or_text("round((julianday(%1$s) - 2440587.5) * 864e5) / 1e3")
    ),
    is_typed = FALSE,
    layer = "%s AS (%s LIMIT -1 OFFSET 0)", long = "%s",
    # Each constant in a comparison is sought among all those before it, which takes quadratic time,
    # unless a column is named beside it.
    compared = "coalesce(%s, %s)",
    totals = totals_by_case
  )
}

postgresql_dialect <- function() {
  # A client reads a `real` from its shortest digits, which is not what a cast gives.
  number <- paste(
    "CASE WHEN pg_typeof(%1$s) = 'real'::regtype", "THEN %1$s::text::float8 ELSE %1$s::float8 END"
  )
  list(
    name = "PostgreSQL", drivers = c("PqConnection", "PostgreSQLConnection"),
    max_splits = 5e6, max_questions = 5000, max_columns = 1600L,
    max_name_bytes = 63L, ignores_case = FALSE, real = c("'", "'::float8"), infinity = "Infinity",
    known = "nullif(%s, 'NaN'::float8)", least = "least", greatest = "greatest", log = "ln(%s)",
    read = replace(typed_readers, "numeric", number), is_typed = TRUE,
    # The planner would copy the trees once for each subquery around them.
    layer = "%s AS MATERIALIZED (%s)",
    # Compiling an expression of thousands of branches takes minutes, and cannot be cancelled. A row
    # of VALUES that has a subquery is prepared once, and never compiled.
    long = "(SELECT min(v) FROM (VALUES (CASE WHEN 1 IN (SELECT 1) THEN %s END), (NULL)) AS t(v))",
    contains = "%2$s = ANY(%1$s)", walk = postgresql_walk, totals = totals_by_walk
  )
}

duckdb_dialect <- function() {
  list(
    name = "DuckDB", drivers = "duckdb_connection",
    max_splits = 5e6, max_questions = 5000, max_columns = 5000L, max_name_bytes = Inf,
    ignores_case = TRUE, real = c("'", "'::DOUBLE"), infinity = "Infinity",
    known = "nullif(%s, 'NaN'::DOUBLE)", least = "least", greatest = "greatest", log = "ln(%s)",
    read = typed_readers, is_typed = TRUE, layer = "%s AS (%s)", long = "%s",
    contains = "list_contains(%s, %s)", walk = duckdb_walk, totals = totals_by_walk
  )
}

#' A connection's dialect, with the connection as `con`
#' @noRd
dialect_of <- function(con) {
  for (dialect in list(sqlite_dialect(), postgresql_dialect(), duckdb_dialect())) {
    if (inherits(con, dialect$drivers)) {
      return(c(dialect, list(con = con)))
    }
  }
  abort_argument(con, "con", "a DBI connection to SQLite, PostgreSQL or DuckDB")
}

#' Doubles as SQL that reads back exactly
#' @noRd
sql_numbers <- function(numbers, dialect) {
  columns <- list(dialect$real[1L], as.double(numbers), dialect$real[2L])
  text <- in_core(core_paste_runs(columns, seq_along(numbers), dialect$infinity))
  replace(text, is.na(numbers), sprintf(as_real, "NULL"))
}

sql_names <- function(names, dialect) {
  as.character(DBI::dbQuoteIdentifier(dialect$con, names))
}
