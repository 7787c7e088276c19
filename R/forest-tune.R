#' Choose `mtry` by out-of-bag error
#'
#' Grows a small forest at `mtryStart`, then divides `mtry` by `stepFactor` (rounding up) for as
#' long as each step lowers the best error so far by the share `improve`. It then multiplies
#' (rounding down) from the start in the same way. Each step moves by at least one, and the search
#' ends if an error is zero.
#'
#' @param ... The data, as a formula and a data frame or as `x` and `y`, and then any named
#'   arguments of [random_forest()]. For `plot()`, graphical parameters such as `main`.
#' @param mtryStart The first value to try: by default, [random_forest()]'s.
#' @param ntreeTry The number of trees in each trial.
#' @param stepFactor A number above 1.
#' @param improve The least relative fall in error for the search to go on.
#' @param trace,plot Whether to print and to plot the trials as well as return them.
#' @param doBest Whether to return a forest grown with the best value.
#' @param ntree The number of trees in that forest.
#' @details The error is the Brier score for classes, as an error rate cannot see a rare class; the
#'   mean squared error for numbers; and the deviance for counts and times to an event.
#'
#'   The least of several noisy errors is a little optimistic. Judge the chosen forest by its own
#'   out-of-bag error or on other rows.
#' @return A matrix with the columns `mtry` and `OOBError`, in order of `mtry`. Its attribute `best`
#'   is the value with the least error, the smallest if tied. With `doBest`, a forest. `plot()`
#'   invisibly returns the two columns as a data frame.
#' @inherit random_forest references
#' @examples
#' set.seed(1)
#' trials <- tune_mtry(mpg ~ ., mtcars, ntreeTry = 200, improve = 0.01)
#' trials
#' plot(trials)
#' @export
tune_mtry <- function(..., mtryStart = NULL, ntreeTry = 50L, stepFactor = 2, improve = 0.05,
                      trace = FALSE, plot = FALSE, doBest = FALSE, ntree = 500L) {
  check_forest_dots(...names() %||% character(...length()))
  ntreeTry <- check_count(ntreeTry, "ntreeTry", max = max_trees)
  stepFactor <- check_number(stepFactor, "stepFactor", min = 1, above = TRUE)
  improve <- check_number(improve, "improve", min = 0)
  shows <- c(print = check_flag(trace, "trace"), plot = check_flag(plot, "plot"))
  if (!check_flag(doBest, "doBest") && !missing(ntree)) {
    abort("{.arg ntree} is for {.code doBest = TRUE}. The trials' size is {.arg ntreeTry}.")
  }
  ntree <- check_count(ntree, "ntree", max = max_trees)
  if (!is.null(mtryStart)) {
    check_number(mtryStart, "mtryStart", min = 0)
  }
  # The values are written into the call, which the forest keeps for update().
  frame <- environment()
  grow_with <- function(mtry, ntree) {
    eval(bquote(random_forest(..., ntree = .(ntree), mtry = .(mtry))), frame)
  }
  trials <- search_mtry(function(mtry) grow_with(mtry, ntreeTry), mtryStart, stepFactor, improve)
  if (shows[["print"]]) print(trials)
  if (shows[["plot"]]) plot.arboleda_mtry(trials)
  if (doBest) grow_with(attr(trials, "best"), ntree) else trials
}

check_forest_dots <- function(names) {
  is_unnamed <- is.na(names) | !nzchar(names)
  if (sum(is_unnamed) + sum(names %in% c("formula", "data", "x", "y")) > 2L) {
    abort("Only the data may come without names. Name the others, as in {.code mtryStart = 4}.")
  }
  if ("mtry" %in% names) {
    abort("{.arg mtry} is what is being chosen. Did you mean {.arg mtryStart}?")
  }
  known <- setdiff(c(names(formals(tune_mtry)), names(formals(random_forest))), "mtry")
  check_known_names(names[!is_unnamed & is.na(pmatch(names, known))], known)
}

#' @param trial A function from a value of `mtry`, or `NULL`, to a forest.
#' @param start,step,improve See [tune_mtry()].
#' @noRd
search_mtry <- function(trial, start, step, improve) {
  first <- trial(start)
  tried <- first$mtry
  errors <- best <- trial_error(first)
  moves <- list(
    function(mtry) min(ceiling(mtry / step), mtry - 1L),
    function(mtry) min(max(floor(mtry * step), mtry + 1L), length(first$schema$names))
  )
  for (move in moves) {
    mtry <- move(first$mtry)
    while (min(errors) > 0 && mtry >= 1L && !mtry %in% tried) {
      error <- trial_error(trial(mtry))
      tried <- c(tried, mtry)
      errors <- c(errors, error)
      if (1 - error / best < improve) break
      best <- error
      mtry <- move(mtry)
    }
  }
  trials <- cbind(mtry = tried, OOBError = errors)[order(tried), , drop = FALSE]
  rownames(trials) <- trials[, 1L]
  structure(trials,
    best = as.integer(trials[which.min(trials[, 2L]), 1L]),
    class = c("arboleda_mtry", class(trials))
  )
}

trial_error <- function(fit) {
  if (!is.null(fit$resampled)) {
    abort(resampled_note)
  }
  if (!isTRUE(overall_errors(fit)[fit$ntree] >= 0)) {
    abort("There is no out-of-bag error to tune by. It needs a response, and rows left out.")
  }
  rows <- held_out(fit)
  rows <- suppressWarnings(usable_rows(rows[c("truth", "predicted", "prob")], rows$weights))
  weighted_mean(row_losses(rows, fit$positive)[[1L]], rows$weights)
}

#' @export
print.arboleda_mtry <- function(x, digits = 4L, ...) {
  digits <- check_digits(digits)
  say(paste("Out-of-bag error is least at mtry =", attr(x, "best")))
  print(data.frame(mtry = x[, 1L], OOBError = x[, 2L]), digits = digits, row.names = FALSE)
  invisible(x)
}

#' @rdname tune_mtry
#' @param x A result.
#' @export
plot.arboleda_mtry <- function(x, ...) {
  mtry <- x[, 1L]
  open_plot(list(
    xlim = range(mtry), ylim = range(x[, 2L]), log = "x", x_at = mtry,
    xlab = "Predictors tried at each split (mtry)", ylab = "Out-of-bag error"
  ), ...)
  colour <- class_colours(1L)
  graphics::lines(mtry, x[, 2L], col = colour, lwd = 2)
  fills <- ifelse(mtry == attr(x, "best"), colour, "white")
  graphics::points(mtry, x[, 2L], pch = 21L, col = colour, bg = fills, cex = 1.4)
  invisible(data.frame(mtry, OOBError = x[, 2L], row.names = NULL))
}
