#' Has the population drifted?
#'
#' The population stability index (PSI) of a model's score and of each of its predictors, between
#' the rows on which it was developed and later ones. It needs no response.
#'
#' The rows are sorted into bands. If a band holds the shares \eqn{r} of `reference` and \eqn{s} of
#' `newdata`, it adds \eqn{(s - r) \log(s / r)} to the index. By custom an index under 0.1 is
#' stable, and one over 0.25 has shifted. Few rows or many levels give a large index with no drift
#' at all, so compare it with `chance` too.
#'
#' | Values | Bands |
#' |---|---|
#' | Numbers and dates | Of equal weight in `reference`. Equal values stay in one band. |
#' | A number that is constant in `reference` | Below it, equal to it, and above it |
#' | Categories | One for each level, including those that only `newdata` has |
#' | Missing values and blank text | One of their own |
#'
#' A band that is empty on one side counts there as half a row, or as the other side's share if
#' that is less. So the index is finite.
#'
#' The score is the positive class's probability, the predicted class if there are more than two,
#' or else the predicted number, rate or risk.
#'
#' An ensemble gives its own training rows more extreme scores than any others, which would look
#' like drift. So if either table is the one that it was fitted to, only its held-out scores count,
#' and the other table is scored alike: by as few of a forest's trees, or by the folds' models of
#' gradient boosting. Other ensembles give a warning: compare two sets of new rows. Some of the
#' training rows, or those of another package's model, cannot be recognised.
#'
#' @param fit A model that [assess()] takes.
#' @param reference,newdata Data frames with the predictors: the earlier rows, and the later.
#' @param bands The most bands that a number is cut into, from 2 to 1,000.
#' @param ... For `plot()`, graphical parameters such as `main`. Otherwise it must be empty.
#' @param weights The name of a column of weights in both tables, with or without quotes; or a list
#'   of two, each `NULL`, a vector or a quoted name.
#' @return A data frame of class `arboleda_stability`, with the score in its first row and then a
#'   row for each column that the model reads:
#' * `variable` and its `psi`.
#' * `chance`: the index that one pair of samples in 20 exceeds if nothing has drifted (Yurdakul and
#'   Naranjo, 2020).
#'
#' Its attribute `bands` is a data frame of each `variable` and `band`, the shares of `reference`
#' and `newdata` in it, and its part of the `psi`. `plot()` returns the rows that it drew,
#' invisibly.
#' @references Yurdakul, B. and Naranjo, J. (2020). Statistical properties of the population
#'   stability index. *Journal of Risk Model Validation*, 14(4), 89-100.
#' @family metrics
#' @examples
#' parts <- split_data(airquality, c(spring = 0.4, summer = 0.6), time = Month)
#' fit <- random_forest(Ozone ~ Solar.R + Wind + Temp, parts$spring, ntree = 100)
#' drift <- stability(fit, parts$spring, parts$summer, bands = 4)
#' drift
#' plot(drift)
#' plot(drift, "Temp")
#' @export
stability <- function(fit, reference, newdata, bands = 10L, ..., weights = NULL) {
  check_dots_empty(...)
  check_given(fit)
  check_given(reference)
  check_given(newdata)
  check_assessable(fit)
  bands <- check_bands(bands)
  data <- list(reference = reference, newdata = newdata)
  tables <- Map(read_filled_table, data, names(data))
  weights <- read_paired_weights(tables, environment(), parent.frame())
  names <- union(
    columns_read_by(fit, tables$reference), if (is_our_model(fit)) scoring_columns(fit$schema)
  )
  columns <- Map(plain_predictors, tables, list(names), names(tables))
  scores <- drifting_scores(fit, data)
  fair_weights <- Map(function(weights, score) {
    if (length(score$unfair) == 0L) {
      return(weights)
    }
    replace(weights %||% rep(1, length(score$values)), score$unfair, 0)
  }, weights, scores)
  name <- unused_name("score", names(columns$reference))
  new_stability(c(
    list(compare_samples(name, scores[[1L]]$values, scores[[2L]]$values, fair_weights, bands)),
    Map(compare_samples, names(columns[[1L]]), columns[[1L]], columns[[2L]], list(weights), bands)
  ))
}

#' @param compared A list with the result of `compare_samples()` for each variable.
#' @noRd
new_stability <- function(compared) {
  stacked <- function(part) list2DF(bind_fields(lapply(unname(compared), `[[`, part)))
  structure(
    stacked("index"), bands = stacked("bands"), class = c("arboleda_stability", "data.frame")
  )
}

#' @param tables A list of two results of `read_table()`.
#' @param frame The frame of `stability()`.
#' @return A list of two, each `NULL` or weights of mean 1.
#' @noRd
read_paired_weights <- function(tables, frame, caller) {
  Map(function(table, side) {
    weights <- read_row_argument("weights", frame, caller, table)$value
    if (is.list(weights)) {
      if (length(weights) != 2L) abort_argument(weights, "weights", "a name, or a list of two")
      weights <- weights[[side]]
    }
    if (is.character(weights) && length(weights) == 1L) {
      weights <- table_columns(table, weights, "weights")[[1L]]
    }
    read_weights(weights, table$n_rows)
  }, tables, 1:2)
}

#' The named columns of a table, with each matrix as its columns
#' @param needed_by The table's name, a string.
#' @noRd
plain_predictors <- function(table, names, needed_by) {
  columns <- table_columns(table, names, needed_by)
  expand_matrices(columns, check_variables(columns, table$n_rows))
}

#' Two samples of one variable, sorted into the same bands
#' @param pair A list of two vectors, the reference first.
#' @param weights `NULL`, or the reference's weights.
#' @return A list of the bands' `labels`, and of two vectors of `codes`, `NA` for a missing value.
#' @noRd
shared_bands <- function(pair, name, weights, n_bands) {
  known <- Find(function(values) !all(is.na(values)), pair) %||% NA
  kind <- column_kind(plain_column(known, name), name)
  if (kind %in% level_kinds || is.logical(known)) {
    pair <- lapply(pair, plain_labels, name)
    labels <- unique(unlist(lapply(pair, function(values) {
      levels(values) %||% as.character(sort(unique(values), method = "radix"))
    })))
    labels <- labels[!is_blank(labels)]
    return(list(labels = labels, codes = lapply(pair, match_levels, labels)))
  }
  kind <- column_kind(computable(known, name), name)
  pair <- lapply(pair, function(values) {
    as_numbers(in_units(values, units_of(known), name), kind, name)
  })
  values <- pair[[1L]]
  if (anyNA(values) || !is.null(weights)) {
    is_used <- !is.na(values) & (weights %||% 1) > 0
    values <- values[is_used]
    weights <- weights[is_used]
  }
  if (length(values) == 0L) {
    return(list(labels = "any value", codes = lapply(pair, band_of, double())))
  }
  edges <- band_edges(values, weights, n_bands)
  if (length(edges) == 0L) {
    codes <- lapply(pair, function(other) 2L + (other > values[1L]) - (other < values[1L]))
    return(list(labels = paste(c("<", "=", ">"), edge_labels(values[1L], kind)), codes = codes))
  }
  shown <- edge_labels(edges, kind)
  labels <- c(paste("<=", shown), paste(">", shown[length(shown)]))
  labels[seq_along(shown)[-1L]] <- sprintf("(%s, %s]", shown[-length(shown)], shown[-1L])
  list(labels = labels, codes = lapply(pair, band_of, edges))
}

#' Distinct numbers as text, with as few digits as tell them apart
#' @param kind A string from `column_kind()`.
#' @noRd
edge_labels <- function(edges, kind) {
  if (kind %in% c("Date", "POSIXct")) {
    return(format(from_numbers(edges, kind)))
  }
  digits <- Find(function(digits) !anyDuplicated(format_each(edges, digits)), 3:16) %||% 17L
  format_amounts(edges, digits)
}

#' One variable's `index`, and those of its `bands` that hold any row, as lists of columns
#' @param reference,newdata Vectors of its values.
#' @param weights A list of two, each `NULL` or weights.
#' @noRd
compare_samples <- function(name, reference, newdata, weights, n_bands) {
  bands <- shared_bands(list(reference, newdata), name, weights[[1L]], n_bands)
  labels <- c(bands$labels, unused_name("(missing)", bands$labels))
  shares <- Map(function(codes, weights) {
    if (anyNA(codes)) codes[is.na(codes)] <- length(labels)
    proportions(class_totals(new_factor(codes, labels), weights))
  }, bands$codes, weights)
  is_used <- shares[[1L]] + shares[[2L]] > 0
  shares <- lapply(shares, `[`, is_used)
  sizes <- mapply(function(codes, weights) {
    if (is.null(weights)) length(codes) else effective_size(TRUE, weights)
  }, bands$codes, weights)
  filled <- Map(function(own, other, size) {
    ifelse(own > 0, own, pmin(0.5 / size, other))
  }, shares, rev(shares), sizes)
  psi <- (filled[[2L]] - filled[[1L]]) * log(filled[[2L]] / filled[[1L]])
  chance <- stats::qchisq(0.95, length(psi) - 1L) * sum(1 / sizes)
  list(index = list(variable = name, psi = sum(psi), chance = chance), bands = list(
    variable = rep(name, length(psi)), band = labels[is_used], reference = shares[[1L]],
    newdata = shares[[2L]], psi = psi
  ))
}

#' @export
print.arboleda_stability <- function(x, digits = 3L, ...) {
  print_results(x, check_digits(digits))
  invisible(x)
}
