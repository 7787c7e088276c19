test_that("a prototype is the median of the purest neighbourhood", {
  withr::local_seed(1L)
  fit <- random_forest(cultivar ~ ., wine, ntree = 40L, proximity = TRUE)
  near <- unname(fit$proximity)
  members <- lapply(seq_len(nrow(wine)), function(i) {
    rows <- c(i, setdiff(order(-near[i, ]), i)[1:46])
    rows[near[i, rows] > 0 & wine$cultivar[rows] == wine$cultivar[i]]
  })
  support <- vapply(members, function(rows) 100 * length(rows) + sum(near[rows[1L], rows]), 0)
  found <- prototypes(fit, wine, oob.prox = TRUE)
  x <- wine[names(wine) != "cultivar"]
  for (class in levels(wine$cultivar)) {
    rows <- members[[which.max(support * (wine$cultivar == class))]]
    expect_identical(attr(found, "rows")[[class]], rows)
    expect_equal(unlist(found[class, ]), vapply(x[rows, ], median, 0))
  }
  expect_identical(prototypes(fit$proximity, x, wine$cultivar), found)
  expect_identical(class(found[1:2]), "data.frame")
  expect_draws(plot(found))
})

test_that("columns keep their types, and strangers are no neighbours", {
  data <- data.frame(
    count = c(1L, 2L, 50L, 7L), sector = c("b", "b", "a", NA),
    day = as.Date("2020-01-01") + c(0, 2, 90, 5), big = c(TRUE, TRUE, FALSE, FALSE)
  )
  near <- diag(4L)
  near[1:2, 1:2] <- 1
  found <- prototypes(near, data, factor(c("u", "u", "u", "w"), c("u", "v", "w")), nNbr = 4L)
  expect_identical(found[, ], data.frame(
    count = c(1.5, 7), sector = c("b", NA), day = as.Date("2020-01-01") + c(1, 5),
    big = c(TRUE, FALSE), row.names = c("u", "w")
  ))
  expect_draws(plot(found))
  expect_refusal(prototypes(near, data), "need classes")
  expect_refusal(prototypes(near, data[1:3, ], 1:4), "`data`")
})
