#' Fill in missing predictors
#'
#' Replaces each missing predictor by its column's median or commonest level and then, by default,
#' improves on that with the rows that a forest finds alike. The models of this package need no
#' such step, as they take missing values as they are.
#'
#' @param formula A formula that names the response and the columns to fill. Without a response,
#'   as in `~ .` or when only `x` is given, the forests are unsupervised.
#' @inheritParams arboleda_inputs
#' @param iter The number of forests, each grown on the values that the last one filled in.
#' @param ntree,mtry,nodesize Each forest's settings: see [random_forest()].
#' @param method `"proximity"`, or `"median"` to stop at medians and commonest levels.
#' @param ... Must be empty.
#' @param newdata `NULL`, or new rows to fill in place of `data`, which then only teach.
#'
#' @details Each row that has a finite value in a column is a donor for it. A donor's weight for
#'   another row is the number of trees that left both out and put them in the same leaf. A number
#'   becomes the donors' weighted mean, and a category the level whose donors have the greatest mean
#'   weight. A row that meets no donor keeps the value it had.
#'
#'   As only trees that never saw a row choose its donors, its own response is not written into its
#'   predictors. Other rows' responses are used, so give the rows that will test a model as
#'   `newdata`. A missing response stays missing, and its row is filled like any other.
#'
#'   The rows of `newdata` start from the medians and commonest levels of `data`, and go `iter`
#'   times down its last forest, where the rows of `data` are the only donors. So each is filled as
#'   it would be alone, and its response is never read. A level that `data` lack is kept.
#'
#'   Time and memory are linear in the rows: no matrix of pairs is made.
#' @return The data, or `newdata`, with the same rows, columns, types and levels. Integers and dates
#'   are rounded, and blank text counts as missing. A column with no finite value is left as it is,
#'   with a warning. Given `x` and `y` alone, the result is a data frame of `y` and then the columns
#'   of `x`.
#' @inherit random_forest references
#' @examples
#' holed <- wine
#' holed$alcohol[c(1, 70, 178)] <- NA
#' data.frame(
#'   truth = wine$alcohol,
#'   proximity = impute(cultivar ~ ., holed, ntree = 100)$alcohol,
#'   median = impute(holed, method = "median")$alcohol
#' )[c(1, 70, 178), ]
#'
#' impute(cultivar ~ ., wine[-70, ], newdata = holed[70, ], ntree = 100)$alcohol
#' @export
impute <- function(formula, data, iter = 5L, ntree = 300L, ..., x, y, newdata = NULL,
                   method = c("proximity", "median"), mtry = NULL, nodesize = NULL,
                   threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  method <- check_choice(method, "method", c("proximity", "median"))
  iter <- check_count(iter, "iter")
  job <- new_job(threads)
  request <- read_request(environment(), parent.frame(), xy = TRUE)
  lapply(list(request$data, newdata), check_not_sparse)
  design <- imputation_design(request)
  response <- if (!is.null(design[["y"]])) read_outcome(design[["y"]], design$response)
  cells <- read_cells(request$table, design$labels)
  typical <- typical_values(seq_len(cells$coded$n_rows), cells, job)
  holes <- find_holes(cells, typical)
  values <- Map(rep_len, typical, lengths(holes))
  settings <- list(ntree = ntree, mtry = mtry, nodesize = nodesize, threads = threads)
  learn <- function() refill(cells, holes, values, response, iter, settings)
  if (!is.null(newdata)) {
    filled <- fill_new_rows(newdata, cells, typical, if (method == "proximity") learn(), iter, job)
    return(unshared(filled))
  }
  if (method == "proximity" && any(lengths(holes) > 0L)) {
    values <- learn()$values
  }
  filled <- fill_data(request$data, cells, holes, values)
  is_beside <- !is.null(request$roles) && !is.null(response)
  unshared(if (is_beside) with_response(filled, design, request) else filled)
}

imputation_design <- function(request) {
  check_filled(request$data, if (is.null(request$roles)) "data" else "x")
  design <- read_design(request)
  if (length(design$transforms) > 0L) {
    abort("Only columns can be filled, not terms like {.code {names(design$transforms)[1L]}}.")
  }
  design
}

find_holes <- function(cells, typical) {
  holes <- in_core(core_missing_rows(cells$coded))
  is_empty <- is.na(typical) & lengths(holes) > 0L
  if (any(is_empty)) {
    warn("{.var {some(names(cells$columns)[is_empty])}} {?has/have} no value to fill the others.")
    holes[is_empty] <- list(NULL)
  }
  holes
}

#' Grow a forest on the values so far and take better ones from its leaves, `iter` times
#' @inheritParams typical_values
#' @param holes A list from `find_holes()`.
#' @param values A list like it, of the numbers in those holes.
#' @param y `NULL`, or the response.
#' @param settings A list of `ntree`, `mtry`, `nodesize` and `threads`, as the user passed them.
#' @return A list of the new `values`, the last `fit`, and the `columns` on which it was grown.
#' @noRd
refill <- function(cells, holes, values, y, iter, settings) {
  if (!is.null(y) && !any(has_response(y))) {
    abort("The response has no values. Leave it out, and the forests will be unsupervised.")
  }
  open <- which(lengths(holes) > 0L)
  # A row without a response gets no weight, so it shapes no tree and still finds its leaves.
  known <- if (!is.null(y)) judged_rows(NULL, y)
  for (round in seq_len(if (length(open) > 0L) iter else 1L)) {
    columns <- cells$predictors$values
    for (j in open) columns[[j]][holes[[j]]] <- values[[j]]
    x <- cells_frame(columns, cells)
    # Without a response, each forest needs synthetic rows of its own.
    is_new <- round == 1L || is.null(y)
    if (is_new) {
      fit <- do.call(random_forest, c(settings, list(
        x = x, y = known$y, weights = known$weights, proximity = FALSE
      )))
    }
    rows <- list(
      predictors = read_predictors(fit$schema, x), y = fit[["y"]], weights = fit[["case_weights"]],
      groups = fit$sampling$groups, people = fit$sampling$people
    )
    if (!is.null(y)) {
      rows <- with_level_numbers(rows)
    }
    if (!is_new) {
      fit$forest <- regrown_forest(fit, rows, settings$threads)
    }
    source <- leaf_source(fit, seen_as(rows, "held_out")$predictors, out_of_bag = TRUE)
    found <- in_core(core_values_from_leaves(source, cells$coded, new_job(settings$threads)))
    for (j in open) {
      has_donors <- !is.na(found[[j]])
      values[[j]][has_donors] <- found[[j]][has_donors]
    }
  }
  list(values = values, fit = fit, columns = columns)
}

#' A model's `$forest` with new trees, which spares a whole fit its checks and out-of-bag figures
#' @param rows A list from `with_level_numbers()`: other values for its training rows.
#' @noRd
regrown_forest <- function(fit, rows, threads) {
  fit$forest$level_scores <- rows$level_numbers$scores
  streams <- new_streams(fit$ntree)
  parts <- c(grow_trees(rows, fit$rules, fit$sampling, streams, threads)["trees"], streams)
  replace(fit$forest, names(parts), parts)
}

fill_data <- function(data, cells, holes, values) {
  open <- which(lengths(holes) > 0L)
  filled <- Map(put_values, cells$columns[open], holes[open], values[open], cells$levels[open])
  replace_columns(data, cells$positions[open], filled)
}

#' @param data A data frame of any class, or a matrix.
#' @param columns A list with a vector for each of the `positions`.
#' @noRd
replace_columns <- function(data, positions, columns) {
  if (length(positions) == 0L) {
    data
  } else if (is.matrix(data)) {
    data[, positions] <- unlist(columns, use.names = FALSE)
    data
  } else {
    `oldClass<-`(replace(unclass(data), positions, columns), oldClass(data))
  }
}

#' The predictors after a response that came apart from them, which stays as it was given
#' @noRd
with_response <- function(x, design, request) {
  x <- as.data.frame(x)
  given <- request$frame[[request$roles[["y"]]]]
  response <- list(if (is.null(dim(given))) given else design$y)
  cbind(as_data_frame(stats::setNames(response, unused_name(design$response, names(x)))), x)
}
