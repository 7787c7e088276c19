test_that("the line is glm's, even for a very rare class or bunched scores", {
  set.seed(1)
  for (intercept in c(0, -12)) {
    x <- rnorm(100)
    hits <- rbinom(100, 1e4, plogis(intercept + 3 * x))
    expected <- unname(coef(glm(cbind(hits, 1e4 - hits) ~ x, binomial)))
    expect_equal(unname(fit_rising_line(x, hits, rep(1e4, 100))[1:2]), expected, tolerance = 1e-4)
    bunched <- fit_rising_line(5 + x / 1e6, hits, rep(1e4, 100))
    expect_equal(bunched[["slope"]], expected[2] * 1e6, tolerance = 1e-4)
    expect_identical(fit_rising_line(-x, hits, rep(1e4, 100))[["slope"]], 0)
  }
})
