# The only tests that start Spark, with one connection for fitting and scoring alike.
# Once the variable is set, a missing Spark, Java or sparklyr is a failure.
skip_if_not(nzchar(Sys.getenv("ARBOLEDA_SPARK_HOME")), "ARBOLEDA_SPARK_HOME is not set")

withr::local_seed(1)
# These jobs are too short to repay Java's optimising compiler.
spark <- local_spark(list(`sparklyr.shell.driver-java-options` = "-XX:TieredStopAtLevel=1"))
loans <- known_loans(3000)
loans$firm <- sample(500, 3000, TRUE)
loans$w <- sample(3, 3000, TRUE)
table <- sparklyr::copy_to(spark, loans, "loans", memory = FALSE)

spark_query <- function(...) sparklyr::sdf_sql(spark, paste(...))

# The views that have a name, and the number of things cached.
leftovers <- function() {
  cached <- sparklyr::invoke(sparklyr::java_context(spark), "getPersistentRDDs")
  list(sort(dplyr::src_tbls(spark)), length(cached))
}

test_that("every type of value reaches R exactly", {
  numbers <- c(5e-324, .Machine$double.xmax, -Inf, NaN, NA, rnorm(5000) * 10^runif(5000, -300, 300))
  read <- function(table) {
    table <- read_spark_table(table)
    collect_packed(table$frame, table$columns)
  }
  found <- read(sparklyr::copy_to(spark, data.frame(x = numbers), "numbers", memory = FALSE))$x
  expect_identical(sort(found), sort(numbers))
  expect_identical(c(sum(is.nan(found)), sum(is.na(found))), 1:2)

  expect_identical(
    read(spark_query(
      "SELECT float(0.5) a, 1.25 b, 9007199254740992 c, true d, NULL e, DATE '1969-12-31' f,",
      "TIMESTAMP '1970-01-01 00:00:01.25Z' g, string(NULL) h, '' i, concat('N', chr(0), 'A') j,",
      spark_text("it's ${caf\u00e9}\\"), "`k. k`"
    )),
    data.frame(
      a = 0.5, b = 1.25, c = 2^53, d = TRUE, e = NA, f = .Date(-1), g = .POSIXct(1.25, "UTC"),
      h = NA_character_, i = "", j = "NA", "k. k" = "it's ${caf\u00e9}\\", check.names = FALSE
    )
  )
})

test_that("rows are dealt evenly, equal ones too, and groups whole, a block to a partition", {
  source <- read_spark_table(table)
  deal <- function(names, together = NULL) {
    plan <- c(plan_deal(3, 3000, 2, 3), list(seed = 1L))
    plan$columns <- columns_to_pack(source$columns, names)
    chunks <- deal_chunks(source$frame, plan, together)
    chunks <- collect_frame(select_sql(chunks, "chunk", "spark_partition_id() AS partition"))
    rows <- do.call(rbind, map_chunks(unlist(chunks$chunk), plan$columns, cbind))
    expect_identical(nrow(unique(cbind(unique(rows[[1L]]) %% 3L, chunks$partition))), 3L)
    expect_length(unique(chunks$partition), 3L)
    list(block = rows[[1L]] %% 3L, value = rows[[2L]])
  }
  by_class <- base::table(deal("failed"))
  expect_equal(colSums(by_class), c(base::table(loans$failed)))
  expect_lt(max(abs(proportions(by_class, 2L) - 1 / 3)), 0.06)
  expect_true(all(colSums(base::table(deal(c("firm", "debt"), "firm")) > 0L) == 1L))
})

test_that("the same seed and rows give the same forest, however they are stored", {
  grow_on <- function(data) {
    seeded(random_forest(
      failed ~ . - risk - firm, data,
      ntree = 40, weights = w, balance = "down", blocks = 2
    ))
  }
  shuffled <- spark_query("SELECT /*+ REPARTITION(3, town) */ * FROM loans")
  before <- leftovers()
  fit <- grow_on(table)
  expect_identical(leftovers(), before)
  expect_identical(grow_on(shuffled), fit)

  expect_identical(fit$schema$names, c("debt", "cash", "town", "sector"))
  expect_identical(fit$schema$levels[[4L]], sort(unique(loans$sector)))
  expect_match(printed(fit), "3,000 rows.*identifier.*: id")
  unseen <- known_loans(3000)
  miss <- function(fit) mean(abs(predict(fit, unseen, type = "prob")[, "yes"] - unseen$risk))
  local <- random_forest(failed ~ . - risk - firm, loans, 40, weights = w, balance = "down")
  expect_lt(miss(fit), miss(local) + 0.02)
})

test_that("a small table is one block, and a worker's warning is passed on", {
  expect_warning(
    fit <- random_forest(risk ~ debt + town, table, ntree = 20, mtry = 3, groups = "firm"),
    "mtry",
    class = "arboleda_warning"
  )
  expect_identical(sort(fit$y), sort(loans$risk))
  expect_identical(max(fit$sampling$groups), length(unique(loans$firm)))
  expect_gt(fit$rsq[20L], 0.9)
})

test_that("augment() gives a lazy table with the values that a data frame gets", {
  odd <- transform(loans, failed = ifelse(failed == "yes", "isn't {paid}", "a.b\\"))
  models <- list(
    set_cutoff(random_forest(failed ~ debt + cash + town + sector, odd, ntree = 20), "youden"),
    cart(risk ~ exp(debt) + sector, loans)
  )
  twice <- spark_query("SELECT *, array(1, 2) AS tags FROM loans CROSS JOIN range(2) AS t(copy)")
  for (fit in models) {
    scored <- augment(fit, twice)
    expect_s3_class(scored, "tbl_spark")
    expected <- augment(fit, loans)
    names(expected) <- chartr("'", "_", names(expected))
    added <- setdiff(names(expected), names(loans))
    expect_identical(colnames(scored), c(colnames(twice), added))
    scored <- read_spark_table(scored)
    found <- collect_packed(scored$frame, columns_to_pack(scored$columns, c("id", added)))
    expect_identical(sort(found$id), sort(rep(loans$id, 2)))
    expect_identical(
      as.list(found[added]), lapply(expected[match(found$id, loans$id), added], as.vector)
    )
  }
  expect_identical(leftovers()[[2L]], 0L)
})

test_that("a worker's failure names its cause, and leaves nothing behind", {
  before <- leftovers()
  expect_refusal(bagging(failed ~ debt, table, weights = debt), "worker.*weights.*not negative")
  die <- function(x) quit("no", 3L)
  expect_refusal(bagging(failed ~ die(debt), table), "worker's R ended")
  expect_identical(leftovers(), before)

  scored <- augment(cart(risk ~ debt, loans), spark_query("SELECT 'high' AS debt"))
  expect_error(dplyr::collect(scored), "debt.*must.*hold.*numbers")
})

test_that("a worker without the package says so", {
  skip_if(any(dir.exists(file.path(c(.Library, .Library.site), "arboleda"))))
  withr::local_libpaths(libraries_without_arboleda(), "replace")
  expect_refusal(bagging(failed ~ debt, table), "no package called .arboleda")
})

test_that("what Spark cannot do is refused before any job", {
  expect_refusal(random_forest(failed ~ ., table, subset = debt > 0), "cannot take.*subset")
  expect_refusal(random_forest(risk ~ ., table, quantreg = TRUE), "cannot take.*quantreg")
  expect_refusal(random_forest(cbind(w, firm) ~ debt, table), "not to counts")
  expect_refusal(bagging(failed ~ ., table, block = 2), "Did you mean.*blocks")
  expect_refusal(bagging(failed ~ ., table, weights = 1 / w), "weights.*name of one of")
  expect_refusal(augment(cart(mpg ~ wt, mtcars), table), "wt")
})
