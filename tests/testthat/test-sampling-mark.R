test_that("a sampler's result is still known after base R has reshaped it", {
  withr::local_seed(1)
  original <- droplevels(iris[1:60, ])
  balanced <- smote(Species ~ ., original)
  plain <- data.frame(as.list(balanced))
  factor <- 2
  reshapings <- list(
    function(d) d[-1],
    function(d) d[seq(1, 100, 2), c(2, 3, 5)],
    function(d) subset(d, Sepal.Width > factor, -Petal.Width),
    function(d) transform(d, wide = Sepal.Width * factor),
    function(d) cbind(number = seq_len(nrow(d)), d),
    function(d) merge(d, data.frame(Species = levels(d$Species), code = 1:2))
  )
  for (reshape in reshapings) {
    expect_equal(reshape(balanced), reshape(plain), ignore_attr = TRUE)
    expect_identical(random_forest(Species ~ ., reshape(balanced), ntree = 2)$resampled, "smote")
    expect_null(random_forest(Species ~ ., reshape(plain), ntree = 2)$resampled)
  }
  for (x in list(balanced[, 1:4], as.matrix(balanced[1:4]))) {
    expect_identical(random_forest(x, balanced$Species, ntree = 2)$resampled, "smote")
  }
  expect_identical(balanced[, 1], plain[, 1])
  expect_identical(subset(balanced, !is_synthetic(balanced)), original)
  expect_identical(is_synthetic(subset(balanced, TRUE, 1:4)), is_synthetic(balanced))
})
