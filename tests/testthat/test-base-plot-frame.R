loans <- awkward_loans()
forests <- lapply(loans[-1L], function(y) {
  seeded(random_forest(loans$x, y, ntree = 25L, importance = TRUE))
})

test_that("every model's plots stay legible with long names, many classes and large amounts", {
  for (response in names(forests)) {
    fit <- forests[[response]]
    tree <- cart(y ~ ., cbind(loans$x, y = loans[[response]]))
    explained <- shap(fit, loans$x[1:20, ])
    expect_legible(plot(tree))
    expect_legible(plot(tree, "cp"))
    expect_legible(plot(fit))
    expect_legible(plot(fit, "importance"))
    expect_legible(plot(explained))
    expect_legible(plot(explained, row = 1L))
    expect_legible(plot(assess(fit), main = "Out of bag"))
    for (variables in list(1L, 3L, c(1L, 3L))) {
      found <- partial_dependence(fit, loans$x[1:10, ], names(loans$x)[variables], n_points = 4L)
      expect_legible(plot(found))
    }
  }
})

test_that("the plots of 26 classes stay legible", {
  fit <- forests$many
  expect_legible(plot(assess(fit), "confusion"))
  expect_legible(plot(assess(fit), "calibration"))
  expect_legible(plot(mds(fit, loans$x[1:100, ], cls = loans$many[1:100])))
  expect_legible(plot(outliers(fit, loans$x, loans$many), n = 1L))
  expect_legible(plot(prototypes(fit, loans$x, loans$many)))
})

test_that("each of 40 levels keeps a label of its own", {
  found <- partial_dependence(forests$rare, loans$x[1:10, ], names(loans$x)[3L])
  for (inches in list(c(7, 5), c(3.5, 2.5))) {
    labels <- grep("^Manu", text_boxes(plot(found), inches)$text, value = TRUE)
    expect_identical(sub(".* ", "", labels), sprintf("%02d", 1:40))
  }
})

test_that("a plot takes one figure of the user's layout, and leaves its settings as they were", {
  withr::local_pdf(NULL)
  par(mfrow = c(2L, 2L), mar = c(6, 6, 2, 2))
  before <- par(c("cex", "mar", "mfrow", "new"))
  plot(forests$rare, "importance")
  plot(forests$rare)
  expect_identical(par("mfg")[1:2], 1:2)
  expect_identical(par(names(before)), before)
})

test_that("what the user adds to a plot lands at its coordinates", {
  boxes <- text_boxes({
    plot(margins(forests$rare))
    graphics::text(0.5, 0.4, "mine")
  })
  centre <- function(text) with(boxes[boxes$text == text, ], c(left + right, bottom + top) / 2)
  expect_lt(max(abs(centre("mine") - c(centre("0.5")[1L], centre("0.4")[2L]))), 1.5)
})

test_that("titles and axes follow the user's arguments", {
  drawn <- plotted_text(plot(forests$rare, main = "A", sub = "B", xlab = "C", ylab = quote(D)))
  expect_true(all(c("A", "B", "C", "D") %in% drawn))
  bare <- plotted_text(plot(margins(forests$rare), axes = FALSE))
  expect_setequal(bare, c("Margin", "Share of rows at or below"))
})

test_that("plots return the figures that they draw", {
  fit <- forests$many
  explained <- shap(fit, loans$x[1:20, ])
  sizes <- plotted_data(plot(explained))
  expect_equal(sizes$shap, colMeans(abs(explained$values))[cbind(sizes$variable, sizes$class)])
  swarm <- plotted_data(plot(explained, class = fit$classes[2L]))
  columns <- match(swarm$variable, names(loans$x))
  expect_equal(swarm$shap, explained$values[cbind(swarm$row, columns, 2L)])
  reasons <- plotted_data(plot(explained, row = 3L, n = 1L))
  expect_equal(reasons$end[1L], max(explained$score[3L, ]))

  ranked <- plotted_data(plot(fit, "importance"))
  expect_equal(ranked$importance, importance(fit)[cbind(ranked$variable, ranked$measure)])
  table <- confusion(c("a", "a", "b"), c("a", "b", "b"), "b")
  cells <- plotted_data(plot(table))
  expect_equal(cells$count[cells$truth == "a" & cells$predicted == "b"], 1)
  expect_equal(cells$share, c(0.5, 0, 0.5, 1))
  roc <- plotted_data(plot(roc_analysis(c(0, 1, 0, 1), 1:4)))
  expect_equal(roc, data.frame(x = c(0, 0, 0.5, 0.5, 1), y = c(0, 0.5, 0.5, 1, 1)))
})

test_that("a partial dependence returns its grid in the order given, centred if it was drawn so", {
  fit <- seeded(random_forest(mpg ~ wt + hp + factor(am), mtcars, 5L))
  found <- partial_dependence(fit, mtcars, "wt", grid = c(4, 2, 3))
  expect_equal(plotted_data(plot(found)), as.data.frame(found))
  centred <- plotted_data(plot(found, centre = TRUE))
  expect_equal(centred$estimate, found$estimate - found$estimate[2L])
  for (variables in list(1:2, c(3L, 1L))) {
    x <- droplevels(loans$x[as.integer(loans$x[[3L]]) <= 3L, ])
    fit <- seeded(random_forest(x, x[[1L]] * as.integer(x[[3L]]), ntree = 5L))
    found <- partial_dependence(fit, x, names(x)[variables], n_points = 4L)
    expect_equal(plotted_data(plot(found)), as.data.frame(found))
  }
})

test_that("the plots of a validation report stay legible", {
  rows <- cbind(loans$x, y = loans$rare)
  fit <- seeded(gradient_boost(y ~ ., rows, ntree = 5L))
  drift <- stability(fit, rows[1:200, ], rows[201:400, ])
  costly <- list(fit, cart(y ~ ., rows))
  names(costly) <- levels(loans$many)[1:2]
  expect_legible(plot(fit))
  expect_legible(plot(gains_table(fit, rows)))
  expect_legible(plot(gains_table(fit, rows), "calibration"))
  expect_legible(plot(drift))
  expect_legible(plot(drift, names(rows)[3L]))
  expect_legible(plot(assess(costly, rows, cost = rows[[1L]], alarm_cost = 1e5), "cost"))
})
