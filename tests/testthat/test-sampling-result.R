test_that("every result is marked, and the mark reaches a model through a choice of rows", {
  set.seed(1)
  d <- unbalanced(no = 30, yes = 10)
  read <- function(formula, data) read_training()
  for (name in names(samplers)) {
    result <- samplers[[name]](y ~ ., d)
    expect_s3_class(result, "data.frame")
    expect_identical(read(y ~ ., result[c(9, 2, nrow(result)), ])$resampled, name)
    expect_identical(is_synthetic(result), duplicated(result$a) | !result$a %in% d$a)
  }
})

test_that("set.seed() governs every sampler, whose data may be local to a function", {
  for (sampler in samplers) {
    run <- function(seed) {
      local_data <- withr::with_seed(1, unbalanced(no = 30, yes = 10))
      withr::with_seed(seed, sampler(y ~ ., local_data))
    }
    expect_identical(run(1), run(1))
    expect_false(identical(run(1), run(2)))
  }
})

test_that("is_synthetic() follows the rows that are selected", {
  set.seed(2)
  d <- unbalanced(no = 30, yes = 10)
  named <- `rownames<-`(d, paste0("firm", 1:40))
  for (data in list(d, named, d[40:2, ])) {
    for (sampler in samplers) {
      result <- sampler(y ~ ., data)
      rows <- sample(nrow(result), 15)
      expect_identical(is_synthetic(result[rows, ]), is_synthetic(result)[rows])
      expect_identical(is_synthetic(result[0L, ]), logical())
      kept <- result[!is_synthetic(result), ]
      expect_identical(data[rownames(kept), "a"], kept$a)
    }
  }
})

test_that("rows that lost their names are never guessed at", {
  set.seed(3)
  d <- unbalanced(no = 30, yes = 10)
  nameless <- `rownames<-`(smote(y ~ ., d), NULL)
  for (data in list(nameless, data.frame(nameless), upsample(y ~ ., nameless, ratio = 2))) {
    expect_refusal(is_synthetic(data), "recognised")
  }
  expect_refusal(is_synthetic(d), "sampler's result")
})

test_that("changing a result in place leaves a data table alone", {
  skip_if_not_installed("data.table")
  set.seed(6)
  d <- unbalanced(no = 10, yes = 10)
  table <- data.table::as.data.table(d)
  for (sampler in samplers) {
    result <- data.table::setDT(sampler(y ~ ., table))
    data.table::set(result, 1L, c("a", "y"), list(0, "other"))
    data.table::setnames(result, "b", "renamed")
    expect_identical(as.data.frame(table), d)
  }
})

test_that("synthetic rows stay so through a second sampler", {
  set.seed(4)
  d <- unbalanced(no = 60, yes = 10)
  result <- downsample(y ~ ., smote(y ~ ., d, ratio = 0.5))
  expect_identical(is_synthetic(result), !result$a %in% d$a)
  twice <- smote(y ~ ., smote(y ~ ., d, ratio = 0.5))
  expect_identical(is_synthetic(twice), !twice$a %in% d$a)
  expect_identical(anyDuplicated(rownames(twice)), 0L)
})

test_that("tibbles and data tables work, and are left unchanged", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  set.seed(5)
  d <- unbalanced(no = 30, yes = 10)
  for (sampler in samplers) {
    run <- function(data) withr::with_seed(1, sampler(y ~ ., data))
    table <- data.table::as.data.table(d)
    expect_identical(run(table), run(d))
    expect_identical(as.data.frame(table), d)
    result <- run(tibble::as_tibble(d))
    expect_s3_class(result, "tbl_df")
    expect_identical(result$a, run(d)$a)
    expect_identical(is_synthetic(result), is_synthetic(run(d)))
  }
})

test_that("is_synthetic() refuses an unknown argument", {
  expect_refusal(is_synthetic(upsample(Species ~ ., iris), rows = 1), "no argument `rows`")
})
