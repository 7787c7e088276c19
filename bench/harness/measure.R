# Runs each tool on a workload in a process of its own: child.R or child.py.

threads <- as.integer(Sys.getenv("ARBOLEDA_BENCH_THREADS", "2"))

# A step is run once, which also warms it up. Unless that took `slow` seconds, it is then repeated
# for `budget` seconds and at least `repeats` times, and the median is kept. Quick calls are timed
# in runs of about `stretch` seconds, so that reading the clock adds nothing.
timing <- list(slow = 3, budget = 0.8, repeats = 3L, stretch = 2e-4)

python <- function() Sys.getenv("ARBOLEDA_BENCH_PYTHON")

#' @param suite A `suite()`.
#' @param workload The workload's name, a string.
#' @param data The workload's variables, a list.
#' @param bench The path of the bench folder.
#' @return A data frame with a row for each tool and measure. Its attribute `failed` tells whether
#'   any tool stopped with an error.
measure_workload <- function(suite, workload, data, bench) {
  data <- c(data, suite$workloads[[workload]], threads = threads)
  data <- c(data, suite$settings(data))
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))

  # A forced OpenBLAS kernel would slow the Python peers down.
  Sys.unsetenv(c("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"))
  Sys.setenv(OMP_NUM_THREADS = threads, OPENBLAS_NUM_THREADS = threads, MKL_NUM_THREADS = threads)

  Sys.setenv(TZ = "UTC") # Spares caret a noisy search for the time zone.

  tools <- Filter(function(tool) !workload %in% tool$skip, suite$tools)
  results <- Map(function(name, tool) {
    run <- if (tool$language == "R") run_in_r else run_in_python
    output <- file.path(folder, "figures.csv")
    if (run(c(tool, timing, output = output), data, folder, bench) != 0L) {
      message(name, " failed on ", workload, ".")
      return(NULL)
    }
    cbind(tool = name, utils::read.csv(output, colClasses = c(version = "character")))
  }, names(tools), tools)
  figures <- do.call(rbind, c(list(data.frame()), unname(results)))
  structure(figures, failed = any(lengths(results) == 0L))
}

#' @param job A tool, with the rules of `timing` and the path of its `output`.
#' @param folder The path of a folder for the files that carry the job.
#' @return The exit status.
run_in_r <- function(job, data, folder, bench) {
  path <- file.path(folder, "job.rds")
  saveRDS(c(job, list(data = data)), path, compress = FALSE)
  rscript <- file.path(R.home("bin"), "Rscript")
  system2(rscript, shQuote(c(file.path(bench, "harness/child.R"), path)))
}

# Data frames become arrays of doubles, and factors their codes, from 0.
run_in_python <- function(job, data, folder, bench) {
  is_scalar <- vapply(data, function(value) is.atomic(value) && length(value) == 1L, NA)
  job$scalars <- data[is_scalar]
  job$arrays <- Map(function(name, value) {
    path <- file.path(folder, paste0(name, ".bin"))
    codes <- function(column) if (is.factor(column)) as.integer(column) - 1 else as.double(column)
    columns <- if (is.data.frame(value)) value else list(value)
    writeBin(unlist(lapply(columns, codes), use.names = FALSE), path)
    list(path = path, shape = I(if (is.null(dim(value))) length(value) else dim(value)),
         classes = is.factor(value))
  }, names(data)[!is_scalar], data[!is_scalar])
  path <- file.path(folder, "job.json")
  jsonlite::write_json(job, path, auto_unbox = TRUE, digits = NA)
  system2(python(), shQuote(c(file.path(bench, "harness/child.py"), path)))
}
