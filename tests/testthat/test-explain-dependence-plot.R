test_that("every kind of dependence is drawn", {
  d <- explain_data()
  d$x$day <- as.Date("2024-01-01") + seq_len(150L)
  d$x$many <- gl(10L, 15L)
  pairs <- list(c("a", "day"), c("s", "a"), c("o", "flag"), c("many", "b"))
  for (y in d[c("number", "three")]) {
    fit <- random_forest(d$x, y, ntree = 5L)
    for (variables in c(list("a", "s", "flag", "day"), pairs)) {
      found <- partial_dependence(fit, d$x, variables, n_points = 4L, individual = TRUE)
      expect_draws(plot(found, main = "Title"))
      expect_draws(plot(found, class = found$classes[2L], centre = TRUE))
    }
    for (a in list(1, c(2, NA, 0, Inf, 0))) {
      expect_draws(plot(partial_dependence(fit, d$x, "a", grid = a)))
      expect_draws(plot(partial_dependence(fit, d$x, c("a", "b"), grid = list(a = a))))
    }
  }
  flat <- random_forest(d$x, rep(1, 150L), ntree = 2L)
  expect_draws(plot(partial_dependence(flat, d$x, c("a", "b"))))
})
