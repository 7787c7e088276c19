test_that("more trees extend the same forest", {
  trees <- function(ntree) seeded(random_forest(mpg ~ ., mtcars, ntree))$forest$trees
  expect_identical(trees(9L)[1:4], trees(4L))
})

test_that("do.trace prints the errors of every so many trees", {
  shown <- capture.output(fit <- random_forest(mpg ~ ., mtcars, 10L,
    xtest = mtcars, ytest = mtcars$mpg, do.trace = 4L
  ))
  expected <- data.frame(ntree = 1:10, OOB = fit$mse, Test = fit$test$mse)[c(4L, 8L), ]
  found <- read.table(text = shown, header = TRUE)
  expect_equal(found, expected, tolerance = 1e-3, ignore_attr = TRUE)
  expect_length(capture.output(fit <- bagging(cultivar ~ ., wine, 3L, do.trace = TRUE)), 4L)
  expect_silent(random_forest(cultivar ~ ., wine, 3L))
})

test_that("without its trees a forest keeps its figures, and says why it cannot predict", {
  fit <- seeded(random_forest(cultivar ~ ., wine, 9L, keep.forest = FALSE))
  expect_null(fit$forest)
  expect_identical(predict(fit), seeded(random_forest(cultivar ~ ., wine, 9L))$predicted)
  expect_match(printed(summary(fit)), "Most important")
  expect_refusal(predict(fit, wine), "keep.forest = TRUE")
})

test_that("bad options are refused by name", {
  bad <- list(
    ntree = 1e7, mtry = "all", nodesize = 0L, maxnodes = 0L, maxdepth = 1.5,
    minbucket = NA, nPerm = 0L, importance = "yes", do.trace = -1L, threads = 0L, keep.inbag = NULL,
    cutoff = c(0.5, 0.5, 0.5), classwt = 1:2, ytest = wine$cultivar, positive = "none"
  )
  for (i in seq_along(bad)) {
    expect_refusal(do.call(random_forest, c(alist(cultivar ~ ., wine), bad[i])), names(bad)[i])
  }
  expect_refusal(random_forest(mpg ~ ., mtcars, cutoff = 0.3), "for classification")
  expect_refusal(random_forest(mpg ~ ., mtcars, xtest = mtcars, ytest = 1:3), "3 values for 32")
  expect_refusal(random_forest(mpg ~ ., mtcars, ntrees = 3L), "Did you mean `ntree`")
  withr::local_options(arboleda.max_bytes = 1e5)
  expect_refusal(random_forest(cultivar ~ ., wine, keep.inbag = TRUE), "bags")
})

test_that("a long fit shows a progress bar, except in a knitted document", {
  skip_on_cran()
  skip_if_not_installed("callr")
  shown <- callr::r(env = c(callr::rcmd_safe_env(), CLI_TICK_TIME = "10"), function() {
    options(cli.progress_show_after = 0)
    compiler::enableJIT(0L) # The compiler would swallow a time limit that fell while it ran.
    x <- matrix(stats::rnorm(5e4), ncol = 10L)
    # The first word of progress ends the fit, or else a time limit does.
    first_message <- function(learner, seconds) {
      setTimeLimit(elapsed = seconds, transient = TRUE)
      on.exit(setTimeLimit())
      tryCatch(learner(x, x[, 1L] > x[, 2L] + stats::rnorm(5e3), 1e5),
        message = conditionMessage, error = conditionMessage
      )
    }
    messages <- lapply(c(arboleda::random_forest, arboleda::adaboost), first_message, 30)
    options(knitr.in.progress = TRUE)
    c(messages, first_message(arboleda::random_forest, 0.5))
  })
  expect_match(shown[[1L]], "Growing trees")
  expect_match(shown[[2L]], "Boosting")
  expect_match(shown[[3L]], "time limit")
})

test_that("Ctrl-C stops a long fit, and leaves the session usable", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  session <- callr::r_session$new()
  withr::defer(session$close())
  session$run(function() {
    set.seed(1L)
    x <- matrix(rnorm(1e6), ncol = 10L)
    assign("rows", list(x = x, y = factor(x[, 1L] + rnorm(1e5) > 0)), globalenv())
    loadNamespace("arboleda")
    NULL
  })
  for (learner in names(ensembles)) {
    started <- withr::local_tempfile()
    session$call(args = list(ensembles[[learner]], started), function(learner, started) {
      tryCatch(
        {
          file.create(started)
          learner(rows$x, rows$y, 1e5, maxdepth = 6L)
        },
        interrupt = function(condition) "interrupted"
      )
    })
    while (!file.exists(started) && session$poll_process(50L) == "timeout") next
    expect_identical(session$poll_process(500L), "timeout")
    session$interrupt()
    # Far longer than stopping takes on a busy machine, and far shorter than the fit.
    expect_identical(session$poll_process(20000L), "ready", label = learner)
    expect_identical(session$read()$result, "interrupted")
  }
  after <- session$run(function() {
    set.seed(1L)
    arboleda::random_forest(mpg ~ ., mtcars, 5L)$predicted
  })
  expect_identical(after, seeded(random_forest(mpg ~ ., mtcars, 5L))$predicted)
})
