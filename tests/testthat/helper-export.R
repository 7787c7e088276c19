# Real engines for exported models, and rows on which exporters go wrong.

# SQLite, unless the option `arboleda.test_database` is a function that connects to another.
local_database <- function(env = parent.frame()) {
  connect <- getOption("arboleda.test_database", function() {
    skip_if_not_installed("RSQLite")
    DBI::dbConnect(RSQLite::SQLite())
  })
  con <- connect()
  withr::defer(DBI::dbDisconnect(con), env)
  con
}

# RPostgreSQL writes only 15 digits and no infinity, so its rows go as exact text.
write_rows <- function(con, rows, name = "given") {
  if (!inherits(con, "PostgreSQLConnection")) {
    return(DBI::dbWriteTable(con, name, rows, overwrite = TRUE))
  }
  cells <- lapply(rows, function(x) {
    type <- switch(class(x)[1L],
      numeric = , difftime = "float8", integer = "integer", logical = "boolean", Date = "date",
      POSIXct = "timestamptz", "text"
    )
    text <- switch(type,
      float8 = sprintf("%.17g", as.double(x)),
      timestamptz = format(x, "%F %H:%M:%OS6+00", tz = "UTC"),
      as.character(x)
    )
    text[is.na(x) & text != "NaN"] <- NA
    paste0(DBI::dbQuoteString(con, text), "::", type)
  })
  table <- DBI::dbQuoteIdentifier(con, name)
  DBI::dbExecute(con, "SET client_min_messages = warning")
  DBI::dbExecute(con, paste("DROP TABLE IF EXISTS", table))
  DBI::dbExecute(con, sprintf(
    "CREATE TABLE %s (%s) AS VALUES %s", table, toString(DBI::dbQuoteIdentifier(con, names(rows))),
    toString(paste0("(", do.call(paste, c(unname(cells), sep = ",")), ")"))
  ))
}

new_columns <- function(scored, rows) {
  added <- as.list(scored[setdiff(names(scored), colnames(rows))])
  lapply(added, function(x) if (is.factor(x)) as.character(x) else x)
}

sql_predictions <- function(fit, rows) {
  con <- local_database()
  rows$row_number <- seq_len(nrow(rows))
  write_rows(con, rows)
  query <- to_sql(fit, con, "given")
  scored <- DBI::dbGetQuery(con, query)
  unname(new_columns(scored[order(scored$row_number), ], rows))
}

onnx_predictions <- function(fit, rows) {
  python <- Sys.getenv("ARBOLEDA_ONNX_PYTHON")
  skip_if(!nzchar(python), "ARBOLEDA_ONNX_PYTHON names no Python with onnx and onnxruntime")
  folder <- withr::local_tempdir()
  path <- function(...) file.path(folder, paste0(...))
  to_onnx(fit, path("model.onnx"))
  writeBin(enc2utf8(names(rows)), path("names"))
  for (j in seq_along(rows)) {
    x <- rows[[j]]
    is_text <- is.factor(x) || is.character(x)
    values <- if (is_text) enc2utf8(replace(as.character(x), is.na(x), "")) else as.double(x)
    writeBin(values, path("in", j - 1L))
  }
  status <- system2(python, shQuote(c(test_path("fixtures", "score-onnx.py"), folder)))
  stopifnot(status == 0L)
  n <- nrow(rows)
  if (is.null(fit$classes)) {
    return(list(readBin(path("out0"), "double", n)))
  }
  prob <- matrix(readBin(path("out1"), "double", n * length(fit$classes)), n)
  c(list(`Encoding<-`(readBin(path("out0"), "character", n), "UTF-8")), matrix_columns(prob))
}

# The engines that the option `arboleda.test_exporters` names; by default, both.
exporters <- function() {
  list(sql = sql_predictions, onnx = onnx_predictions)[
    getOption("arboleda.test_exporters", c("sql", "onnx"))
  ]
}

# Each prediction is within 1e-9 of predict()'s, relatively if it is large, and each class is its.
expect_exported <- function(fit, rows, score) {
  rows <- rows[setdiff(names(rows), response_columns(fit$schema))]
  expected <- unname(new_columns(suppressWarnings(augment(fit, rows)), rows))
  if (is.null(fit$classes)) {
    expect_identical(expected[[1L]], unname(suppressWarnings(predict(fit, rows))))
  }
  found <- score(fit, rows)
  expect_length(found, length(expected))
  if (!is.null(fit$classes)) {
    expect_identical(found[[1L]], expected[[1L]])
    found <- found[-1L]
    expected <- expected[-1L]
  }
  found <- unlist(found)
  expected <- unlist(expected)
  expect_identical(is.na(found), is.na(expected))
  expect_lt(max(abs(found - expected) / pmax(abs(expected), 1), na.rm = TRUE), 1e-9)
}

# Firms with every kind of column, some of each missing, and several responses.
export_firms <- function(n = 300L) {
  seeded({
    firms <- data.frame(
      a = rnorm(n), b = rexp(n), k = rpois(n, 3), flag = runif(n) < 0.4,
      sector = sample(c("agri", "build", "it's", "a\\b", "Caf\u00e9 bar"), n, TRUE),
      region = factor(sample(sprintf("r%02d", 1:14), n, TRUE), sprintf("r%02d", 1:15)),
      grade = ordered(sample(c("low", "mid", "high"), n, TRUE), c("low", "mid", "high")),
      day = as.Date("2020-01-01") + sample(60L, n, TRUE),
      time = as.POSIXct("2021-03-01", "UTC") + 1800 * sample(90L, n, TRUE),
      wait = as.difftime(round(runif(n, 0, 40)), units = "hours")
    )
    signal <- with(firms, {
      a + flag + (sector == "build") + 2 * (as.integer(region) %% 3 == 0) + (grade == "high") +
        as.double(day - min(day)) / 40 + as.double(time - min(time), "days") - log(b) / 2
    })
    firms$b <- firms$b + pmax(firms$a, 0)
    firms$a[1:3] <- c(Inf, -Inf, Inf)
    firms[] <- lapply(firms, function(x) replace(x, sample(n, n / 15), NA))
    noisy <- signal + rnorm(n, sd = 0.7)
    years <- runif(n, 0.5, 2)
    list(
      x = firms, number = noisy, weights = sample(c(1, 2.5, 7), n, TRUE),
      years = years, events = rpois(n, years * exp(signal / 3 - 1)),
      pair = factor(ifelse(noisy > quantile(noisy, 0.75), "failed", "it's sound")),
      many = cut(noisy, quantile(noisy, c(0, 0.5, 0.7, 0.9, 1)), c("w", "x", "y", "z"), TRUE)
    )
  })
}

# A number and the doubles on either side of it.
with_neighbours <- function(x) {
  x <- x[is.finite(x) & x != 0]
  spacing <- function(x) 2^(floor(log2(abs(x))) - 52)
  c(x, x + spacing(x), x - spacing(x * (1 - 2^-53)))
}

# The rows of `x`; and mixtures of them with the model's cuts, extremes, gaps and unseen levels.
hard_rows <- function(fit, x, n = 400L) {
  splits <- if (inherits(fit, "arboleda_cart")) fit$splits else get_tree(fit, 1L)$splits
  seeded(rbind(x, list2DF(Map(function(column, name) {
    cuts <- if (is.null(splits)) 0 else unname(splits[rownames(splits) == name, "index"])
    cuts <- cuts[abs(cuts) < 1e300]
    odd <- switch(class(column)[1L],
      numeric = c(with_neighbours(cuts), Inf, -Inf, NaN, 0),
      character = c("mining", "BUILD", " agri ", "CAF\u00c9 BAR", "Caf\u00e9 Bar ", "cafe-bar"),
      factor = levels(column),
      Date = .Date(floor(cuts)),
      POSIXct = .POSIXct(cuts[cuts == round(cuts)], "UTC"),
      # A database's interval holds only whole microseconds.
      difftime = as.difftime(round(2 * cuts) / 2, units = units(column))
    )
    mixed <- sample(column, n, TRUE)
    if (length(odd) > 0L) {
      mixed[sample(n, n / 2)] <- odd[sample(length(odd), n / 2, TRUE)]
    }
    replace(mixed, sample(n, n / 4), NA)
  }, x, names(x)))))
}
