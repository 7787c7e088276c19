test_that("the table's plot shows counts and shares of the true class, and restores the margins", {
  table <- confusion(c("a", "a", "a", "a", "b"), c("a", "a", "a", "b", "b"), "b")
  text <- plotted_text({
    before <- par("mar")
    plot(table)
    expect_identical(par("mar"), before)
  })
  expect_true(all(c("3", "75.0%", "25.0%", "100.0%", "True class") %in% text))
  expect_true(all(letters %in% plotted_text(plot(confusion(letters, letters)))))
})
