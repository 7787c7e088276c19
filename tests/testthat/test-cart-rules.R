# The rules of these trees become R with a few substitutions.
rows_meeting <- function(rule, data) {
  rule <- gsub("(\\S+) <= (\\w+) (<=?)", "\\2 >= \\1 & \\2 \\3", gsub(" and ", " & ", rule))
  rule <- gsub(" = ", " == ", gsub(" in \\{([^}]*)\\}", " %in% c(\\1)", rule))
  which(eval(str2lang(rule), c(data, setNames(as.list(letters[1:6]), letters[1:6]))))
}

test_that("each rule picks out the rows of its leaf, and gives their prediction", {
  withr::local_seed(1)
  for (n_classes in c(0, 3)) {
    data <- setNames(mixed_data(300, n_classes), c("x1", "x2", "x3", "x4", "x5", "x6", "y"))
    fit <- cart(y ~ ., data, cp = 0.002)
    table <- rules(fit, digits = 15)
    rows <- lapply(table$rule, rows_meeting, data)
    expect_identical(rows, lapply(table$node, rows_through, fit = fit))
    expect_identical(table$n, lengths(rows))
    first <- data[vapply(rows, min, 1L), ]
    expect_equal(table$prediction, unname(predict(fit, first, type = "response")))
  }
})

test_that("a rule names each variable once", {
  table <- rules(cart(y ~ x, data.frame(x = 1:60, y = rep(c(0, 5, 1), each = 20))))
  expect_setequal(table$rule, c("x < 20.5", "20.5 <= x < 40.5", "x >= 40.5"))
  expect_identical(rules(cart(mpg ~ ., mtcars, cp = 1))$rule, "TRUE")
})

test_that("rules print as sentences, and a part of them as a table", {
  table <- rules(cart(Species ~ ., iris))
  expect_snapshot(table)
  expect_output(print(table[c("node", "n")]), "node +n")
  expect_refusal(rules(iris), "a tree")
})
