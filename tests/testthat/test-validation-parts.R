test_that("parts have exact sizes, and every stratum is spread evenly", {
  set.seed(1)
  for (shares in list(c(0.75, 0.25), rep(1 / 7, 7), c(0.6, 0.15, 0.25))) {
    worst <- replicate(100, {
      strata <- sample(4, sample(30:200, 1), TRUE, prob = c(20, 5, 2, 1))
      counts <- table(strata, factor(draw_parts(shares, strata, NULL), seq_along(shares)))
      expected <- outer(rowSums(counts), shares)
      c(max(abs(colSums(counts - expected))), max(abs(counts - expected)))
    })
    expect_lt(max(worst[1, ]), 1)
    expect_lt(max(worst[2, ]), if (length(shares) == 3) 2 else 1 + 1e-9)
  }
})

test_that("every row is as likely as any other to be held out", {
  set.seed(2)
  held <- replicate(1000, draw_parts(c(0.75, 0.25), rep(1:2, c(16, 4)), NULL) == 2)
  expect_lt(max(abs(rowMeans(held) - 0.25)), 0.06)
})

test_that("groups stay whole, while sizes and a rare class stay even", {
  set.seed(3)
  for (trial in 1:20) {
    groups <- rep(1:100, sample(8, 100, replace = TRUE))
    strata <- 1L + (groups <= 10 & !duplicated(groups))
    parts <- draw_parts(rep(0.2, 5), strata, groups)
    expect_identical(parts, parts[match(groups, groups)])
    expect_equal(tabulate(parts[strata == 2]), rep(2, 5))
    expect_lt(diff(range(tabulate(parts))), 8)
  }
  expect_equal(tabulate(draw_parts(c(0.75, 0.25), rep(1L, 200), rep(1:40, 5))), c(150, 50))
  expect_setequal(draw_parts(c(0.98, 0.01, 0.01), rep(1L, 6), rep(1:3, 2)), 1:3)
})

test_that("thousands of single rows even out a few large groups, and are dealt at random", {
  set.seed(4)
  groups <- c(1:3000, rep(3001:3010, 1:10 * 8L))
  strata <- sample(3L, length(groups), TRUE, prob = c(20, 5, 1))
  parts <- replicate(2L, draw_parts(c(0.75, 0.25), strata, groups))
  expect_lt(max(abs(tabulate(strata[parts[, 1L] == 2L]) - tabulate(strata) / 4)), 2)
  expect_lt(abs(cor(parts[1:3000, ])[1L, 2L]), 0.1)
})

test_that("folds may be drawn, left out one by one, or given", {
  folds <- function(folds, repeats = 1, groups = NULL) {
    make_folds(folds, repeats, list(strata = rep(1L, 4), groups = groups, rows = 1:4, n_rows = 4L))
  }
  expect_identical(dim(folds(2, 3)), c(4L, 3L))
  expect_identical(folds("loo"), matrix(1:4))
  expect_identical(folds("loo", groups = c(1L, 2L, 1L, 2L)), matrix(c(1L, 2L, 1L, 2L)))
  expect_identical(folds(c("b", "a", "b", "a")), matrix(c(2L, 1L, 2L, 1L)))
  expect_identical(folds(list(c(4, 2), c(1, 3))), matrix(c(2L, 1L, 2L, 1L)))
  expect_refusal(folds(5), "too few for 5")
  expect_refusal(folds(1), "from 2")
  expect_refusal(folds("loo", 2), "repeats")
  expect_refusal(folds(1:3), "each of 4 rows")
  expect_refusal(folds(rep(1, 4)), "two folds")
  expect_refusal(folds(c(1, 2, NA, 1)), "missing")
  expect_refusal(folds(list(1:3, 2:4)), "just once")
  expect_refusal(folds(c(1, 1, 2, 2), groups = c(1L, 2L, 1L, 2L)), "different folds")
})

test_that("a deal follows the shuffles that sample.int() draws", {
  set.seed(1)
  parts <- draw_parts(rep(1 / 40, 40), rep(1L, 40), NULL)
  set.seed(1)
  shuffles <- lapply(c(parts = 40, strata = 1, rows = 40), sample.int)
  expect_identical(parts, order(shuffles$parts)[shuffles$rows])
})
