test_that("every kind of explanation is drawn, without touching the generator", {
  d <- explain_data()
  d$x$`año 2024` <- as.Date("2024-01-01") + seq_len(150L)
  for (y in d[c("number", "two", "three")]) {
    explained <- shap(random_forest(d$x, y, ntree = 5L), d$x)
    seed <- .Random.seed
    expect_draws(plot(explained, main = "All"))
    expect_draws(plot(explained, n = 1L, class = explained$classes[1L]))
    expect_draws(plot(explained, row = "7", n = 3L))
    expect_identical(.Random.seed, seed)
  }
  expect_draws(plot(shap(random_forest(d$x, rep(1, 150L), ntree = 2L), d$x)))
  expect_refusal(plot(explained, row = 151L), "from 1 to 150")
  expect_refusal(plot(explained, class = "top"), "among")
})

test_that("a swarm piles equal values on both sides of its line", {
  expect_equal(swarm_offsets(c(0, 0, 0, 5), 1), c(0, 1, -1, 0) / 3)
})
