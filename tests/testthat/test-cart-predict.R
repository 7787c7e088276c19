test_that("the types of prediction agree with each other", {
  fit <- cart(cultivar ~ ., wine)
  rows <- wine[c(178, 1, 60), ]
  prob <- predict(fit, rows)
  expect_identical(dimnames(prob), list(rownames(rows), levels(wine$cultivar)))
  class <- predict(fit, rows, type = "class")
  expect_identical(unname(class), rows$cultivar)
  expect_identical(predict(fit, rows, type = "response"), class)
  expect_equal(predict(fit, rows, type = "vector"), c(`178` = 3, `1` = 1, `60` = 2))
  expect_equal(predict(fit, rows, type = "matrix")[, 5:7], prob, ignore_attr = TRUE)
  expect_identical(dim(predict(fit, wine[0, ])), c(0L, 3L))
  expect_identical(predict(fit, rev(rows)), prob)
})

test_that("a row is predicted alike alone, or among many on any threads", {
  withr::local_seed(1)
  data <- mixed_data(400, missing = 0.2)
  fit <- cart(y ~ ., data, cp = 0, xval = 0)
  rows <- sample(400, 20000, TRUE)
  expect_identical(unname(predict(fit, data[rows, ], threads = 2)), unname(predict(fit)[rows]))
  expect_identical(predict(fit, data[7, ]), predict(fit)[7])
})

test_that("every vector path places any number of rows as rpart does", {
  skip_if_not_installed("rpart")
  withr::local_seed(1)
  data <- mixed_data(400, missing = 0.2)
  fit <- cart(y ~ ., data, cp = 0, xval = 0)
  rpart_predict <- utils::getS3method("predict", "rpart", envir = asNamespace("rpart"))
  expected <- rpart_predict(fit, data)
  for (path in vector_paths) {
    for (n in c(1:17, 400)) {
      expect_equal(with_path(path, predict(fit, data[seq_len(n), ])), expected[seq_len(n)])
    }
  }
})

test_that("a missing value follows a surrogate, then the heavier child, or stops", {
  data <- data.frame(x = 1:30, z = c(30:2, 40), y = rep(c(0, 3), c(20, 10)))
  gaps <- data.frame(x = NA, z = c(2, NA))
  predicted <- function(use) unname(predict(cart(y ~ ., data, usesurrogate = use), gaps))
  expect_identical(lapply(0:2, predicted), list(c(1, 1), c(3, 1), c(3, 0)))
})

test_that("a new level is placed as a missing value is, with a warning", {
  fit <- cart(Sepal.Length ~ Species, iris)
  expect_warning(new <- predict(fit, data.frame(Species = "new")), class = "arboleda_warning")
  expect_identical(new, predict(fit, data.frame(Species = NA)))
})

test_that("only na.exclude pads the training rows' results", {
  expect_length(predict(cart(Ozone ~ Wind, airquality)), 116)
  fit <- cart(Ozone ~ Wind, airquality, na.action = na.exclude)
  expect_equal(unname(predict(fit) + residuals(fit)), airquality$Ozone)
})

test_that("residuals are rpart's", {
  skip_if_not_installed("rpart")
  parms <- list(loss = matrix(c(0, 3, 1, 0), 2))
  ours <- cart(Kyphosis ~ ., rpart::kyphosis, parms = parms)
  theirs <- rpart::rpart(Kyphosis ~ ., rpart::kyphosis, parms = parms)
  for (type in c("usual", "pearson", "deviance")) {
    expect_equal(residuals(ours, type), residuals(theirs, type), ignore_attr = TRUE)
  }
  expect_equal(
    residuals(cart(mpg ~ ., mtcars, y = FALSE)), residuals(rpart::rpart(mpg ~ ., mtcars))
  )
})

test_that("a request that cannot be met is named", {
  fit <- cart(mpg ~ wt, mtcars)
  expect_refusal(predict(fit, type = "prob"), "predicts a number")
  expect_refusal(predict(fit, data = mtcars), "newdata")
  expect_refusal(predict(fit, mtcars["hp"]), "wt")
  expect_refusal(predict(fit, mtcars, na.action = nrow), "na.action")
})

test_that("na.action treats the predictors of new data, as rpart's does", {
  skip_if_not_installed("rpart")
  air <- transform(airquality, Month = factor(replace(Month, 1:3, NA)), hot = Temp > 80)
  fit <- cart(Ozone ~ ., air)
  peer <- `class<-`(fit, "rpart")
  for (action in list(na.omit, na.exclude, na.pass, "na.omit")) {
    expect_equal(predict(fit, air, na.action = action), predict(peer, air, na.action = action))
  }
  expect_length(predict(fit, air, na.action = na.omit), sum(complete.cases(air[-1L])))
  expect_length(predict(fit, air[5:6, ], na.action = na.omit), 0L)
  expect_length(predict(fit, air[0L, ], na.action = na.omit), 0L)
  expect_refusal(predict(fit, air, na.action = na.fail), "missing values")
})

test_that("na.action may fill values in, and takes a matrix", {
  fit <- cart(Temp ~ Ozone + Wind, airquality)
  new <- as.matrix(airquality[c("Ozone", "Wind")])
  fill <- function(frame) replace(frame, is.na(frame), 150)
  expect_identical(predict(fit, new, na.action = fill), predict(fit, fill(new)))
  expect_identical(predict(fit, new, na.action = na.omit), predict(fit, new)[complete.cases(new)])
})

test_that("a row's leaf has the number that its rule has, and that an ensemble gives it", {
  for (fit in list(cart(Species ~ ., iris), cart(Sepal.Length ~ ., iris))) {
    leaves <- predict(fit, iris, type = "leaf")
    expect_identical(predict(fit, type = "leaf"), leaves)
    found <- rules(fit)
    expect_equal(as.vector(table(leaves)[as.character(found$node)]), found$n)
    expect_equal(found$prediction[match(leaves, found$node)],
                 unname(predict(fit, iris, "response")))
  }
  forest <- random_forest(Species ~ ., iris, ntree = 2L)
  expect_equal(predict(get_tree(forest, 2L), iris, "leaf"), predict(forest, iris, "leaf")[, 2L])
})
