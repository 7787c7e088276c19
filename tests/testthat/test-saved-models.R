# The fixtures come from tools/fixtures.R, and stand for models that users have saved. If a test
# here fails, mend the package, never the fixture.

for (format in seq_len(model_format)) {
  fixture <- readRDS(test_path("fixtures", sprintf("format-%d.rds", format)))
  test_each(fixture$saved, paste("predicts as it did in format", format), function(saved) {
    for (type in names(saved$predictions)) {
      predicted <- predict(saved$model, fixture$newdata, type = type)
      expect_equal(unname(predicted), unname(saved$predictions[[type]]), tolerance = 1e-12)
      expect_identical(colnames(predicted), colnames(saved$predictions[[type]]))
    }
    if (!is.null(saved$curves)) {
      expect_equal(predict(saved$model, fixture$newdata, "survival", times = 1:2), saved$curves)
    }
    if (!is.null(saved$intervals)) {
      expect_equal(predict(saved$model, fixture$newdata, interval = "prediction"), saved$intervals)
    }
    expect_output(print(saved$model))
  })
}

for (path in list.files(test_path("fixtures"), "-uses[.]rds$", full.names = TRUE)) {
  uses <- readRDS(path)
  of_file <- function(promise) paste0(promise, " (", basename(path), ")")

  test_each(uses$ensembles, of_file("has the same out-of-bag proximities"), function(saved) {
    expect_equal(proximity(saved$model, uses$data, oob.prox = TRUE), saved$proximity)
  })

  test_each(uses$ensembles, of_file("grows on its own data, with the same bags"), function(saved) {
    grown <- grow(saved$model, uses$data, 6L)
    expect_identical(grown$oob.times, saved$oob_times)
    leaves <- predict(saved$model, uses$newdata, "leaf")
    expect_identical(predict(grown, uses$newdata, "leaf", ntree = saved$model$ntree), leaves)
    expect_refusal(grow(saved$model, transform(uses$data, cash = rev(cash)), 6L), "fitted")
  })

  models <- c(uses$ensembles, list(tree = uses$tree))
  test_each(models, of_file("predicts as it did, with any functions it holds"), function(saved) {
    expect_equal(unname(predict(saved$model, uses$newdata)), unname(saved$predictions))
  })
}
