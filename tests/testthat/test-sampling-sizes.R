test_that("every sampler evens out any number of classes, and keeps unused levels", {
  set.seed(1)
  d <- unbalanced(rare = 10, none = 0, common = 60, mid = 20)
  size <- c(upsample = 60L, downsample = 10L, rebalance = 30L, smote = 60L, rose = 30L)
  for (name in names(samplers)) {
    n <- size[[name]]
    sizes <- class_sizes(samplers[[name]](y ~ ., d))
    expect_identical(sizes, c(rare = n, none = 0L, common = n, mid = n))
  }
})

test_that("ratio, N and p set the sizes exactly", {
  set.seed(2)
  d <- unbalanced(no = 100, yes = 10)
  expect_equal(class_sizes(upsample(y ~ ., d, ratio = 0.29)), c(no = 100, yes = 29))
  expect_equal(class_sizes(smote(y ~ ., d, ratio = 2)), c(no = 100, yes = 200))
  expect_equal(class_sizes(downsample(y ~ ., d, ratio = 0.25)), c(no = 40, yes = 10))
  expect_equal(class_sizes(downsample(y ~ ., d, ratio = 2)), c(no = 5, yes = 10))
  expect_equal(class_sizes(rebalance(y ~ ., d, N = 50, p = 0.3)), c(no = 35, yes = 15))
  expect_equal(class_sizes(rose(y ~ ., d, N = 7, p = 1)), c(no = 0, yes = 7))
  for (sampler in samplers[c("upsample", "downsample", "smote")]) {
    expect_identical(unmarked(sampler(y ~ ., d, ratio = 0.05)), d)
  }
})

test_that("classes of equal size work", {
  set.seed(3)
  d <- unbalanced(no = 10, yes = 10)
  for (sampler in samplers) expect_equal(class_sizes(sampler(y ~ ., d)), c(no = 10, yes = 10))
  expect_equal(class_sizes(rose(y ~ ., d, p = 0.2)), c(no = 16, yes = 4))
  expect_equal(class_sizes(smote(y ~ ., d, perc.over = 100)), c(no = 20, yes = 20))
})

test_that("the response may be text, logical or numbers, and keeps its type", {
  set.seed(4)
  d <- unbalanced(no = 30, yes = 10)
  for (y in list(as.character(d$y), d$y == "yes", as.integer(d$y), as.double(d$y) - 1)) {
    d$y <- y
    for (sampler in samplers) {
      result <- sampler(y ~ ., d)
      expect_type(result$y, typeof(y))
      expect_equal(mean(result$y == y[1L]), 0.5)
    }
  }
  expect_equal(class_sizes(smote(factor(y) ~ ., d)), c(`0` = 30, `1` = 30))
  expect_equal(class_sizes(smote(y ~ ., as.matrix(d))), c(`0` = 30, `1` = 30))
})

test_that("rows without a class are kept, or left out with a warning", {
  set.seed(5)
  d <- unbalanced(no = 30, yes = 10)
  d <- rbind(data.frame(a = c(1e6, NA), y = NA, b = NA), d)
  d$y <- ifelse(is.na(d$y), c("", NA), as.character(d$y))
  for (sampler in samplers[c("upsample", "downsample", "smote")]) {
    result <- sampler(y ~ ., d)
    expect_identical(unmarked(result[1:2, ]), d[1:2, ])
    expect_lt(max(result$a[-(1:2)]), 10)
    expect_equal(sum(result$y %in% "no"), sum(result$y %in% "yes"))
  }
  for (sampler in samplers[c("rebalance", "rose")]) {
    expect_warning(result <- sampler(y ~ ., d), "Left out 2 rows", class = "arboleda_warning")
    expect_equal(class_sizes(result), c(no = 20, yes = 20))
    expect_lt(max(result$a), 10)
  }
})

test_that("bad input is an error that names its cause", {
  set.seed(6)
  d <- unbalanced(no = 30, yes = 10)
  outside <- rev(d$y)
  for (sampler in samplers) {
    refuses <- function(pattern, ...) expect_error(sampler(...), pattern, class = "arboleda_error")
    refuses("`data`", y ~ .)
    refuses("on its left", ~ a + b, d)
    refuses("on its left", outside ~ a + b, d)
    refuses("`a` must hold classes", a ~ ., d)
    refuses("only \"no\"", y ~ ., d[d$y == "no", ])
    refuses("no rows", y ~ ., d[0L, ])
    refuses("interaction", y ~ a:b, d)
    refuses("`b` holds numbers as text", y ~ ., transform(d, b = sub(".", ",", b, fixed = TRUE)))
    refuses("case or spaces", y ~ ., transform(d, y = replace(as.character(y), 1L, "Yes ")))
    refuses("no argument `sede`", y ~ ., d, sede = 1)
  }
  expect_refusal(upsample(y ~ ., d, ratio = 0), "`ratio`")
  expect_refusal(upsample(y ~ ., d, over_ratio = 1), "mean `ratio`")
  expect_refusal(rose(y ~ ., d, p = 2), "`p`")
  expect_refusal(rebalance(y ~ ., d, N = 0.5), "`N`")
})

test_that("an output too large for memory is refused", {
  set.seed(7)
  d <- unbalanced(no = 30, yes = 10)
  expect_refusal(upsample(y ~ ., d, ratio = 1e12), "limit")
  expect_refusal(smote(y ~ ., d, ratio = 1e12), "limit")
  expect_refusal(smote(y ~ ., d, perc.over = 1e300), "limit")
  expect_refusal(rebalance(y ~ ., d, N = 2e9), "limit")
  expect_refusal(rose(y ~ ., d, N = 2e9), "limit")
})
