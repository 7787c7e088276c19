test_that("new rows carry the sampler and the rarer class through base R", {
  withr::local_seed(1)
  d <- transform(unbalanced(`bad_1 (\\d)` = 10, good = 30), g = c("p", "q"))
  verbs <- list(
    data.frame, na.omit, data.matrix,
    function(s) rbind(data.frame(s[1, ]), s[-1, ]),
    function(s) rbind(first = s, second = s),
    function(s) cbind(data.frame(z = seq_len(nrow(s))), s),
    function(s) data.frame(model.matrix(y ~ . - 1, s), y = s$y),
    function(s) scale(s[c("a", "b")]),
    function(s) unsplit(split(s, s$g), s$g),
    function(s) `rownames<-`(s, paste0("firm", seq_len(nrow(s)))),
    function(s) data.frame(`rownames<-`(s, NULL))
  )
  for (name in setdiff(names(samplers), "downsample")) {
    for (verb in verbs) {
      result <- verb(samplers[[name]](y ~ ., d))
      expect_identical(sampler_of(result), name)
      expect_identical(marked_positive(read_mark(result), levels(d$y)), levels(d$y)[1L])
      expect_null(marked_positive(read_mark(result), c("no", "yes")))
    }
  }
})

test_that("the rarer class is that before the first sampler, and only of two", {
  withr::local_seed(2)
  reversed <- upsample(y ~ ., unbalanced(bad = 10, good = 30), ratio = 2)
  expect_identical(marked_positive(read_mark(rose(y ~ ., reversed)), c("bad", "good")), "bad")
  three <- data.frame(smote(y ~ ., unbalanced(a = 10, b = 20, c = 30)))
  expect_identical(sampler_of(three), "smote")
  expect_null(marked_positive(read_mark(three), c("a", "b")))
})

test_that("real rows are never taken for a sampler's", {
  withr::local_seed(3)
  d <- unbalanced(bad = 10, good = 30)
  balanced <- upsample(y ~ ., d)
  for (convert in list(identity, as.data.frame, data.frame, as.matrix)) {
    table <- convert(balanced)
    expect_null(sampler_of(table[40:1, ]))
    expect_null(sampler_of(table, rows = 1:40))
    expect_identical(sampler_of(table, rows = 1:41), "upsample")
  }
  expect_null(sampler_of(upsample(y ~ ., d, ratio = 0.1)))
  rownames(d) <- paste0(c("rose_", "arboleda_", "smote.", "arboleda_rose_x"), 1:40)
  expect_null(sampler_of(d))
  expect_identical(sampler_of(rbind(data.frame(balanced), d)), "upsample")
})

test_that("an adapter can mark rows", {
  marked <- mark_resampled(iris, "up", "setosa")
  expect_identical(read_mark(marked), list(sampler = "up", positive = "setosa"))
  expect_identical(mark_resampled(iris, NULL), iris)
})
