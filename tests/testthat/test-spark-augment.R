withr::local_seed(1)
loans <- known_loans(300)
loans$years <- runif(300, 0.5, 3)
loans$claims <- rpois(300, loans$years * exp(loans$debt / 2))

# What a worker answers for some rows, as a matrix of text whose first column is their ids.
scored_by_worker <- function(fit, rows) {
  columns <- scored_columns(fit, spark_columns_of(rows))
  chunk <- chunk_of(rows[c(columns$name, "id")], 0L)
  lines <- strsplit(score_chunks(chunk, slim(fit), columns, list()), ";")[[1L]]
  do.call(rbind, strsplit(lines, ","))
}

test_that("a worker gives what augment() adds, for every kind of model", {
  skip_if_not_installed("survival")
  models <- list(
    cart(failed ~ cash + debt + sector, loans),
    cart(claims ~ debt + offset(log(years)), loans, method = "poisson"),
    cart(cbind(years, claims) ~ debt, loans),
    random_forest(cbind(years, claims) ~ debt, loans, ntree = 5),
    random_forest(survival::Surv(years, claims > 0) ~ debt + town, loans, ntree = 5),
    gradient_boost(claims ~ debt + offset(log(years)), loans, ntree = 5, objective = "poisson"),
    random_forest(risk ~ debt + town, loans, ntree = 5, quantreg = TRUE),
    bagging(failed ~ debt + town, loans, ntree = 20, balance = "down"),
    adaboost(failed ~ poly(debt, 2), loans, ntree = 5),
    gradient_boost(failed ~ debt + town, loans, ntree = 5)
  )
  for (fit in models) {
    expected <- augment(fit, loans)[-seq_along(loans)]
    found <- scored_by_worker(fit, loans)
    expect_identical(found[, 1L], loans$id)
    expect_equal(as.double(found[, -1L]), c(data.matrix(expected)), tolerance = 1e-14)
    columns <- scored_columns(fit, spark_columns_of(loans))
    empty <- added_columns(fit, no_rows(columns), list())
    expect_identical(as.list(empty), as.list(expected[0L, , drop = FALSE]))
  }
})

test_that("a table without a predictor or an offset is refused by name", {
  fit <- cart(claims ~ debt + offset(log(years)), loans, method = "poisson")
  expect_refusal(scored_columns(fit, spark_columns_of(loans["years"])), "debt")
  expect_refusal(scored_columns(fit, spark_columns_of(loans["debt"])), "years")
})
