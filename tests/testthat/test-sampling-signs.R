set.seed(1)
rows <- rare_rows(400, -2.5)
copied <- subset(upsample(y ~ ., rows), TRUE)

test_that("copies are counted as duplicated() counts them", {
  values <- c(0, -0, 1, -1, 2, NA, Inf)
  x <- as.data.frame(matrix(sample(values, 3 * 900, TRUE), ncol = 3))
  y <- factor(sample(c("a", "b", "d"), 900, TRUE), letters[1:4])
  predictors <- list(values = as.list(x), n_rows = 900L, n_levels = integer(3))
  counts <- core_count_copies(predictors, y, 4L)
  times <- lapply(split(do.call(paste, x), y), table)
  expect_equal(counts$distinct, unname(lengths(times)))
  expect_equal(counts$repeated, unname(vapply(times, function(n) sum(n > 1), 0)))
})

test_that("up-sampled rows are known without their mark", {
  mild <- upsample(y ~ ., rows, ratio = 2 * sum(rows$y == "Yes") / 400)[c("a", "b", "y")]
  merged <- merge(rebalance(y ~ ., rows), data.frame(s = c("p", "q", "r"), rate = 1:3))
  for (data in lapply(list(copied, mild, merged), unmarked)) {
    expect_null(sampler_of(data))
    fit <- random_forest(y ~ ., data, ntree = 10)
    expect_output(print(fit), "repeated\\s+rows")
    expect_refusal(assess(fit), "fair test")
    expect_output(print(cart(y ~ ., data)), "xerror")
    expect_refusal(bagging(y ~ ., data, balance = "down"), "real rows")
    expect_refusal(cross_validate(y ~ ., data, cart), "exact copies")
    expect_refusal(split_data(data, strata = "y"), "exact copies")
  }
})

test_that("rows that subset repeats give no honest error, whatever the response", {
  twice <- rep(1:400, 2)
  expect_refusal(assess(random_forest(a ~ ., rows, ntree = 10, subset = twice)), "fair test")
  expect_warning(prune(cart(y ~ ., rows, subset = twice), rule = "min"), "repeated")
  expect_null(cart(y ~ ., rows, subset = 400:1)$resampled)
})

test_that("groups make copies honest", {
  shuffled <- transform(rare_rows(1500, -2), y = sample(y), id = 1:1500)
  data <- unmarked(upsample(y ~ ., shuffled))
  figures <- assess(random_forest(y ~ ., data, ntree = 40, groups = id))
  expect_lt(abs(figures$estimate[1] - 0.5), 0.08)
  expect_s3_class(cross_validate(y ~ a, data, cart, folds = 2, groups = id), "arboleda_cv")
})

test_that("real data with coinciding rows are left alone", {
  skip_if_not_installed("mlbench")
  skip_if_not_installed("kernlab")
  sets <- new.env()
  utils::data(LetterRecognition, BreastCancer, HouseVotes84, package = "mlbench", envir = sets)
  utils::data(spam, package = "kernlab", envir = sets)
  passengers <- as.data.frame(Titanic)
  is_flagged <- function(...) !is.null(cart(..., maxdepth = 1, xval = 0)$resampled)
  expect_false(is_flagged(lettr ~ ., sets$LetterRecognition))
  expect_false(is_flagged(lettr == "I" ~ . - lettr, sets$LetterRecognition))
  expect_false(is_flagged(Class ~ . - Id, sets$BreastCancer))
  expect_false(is_flagged(Class ~ ., sets$HouseVotes84))
  expect_false(is_flagged(type ~ ., sets$spam))
  expect_false(is_flagged(Survived ~ . - Freq, passengers[rep(1:32, passengers$Freq), ]))
  expect_false(is_flagged(Species ~ Petal.Width, iris))
})

test_that("rows that differ only in a column that seldom changes are no copies", {
  x <- as.data.frame(matrix(runif(4 * 100), ncol = 4))[rep(1:100, 3), ]
  x <- cbind(late = rep(c(0, 0, 1), each = 100), x, flat = 1)
  predictors <- list(values = as.list(x), n_rows = 300L, n_levels = integer(6))
  counts <- core_count_copies(predictors, rep(1L, 300), 1L)
  expect_equal(counts, list(distinct = 200L, repeated = 100L))
})
