skip_if_not_installed("rpart")

# Trees that rpart grows identically, with factors and missing values.
twins <- function(formula, data) {
  folds <- rep_len(1:5, nrow(data))
  list(
    ours = cart(formula, data, xval = folds, model = TRUE),
    theirs = rpart::rpart(formula, data, xval = folds, model = TRUE), data = data
  )
}
pairs <- list(
  twins(Kyphosis ~ ., rpart::kyphosis), twins(Species ~ ., iris), twins(Temp ~ ., airquality),
  twins(skips ~ ., rpart::solder)
)

test_that("printcp(), plotcp() and path.rpart() say what they say of rpart's tree", {
  draw_to_nowhere()
  for (pair in pairs) {
    printed <- lapply(pair[1:2], function(fit) {
      lines <- capture.output(rpart::printcp(fit))
      lines[grep("^Variables", lines):grep("^n=", lines)]
    })
    expect_identical(printed$ours, printed$theirs)
    expect_silent(rpart::plotcp(pair$ours))
    paths <- lapply(pair[1:2], rpart::path.rpart, node_numbers(pair$theirs), print.it = FALSE)
    expect_identical(paths$ours, paths$theirs)
  }
})

test_that("snip.rpart() gives a tree that predicts, prints and prunes", {
  for (pair in pairs) {
    snipped <- lapply(pair[1:2], rpart::snip.rpart, toss = 3)
    expect_s3_class(snipped$ours, "arboleda_cart")
    expect_equal(predict(snipped$ours, pair$data), predict(snipped$theirs, pair$data))
    expect_equal(predict(snipped$ours), predict(snipped$ours, pair$data), ignore_attr = TRUE)
    expect_identical(nrow(rules(snipped$ours)), n_splits(snipped$theirs) + 1L)
    expect_output(summary(snipped$ours), "Node 3: .*a leaf")
    expect_identical(n_splits(prune(snipped$ours, cp = 1)), 0L)
  }
})

test_that("rpart.plot draws the labels that it draws for rpart's tree", {
  skip_if_not_installed("rpart.plot")
  draw_to_nowhere()
  for (pair in pairs) {
    expect_silent(drawn <- lapply(pair[1:2], rpart.plot::rpart.plot))
    expect_identical(drawn$ours[c("labs", "split.labs")], drawn$theirs[c("labs", "split.labs")])
    expect_identical(rpart.plot::rpart.rules(pair$ours), rpart.plot::rpart.rules(pair$theirs))
  }
  expect_silent(rpart.plot::rpart.plot(cart(cultivar ~ ., wine)))
})

test_that("as.party() keeps the tree and its predictions", {
  skip_if_not_installed("partykit")
  for (pair in pairs) {
    party <- partykit::as.party(pair$ours)
    expect_equal(partykit::width(party), n_splits(pair$ours) + 1)
    expect_equal(predict(party), predict(pair$ours, type = "response"), ignore_attr = TRUE)
  }
  party <- partykit::as.party(cart(cultivar ~ ., wine))
  expect_equal(predict(party, wine, type = "prob"), predict(cart(cultivar ~ ., wine), wine))
})

test_that("rpart's own methods can read the object", {
  draw_to_nowhere()
  for (pair in pairs) {
    plain <- structure(pair$ours, class = "rpart")
    expect_equal(predict(plain, pair$data), predict(pair$ours, pair$data))
    expect_identical(labels(pair$ours), labels(pair$theirs))
    expect_output(print(plain), "denotes terminal node")
    expect_output(summary(plain), "Primary splits")
    plot(plain)
    expect_silent(text(plain, use.n = TRUE))
  }
})

test_that("a damaged tree is an error", {
  fit <- pairs[[4]]$ours
  damages <- list(
    list(frame = fit$frame[-2, ]), list(splits = fit$splits[-1, ]),
    list(csplit = fit$csplit[1, , drop = FALSE]),
    list(splits = `rownames<-`(fit$splits, rep("unknown", nrow(fit$splits))))
  )
  for (damage in damages) {
    expect_refusal(predict(replace(fit, names(damage), damage), rpart::solder), "damaged")
  }
  expect_refusal(print(replace(fit, "frame", damages[[1]])), "damaged")
  expect_refusal(cart(y ~ ., list2DF(list(y = 1:3, `<leaf>` = 1:3))), "marks a tree's leaves")
})

test_that("variables of equal importance come in the order of their names", {
  d <- data.frame(c = 1:40, a = 1:40, b = 1:40, y = rep(1:2, each = 20L))
  expect_named(cart(y ~ ., d, xval = 0L)$variable.importance, c("a", "b", "c"))
})

test_that("a tree finds its variables and classes in any encoding, also once saved", {
  name <- iconv("a\u00f1o", "UTF-8", "latin1")
  d <- stats::setNames(data.frame(1:40, rep(c(name, "b"), c(15L, 25L))), c(name, "y"))
  fit <- unserialize(serialize(cart(y ~ ., d, xval = 0L, positive = enc2utf8(name)), NULL))
  names(d) <- enc2utf8(names(d))
  expect_identical(as.character(predict(fit, d, type = "class")), d$y)
})

test_that("rpart's cross-validated predictions are refused, before they can crash R", {
  skip_if_not_installed("rpart")
  for (fit in list(cart(mpg ~ ., mtcars), cart(Species ~ ., iris, x = TRUE))) {
    expect_refusal(rpart::xpred.rpart(fit), "cross_validate")
    expect_refusal(rpart::xpred.rpart(rpart::prune.rpart(fit, 0.45)), "cross_validate")
    expect_identical(fit$numresp, fit[["numresp"]])
    expect_identical(fit$cptab, fit[["cptable"]])
  }
})

test_that("a wide tree gives its whole terms to those who ask, and does not store them", {
  set.seed(1)
  d <- as.data.frame(matrix(rnorm(30L * (max_spelt_terms + 2L)), 30L))
  fit <- cart(V1 ~ ., d, xval = 0L)
  expect_identical(attr(terms(fit), "factors"), attr(terms(V1 ~ ., data = d), "factors"))
  expect_length(attr(fit[["terms"]], "factors"), 0L)
  skip_if_not_installed("rpart")
  expect_equal(getS3method("predict", "rpart", envir = asNamespace("rpart"))(fit, d), predict(fit))
})
