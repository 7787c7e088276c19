# Parts and folds in order of time. Rows of one time are never parted.

#' @param time `NULL`, or what the user passed, with a value for each row.
#' @param gap What the user passed.
#' @param rows The positions of the rows in use.
#' @param others A list of the arguments that deal rows at random, by name.
#' @return `NULL`, or a list of those rows' `times` and of the `gap`, as numbers in the same units.
#' @noRd
read_timeline <- function(time, gap, rows, n_rows, others) {
  if (is.null(time)) {
    if (!is_number_in(gap, 0, 0)) abort("{.arg gap} needs {.arg time}.")
    return(NULL)
  }
  others <- names(Filter(function(value) !is.null(value) && !isFALSE(value), others))
  if (length(others) > 0L) {
    abort("{.arg time} alone decides where a row goes, so it takes no {.arg {others[1L]}}.")
  }
  if (inherits(time, "POSIXlt")) {
    time <- as.POSIXct(time)
  }
  times <- row_values(time, "time", rows, n_rows)
  if (!is.ordered(times) && (is.factor(times) || !is.numeric(unclass(times)))) {
    abort(c(
      "{.arg time} must hold dates, numbers or an ordered factor, whose order is known.",
      "It has {.val {printable(as.character(times[1L]))}}. Convert text with {.fn as.Date}."
    ))
  }
  times <- as.double(times)
  if (any(is.infinite(times))) {
    abort("{.arg time} must be finite, but row {rows[is.infinite(times)][1L]} is not.")
  }
  list(times = times, gap = read_gap(gap, time))
}

read_gap <- function(gap, time) {
  if (inherits(gap, "difftime")) {
    units <- if (inherits(time, "Date")) {
      "days"
    } else if (inherits(time, "POSIXct")) {
      "secs"
    } else if (inherits(time, "difftime")) {
      units(time)
    } else {
      abort("{.arg gap} must be a plain number, as {.arg time} has no units.")
    }
    gap <- as.double(gap, units = units)
  }
  check_number(gap, "gap", 0)
}

#' The first time of each block, where the blocks come as near to their shares as ties allow
#' @param times A numeric vector with at least as many distinct values as there are `shares`.
#' @param shares A numeric vector that sums to 1.
#' @noRd
block_starts <- function(times, shares) {
  runs <- rle(sort(times, method = "radix"))
  middles <- cumsum(runs$lengths) - runs$lengths / 2
  blocks <- seq_len(length(shares) - 1L)
  ends <- findInterval(cumsum(shares)[blocks] * length(times), middles)
  # Every block keeps a time of its own, however many rows share another.
  ends <- blocks + cummax(clamp(ends - blocks, 0L, length(middles) - length(shares)))
  runs$values[c(1L, ends + 1L)]
}

#' Whether each time is more than the gap before `start`
#' @param timeline The result of `read_timeline()`.
#' @param start A time, or one for each row.
#' @noRd
is_well_before <- function(timeline, start) {
  # Times such as 2020 + 1 / 12 are a whole gap apart only on paper.
  start - timeline$times > timeline$gap * (1 + 1e-9)
}

#' Each row's part; `NA` for those in the gap before the next part
#' @param shares The result of `read_shares()`.
#' @noRd
parts_in_time <- function(timeline, shares) {
  if (is.unsorted(match(names(shares), c("train", "validation", "test")), na.rm = TRUE)) {
    abort("With {.arg time}, give {.arg shares} from the earliest part to the latest.")
  }
  n_times <- length(unique(timeline$times))
  if (n_times < length(shares)) {
    abort("{.arg time} has {n_times} distinct value{?s}, too few for {length(shares)} parts.")
  }
  starts <- block_starts(timeline$times, shares)
  parts <- findInterval(timeline$times, starts)
  parts[!is_well_before(timeline, c(starts[-1L], Inf)[parts])] <- NA
  empty <- names(shares)[tabulate(parts, length(shares)) == 0L]
  if (length(empty) > 0L) {
    abort("{.arg gap} is so long that the part {.val {empty[1L]}} would be empty.")
  }
  parts
}

#' A matrix of one column with each row's fold; `NA` for the earliest rows, which only train
#' @param is_default Whether the user left `folds` alone, so that fewer will do.
#' @noRd
folds_in_time <- function(timeline, folds, repeats, is_default) {
  if (check_count(repeats, "repeats") > 1L) {
    abort("Folds in {.arg time} are the same every time, so they take no {.arg repeats}.")
  }
  # Setting the first gap aside leaves the first fold a whole block to train on.
  times <- timeline$times
  times <- times[times - min(times) >= timeline$gap * (1 - 1e-9)]
  most <- length(unique(times)) - 1L
  if (most < 1L) {
    where <- if (timeline$gap > 0) " after the first gap" else ""
    abort("{.arg time} must have two distinct values{where}.")
  }
  if (identical(folds, "loo") || (is_default && folds > most)) {
    folds <- most
  }
  if (!is_number_in(folds, 1, most)) {
    abort_argument(folds, "folds", sprintf("\"loo\" or a number up to %d, for these times", most))
  }
  n_blocks <- check_count(folds, "folds") + 1L
  fold <- findInterval(timeline$times, block_starts(times, rep(1 / n_blocks, n_blocks))[-1L])
  matrix(replace(fold, fold == 0L, NA))
}

#' The positions of the rows that a fold's model is fitted to
#' @param timeline `NULL`, or the result of `read_timeline()`.
#' @param held The positions of the fold's own rows.
#' @noRd
rows_to_train <- function(timeline, held, n_rows) {
  if (is.null(timeline)) {
    return(seq_len(n_rows)[-held])
  }
  which(is_well_before(timeline, min(timeline$times[held])))
}
