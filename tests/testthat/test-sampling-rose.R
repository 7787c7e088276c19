test_that("the noise is normal and independent, with the published spread", {
  set.seed(1)
  d <- cbind(unbalanced(no = 200, yes = 20, maybe = 50), id = 1:270, f = gl(2, 1, 270))
  new <- rose(y ~ . - id, d, N = 60000, hmult.majo = 0.5, hmult.mino = 2)
  expect_identical(new$f, d$f[new$id])
  for (class in levels(d$y)) {
    old <- d[d$y == class, ]
    rows <- new[new$y == class, ]
    width <- (if (class == "no") 0.5 else 2) * (4 / (4 * nrow(old)))^(1 / 6)
    noise <- function(name) (rows[[name]] - d[[name]][rows$id]) / (width * sd(old[[name]]))
    expect_equal(c(sd(noise("a")), sd(noise("b"))), c(1, 1), tolerance = 0.02)
    expect_lt(abs(cor(noise("a"), noise("b"))), 0.03)
    expect_gt(chisq.test(tabulate(match(rows$id, old$id), nrow(old)))$p.value, 1e-4)
  }
})

test_that("the normal draws are right into the tails", {
  set.seed(2)
  d <- data.frame(a = c(0, 1, 0.5, 1.5), seed = c(0, 1, 0.5, 1.5), y = c(0, 0, 1, 1))
  new <- rose(y ~ a, d, N = 1e6)
  draws <- (new$a - new$seed) / ((2 / 3)^(1 / 5) * sd(0:1))
  breaks <- c(-Inf, seq(-4, 4, 0.1), Inf)
  counts <- tabulate(findInterval(draws, breaks), length(breaks) - 1L)
  expect_gt(chisq.test(counts, p = diff(pnorm(breaks)))$p.value, 1e-4)
})

test_that("the spread is that of the package ROSE", {
  skip_if_not_installed("ROSE")
  set.seed(3)
  d <- unbalanced(no = 60, yes = 8)[c("y", "a", "b")]
  spreads <- function(data) as.matrix(aggregate(cbind(a, b) ~ y, data, sd)[-1L])
  ratios <- spreads(rose(y ~ ., d, N = 40000)) / spreads(ROSE::ROSE(y ~ ., d, N = 40000)$data)
  expect_lt(max(abs(ratios - 1)), 0.04)
})

test_that("keep_range reflects values, so none is out of range or piled on a limit", {
  set.seed(4)
  d <- unbalanced(no = 100, yes = 30)
  expect_lt(min(rose(y ~ ., d, N = 2000)$b), 0)
  new <- rose(y ~ ., d, N = 2000, keep_range = TRUE)
  expect_gt(min(new$b), min(d$b))
  expect_lt(max(new$b), max(d$b))
})

test_that("no noise gives copies, and so does a class of one row", {
  set.seed(5)
  d <- unbalanced(no = 20, yes = 1)
  expect_warning(new <- rose(y ~ ., d, hmult.majo = 0), "lone row", class = "arboleda_warning")
  expect_equal(new, d[match(new$a, d$a), ], ignore_attr = TRUE)
})

test_that("the order of the levels is kept", {
  d <- data.frame(x = 1:12, y = factor(rep(1:2, c(9, 3)), 2:1))
  expect_identical(levels(rose(y ~ x, d)$y), c("2", "1"))
})
