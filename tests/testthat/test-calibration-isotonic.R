test_that("the blocks are those of isoreg()", {
  set.seed(1)
  for (trial in 1:10) {
    sizes <- sample(5, 40, replace = TRUE)
    hits <- rbinom(40, sizes, 1:40 / 41)
    blocks <- rising_blocks(hits, sizes)
    rates <- ave(hits, blocks, FUN = sum) / ave(sizes, blocks, FUN = sum)
    expect_equal(rep(rates, sizes), isoreg(rep(hits / sizes, sizes))$yf)
  }
})
