# The response is noise, so any figure better than chance has leaked through a copy.

withr::local_seed(1L)
noise <- data.frame(a = rnorm(600L), b = rnorm(600L), y = gl(2L, 1L, labels = c("No", "Yes")))
noise$y[151:600] <- "No"
rare <- which(noise$y == "Yes")

# Rows in any order, with nothing in their names to tell where they came from.
shuffled <- function(data, rows) `rownames<-`(data[sample(rows), ], NULL)

copied <- list(
  "three of each row" = shuffled(noise, rep(1:600, 3L)),
  "up-sampling by hand" = shuffled(noise, c(1:600, sample(rare, 450L, TRUE))),
  "half of the rows twice" = shuffled(noise, c(1:600, 1:300)),
  "a bootstrap sample" = shuffled(noise, sample(600L, 1200L, TRUE))
)

# Whether all the rows that have one value of `a` have one value of `by`.
are_together <- function(data, by) all(by == by[match(data$a, data$a)])

test_each(copied, "no bag, fold or part divides the copies", function(data) {
  for (learn in list(random_forest, bagging)) {
    fit <- learn(y ~ ., data, 30L, keep.inbag = TRUE)
    expect_true(all(apply(fit$inbag, 2L, are_together, data = data)))
    expect_lt(assess(fit)$estimate[1L], 0.65)
  }
  boosted <- adaboost(y ~ ., data, 10L, maxdepth = 10L, balance = "up")
  expect_lt(assess(boosted)$estimate[1L], 0.65)
  expect_gt(min(cart(y ~ ., data, cp = 0, minsplit = 2L)$cptable[, "xerror"]), 0.75)
  for (folds in list(3L, rep_len(1:3, nrow(data)))) {
    expect_true(are_together(data, cross_validate(y ~ ., data, cart, folds, xval = 0L)$folds))
  }
  parts <- split_data(data, strata = y)
  expect_length(intersect(parts$train$a, parts$test$a), 0L)
})

test_that("copies with a numeric response, missing values or weights are found too", {
  rows <- transform(noise, y = rnorm(600L), b = replace(b, 1:200, NA))
  data <- shuffled(rows, rep(1:600, 2L))
  expect_lt(random_forest(y ~ ., data, 40L)$rsq[40L], 0.05)
  expect_lt(bagging(y ~ ., data, 40L, weights = runif(1200L))$rsq[40L], 0.05)
  expect_gt(min(cart(y ~ ., data, cp = 0, minsplit = 2L)$cptable[, "xerror"]), 0.9)
})

test_that("rows of a few categories coincide by chance, and are drawn one by one", {
  titanic <- as.data.frame(Titanic)
  people <- shuffled(titanic[1:4], rep(seq_len(nrow(titanic)), titanic$Freq))
  expect_null(random_forest(Survived ~ ., people, 1L)$sampling$groups)
  expect_identical(nrow(split_data(people, c(a = 2000, b = 201))$b), 201L)
  skip_if_not_installed("rpart")
  expect_equal(
    seeded(cart(Survived ~ ., people))$cptable, seeded(rpart::rpart(Survived ~ ., people))$cptable
  )
})

test_that("a rare class whose real rows coincide is learnt, and never refused", {
  data <- data.frame(amount = round(100 * rexp(2000L), 2L), hour = sample(24L, 2000L, TRUE))
  data[1:60, ] <- list(sample(c(1, 9.99, 50), 60L, TRUE), sample(2:4, 60L, TRUE))
  data$y <- rep(c("Yes", "No"), c(60L, 1940L))
  for (learn in ensembles) {
    fit <- learn(y ~ ., data, 30L, balance = "down")
    expect_gt(auroc(data$y, risk_of(fit, data), "Yes"), 0.95)
  }
  expect_named(split_data(data, strata = y), c("train", "test"))
  expect_gt(glance(cross_validate(y ~ ., data, bagging, 3L, ntree = 20L))$auc, 0.6)
})

test_that("a few rows that were copied many times are found, with or without strata", {
  data <- shuffled(noise, c(1:600, rep(rare[1:10], 30L)))
  expect_true(are_together(data, random_forest(y ~ ., data, 1L, keep.inbag = TRUE)$inbag[, 1L]))
  for (data in list(data, copied[["up-sampling by hand"]])) {
    parts <- split_data(data)
    expect_length(intersect(parts$train$a, parts$test$a), 0L)
  }
})

test_that("up-sampling by hand is found among categories, where real rows coincide too", {
  rows <- data.frame(replicate(4L, sample(letters[1:5], 600L, TRUE)), y = noise$y)
  data <- shuffled(rows, c(1:600, sample(rare, 450L, TRUE)))
  expect_lt(abs(assess(random_forest(y ~ ., data, 50L))$estimate[1L] - 0.5), 0.13)
})

test_that("a key that was added after the copying does not part the copies", {
  data <- copied[["three of each row"]]
  for (key in list(1:1800, sprintf("R%04d", 1:1800))) {
    expect_lt(assess(bagging(y ~ ., cbind(data, key), 30L))$estimate[1L], 0.65)
    parts <- split_data(cbind(data, key))
    expect_length(intersect(parts$train$a, parts$test$a), 0L)
  }
})

test_that("folds that are given to cart() keep together rows that are all copies", {
  data <- copied[["three of each row"]]
  fit <- cart(y ~ ., data, cp = 0, minsplit = 2L, xval = rep(1:4, 450L))
  expect_gt(min(fit$cptable[, "xerror"]), 0.75)
})

test_that("answers that go together, and idle accounts, are not taken for copies", {
  side <- rep(0:1, 250L)
  answers <- data.frame(replicate(16L, xor(side, runif(500L) < 0.12)), y = factor(side))
  expect_gt(sum(duplicated(answers)), 100L)
  expect_null(random_forest(y ~ ., answers, 1L)$sampling$groups)
  is_idle <- rep(c(TRUE, FALSE, FALSE), 300L)
  accounts <- data.frame(matrix(rexp(4500L), 900L) * !is_idle, region = gl(5L, 180L))
  accounts$y <- accounts$X1 > 1
  expect_null(random_forest(y ~ ., accounts, 1L)$sampling$groups)
})

test_that("a lone factor that gives the response is a rule, and its rows no copies", {
  data <- data.frame(code = gl(60L, 8L), y = gl(3L, 8L, 480L))
  expect_gt(glance(cross_validate(y ~ ., data, cart, 4L))$accuracy, 0.95)
})

test_that("the search for copies does not overflow in large cells", {
  d <- data.frame(loan = rep(1:2, each = 50000L), loss = rep(c(2, 30), each = 50000L))
  expect_identical(cart(loss ~ loan, d, xval = 0)$frame$n, c(100000L, 50000L, 50000L))
})

test_that("row numbers do not part the copies once the rows are shuffled", {
  data <- shuffled(cbind(shuffled(noise, rep(1:600, 2L)), key = 1:1200), 1:1200)
  expect_lt(assess(bagging(y ~ ., data, 30L))$estimate[1L], 0.65)
  parts <- split_data(data)
  expect_length(intersect(parts$train$a, parts$test$a), 0L)
})

test_that("copies are found in a lone number, but not where it is rounded and gives the class", {
  for (data in copied) {
    expect_true(are_together(data, bagging(y ~ a, data, 1L, keep.inbag = TRUE)$inbag[, 1L]))
  }
  rounded <- data.frame(a = round(noise$a, 2L), y = noise$a > 0.005)
  expect_null(bagging(y ~ a, rounded, 1L)$sampling$groups)
})

test_that("real data with a few copies keep rpart's folds and the user's", {
  skip_if_not_installed("rpart")
  data <- shuffled(transform(noise, y = a + rnorm(600L)), c(1:600, 1:40))
  table_of <- function(learn) seeded(learn(y ~ ., data))$cptable
  expect_equal(table_of(cart), table_of(rpart::rpart))
  folds <- rep_len(1:3, nrow(data))
  expect_equal(drop(cross_validate(y ~ ., data, cart, folds)$folds), folds)
  counts <- subset(as.data.frame(Titanic), Freq > 0)
  errors_of <- function(learn) {
    learn(Survived ~ Class + Sex, counts, weights = Freq, xval = rep(1:4, 6L))$cptable[, "xerror"]
  }
  expect_equal(errors_of(cart), errors_of(rpart::rpart))
})

test_that("given folds keep a rare class's copies together", {
  data <- shuffled(noise, c(1:600, rare))
  folds <- cross_validate(y ~ ., data, cart, rep_len(1:3, nrow(data)))$folds
  expect_true(are_together(data, folds))
})
