# Attaching is for ever, so each order gets a session of its own.
in_new_session <- function(code, ...) {
  skip_on_cran()
  skip_if_not_installed("callr")
  callr::r(code, list(...), env = c(callr::rcmd_safe_env(), TZ = "UTC"))
}

for (last in c("arboleda", "randomForest", "ranger")) {
  test_that(paste("shared generics serve everyone's models when", last, "is attached last"), {
    peers <- c("rpart", "randomForest", "ranger")
    skip_without_partners(peers)
    order <- c(setdiff(c("arboleda", peers), last), last)
    got <- in_new_session(order = order, function(order) {
      for (package in order) library(package, character.only = TRUE)
      evalq(envir = globalenv(), {
        ours <- random_forest(Species ~ ., iris, ntree = 5)
        tree <- cart(Species ~ ., iris)
        theirs <- randomForest(Species ~ ., iris, ntree = 5)
        recursive <- rpart(Species ~ ., iris)
        fast <- ranger(Species ~ ., iris, num.trees = 5, importance = "impurity", num.threads = 1)
        measured <- function(fit) tryCatch(NROW(importance(fit)), error = conditionMessage)
        list(
          nodes = c(nrow(prune(tree, cp = 0.45)$frame), nrow(prune(recursive, cp = 0.45)$frame)),
          trees = c(grow(ours, 3)$ntree, grow(ours, iris, 3)$ntree, grow(theirs, 3)$ntree),
          predictors = lapply(
            list(ours = ours, tree = tree, theirs = theirs, recursive = recursive, fast = fast),
            measured
          )
        )
      })
    })
    expect_identical(got$nodes, c(3L, 3L))
    expect_equal(got$trees, c(8, 8, 8))
    expect_identical(
      got$predictors, list(ours = 4L, tree = 4L, theirs = 4L, recursive = 4L, fast = 4L)
    )
  })
}

test_that("parsnip has the engines, whether it was loaded before or after", {
  skip_without_partners("parsnip")
  for (order in list(c("arboleda", "parsnip"), c("parsnip", "arboleda"))) {
    got <- in_new_session(order = order, function(order) {
      library(order[1L], character.only = TRUE)
      alone <- !isNamespaceLoaded(order[2L])
      library(order[2L], character.only = TRUE)
      unloadNamespace("arboleda")
      library(arboleda)
      fit <- fit(decision_tree("regression", "arboleda"), mpg ~ wt, mtcars)
      list(alone = alone, predicted = predict(fit, mtcars)$.pred)
    })
    expect_true(got$alone)
    expect_identical(got$predicted, unname(predict(cart(mpg ~ wt, mtcars), mtcars)))
  }
})

test_that("no export masks another function of R, the tidyverse, tidymodels, caret or pROC", {
  neighbours <- c(
    "base", "stats", "utils", "graphics", "grDevices", "methods", "caret", "lattice", "pROC",
    "dplyr", "forcats", "ggplot2", "lubridate", "purrr", "readr", "stringr", "tibble", "tidyr",
    "broom", "dials", "infer", "parsnip", "recipes", "rsample", "scales", "tailor", "tune",
    "workflows", "workflowsets", "yardstick"
  )
  withr::local_envvar(TZ = "UTC")
  installed <- Filter(function(name) nzchar(system.file(package = name)), neighbours)
  masked <- lapply(installed, function(name) {
    shared <- intersect(getNamespaceExports("arboleda"), getNamespaceExports(name))
    Filter(function(export) {
      !identical(getExportedValue("arboleda", export), getExportedValue(name, export))
    }, shared)
  })
  expect_identical(setdiff(unlist(masked), "prune"), character())
})
