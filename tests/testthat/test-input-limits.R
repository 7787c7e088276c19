test_that("more than 1,000 classes are refused", {
  expect_length(levels(read_classes(paste0("firm", 1:1000), "id")), 1000L)
  for (id in list(paste0("firm", 1:1001), factor(1:1001), 1:1001)) {
    expect_refusal(read_classes(id, "id"), "`id` has 1001 classes")
  }
})

test_that("too many rows are refused before they are touched", {
  skip_if(.Machine$sizeof.pointer < 8L)
  long <- 1:2^31
  longer <- 1:2^31
  expect_refusal(read_model(longer ~ long), "the limit is 2\\^31 - 1")
})

test_that("an allocation past the limit is refused", {
  expect_silent(check_fits_in_memory(2^33, "The matrix"))
  expect_refusal(check_fits_in_memory(2^40, "The matrix"), "The matrix would take 1 TiB")
  withr::local_options(arboleda.max_bytes = 100)
  expect_refusal(check_fits_in_memory(101, "The matrix"), "arboleda.max_bytes")
  withr::local_options(arboleda.max_bytes = "much")
  expect_refusal(check_fits_in_memory(1, "The matrix"), "must be a number of bytes")
})
