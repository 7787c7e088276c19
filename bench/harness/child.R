# Measures one R tool on one workload. child.py does the same for Python.

job <- readRDS(commandArgs(trailingOnly = TRUE))
suppressPackageStartupMessages(library(job$package, character.only = TRUE))
scope <- list2env(job$data)

# For the figures of suites.
serialized_mb <- function(object) length(serialize(object, NULL)) / 1e6
test_error <- function(predicted, truth) {
  if (is.factor(truth)) {
    mean(as.character(predicted) != as.character(truth))
  } else {
    sqrt(mean((predicted - truth)^2))
  }
}

# The most that resident memory rises while `action` is evaluated. Only Linux tells.
peak_mb <- function(action) {
  if (!file.exists("/proc/self/clear_refs")) {
    force(action)
    return(NA)
  }
  high_water <- function() {
    as.numeric(gsub("\\D", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)))
  }
  cat("5", file = "/proc/self/clear_refs")
  before <- high_water()
  force(action)
  (high_water() - before) * 1024 / 1e6
}

# The seconds that one call takes, on average over so many in a row.
run <- function(step, calls = 1L) {
  loop <- bquote(for (.call in seq_len(.(calls))) .value <- .(job$timed[[step]]))
  start <- as.double(Sys.time())
  eval(loop, scope)
  seconds <- as.double(Sys.time()) - start
  assign(sub("[.].*", "", step), scope$.value, scope)
  scope$.value <- NULL
  seconds / calls
}

median_seconds <- function(step, first) {
  if (first >= job$slow) {
    return(first)
  }
  times <- numeric()
  spent <- 0
  calls <- 1L
  while (length(times) < job$repeats || spent < job$budget) {
    seconds <- run(step, calls)
    times <- c(times, seconds)
    spent <- spent + seconds * calls
    calls <- ceiling(job$stretch / seconds)
  }
  stats::median(times)
}

set.seed(1)
invisible(eval(job$setup, scope))
seconds <- peaks <- NULL
for (step in names(job$timed)) {
  gc()
  peaks[step] <- peak_mb(first <- run(step))
  seconds[step] <- median_seconds(step, first)
}
values <- c(seconds, peak_mb = peaks[[1L]], vapply(job$figures, eval, 0, scope))
utils::write.csv(
  data.frame(version = format(utils::packageVersion(job$package)), measure = names(values),
             value = values),
  job$output, row.names = FALSE
)
