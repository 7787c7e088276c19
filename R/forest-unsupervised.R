#' Unsupervised forests
#'
#' Without a response, as in `random_forest(x)` or `random_forest(~., data)`, a forest learns to
#' tell real rows from as many synthetic ones. These are drawn anew for each tree, each column on
#' its own, so they have the real columns' distributions and none of their dependence. Rows that
#' then share leaves are alike in whatever structure the data have.
#'
#' The result has the class `arboleda_unsupervised`, and works with [proximity()], [outliers()],
#' [prototypes()], [mds()], [importance()], [print()], [summary()] and [update()]. `plot()` draws
#' its [mds()]. It has no errors and makes no predictions.
#'
#' | Field | Holds |
#' |---|---|
#' | `proximity` | Out-of-bag proximities, unless `proximity = FALSE` or `oob.prox = FALSE` |
#' | `votes` | Each row's out-of-bag votes for `real` and for `synthetic` |
#' | `importance` | How much each column helps to tell the two apart |
#'
#' `sampsize` counts real and synthetic rows together. Arguments that concern a response, and
#' `weights` and `strata`, are refused.
#'
#' @references Shi, T. and Horvath, S. (2006). Unsupervised learning with random forest predictors.
#'   *Journal of Computational and Graphical Statistics*, 15, 118-138.
#' @examples
#' fit <- random_forest(~ . - cultivar, wine)
#' fit
#' plot(mds(fit, cls = wine$cultivar))
#' @name unsupervised_forest
NULL

needs_response <- c(
  "balance", "classwt", "cutoff", "loss", "positive", "monotone", "xtest", "ytest"
)

#' Rows without a response as two classes: themselves, then as many synthetic rows
#'
#' Each tree draws its own synthetic rows, so those made here are new to all the trees, and serve
#' to measure importance by permutation.
#' @param frame The frame of [random_forest()].
#' @return A list like `input`, with the `real` predictors as well.
#' @noRd
with_synthetic_rows <- function(input, frame = parent.frame()) {
  settings <- c(input[c("weights", "strata")], mget(needs_response, frame))
  given <- c(names(Filter(Negate(is.null), settings)), if (isTRUE(frame$do.trace > 0)) "do.trace")
  if (length(given) > 0L) {
    abort("{.arg {given[1L]}} needs a response. Without one, the forest is unsupervised.")
  }
  input$real <- dense_predictors(input$predictors)
  n_rows <- input$real$n_rows
  input$predictors$n_rows <- check_row_count(2 * n_rows)
  input$predictors$values <- lapply(seq_along(input$real$n_levels), function(j) {
    predictor_values(input$real, j)[c(seq_len(n_rows), sample.int(n_rows, replace = TRUE))]
  })
  input$y <- new_factor(rep(1:2, each = n_rows), c("real", "synthetic"))
  if (!is.null(input$groups)) {
    input$groups <- c(input$groups, input$groups + max(input$groups))
  }
  input
}

#' Keep only what concerns the real rows
#' @noRd
as_unsupervised <- function(fit, input) {
  real <- seq_len(input$real$n_rows)
  for (field in intersect(c("votes", "oob.times", "inbag"), names(fit))) {
    fit[[field]] <- take_rows(fit[[field]], real)
  }
  fit$votes <- with_row_names(fit$votes, fit$row_names)
  fit$localImportance <- fit[["localImportance"]][, real, drop = FALSE]
  fit[c("y", "predicted", "confusion", "err.rate", "oob_scores", "decision", "row_names")] <- NULL
  fit$type <- "unsupervised"
  fit$fingerprint <- fingerprint(input$real)
  `class<-`(fit, "arboleda_unsupervised")
}

abort_unsupervised <- function() {
  abort(c(
    "This forest is unsupervised: without a response it has no predictions and no errors.",
    "It serves proximity(), outliers(), prototypes(), mds() and importance()."
  ))
}

#' @export
predict.arboleda_unsupervised <- function(object, ...) {
  abort_unsupervised()
}

#' @export
print.arboleda_unsupervised <- function(x, ...) {
  check_format(x)
  judged <- x$oob.times > 0L
  say(
    paste("Unsupervised random forest:", count_of(x$ntree, "tree")),
    sprintf(
      "From %s and %s (%d tried at each split)",
      count_of(length(judged), "row"), count_of(length(x$schema$names), "column"), x$mtry
    ),
    describe_dropped(x),
    paste(
      "Rows taken for real, out of bag:", percent(mean(x$votes[judged, 1L] > x$votes[judged, 2L]))
    )
  )
  invisible(x)
}

#' @export
summary.arboleda_unsupervised <- function(object, ...) {
  summary.arboleda_ensemble(object, ...)
}

#' @export
plot.arboleda_unsupervised <- function(x, ...) {
  if (is.null(x[["proximity"]])) {
    abort("This forest kept no proximities to draw. Use {.code plot(mds(fit, data))}.")
  }
  plot(mds(x), ...)
}
