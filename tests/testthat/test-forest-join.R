withr::local_seed(1)
firms <- seeded(firms_for_partners())
curves <- c("err.rate", "mse", "rsq")

test_that("stored totals give the figures that the data give", {
  for (fit_with in forest_variants(firms)) {
    # A forest of two trees leaves many rows never out of bag.
    fits <- seeded(lapply(c(14, 2, 9), function(ntree) fit_with(ntree = ntree)))
    joined <- do.call(c, fits)
    recomputed <- do.call(c, c(fits, list(data = firms)))
    expect_equal(but_for(joined, curves, "noise"), but_for(recomputed, curves, "noise"))
    expect_identical(joined$votes, recomputed$votes)
    for (name in intersect(curves, names(joined))) {
      curve <- as.matrix(joined[[name]])
      expect_equal(curve[c(1:13, 25), ], as.matrix(recomputed[[name]])[c(1:13, 25), ])
      expect_true(all(is.na(curve[15:24, ])))
      expect_false(anyNA(recomputed[[name]]))
    }
  }
})

test_that("a joined forest's figures are those of its trees and their bags", {
  fits <- seeded(replicate(2, bagging(mpg ~ ., mtcars, 15, keep.inbag = TRUE), simplify = FALSE))
  by_tree <- do.call(cbind, lapply(fits, function(fit) {
    predict(fit, mtcars, predict.all = TRUE)$individual
  }))
  left_out <- cbind(fits[[1]]$inbag, fits[[2]]$inbag) == 0L
  out_of_bag <- rowSums(by_tree * left_out) / rowSums(left_out)
  joined <- c(fits[[1]], fits[[2]])
  expect_equal(predict(joined, mtcars), rowMeans(by_tree))
  expect_equal(predict(joined), out_of_bag)
  expect_equal(joined$mse[30], mean((mtcars$mpg - out_of_bag)^2))
  expect_equal(joined$importance, (fits[[1]]$importance + fits[[2]]$importance) / 2)
  expect_identical(c(joined), joined)
  expect_false(anyNA(grow(joined, mtcars, 3)$mse))
})

test_that("the cut-off is learnt from all the trees, as the first forest asked", {
  withr::local_seed(1)
  a <- random_forest(failed ~ . - risk, firms, 15)
  b <- update(a)
  expect_equal(
    but_for(c(set_cutoff(a, "youden"), b), "err.rate"), but_for(set_cutoff(c(a, b)), "err.rate")
  )
  expect_warning(c(a, set_cutoff(b)), "follows the first", class = "arboleda_warning")
})

test_that("a tree cannot be joined to itself", {
  fit <- function(ntree) seeded(random_forest(failed ~ debt, firms, ntree))
  other <- seeded(random_forest(failed ~ debt, firms, 4), seed = 2)
  expect_refusal(c(fit(5), fit(8)), "5 trees in common")
  expect_refusal(c(c(fit(5), other), grow(other, firms, 2)), "4 trees")
})

test_that("forests that were not fitted alike are refused, with the difference", {
  withr::local_seed(1)
  fit <- random_forest(failed ~ . - risk, firms, 3)
  refused <- function(other, cause) expect_error(c(fit, other), cause, class = "arboleda_error")
  refused(update(fit, data = firms[-1, ]), "predictors")
  refused(update(fit, data = transform(firms, failed = rev(failed))), "response")
  refused(update(fit, weights = 1:240), "weights")
  refused(update(fit, mtry = 1), "mtry")
  refused(update(fit, nodesize = 9), "nodesize")
  refused(update(fit, maxdepth = 2), "maxdepth")
  refused(update(fit, cutoff = 0.2), "cutoff")
  refused(update(fit, sampsize = 50), "sampling")
  refused(bagging(failed ~ . - risk, firms, 3), "kind")
  refused(adaboost(failed ~ . - risk, firms, 3), "Boosting")
  refused(1, "random_forest")
})

test_that("a measure that some forests lack is dropped, unless the data are given", {
  withr::local_seed(1)
  plain <- bagging(failed ~ . - risk, firms, 10, prune = TRUE)
  rich <- update(plain, localImp = TRUE, proximity = TRUE)
  expect_warning(joined <- c(rich, plain), "permutation importance", class = "arboleda_warning")
  expect_setequal(names(joined), names(plain))
  expect_identical(colnames(importance(joined)), "MeanDecreaseGini")
  expect_warning(c(rich, update(rich)), "proximity", class = "arboleda_warning")
  expect_setequal(names(c(rich, plain, data = firms)), names(rich))
})

# Version 0.1.0 fitted these to `wine`, with 4 trees, the second with `weights = alcohol`.
earlier <- readRDS(test_path("fixtures", "wine-forests-1.rds"))

test_that("a forest of format 1 joins a new one, in either order", {
  new <- seeded(random_forest(cultivar ~ ., wine, 12L), 2L)
  expected <- (predict(earlier$plain, wine, "prob") + 3 * predict(new, wine, "prob")) / 4
  for (fits in list(list(earlier$plain, new), list(new, earlier$plain))) {
    joined <- do.call(c, fits)
    expect_equal(predict(joined, wine, "prob"), expected)
    expect_equal(joined$votes, do.call(c, c(fits, list(data = wine)))$votes)
  }
})

test_that("a weighted forest of format 1 keeps its pooling as it grows, and so joins no new one", {
  grown <- grow(earlier$weighted, wine, 6L)
  expect_equal(predict(grown, wine, "prob", ntree = 4L), predict(earlier$weighted, wine, "prob"))
  by_tree <- lapply(1:10, function(k) predict(get_tree(grown, k), wine))
  expect_equal(predict(grown, wine, "prob"), Reduce(`+`, by_tree) / 10, tolerance = 1e-6)
  new <- seeded(random_forest(cultivar ~ ., wine, 4L, weights = alcohol), 2L)
  expect_refusal(c(earlier$weighted, new), "how weighted leaves are pooled")
})
