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

test_that("the mark and the rows stay known through tibbles and dplyr", {
  skip_if_not_installed("dplyr")
  withr::local_seed(2)
  d <- transform(unbalanced(bad = 10, good = 30), g = c("p", "q"))
  verbs <- list(
    function(s) tibble::as_tibble(s)[c(60:30, 3), -3],
    function(s) dplyr::arrange(dplyr::filter(s, b > 20), b),
    function(s) dplyr::select(dplyr::mutate(s, z = b), a, y, z),
    function(s) dplyr::ungroup(dplyr::mutate(dplyr::group_by(s, g), z = mean(b))),
    function(s) dplyr::select(dplyr::filter(dplyr::group_by(s, g), b > mean(b)), g, a, y),
    function(s) dplyr::mutate(dplyr::rowwise(s), z = b),
    function(s) dplyr::bind_rows(d, s),
    function(s) within(s, z <- b),
    function(s) `$<-`(s, "z", 1),
    function(s) merge(s, data.frame(g = c("q", "p"), rate = 1:2))
  )
  for (data in list(d, tibble::as_tibble(d))) {
    balanced <- smote(y ~ ., data)
    for (verb in verbs) {
      result <- verb(balanced)
      expect_equal(as.list(result), as.list(verb(list2DF(c(balanced)))), ignore_attr = TRUE)
      expect_identical(read_mark(data.frame(result)), list(sampler = "smote", positive = "bad"))
      expect_identical(is_synthetic(result), !result$a %in% d$a)
      expect_null(sampler_of(dplyr::filter(dplyr::ungroup(result), a %in% d$a)))
    }
    joined <- dplyr::left_join(balanced, data.frame(g = c("q", "p"), rate = 1:2), by = "g")
    expect_identical(sampler_of(data.frame(joined)), "smote")
  }
})

test_that("rows that were only dropped keep the mark, and their names", {
  withr::local_seed(3)
  d <- unbalanced(bad = 10, good = 30)
  thinned <- downsample(y ~ ., d)
  expect_identical(d[rownames(thinned), "a"], thinned$a)
  results <- list(
    thinned[1:9, 1:2], transform(thinned, z = b), cbind(z = 1, thinned), as.matrix(thinned[-2]),
    merge(thinned, data.frame(y = "bad", rate = 1))
  )
  for (result in results) {
    expect_identical(read_mark(result), list(sampler = "downsample", positive = "bad"))
  }
})
