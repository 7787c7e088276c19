test_that("chunks give back their rows exactly", {
  rows <- data.frame(
    number = c(NA, NaN, -Inf, 5e-324, 0.1 + 0.2), text = c(NA, "", "NA", "+\u00e9,\n", "a"),
    flag = c(TRUE, NA, FALSE, TRUE, TRUE), day = .Date(c(-1, 0, NA, 20000, 1)),
    time = .POSIXct(c(0.25, NA, -1, 2e9, 0), "UTC"), long = strrep("x", c(0, 1, 2, 3, 20000))
  )
  for (kept in list(names(rows), "number", "text")) {
    part <- rows[kept]
    bytes <- c(chunk_of(part, 7L), chunk_of(part[4L, , drop = FALSE], 0L))
    found <- map_chunks(bytes, spark_columns_of(part), list)
    expect_identical(found, list(list(7L, part), list(0L, list2DF(lapply(part, `[`, 4L)))))
  }
  expect_identical(no_rows(spark_columns_of(rows)), rows[0L, ])
})

test_that("a column that is no number, category or date is refused by name", {
  columns <- spark_columns_of(list2DF(list(a = 1, tags = list(1))))
  expect_identical(columns_to_pack(columns, "a")$name, "a")
  expect_refusal(columns_to_pack(columns, c("a", "tags")), "tags.*Array")
})
