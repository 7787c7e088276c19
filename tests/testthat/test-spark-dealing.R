test_that("the table's size sets the blocks, in which slots and hands are nested", {
  expect_identical(plan_deal(NULL, 1000, 21, 500)$n_blocks, 1L)
  expect_identical(plan_deal(NULL, 1e7, 2, 500)$n_blocks, 5L)
  deal <- plan_deal(NULL, 1e9, 21, 2000)
  expect_lte(8 * 21 * 1e9 / deal$n_blocks, 2^27)
  for (deal in list(deal, plan_deal(3, 1e6, 21, 10))) {
    expect_identical(c(deal$n_slots %% deal$n_hands, deal$n_hands %% deal$n_blocks), c(0L, 0L))
  }
})

test_that("blocks that cannot work are refused", {
  expect_refusal(plan_deal(NULL, 0, 2, 10), "no rows")
  expect_refusal(plan_deal(1.5, 100, 2, 10), "blocks")
  expect_refusal(plan_deal(11, 100, 2, 10), "11 blocks needs a tree")
  expect_refusal(plan_deal(100, 1e9, 21, 500), "at least 157")
})
