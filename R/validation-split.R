#' Split data into parts, at random or in time
#'
#' Divides the rows into, say, training and test sets. `set.seed()` governs the draw.
#'
#' Without `groups`, each part has exactly its share of the rows, rounded so that none is lost. Each
#' stratum is spread in the same proportions: to within one row for two parts or equal shares, and
#' two rows otherwise. With `groups`, sizes and strata come as near as a greedy choice of whole
#' groups allows.
#'
#' With `time` nothing is drawn. The parts follow each other in the order of `shares`, and come as
#' near to those as they can without parting rows of one time.
#'
#' Split first and rebalance the training part afterwards. A sampler's output is refused, as its
#' copies and synthetic rows would carry training rows into the test set. Without `groups`, rows
#' that are copies of each other, and do not just coincide, go to the same part as a group does.
#'
#' @param data A data frame or a matrix.
#' @param shares Positive numbers that sum to 1, or counts that sum to the number of rows. Their
#'   names are the parts'; without names, two are `train` and `test`, and three have `validation`
#'   between these. One number is the training share.
#' @param strata What to spread evenly, usually the response: a vector, a column's name, with or
#'   without quotes, or several names in quotes. Numbers with many values are cut into bands of
#'   equal size, and missing values are a stratum of their own.
#' @param groups Labels of the rows that must stay together, such as the years of one firm: a
#'   vector, or a column's name, with or without quotes.
#' @param ... Must be empty.
#' @param time When each row was observed, given like `groups`: dates, date-times, numbers or an
#'   ordered factor, with none missing. It cannot be combined with `strata` or `groups`.
#' @param gap Rows up to this long before the next part begins are dropped, since their outcome
#'   would not yet have been known. It is a [difftime], or a number in the units of `time`: days for
#'   dates, seconds for date-times, and levels for a factor.
#' @return A named list of the parts, in which rows keep their order and their names.
#' @seealso [cross_validate()], [assess()]
#' @examples
#' parts <- split_data(iris, c(train = 0.6, validation = 0.2, test = 0.2), strata = "Species")
#' sapply(parts, function(part) table(part$Species))
#'
#' chicks <- split_data(ChickWeight, 0.8, strata = Diet, groups = Chick)
#' intersect(chicks$train$Chick, chicks$test$Chick)
#'
#' lapply(split_data(airquality, 0.8, time = Month, gap = 1), function(part) table(part$Month))
#' @export
split_data <- function(data, shares = c(train = 0.75, test = 0.25), strata = NULL, groups = NULL,
                       ..., time = NULL, gap = 0) {
  check_dots_empty(...)
  check_real_rows(environment(), "Split the real rows first, and rebalance only the training part.")
  table <- read_table(data, "data")
  rows <- seq_len(table$n_rows)
  shares <- read_shares(shares, table$n_rows)
  strata <- read_row_argument("strata", environment(), parent.frame(), table)$value
  groups <- read_row_argument("groups", environment(), parent.frame(), table)$value
  time <- read_row_argument("time", environment(), parent.frame(), table)$value
  timeline <- read_timeline(time, gap, rows, table$n_rows, list(strata = strata, groups = groups))
  parts <- if (is.null(timeline)) {
    strata <- read_strata(strata, table, rows)
    units <- read_groups(groups, table, rows) %||% group_copies(
      without_keys(table_columns(table, unique(table$names))),
      new_factor(strata, as.character(seq_len(max(strata, 0L))))
    )
    draw_parts(shares, strata, units)
  } else {
    parts_in_time(timeline, shares)
  }
  members <- split(rows, new_factor(parts, names(shares)))
  empty <- names(members)[lengths(members) == 0L]
  if (length(empty) > 0L) {
    units <- if (is.null(groups)) "rows" else "groups"
    abort("There are too few {units}: the {cli::qty(empty)}part{?s} {.val {empty}} would be empty.")
  }
  lapply(members, function(rows) apart_from(data, take_distinct_rows(data, rows)))
}

#' `take_rows()`, but a plain data frame is spared a search for repeated row names, which would take
#' a third of the time of a split
#' @noRd
take_distinct_rows <- function(data, rows) {
  if (!identical(class(data), "data.frame")) {
    return(take_rows(data, rows))
  }
  kept <- attributes(data)
  kept$row.names <- kept$row.names[rows]
  `attributes<-`(rows_of_columns(data, rows), kept)
}

#' @param advice A sentence on what to do instead of passing a sampler's output.
#' @noRd
check_real_rows <- function(frame, advice) {
  if (!is.null(sampler_of(check_rectangular(argument_value("data", frame))))) {
    abort(c("{.arg data} came from a sampler, so rows held out of it are no fair test.", advice))
  }
}

#' Named shares that sum to 1
#' @noRd
read_shares <- function(shares, n) {
  if (!is.numeric(shares) || length(shares) == 0L || !all(is.finite(shares) & shares > 0)) {
    abort_argument(shares, "shares", "positive numbers")
  }
  if (length(shares) == 1L) {
    if (shares >= 1) abort_argument(shares, "shares", "below 1 if it is one number")
    named_test <- identical(names(shares), "test")
    shares <- if (named_test) c(1 - shares, shares) else c(shares, 1 - shares)
    names(shares) <- NULL
  }
  if (abs(sum(shares) - 1) > 1e-6 && sum(shares) != n) {
    abort("{.arg shares} must sum to 1, or to the {n} rows, not to {format(sum(shares))}.")
  }
  `names<-`(shares / sum(shares), part_names(shares))
}

part_names <- function(shares) {
  if (!is.null(names(shares))) {
    if (any(is_blank(names(shares))) || anyDuplicated(names(shares)) > 0L) {
      abort("{.arg shares} must have a distinct name for every part, or no names.")
    }
    return(names(shares))
  }
  switch(as.character(length(shares)),
    "2" = c("train", "test"),
    "3" = c("train", "validation", "test"),
    paste0("part", seq_along(shares))
  )
}

read_groups <- function(groups, table, rows) {
  if (!is.null(groups)) number_groups(row_values(groups, "groups", rows, table$n_rows))
}

#' @param strata `NULL`, a vector by row, a list of those, or the names of columns.
#' @return Each of those rows' stratum, numbered from 1.
#' @noRd
read_strata <- function(strata, table, rows) {
  if (is.character(strata) && length(strata) < table$n_rows && any(strata %in% table$names)) {
    strata <- table_columns(table, unique(strata), "strata")
  }
  numbers <- NULL
  for (values in if (is.vector(strata, "list") || is.data.frame(strata)) strata else list(strata)) {
    if (is.null(values)) next
    if (!is.atomic(values) || NCOL(values) != 1L) {
      abort_argument(values, "strata", "a vector or the name of a column")
    }
    check_length(values, "strata", table$n_rows)
    own <- number_strata(plain_labels(values, "strata"), rows)
    n_so_far <- max(numbers, 0)
    numbers <- if (n_so_far > 1) number_by_appearance(numbers + n_so_far * own) else own
  }
  numbers %||% rep(1L, length(rows))
}

number_strata <- function(values, rows = seq_along(values)) {
  max_bands <- 10L
  is_number <- !is.factor(values) && is.numeric(unclass(values))
  values <- as.vector(unclass(values))[rows]
  if (is_number && length(unique(values)) > max_bands) {
    ordered <- sort(values)
    n_bands <- clamp(length(ordered) %/% 20L, 2L, max_bands)
    edges <- ordered[ceiling(seq_len(n_bands - 1L) / n_bands * length(ordered))]
    values <- findInterval(values, edges, left.open = TRUE)
  }
  number_by_appearance(values)
}

number_by_appearance <- function(values) {
  match(values, unique.default(values))
}

#' Columns without those that only name the rows, which would hide that rows are copies
#' @param columns A list.
#' @noRd
without_keys <- function(columns) {
  is_key <- function(column) (is.character(column) || is.factor(column)) && !anyDuplicated(column)
  Filter(Negate(is_key), columns)
}
