# What only databases ask. test-export-plan.R has the predictions of each kind of model.

firms <- export_firms()
forest <- seeded(random_forest(firms$x, firms$pair, ntree = 5))

local_table <- function(rows, env = parent.frame()) {
  skip_if_not_installed("dbplyr", "2.5.0")
  con <- local_database(env)
  write_rows(con, cbind(id = seq_len(nrow(rows)), rows))
  dplyr::tbl(con, "given")
}

in_order <- function(table) as.data.frame(dplyr::arrange(dplyr::collect(table), id))

test_that("default ensembles run in a database", {
  for (learner in list(random_forest, adaboost, gradient_boost)) {
    fit <- seeded(learner(firms$x, firms$pair))
    expect_exported(fit, firms$x[1:50, ], sql_predictions)
  }
})

test_that("augment() gives a lazy table with the columns that a data frame would get", {
  rows <- cbind(firms$x, y = firms$number, years = firms$years, events = firms$events)
  table <- local_table(rows)
  tree <- cart(log(y + 20) ~ ., rows)
  fits <- seeded(list(
    forest, tree, bagging(y ~ ., rows, ntree = 3), cart(cbind(years / 2, events) ~ ., rows),
    cart(events ~ . + offset(log(years)), rows, method = "poisson")
  ))
  for (fit in fits) {
    scored <- augment(fit, table)
    expect_s3_class(scored, "tbl_lazy")
    expected <- augment(fit, cbind(id = seq_len(nrow(rows)), rows))
    found <- in_order(scored)
    expect_named(found, names(expected))
    expect_equal(new_columns(found, table), new_columns(expected, table), tolerance = 1e-9)
  }
  expect_true(".resid" %in% colnames(augment(tree, table)))
  expect_false(".resid" %in% colnames(augment(tree, dplyr::select(table, -y))))
  expect_refusal(augment(forest, data = table), "give it as `newdata`")
})

test_that("a survival model gives a table its risk, and no residual", {
  skip_if_not_installed("survival")
  rows <- cbind(firms$x, years = firms$years, ended = firms$events > 0)
  fit <- seeded(bagging(survival::Surv(years, ended) ~ ., rows, ntree = 3))
  found <- in_order(augment(fit, local_table(rows)))
  expect_named(found, c("id", names(rows), ".pred"))
  expect_equal(found$.pred, unname(predict(fit, rows, type = "risk")), tolerance = 1e-9)
})

test_that("verbs go before and after augment(), and a second model replaces the first's columns", {
  table <- local_table(firms$x)
  other <- seeded(adaboost(firms$x, firms$pair, ntree = 3))
  scored <- augment(other, augment(forest, dplyr::group_by(dplyr::filter(table, id > 100), flag)))
  expect_identical(dplyr::group_vars(scored), "flag")
  found <- in_order(dplyr::filter(scored, .pred_failed > 0.2))
  expected <- unname(predict(other, firms$x, type = "prob")[-(1:100), "failed"])
  expect_equal(found$.pred_failed, expected[expected > 0.2])
  expect_length(found, ncol(firms$x) + 4L)
  expect_identical(nrow(dplyr::collect(augment(forest, dplyr::filter(table, id < 0)))), 0L)
})

test_that("levels match columns of numbers and of flags, as in predict()", {
  data <- seeded(data.frame(n = sample(c(4, 6, 1e5), 90, TRUE), flag = runif(90) < 0.5))
  y <- log(data$n) + data$flag
  fit <- cart(y ~ ., data.frame(lapply(data, factor), y), cp = 0)
  expect_length(unique(predict(fit, data)), 6L)
  expect_exported(fit, data, sql_predictions)
  expect_exported(fit, transform(data, n = as.integer(n)), sql_predictions)
})

test_that("columns of other types give the numbers that R would read from them", {
  con <- local_database()
  DBI::dbExecute(con, "DROP TABLE IF EXISTS typed")
  types <- "(small REAL, exact DECIMAL(9, 2), day DATE, stamp TIMESTAMP)"
  DBI::dbExecute(con, paste("CREATE TABLE typed", types))
  DBI::dbExecute(con, "INSERT INTO typed VALUES (0.2, 0.15, '2020-01-03', '2020-01-03 00:00:00.5')")
  read <- DBI::dbGetQuery(con, "SELECT small FROM typed")$small
  values <- list(
    small = read, exact = 0.15, day = as.Date("2020-01-03"),
    stamp = as.POSIXct("2020-01-03", "UTC") + 0.5
  )
  for (name in names(values)) {
    step <- if (is.numeric(values[[name]])) 1e-12 else 0.01
    data <- stats::setNames(data.frame(values[[name]] + -1:1 * step, 1:3), c(name, "y"))
    fit <- cart(y ~ ., data, minsplit = 2, cp = 0)
    pred <- DBI::dbQuoteIdentifier(con, ".pred")
    query <- paste("SELECT", pred, "FROM (", to_sql(fit, con, "typed"), ") AS q")
    expect_identical(DBI::dbGetQuery(con, query)[[1L]], 2, label = name)
  }
})

test_that("a table that does not suit the model is refused, with the cause", {
  con <- local_database()
  write_rows(con, firms$x[-1L])
  expect_refusal(to_sql(forest, con, "given"), "needs the column `a`")
  write_rows(con, transform(firms$x, a = as.character(a)))
  expect_refusal(to_sql(forest, con, "given"), "`a` must hold numbers")
  expect_refusal(to_sql(forest, con, "absent"), "could not read the table")
  expect_refusal(to_sql(forest, con, firms$x), "`table` must be one string")
  expect_refusal(to_sql(forest, "sqlite", "given"), "SQLite, PostgreSQL or DuckDB")
  expect_refusal(to_sql(lm(mpg ~ wt, mtcars), con, "given"), "must be a model")
})

test_that("names and widths past an engine's limits are refused", {
  con <- local_database()
  write_rows(con, firms$x)
  refused <- function(fit, pattern, ...) {
    dialect <- utils::modifyList(dialect_of(con), list(...))
    expect_refusal(scoring_query(fit, dialect, "given"), pattern)
  }
  refused(forest, "needs \\d+ columns at once.*leaves 5 for", max_columns = 15L)
  refused(forest, "`.pred_it's sound` is over", max_name_bytes = 14L)
  refused(forest, "up to 4 leaves", max_nesting = 2L, totals = totals_by_case)
  codes <- cart(y ~ a, data.frame(a = firms$x$a, y = factor(c("hid", "hId"))))
  refused(codes, "cannot tell apart", ignores_case = TRUE)
})
