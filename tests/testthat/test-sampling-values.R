every_type <- function(n = 60) {
  d <- data.frame(
    y = factor(rep(c("no", "yes"), c(n - 15, 15)), c("yes", "no")),
    `debt/equity` = rnorm(n), `2024 count` = rpois(n, 20), flag = runif(n) < 0.5,
    sector = factor(sample(c("b", "a"), n, TRUE), c("b", "unused", "a")),
    town = sample(c("Coru\u00f1a", iconv("Le\u00f3n", "UTF-8", "latin1")), n, TRUE),
    grade = ordered(sample(c("low", "mid", "top"), n, TRUE)),
    day = as.Date("2020-01-01") + sample(1000, n), whole_day = .Date(sample(1000L, n)),
    time = as.POSIXct("2020-01-01", tz = "Asia/Tokyo") + runif(n, 0, 1e6),
    wait = as.difftime(runif(n), units = "hours"),
    check.names = FALSE
  )
  d$pair <- cbind(u = sample(100L, n), v = -sample(100L, n))
  d
}

test_that("every column keeps its name, type, levels and units", {
  set.seed(1)
  d <- every_type()
  for (sampler in samplers) {
    result <- expect_silent(sampler(y ~ ., d))
    expect_identical(unmarked(result[0L, ]), d[0L, ])
    expect_false(anyNA(result))
    expect_identical(result$day, trunc(result$day))
    expect_setequal(result$town, d$town)
    expect_setequal(result$flag, c(TRUE, FALSE))
  }
})

test_that("new values of every numeric type lie within their class's range", {
  set.seed(2)
  d <- every_type()
  smoothed <- rose(y ~ ., d, N = 500, p = 1, keep_range = TRUE)
  numbers <- function(data) {
    columns <- data[c("debt/equity", "2024 count", "day", "whole_day", "time", "wait")]
    cbind(vapply(columns, as.double, double(nrow(data))), data$pair)
  }
  old <- numbers(d[d$y == "yes", ])
  for (new in list(numbers(smoothed), numbers(new_rows(smote(y ~ ., d))))) {
    for (j in seq_len(ncol(old))) {
      expect_identical(range(new[, j], old[, j]), range(old[, j]))
      expect_false(all(new[, j] %in% old[, j]))
    }
  }
})

test_that("columns outside the formula, and missing cells, come from the seed", {
  set.seed(3)
  d <- every_type()
  holed <- setdiff(names(d), c("y", "pair"))
  for (name in holed) d[[name]][sample(60, 15)] <- NA
  d$town[c(50, 55)] <- ""
  d$id <- 1:60
  d$notes <- as.list(1:60)
  for (sampler in list(smote, rose)) {
    new <- new_rows(sampler(y ~ . - id - notes, d))
    expect_equal(is.na(new[holed]), is.na(d[new$id, holed]), ignore_attr = TRUE)
    expect_identical(new$town %in% "", d$town[new$id] %in% "")
    expect_identical(new$notes, as.list(new$id))
    expect_identical(new$y, d$y[new$id])
    expect_refusal(sampler(y ~ ., d), "`notes`")
  }
})

test_that("infinities never spread, and extreme values never overflow", {
  set.seed(4)
  d <- unbalanced(no = 60, yes = 12)
  d$a[d$y == "yes"][1:3] <- c(Inf, -Inf, Inf)
  d$huge <- sample(c(-1.7e308, 1.7e308), 72, TRUE)
  d$count <- sample(c(-1L, 1L), 72, TRUE) * .Machine$integer.max
  d$constant <- 0.1
  d$empty <- NA_real_
  for (sampler in list(smote, rose)) {
    new <- new_rows(expect_silent(sampler(y ~ ., d)))
    expect_true(all(is.finite(c(new$a, new$b, new$huge, new$count))))
    expect_lt(max(abs(new$a)), 10)
    expect_identical(unique(new$constant), 0.1)
    expect_identical(unique(new$empty), NA_real_)
  }
})

test_that("a transformed term varies its own column and no other", {
  set.seed(5)
  d <- unbalanced(no = 30, yes = 10)
  d$y[1L] <- NA
  for (sampler in list(smote, rose)) {
    new <- new_rows(suppressWarnings(sampler(y ~ poly(b, 2), d)))
    expect_named(new, names(d))
    expect_identical(new$y, d$y[match(new$a, d$a)])
    expect_false(any(new$b %in% d$b))
  }
})

test_that("thousands of columns and of levels work", {
  set.seed(6)
  d <- as.data.frame(matrix(rnorm(20 * 3000), 20))
  d$code <- factor(sample(5000, 20), 1:5000)
  d$y <- rep(c("no", "yes"), c(13, 7))
  expect_equal(dim(smote(y ~ ., d)), c(26, 3002))
  expect_true(all(rose(y ~ ., d)$code %in% d$code))
})

test_that("the thread count and the vector path change nothing", {
  set.seed(7)
  d <- every_type(100)[sample(100, 6000, TRUE), ]
  for (sampler in list(smote, rose)) {
    run <- function(threads) withr::with_seed(1, sampler(y ~ ., d, threads = threads))
    expect_identical(withr::with_options(list(arboleda.baseline = TRUE), run(1)), run(3))
  }
})

test_that("flags keep their two values, and counts stay counts, however they are stored", {
  set.seed(8)
  d <- unbalanced(no = 150, yes = 40)
  pairs <- list(c(0, 1), 1:2, c(-1, 1), c(0, 100), c(0.25, 0.5))
  flags <- paste0("flag", seq_along(pairs))
  d[flags] <- lapply(pairs, function(pair) sample(c(pair, NA), 190, TRUE))
  d$count <- replace(as.double(rpois(190, 0.7)), 1:9, NA)
  d$change <- d$count - 2
  for (sampler in list(smote, rose)) {
    new <- new_rows(sampler(y ~ ., d))
    for (flag in flags) expect_setequal(new[[flag]], d[[flag]])
    expect_true(all(new$count %in% c(0:20, NA)) && all(new$change %in% c(-20:20, NA)))
    expect_lt(min(new$change, na.rm = TRUE), 0)
  }
})

test_that("classed columns get the values of plain ones, in their own class", {
  for (package in c("bit64", "haven", "units")) skip_if_not_installed(package)
  set.seed(9)
  d <- unbalanced(no = 60, yes = 20)
  d$flag <- sample(c(-1, 1, NA), 80, TRUE)
  d$count <- replace(as.double(rpois(80, 3)), 1:5, NA)
  wrappers <- list(
    bit64::as.integer64, function(x) haven::labelled(x, c(one = 1)),
    function(x) haven::labelled(as.integer(x), c(one = 1L)), function(x) units::set_units(x, "m"), I
  )
  columns <- c("flag", "count")
  for (sampler in list(smote, rose)) {
    plain <- withr::with_seed(1, sampler(y ~ ., d))
    for (wrap in wrappers) {
      classed <- replace(d, columns, lapply(d[columns], wrap))
      result <- withr::with_seed(1, sampler(y ~ ., classed))
      for (name in columns) expect_identical(result[[name]], wrap(plain[[name]]))
    }
  }
})

test_that("no new value is a code for a missing answer", {
  skip_if_not_installed("haven")
  set.seed(10)
  d <- unbalanced(no = 200, yes = 30)
  d$answer <- haven::labelled_spss(sample(c(1, 2, 4, 5), 230, TRUE), na_values = 3)
  for (sampler in list(smote, rose)) expect_false(anyNA(sampler(y ~ ., d)$answer))
})

test_that("trees that are balanced inside cut a flag only between its two values", {
  set.seed(11)
  d <- data.frame(flag = sample(c(0, 100), 300, TRUE), y = rep(c("no", "yes"), c(260, 40)))
  d$a <- rnorm(300)
  between <- data.frame(a = 0, flag = c(0, 20, 40, 60, 80, 100))
  for (balance in c("smote", "rose")) {
    fit <- random_forest(y ~ ., d, ntree = 20, balance = balance)
    leaves <- unname(predict(fit, between, type = "leaf"))
    expect_identical(leaves, leaves[c(1, 1, 1, 6, 6, 6), ])
  }
})
