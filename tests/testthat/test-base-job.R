test_that("a job follows the options", {
  withr::local_options(arboleda.threads = 3)
  expect_identical(new_job()$threads, 3L)
  expect_refusal(new_job(0), "`threads`")
})

test_each(stats::setNames(nm = known_paths), "the options choose this vector path", function(path) {
  expect_identical(with_path(path, path_in_use()), path)
})

test_that("a progress bar starts at its first report and ends with its frame", {
  before <- cli::cli_progress_num()
  run <- function() {
    report <- progress_bar("Growing", 10)
    unstarted <- cli::cli_progress_num()
    report(5)
    c(unstarted, cli::cli_progress_num())
  }
  expect_equal(run(), before + 0:1)
  expect_identical(cli::cli_progress_num(), before)
})

test_that("there is no progress bar in a knitted document", {
  before <- options(knitr.in.progress = TRUE)
  bar <- progress_bar("Growing", 10)
  options(before)
  expect_null(bar)
})

test_that("the core's exceptions become our errors", {
  damaged <- list(values = list(1), n_rows = 2L, n_levels = 0L)
  expect_refusal(in_core(core_fingerprint(damaged)), "one number for each")
})

test_that("seeds are whole numbers that follow set.seed()", {
  seeds <- withr::with_seed(1, replicate(100, draw_seed()))
  expect_identical(withr::with_seed(1, draw_seed()), seeds[1])
  expect_length(unique(seeds), 100L)
  expect_true(all(seeds == trunc(seeds) & seeds >= 0 & seeds < 2^52))
})
