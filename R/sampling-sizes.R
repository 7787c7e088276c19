# What every sampler reads, and how many rows each class should end with.

#' Read the `formula` and `data` of the sampler that calls this
#' @return The result of `read_training()`, with the `data` as a data frame of `n_rows` and their
#'   `mark`; for each class that has rows, its `members` (positions among the rows that have
#'   a class) and `sizes`; and the rows of the data that are `unlabelled`.
#' @noRd
read_sampler_input <- function(frame = parent.frame(), caller = parent.frame(2L)) {
  data <- check_rectangular(argument_value("data", frame))
  input <- read_training(frame, caller, xy = FALSE)
  if (!is.data.frame(data)) {
    data <- as.data.frame(data)
  }
  if (!any(response_columns(input$schema) %in% names(data))) {
    abort("{.arg formula} must have the column of {.arg data} with the classes on its left.")
  }
  name <- input$schema$response
  if (is.double(input$y) && any(input$y != trunc(input$y))) {
    abort("{.var {printable(name)}} must hold classes, but it holds numbers with decimals.")
  }
  classes <- if (is.factor(input$y)) input$y else read_classes(input$y, name)
  members <- core_members(classes, levels(classes))
  members <- members[lengths(members) > 0L]
  if (length(members) < 2L) {
    only <- printable(names(members))
    abort("{.var {printable(name)}} must have two classes or more, but has only {.val {only}}.")
  }
  c(input, list(
    data = data, n_rows = nrow(data), mark = read_mark(data), members = members,
    sizes = lengths(members), unlabelled = as.vector(input$na.action)
  ))
}

#' The position of the majority class: the first of the largest
#' @param sizes A numeric vector with the number of rows in each class.
#' @noRd
majority <- function(sizes) which.max(sizes)

#' The position of the minority class: the last of the smallest, so never the majority
#' @inheritParams majority
#' @noRd
minority <- function(sizes) length(sizes) + 1L - which.min(rev(sizes))

#' The sizes after raising every class but the majority to `ratio` times its size
#' @inheritParams majority
#' @noRd
raised_sizes <- function(sizes, ratio) {
  ratio <- check_number(ratio, "ratio", min = 0, above = TRUE)
  others <- -majority(sizes)
  sizes[others] <- pmax.int(sizes[others], round(ratio * max(sizes)))
  sizes
}

#' The sizes after lowering every class but the minority to its size over `ratio`
#' @inheritParams raised_sizes
#' @noRd
lowered_sizes <- function(sizes, ratio) {
  ratio <- check_number(ratio, "ratio", min = 0, above = TRUE)
  others <- -minority(sizes)
  sizes[others] <- pmin.int(sizes[others], max(round(min(sizes) / ratio), 1))
  sizes
}

#' Sizes that total `total`, in which each smaller class is to the majority as `p` is to `1 - p`
#' @inheritParams majority
#' @param total,p The user's arguments `N` and `p`.
#' @noRd
shared_sizes <- function(sizes, total, p) {
  total <- check_count(total %||% sum(sizes), "N")
  p <- check_number(p, "p", min = 0, max = 1)
  apportion(total, replace(rep(p, length(sizes)), majority(sizes), 1 - p))
}

#' Whole numbers that add up to `total`, by largest remainders
#' @param shares A numeric vector, to which the result is proportional.
#' @noRd
apportion <- function(total, shares) {
  exact <- total * shares / sum(shares)
  counts <- floor(exact)
  n_left <- total - sum(counts)
  raised <- if (n_left > 0) order(counts - exact)[seq_len(n_left)]
  replace(counts, raised, counts[raised] + 1)
}

#' Refuse an output that is too large, before any of it is drawn
#' @param wanted A numeric vector, the number of rows that each class will have.
#' @noRd
check_output_size <- function(input, wanted) {
  n_rows <- sum(as.double(wanted)) + length(input$unlabelled)
  cells_per_row <- sum(lengths(unclass(input$data), FALSE) / input$n_rows)
  check_fits_in_memory(8 * n_rows * cells_per_row, "The resampled data")
  check_row_count(n_rows)
}

#' For the samplers whose `N` leaves no room for rows without a class
#' @noRd
warn_unlabelled <- function(input) {
  if (length(input$unlabelled) > 0L) {
    name <- printable(input$schema$response)
    warn("Left out {length(input$unlabelled)} row{?s} in which {.var {name}} is missing.")
  }
}
