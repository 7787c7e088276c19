#' Proximities between rows
#'
#' The proximity of two rows is the share of trees in which they end in the same leaf. It is a
#' similarity that attends to the predictors that matter for the response, whatever their types and
#' units.
#'
#' @param fit A model from [random_forest()], [bagging()], [adaboost()] or [gradient_boost()].
#'   Every tree counts alike, in boosting too.
#' @param data A data frame or matrix of predictors. Without it, the matrix that the model kept
#'   (see `proximity` in [random_forest()]) is used.
#' @param newdata Other rows, to be compared with those of `data`.
#' @param ... Must be empty.
#' @param oob.prox Whether a pair is judged only by the trees that left out both rows, and is 0 if
#'   there are none. `data` must then be the training data, and only the rows that the fit used are
#'   compared. Boosting leaves no rows out.
#' @param k A number of neighbours to give for each row, in place of the matrix.
#' @inheritParams arboleda_inputs
#'
#' @details The matrix takes 8 bytes for each pair, and is refused past the memory limit in
#'   [arboleda_inputs]. With `k`, memory grows only as rows times trees, and time as the number of
#'   pairs that share a leaf.
#' @return A symmetric matrix with 1 on its diagonal or, given `newdata`, a matrix of its rows by
#'   those of `data`.
#'
#'   With `k`, a list of two matrices with `k` columns, nearest first: `index`, the neighbours' row
#'   numbers in `data`, and their `proximity`. A row is not its own neighbour, and ties go to the
#'   earlier row. If a row meets fewer than `k` others, the rest of its `index` is `NA`.
#' @seealso [mds()] draws proximities; [outliers()], [prototypes()] and [impute()] build on them.
#' @inherit random_forest references
#' @examples
#' fit <- random_forest(cultivar ~ ., wine, ntree = 100)
#' proximity(fit, wine[c(1, 2, 60, 178), ])
#'
#' # The three training wines that most resemble a new one
#' proximity(fit, wine[-1, ], newdata = wine[1, ], k = 3)
#' @export
proximity <- function(fit, data, newdata = NULL, ..., oob.prox = FALSE, k = NULL,
                      threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  check_given(fit)
  if (!has_leaves(fit)) check_ensemble(fit)
  source <- read_proximities(fit, if (!missing(data)) data, if (!missing(oob.prox)) oob.prox)
  if (!is.null(newdata)) {
    if (is.null(source$forest) || oob.prox) {
      abort("{.arg newdata} needs {.arg data} to be compared with, and has no out-of-bag trees.")
    }
    source <- with_queries(source, read_predictors(fit$schema, newdata), names_of_rows(newdata))
  }
  job <- new_job(threads)
  if (is.null(k)) proximity_matrix(source, job) else nearest_rows(source, k, job)
}

proximity_matrix <- function(source, job) {
  if (!is.null(source$matrix)) {
    return(source$matrix)
  }
  count_meetings(source, job)$proximity
}

#' A list of the `proximity` matrix and, from the same way down the trees, the rows' raw `scores`
#' @noRd
count_meetings <- function(source, job, with_scores = FALSE) {
  check_proximity_size(source$n_rows, source$n_queries)
  if (with_scores) {
    check_fits_in_memory(8 * source$n_rows * source$forest$n_classes, "The matrix of probabilities")
  }
  names <- list(source$query_names, source$names)
  if (!is.null(source$queries)) {
    # The core writes a column for each query.
    source[c("predictors", "queries")] <- source[c("queries", "predictors")]
  }
  in_core(core_proximity(source, names, with_scores, job))
}

check_proximity_size <- function(n_rows, n_columns = n_rows) {
  check_fits_in_memory(
    8 * n_rows * n_columns, "The proximity matrix, which proximity(k = ) does without,"
  )
}

nearest_rows <- function(source, k, job) {
  n_others <- source$n_rows - is.null(source$queries)
  if (n_others < 1L) {
    abort("{.arg data} has too few rows to hold any neighbours.")
  }
  k <- check_count(k, "k", max = n_others)
  check_fits_in_memory(12 * k * source$n_queries, "The table of neighbours")
  nearest <- in_core(core_nearest_rows(source, seq_len(source$n_queries), k, job))
  if (!is.null(source$rows)) {
    nearest$index[] <- source$rows[nearest$index]
  }
  lapply(nearest, `rownames<-`, source$query_names)
}
