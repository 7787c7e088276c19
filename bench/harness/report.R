# Holds the figures against the targets, prints them and saves them.

describe_machine <- function() {
  lines <- if (file.exists("/proc/cpuinfo")) readLines("/proc/cpuinfo")
  processor <- c(sub(".*: ", "", grep("^model name", lines, value = TRUE)), R.version$arch)[1L]
  sprintf("%s, %d of %d threads, %s, R %s", processor, threads, parallel::detectCores(),
          utils::osVersion, getRversion())
}

#' @param figures A data frame from `measure_workload()`.
#' @param targets A list of `target()`.
#' @param workload The workload's name, a string.
#' @return A data frame with a row for each target and variant of ours; `NULL` if none applies.
judge <- function(figures, targets, workload) {
  figures <- figures[!is.na(figures$value), ]
  do.call(rbind, lapply(targets, function(target) {
    rows <- figures[sub("[.].*", "", figures$measure) == target$measure, ]
    ours <- rows[rows$tool == "arboleda", ]
    peers <- rows[rows$tool != "arboleda" & (target$peer == "best" | rows$tool == target$peer), ]
    applies <- is.null(target$on) || workload %in% target$on
    if (applies && nrow(ours) > 0L && nrow(peers) > 0L) {
      best <- peers[which.min(peers$value), ]
      data.frame(measure = ours$measure, ours = ours$value, peer = best$tool, theirs = best$value,
                 ratio = best$value / ours$value, target = target$ratio,
                 met = best$value >= target$ratio * ours$value)
    }
  }))
}

#' @param verdicts A data frame from `judge()`, or `NULL`.
print_workload <- function(figures, verdicts) {
  three_digits <- function(values) trimws(formatC(values, digits = 3L, format = "fg"))
  in_order <- function(values) factor(values, unique(values))
  cells <- lapply(list(figures$measure, figures$tool), in_order)
  print(tapply(three_digits(figures$value), cells, c), quote = FALSE, right = TRUE, na.print = "")
  if (!is.null(verdicts)) {
    numbers <- c("ours", "theirs", "ratio")
    verdicts[numbers] <- lapply(verdicts[numbers], three_digits)
    verdicts$met <- ifelse(verdicts$met, "yes", "NO")
    cat("\n")
    print(verdicts, row.names = FALSE)
  }
}

#' One row for each figure; ours are repeated for each target that they are held against
result_rows <- function(workload, figures, verdicts) {
  none <- data.frame(measure = NA, peer = NA, ratio = NA, target = NA, met = NA)
  verdicts <- cbind(tool = "arboleda", rbind(none, verdicts[names(none)]))
  rows <- merge(figures, verdicts, by = c("tool", "measure"), all.x = TRUE)
  rows[c("value", "ratio")] <- lapply(rows[c("value", "ratio")], function(x) signif(x + 0, 4L))
  cbind(workload = workload, rows, machine = describe_machine(), date = format(Sys.Date()))
}

#' Replace the saved rows of the workloads that were run, and keep the others
#' @param rows A data frame from `result_rows()`.
#' @param path The path of a CSV file.
save_results <- function(rows, path) {
  if (file.exists(path)) {
    saved <- utils::read.csv(path, colClasses = c(version = "character"))
    rows <- rbind(saved[!saved$workload %in% rows$workload, ], rows)
  }
  dir.create(dirname(path), showWarnings = FALSE)
  utils::write.csv(rows, path, row.names = FALSE)
}
