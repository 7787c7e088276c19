# The columns that `.` and `x` leave out: text identifiers, and the response in another guise.

# Functions through which a response is still the column that it was made from.
recoding_functions <- c(
  "(", "I", "factor", "ordered", "as.factor", "as.ordered", "as.character", "as.logical",
  "as.numeric", "as.double", "as.integer", "as.vector", "droplevels", "relevel", "unlist",
  "log", "log1p", "log2", "log10", "sqrt", "scale"
)

# Below this many rows, a column with other labels may well divide the rows just as the classes do.
min_recoded_rows <- 30L

#' Take out of a design the columns that are no fair predictors
#' @param design A checked design: see `read_design()`.
#' @param named A character vector, the terms that the user named. They stay.
#' @param sources A character vector, from `response_sources()`.
#' @return The design, with the names of those that were `left_out`.
#' @noRd
screen_design <- function(design, named, sources) {
  check_not_predictor(sources, named)
  left_out <- unfair_columns(design$x, design$labels, design[["y"]], named, sources)
  if (length(left_out) == 0L) {
    return(design)
  }
  table <- new_table(design$x, design$labels, length(design$labels), design$n_rows)
  design$labels <- setdiff(design$labels, left_out)
  design$x <- table_variables(table, design$labels)
  design$left_out <- left_out
  design$matrices <- if (is.list(design$x)) check_variables(design$x, design$n_rows)
  design
}

#' @param x A numeric matrix, or a list of plain variables.
#' @param y `NULL`, or a result of `response_vector()`.
#' @inheritParams screen_design
#' @return The names of the columns to leave out.
#' @noRd
unfair_columns <- function(x, labels, y, named, sources = NULL) {
  types <- if (is.list(x)) core_column_types(x, NROW(x[[1L]])) else integer(length(labels))
  is_open <- !labels %in% named
  is_unfair <- labels %in% sources
  for (j in which(is_open & types == label_type)) {
    is_unfair[j] <- is_unfair[j] || is_identifier(x[[j]])
  }
  if (all(is_unfair)) {
    abort(c(
      "No predictor is left without {.var {some(labels)}}.",
      "Neither a text identifier nor the response itself can be one."
    ))
  }
  is_copy <- if (!is.null(y) && NCOL(y) == 1L) repeats_response(x, types, y, is_open) else FALSE
  # With nothing else to learn from, a model of the copy can only be what was meant.
  labels[if (all(is_unfair | is_copy)) is_unfair else is_unfair | is_copy]
}

#' Whether a column is text that names its rows, or a few rows each, and is no set of categories
#' @noRd
is_identifier <- function(column) {
  if (!is.character(column)) {
    return(FALSE)
  }
  labels <- unique(column)
  if (length(labels) <= max_number_labels) {
    return(FALSE)
  }
  is_known <- !is_blank(labels)
  counts <- tabulate(match(column, labels))[is_known]
  labels <- labels[is_known]
  length(labels) > max_number_labels && mean(counts) <= max_identifier_rows(labels, counts) &&
    is.null(misread_values(labels))
}

#' The mean number of rows up to which a label is taken to name one thing
#'
#' Categories fall on rows at random, so their counts vary at least as a Poisson count does. Copied
#' rows and a firm's years give even counts. Few categories have over 60 labels, or numbered ones.
#' @param counts An integer vector, the number of rows that have each.
#' @noRd
max_identifier_rows <- function(labels, counts) {
  n_labels <- length(labels)
  are_many <- n_labels > 60L || (n_labels >= 20L && all(grepl("[0-9]", labels, useBytes = TRUE)))
  are_even <- stats::var(counts) < mean(counts) / 4
  if (are_many && are_even) 8 else if (n_labels > 100L) 5 else if (are_many || are_even) 2 else 1.25
}

#' The columns from which a response like `factor(d[, 3])` was taken
#' @param written The expression that was written for the response.
#' @param env The environment in which it was written.
#' @return A character vector, or `NULL`.
#' @noRd
response_sources <- function(written, table, env) {
  while (is_call_to(written, recoding_functions) && length(written) > 1L) {
    written <- written[[2L]]
  }
  # Only plain subscripts can be evaluated again without any effect.
  called <- setdiff(all.names(written), all.vars(written))
  subscripts <- c("$", "[", "[[")
  if (!is_call_to(written, subscripts) || !all(called %in% c(subscripts, ":", "ncol", "length"))) {
    return(NULL)
  }
  values <- try_quietly(eval(written, env))
  values <- unname(if (is.list(values) && length(values) == 1L) values[[1L]] else drop(values))
  found <- table$names[columns_equal_to(values, table$values)]
  name <- last_name(written)
  if (!is.null(name)) {
    return(intersect(found, name))
  }
  # In a small table, another column may equal the response by chance.
  whole <- try_quietly(eval(written[[2L]], env))
  if (length(found) == length(columns_equal_to(values, whole))) found
}

columns_equal_to <- function(values, x) {
  if (is.list(x)) {
    which(vapply(x, identical, NA, values))
  } else if ((is.matrix(x) || is_sparse(x)) && is.atomic(values) && nrow(x) > 0L) {
    # A zero would rule out few columns of a sparse matrix.
    row <- min(match(FALSE, values %in% 0, 1L), nrow(x))
    Filter(function(j) identical(matrix_column(x, j), values), which(x[row, ] %in% values[row]))
  }
}

#' Which columns are the response again
#' @inheritParams unfair_columns
#' @param types The result of `core_column_types()` for `x`.
#' @param is_open A logical vector, the columns to try.
#' @return A logical vector.
#' @noRd
repeats_response <- function(x, types, y, is_open) {
  is_open <- is_open & types < other_type
  stored <- unclass(y)
  known <- if (anyNA(stored)) which(!is.na(y)) else seq_along(y)
  if (length(known) < 2L || !any(is_open)) {
    return(logical(length(types)))
  }
  has_classes <- !is.numeric(y) || is_indicator(y)
  # A few rows, not all of one class, rule out nearly every column.
  first <- known[1L]
  rows <- c(first, max(which.max(stored != stored[first]), first), utils::head(known, 50L))
  numeric <- which(is_open & types < label_type)
  probes <- if (is.list(x)) {
    vapply(.subset(x, numeric), `[`, double(length(rows)), rows, USE.NAMES = FALSE)
  } else {
    as.matrix(x[rows, numeric, drop = FALSE])
  }
  first_of_class <- match(stored[rows], stored[rows])
  expected <- if (has_classes) probes[first_of_class, , drop = FALSE] else y[rows]
  differs <- rbind(probes != expected, probes[1L, ] == probes[2L, ])
  is_open[numeric] <- colSums(differs, na.rm = TRUE) == 0
  for (j in which(is_open)) {
    column <- if (is.list(x)) x[[j]] else matrix_column(x, j)
    is_open[j] <- agrees_with(column[rows], y[rows], has_classes) &&
      is_recoding(column, y, has_classes, length(types))
  }
  is_open
}

#' Whether a column has the response's numbers, or one value for each class, where both are known
#' @param column,y Plain vectors or factors.
#' @noRd
agrees_with <- function(column, y, has_classes) {
  known <- !is.na(column) & !is.na(y)
  if (has_classes) {
    identical(number_by_appearance(unclass(column)[known]), number_by_appearance(unclass(y)[known]))
  } else {
    numbers <- suppressWarnings(as.double(as.vector(column[known])))
    isTRUE(all.equal(numbers, as.double(y[known]), tolerance = 1e-14))
  }
}

#' Whether a column agrees with the response on too many rows for that to be chance
#' @inheritParams agrees_with
#' @noRd
is_recoding <- function(column, y, has_classes, n_columns) {
  if (!agrees_with(column, y, has_classes)) {
    return(FALSE)
  }
  known <- !is.na(column) & !is.na(y)
  counts <- tabulate(number_by_appearance(unclass(y)[known]))
  log_arrangements <- lfactorial(sum(counts)) - sum(lfactorial(counts))
  if (log_arrangements < log(1000 * n_columns)) {
    return(FALSE)
  }
  if (!has_classes || all(tolower(printable(as.character(column[known]))) ==
                            tolower(printable(as.character(y[known]))))) {
    return(TRUE)
  }
  # Several named categories that each give another named class are a rule to be learnt.
  sum(counts) >= min_recoded_rows && (length(counts) == 2L || is.numeric(column))
}
