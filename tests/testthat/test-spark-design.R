withr::local_seed(1)
loans <- known_loans(600)

test_that("blocks get only the columns that the formula and the arguments name", {
  plan <- plan_without_spark(failed ~ . - risk, loans, 2, by_row = list(weights = "cash"))
  expect_identical(plan$predictors, c("debt", "town", "sector"))
  expect_identical(plan$columns$name, c("debt", "town", "sector", "failed", "cash"))
  expect_identical(plan$left_out, "id")
  expect_identical(plan$levels$failed, c("no", "yes"))
  expect_identical(plan_without_spark(failed ~ id, loans, 2)$predictors, "id")
})

test_that("factor() gives a column the levels of the whole table", {
  loans$failed <- as.integer(loans$failed == "yes")
  loans$grade <- c(1e5, rep_len(c(2, 10), 599))
  fit <- fit_without_spark(factor(failed) ~ debt + factor(grade), loans, 3)
  expect_identical(fit$classes, c("0", "1"))
  expect_identical(fit$schema$levels[[2L]], c("2", "10", "1e+05"))
  expect_silent(assess(fit, loans))
})

test_that("terms are computed on the workers, unless they are learnt from the rows", {
  shift <- 2
  halve <- function(x) (x + shift) / 2
  fit <- fit_without_spark(I(100 * risk) ~ halve(debt) + town, loans, 2)
  expect_identical(fit$schema$names, c("town", "halve(debt)"))
  expect_gt(cor(predict(fit, loans), loans$risk), 0.9)
  expect_refusal(fit_without_spark(risk ~ scale(debt), loans, 2), "differs from block to block")
  expect_s3_class(fit_without_spark(risk ~ scale(debt), loans, 1), "arboleda_forest")
})

test_that("a copy of the response is left out, as in any fit", {
  loans$status <- ifelse(loans$failed == "yes", "closed", "open")
  fit <- fit_without_spark(failed ~ . - risk, loans, 2)
  expect_identical(fit$schema$left_out, c("id", "status"))
})

test_that("a formula that cannot be fitted is refused before any rows are dealt", {
  refuses <- function(formula, pattern) {
    expect_refusal(plan_without_spark(formula, loans, 2), pattern)
  }
  loans$amount <- sprintf("%.1f", 10 * loans$debt)
  refuses(~debt, "needs a response")
  refuses(failed ~ dept, "dept")
  refuses(failed ~ . - dept, "dept")
  refuses(fail ~ debt, "fail")
  refuses(failed ~ amount, "amount.*numbers as text")
  expect_refusal(plan_without_spark(failed ~ ., loans[c("failed", "id")], 2), "identifier")
  expect_refusal(
    spark_levels(
      list(label = c("a", "b"), count = c(50, 90), is_sample = TRUE),
      list(name = "town", kind = "text"), list(plain = "town")
    ),
    "town.*over 50000 categories"
  )
})

test_that("counts and survival times are refused, and a computed response is not", {
  check <- function(left) check_spark_response(left, globalenv(), spark_columns_of(loans))
  expect_null(check(quote(log(risk))))
  expect_refusal(check(quote(cbind(risk, debt))), "classes or numbers, not")
  skip_if_not_installed("survival")
  expect_refusal(check(quote(survival::Surv(risk, debt > 0))), "classes or numbers, not")
})
