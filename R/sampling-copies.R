#' Balance classes by copying or dropping rows
#'
#' `upsample()` adds random copies of the rows of the smaller classes, `downsample()` keeps a random
#' part of the larger ones, and `rebalance()` does both, to reach a given size.
#'
#' A class that grows keeps all its rows, and its copies are drawn with replacement. A class that
#' shrinks is drawn without replacement. Levels that no row has are left as they are. Rows without a
#' class are kept, except where `N` sets the size: there they are left out with a warning.
#'
#' @section Resample the training rows only:
#' A copy or a synthetic row gives away the row that it came from. An error that is estimated on
#' resampled data, whether out of bag or by cross-validation, is therefore far too low, and the
#' models of this package say so. Set the test rows aside first, or let the `balance` argument of an
#' ensemble resample inside each tree.
#'
#' Models know a sampler's result by a mark, which also tells them the class that was the rarer, so
#' that it stays the positive one. New rows carry it in their names, such as `arboleda_smote_Yes_1`,
#' and so through all that keeps row names: `data.frame()`, `rbind()`, `model.matrix()`, `scale()`.
#' The table carries it too, even if rows were only dropped, through `[`, `subset()`, `merge()`,
#' `transform()`, `cbind()`, `as.matrix()` and dplyr's verbs. The original rows, chosen back from a
#' result that only added to them, are real again. The new values of [smote()] and [rose()] cannot
#' be known in a table that is rebuilt from its columns, or joined on to another table.
#'
#' Without the mark, rows that are copies of each other still share every bag, fold and part.
#'
#' @param formula A formula with the classes on its left, such as `y ~ .`. They may be a factor,
#'   text, logicals or whole numbers.
#' @param data A data frame or a matrix; see [arboleda_inputs]. It is never changed.
#' @param ratio The size of the minority over that of the majority afterwards, a positive number.
#'   With more than two classes, it raises each class against the largest, or lowers each against
#'   the smallest. Classes that already meet it are left alone.
#' @param N The number of rows wanted; by default, the number of rows that have a class.
#' @param p The minority's share of those rows, a number from 0 to 1. With more than two classes,
#'   each smaller class is to the largest as `p` is to `1 - p`, so 0.5 makes all equal.
#' @param ... Must be empty.
#' @return A data frame (a tibble, if `data` is one) with the columns, types and levels of `data`:
#'   the rows that were kept, in their order, and then the new ones, which [is_synthetic()] tells
#'   apart. Draws follow [set.seed()]. A result over the size limit in [arboleda_inputs] is refused.
#' @seealso [smote()] and [rose()], which make new values.
#' @examples
#' flowers <- iris[c(1:50, 51:70, 101:110), ]
#' table(upsample(Species ~ ., flowers)$Species)
#' table(downsample(Species ~ ., flowers, ratio = 0.5)$Species)
#' table(rebalance(Species ~ ., flowers, N = 60)$Species)
#' @export
upsample <- function(formula, data, ratio = 1, ...) {
  check_dots_empty(...)
  input <- read_sampler_input()
  resize(input, raised_sizes(input$sizes, ratio), input$unlabelled, "upsample")
}

#' @rdname upsample
#' @export
downsample <- function(formula, data, ratio = 1, ...) {
  check_dots_empty(...)
  input <- read_sampler_input()
  resize(input, lowered_sizes(input$sizes, ratio), input$unlabelled, "downsample")
}

#' @rdname upsample
#' @export
rebalance <- function(formula, data, N = NULL, p = 0.5, ...) {
  check_dots_empty(...)
  input <- read_sampler_input()
  wanted <- shared_sizes(input$sizes, N, p)
  warn_unlabelled(input)
  resize(input, wanted, NULL, "rebalance")
}

#' @inheritParams check_output_size
#' @param also An integer vector of further rows of the data to keep.
#' @noRd
resize <- function(input, wanted, also, method) {
  check_output_size(input, wanted)
  drawn <- draw_rows(input, input$members, wanted)
  new_resample(input, method, c(drawn$kept, also), drawn$copied)
}

#' Bring groups of rows to the wanted sizes
#' @inheritParams check_output_size
#' @param groups A list of integer vectors, positions among the rows that have a class.
#' @return A list of the rows of the data that are `kept` and `copied`.
#' @noRd
draw_rows <- function(input, groups, wanted) {
  draw <- function(rows, count, replace) rows[sample.int(length(rows), count, replace)]
  kept <- Map(function(rows, count) {
    if (count < length(rows)) draw(rows, count, FALSE) else rows
  }, groups, wanted)
  copied <- Map(draw, groups, pmax(wanted - lengths(groups), 0), TRUE)
  in_data <- function(parts) input$rows[unlist(parts, use.names = FALSE)]
  list(kept = in_data(kept), copied = in_data(copied))
}
