test_that("pruning equals a search of all subtrees, and so does growing at that cp", {
  withr::local_seed(1)
  for (i in 1:12) {
    n_classes <- c(0, 2, 3)[i %% 3 + 1]
    arguments <- list(
      formula = y ~ ., data = mixed_data(70, n_classes, missing = 0.05), minsplit = 4,
      maxdepth = 4, weights = if (i > 6) runif(70), xval = 0,
      risk = if (n_classes > 0 && i %% 2 == 0) "brier" else "error"
    )
    full <- do.call(cart, c(arguments, cp = -1))
    subtrees <- all_subtrees(full)
    subtrees[, "risk"] <- subtrees[, "risk"] / full$frame$dev[1]
    knots <- pmax(full$cptable[, "CP"], 0)
    cps <- unique(c(knots, knots * 0.99, knots * 1.01))
    best <- vapply(cps, function(cp) {
      cost <- subtrees[, "risk"] + cp * subtrees[, "splits"]
      tied <- subtrees[cost <= min(cost) + 1e-11, , drop = FALSE]
      tied[which.min(tied[, "splits"]), ]
    }, c(1, 1))
    last_row <- function(fit) c(fit$cptable[nrow(fit$cptable), "rel error"], n_splits(fit))
    pruned <- vapply(cps, function(cp) last_row(prune(full, cp)), c(1, 1))
    expect_equal(pruned, best, ignore_attr = TRUE)
    grown <- vapply(cps, function(cp) last_row(do.call(cart, c(arguments, cp = cp))), c(1, 1))
    expect_equal(grown, best, ignore_attr = TRUE)
  }
})

test_that("the sequence is exact where rpart's bounds are not", {
  fit <- function(y, cp) cart(y ~ x, data.frame(x = seq_along(y), y), minsplit = 2, cp = cp)
  expect_equal(fit(c(5, 4, 4, 3, 2, 5), 0)$cptable[1, "CP"], 0.30894, tolerance = 1e-4)
  expect_identical(n_splits(fit(c(1, 3, 0, 2), 0.32)), 3L)
})

test_that("a pruned tree is the one grown at that cp, in every part", {
  data <- withr::with_seed(2, mixed_data(300, 3, missing = 0.1))
  pruned <- prune(cart(y ~ ., data, cp = 0, xval = 0), cp = 0.02)
  grown <- cart(y ~ ., data, cp = 0.02, xval = 0)
  same <- c("where", "splits", "csplit", "cptable", "variable.importance")
  expect_equal(pruned[same], grown[same])
  expect_identical(predict(pruned, data), predict(grown))
  root <- prune(grown, cp = 1)
  expect_null(c(root$splits, root$csplit, root$variable.importance))
  expect_identical(unique(unname(root$where)), 1L)
  expect_identical(prune(grown, cp = 0), grown)
})

test_that("the rules choose the least error, or the smallest tree within a standard error", {
  withr::local_seed(3)
  fit <- cart(y ~ ., mixed_data(400), cp = 0)
  table <- as.data.frame(fit$cptable)
  best <- table[which.min(table$xerror), ]
  expect_equal(n_splits(prune(fit, rule = "min")), best$nsplit)
  expect_equal(n_splits(prune(fit)), min(table$nsplit[table$xerror <= best$xerror + best$xstd]))
})

test_that("a validation set chooses the smallest subtree with the least risk on it", {
  withr::local_seed(4)
  settings <- list(
    list(k = 0), list(k = 2), list(k = 2, risk = "brier"),
    list(k = 3, parms = list(prior = c(0.2, 0.3, 0.5), loss = (1 - diag(3)) * 1:3))
  )
  for (setting in settings) {
    data <- mixed_data(400, setting$k, missing = 0.1)
    fit <- do.call(cart, c(list(y ~ ., data[1:200, ], cp = 0, minsplit = 6), setting[-1]))
    subtrees <- lapply(fit$cptable[, "CP"], prune, tree = fit)
    # On a few rows, many subtrees tie.
    for (held_out in c(list(data[201:400, ]), split(data[201:240, ], 1:5))) {
      factors <- prior_by_row(fit, held_out, rep(1, nrow(held_out)))
      if (is.null(setting$parms)) factors <- 1
      risks <- vapply(subtrees, function(tree) sum(row_errors(tree, held_out) * factors), 1)
      best <- subtrees[[which.max(risks <= min(risks) + 1e-9)]]
      expect_identical(n_splits(prune(fit, newdata = held_out)), n_splits(best))
    }
  }
})

test_that("validation rows without a response are left out", {
  fit <- cart(mpg ~ ., mtcars[1:20, ], minsplit = 2, cp = 0)
  gaps <- transform(mtcars, mpg = replace(mpg, 1:20, NA))
  expect_identical(prune(fit, newdata = gaps), prune(fit, newdata = mtcars[21:32, ]))
  expect_refusal(prune(fit, newdata = gaps[1:20, ]), "no row whose response")
})

test_that("pruning says what it lacks", {
  fit <- cart(mpg ~ ., mtcars, xval = 0)
  expect_refusal(prune(fit), "xval")
  expect_refusal(prune(fit, cp = 0.1, rule = "min"), "only one")
  expect_refusal(prune(fit, cp = "small"), "cp")
  copied <- withr::with_seed(5, cart(y ~ x, upsample(y ~ x, rare_events)))
  expect_warning(prune(copied), "sampler", class = "arboleda_warning")
})

test_that("prune() and importance() serve both kinds of tree, in either order of attaching", {
  skip_on_cran()
  skip_if_not_installed("callr")
  skip_if_not_installed("rpart")
  for (order in list(c("arboleda", "rpart"), c("rpart", "arboleda"))) {
    got <- callr::r(args = list(order), function(order) {
      for (package in order) library(package, character.only = TRUE)
      evalq(envir = globalenv(), {
        trees <- list(cart(Species ~ ., iris), rpart(Species ~ ., iris))
        list(
          nodes = sapply(trees, function(tree) nrow(prune(tree, cp = 0.45)$frame)),
          by_rule = nrow(prune(trees[[1]], newdata = iris[1:50, ])$frame),
          greatest = sapply(trees, function(tree) max(importance(tree)))
        )
      })
    })
    expect_identical(got[1:2], list(nodes = c(3L, 3L), by_rule = 1L))
    expect_equal(got$greatest[1], got$greatest[2])
  }
})
