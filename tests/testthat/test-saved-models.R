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
    expect_output(print(saved$model))
  })
}
