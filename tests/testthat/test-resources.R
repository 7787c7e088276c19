# Jobs that are too large, run out of memory or are stopped. Each runs in an R of its own.

skip_on_cran()
skip_if_not_installed("callr")

# The value of `code` in an R that may map 1 GB.
with_memory_cap <- function(code) {
  skip_on_os(c("windows", "mac", "solaris"))
  skip_if(nzchar(Sys.getenv("ARBOLEDA_SANITIZER")), "A sanitizer maps terabytes.")
  script <- withr::local_tempfile()
  result <- withr::local_tempfile()
  writeLines(deparse(bquote(saveRDS(local(.(substitute(code))), .(result)))), script)
  # A threaded BLAS, and malloc(), would map memory for every core.
  command <- "ulimit -v 1000000 && OPENBLAS_NUM_THREADS=1 MALLOC_ARENA_MAX=1 exec"
  rscript <- file.path(R.home("bin"), "Rscript")
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = ":"), R_TESTS = "")
  system(paste(command, shQuote(rscript), shQuote(script)), timeout = 120)
  readRDS(result)
}

test_that("input past a limit is refused before memory is asked for", {
  messages <- with_memory_cap({
    library(arboleda)
    long <- data.frame(a = seq_len(1e5) %% 97, y = gl(2L, 5e4))
    fit <- random_forest(y ~ ., long, 2L, maxdepth = 2L)
    jobs <- alist(
      rows = cart(y ~ a, list(a = seq_len(2^31), y = seq_len(2^31))),
      classes = adaboost(factor(seq_len(1e5)) ~ a, long),
      trees = random_forest(y ~ ., long, 1e9),
      rounds = adaboost(y ~ ., long, 1e9),
      more_trees = grow(fit, long, 1e9),
      bags = bagging(y ~ ., long, 1e5, keep.inbag = TRUE),
      draws = random_forest(y ~ ., long, sampsize = 1e12),
      kept_proximity = random_forest(y ~ ., long, proximity = TRUE),
      unsupervised = random_forest(~a, long),
      proximity = proximity(fit, long),
      neighbours = proximity(fit, long, k = 5e4),
      mds = mds(fit, long),
      curves = partial_dependence(fit, long, "a", grid = seq_len(1e5), individual = TRUE),
      grid = partial_dependence(fit, long, "a", n_points = 1e12),
      upsample = upsample(cultivar ~ ., wine, ratio = 1e7),
      rebalance = rebalance(y ~ ., long, N = 2e9),
      smote = smote(y ~ ., long, perc.over = 1e7),
      rose = rose(y ~ ., long, N = 2e9),
      repeats = cross_validate(y ~ ., long, cart, repeats = 1e6),
      settings = cross_validate(y ~ ., long, cart, grid = list(cp = 1:1e5, minsplit = 1:1e5))
    )
    vapply(jobs, FUN.VALUE = "", function(job) {
      tryCatch(class(eval(job))[1L],
        arboleda_error = conditionMessage,
        error = function(error) paste("Not ours:", conditionMessage(error))
      )
    })
  })
  expect_match(messages, "limit|must be")
})

test_that("jobs that exhaust memory or are stopped give it back, and leave R usable", {
  outcome <- with_memory_cap({
    library(arboleda)
    options(cli.progress_show_after = Inf)
    compiler::enableJIT(0L) # The compiler would swallow a time limit that fell while it ran.
    set.seed(1L)
    x <- matrix(stats::rnorm(2e5), ncol = 2L)
    mapped <- scan("/proc/self/statm", n = 1L, quiet = TRUE) * 4096
    # All but 100 MB is taken, so that the jobs soon run out.
    ballast <- raw(1e6 * 1024 - mapped - 1e8)
    jobs <- alist(
      exhausted = random_forest(x, x[, 1L] * x[, 2L], 1e4, nodesize = 1L),
      stopped = {
        setTimeLimit(elapsed = 0.3)
        adaboost(x, x[, 1L] > stats::rnorm(1e5), 3000L)
      }
    )
    failure <- function(job) tryCatch(eval(job), error = conditionMessage)
    messages <- replicate(2L, vapply(jobs, failure, ""))
    room <- sum(lengths(lapply(rep(1e5, 500L), raw)))
    rm(ballast)
    gc()
    set.seed(1L)
    list(messages = messages, room = room, after = random_forest(mpg ~ ., mtcars, 5L)$predicted)
  })
  expect_match(outcome$messages["exhausted", ], "not enough memory")
  expect_match(outcome$messages["stopped", ], "time limit")
  expect_equal(outcome$room, 5e7)
  expect_identical(outcome$after, seeded(random_forest(mpg ~ ., mtcars, 5L))$predicted)
})

# The leak sanitizer watches this one: see tools/sanitize.R.
test_that("a result that R cannot allocate, or a time limit, unwinds the core", {
  messages <- callr::r(function() {
    library(arboleda)
    options(cli.progress_show_after = Inf)
    compiler::enableJIT(0L)
    set.seed(1L)
    rows <- data.frame(a = sample(2e4), s = gl(4L, 5e3), y = factor(sample(2L, 2e4, TRUE)))
    fit <- random_forest(y ~ ., rows[1:500, ], 2000L, maxdepth = 2L)
    mem.maxVSize(gc()["Vcells", 4L] + 1)
    failure <- function(job) tryCatch(class(job)[1L], error = conditionMessage)
    stopped <- function(job) {
      setTimeLimit(elapsed = 0.2)
      failure(job)
    }
    c(
      failure(predict(fit, rows, type = "leaf")),
      failure(proximity(random_forest(y ~ ., rows, 2L), rows)),
      failure(partial_dependence(fit, rows, "a", grid = 1:2000, individual = TRUE)),
      stopped(random_forest(y ~ ., rows, 3000L, balance = "smote")),
      stopped(adaboost(y ~ ., rows, 3000L, maxdepth = 9L))
    )
  })
  expect_match(messages[1:3], "vector memory")
  expect_match(messages[4:5], "time limit")
})
