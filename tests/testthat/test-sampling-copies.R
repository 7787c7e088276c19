test_that("upsample keeps every row in order, then adds copies of the minority", {
  set.seed(1)
  d <- unbalanced(no = 3000, yes = 10)
  result <- upsample(y ~ ., d)
  expect_identical(unmarked(result[seq_len(nrow(d)), ]), d)
  copies <- new_rows(result)
  sources <- match(copies$a, d$a)
  expect_equal(copies, d[sources, ], ignore_attr = TRUE)
  expect_setequal(sources, which(d$y == "yes"))
  expect_gt(chisq.test(table(sources))$p.value, 1e-4)
})

test_that("downsample keeps the minority and distinct rows of the majority, in order", {
  set.seed(2)
  d <- unbalanced(no = 50, yes = 20)
  result <- downsample(y ~ ., d)
  rows <- match(result$a, d$a)
  expect_false(is.unsorted(rows, strictly = TRUE))
  expect_identical(unmarked(result), d[rows, ])
  expect_true(all(which(d$y == "yes") %in% rows))
  expect_false(identical(result, downsample(y ~ ., d)))
})

test_that("rebalance loses no row of a class that grows, and repeats none of one that shrinks", {
  set.seed(3)
  d <- unbalanced(no = 50, yes = 20)
  result <- rebalance(y ~ ., d, N = 44)
  expect_setequal(result$a[result$y == "yes"], d$a[d$y == "yes"])
  expect_equal(anyDuplicated(result$a[result$y == "no"]), 0L)
})

test_that("a class of one row is copied, and a predictor may be named y or Class", {
  d <- data.frame(Class = 1:4, y = 4:1, group = factor(c(1, 1, 1, 2)))
  expect_equal(upsample(group ~ ., d), d[c(1:4, 4, 4), ], ignore_attr = TRUE)
})
