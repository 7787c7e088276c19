#' The data that models accept
#'
#' Every model and sampler reads its data in the same way, and holds new data to what it saw in
#' training. Data that cannot be read give an error of class `arboleda_error` that names the cause.
#'
#' @param formula A formula such as `y ~ .`, `y ~ . - id` or `y ~ log(a) + b`. A factor, character
#'   or logical response means classification, and a numeric one regression. Counts with
#'   exposure are written `cbind(exposure, events)`, and [times to an event][arboleda_survival]
#'   `Surv(time, event)`. Interactions are errors, and so is an `offset()` where the function's own
#'   page does not describe it.
#' @param data A data frame (tibbles and data tables too) or a matrix, in which the variables are
#'   looked for first. It is never changed. See [arboleda_inputs] for what it may hold.
#' @param x,y Instead of `formula` and `data`: a data frame or matrix of predictors, and the
#'   response. They may also be the first two arguments, without names.
#' @param weights Case weights: a vector of numbers that are not negative, or a column's name, with
#'   or without quotes. They are rescaled to mean 1, and their column is left out of `.`.
#' @param subset The rows to use: a condition, which may name columns, or row numbers or names.
#' @param na.action What to do with missing values: a function such as [na.omit()], [na.exclude()]
#'   or [na.fail()]. By default only rows without a response are dropped.
#' @param groups Labels of the rows that belong together, such as the years of one firm: a vector,
#'   or a column's name, with or without quotes. A group is never divided by sampling, and its
#'   column is left out of `.`.
#' @param threads The number of threads. Results never depend on it.
#'
#' @section Predictors:
#' | Column | Read as |
#' |---|---|
#' | numeric, logical | Numbers. `NA` and `NaN` are missing; `Inf` is an extreme value. |
#' | factor | Categories, with any number of levels. |
#' | character | Categories. Blank text is missing. |
#' | ordered factor | The numbers of its levels. |
#' | `Date`, `POSIXct`, `difftime` | Days, seconds, or the column's own units. |
#' | matrix | One predictor for each column. |
#' | other classes, such as labelled, `integer64` or `units` | What their own methods say. |
#'
#' SPSS missing codes are missing. Such classes are read in the same way inside terms, and as a
#' response, weights, groups, strata or a score.
#'
#' Columns may have any names, as long as they are distinct. List columns are errors. So are two
#' kinds of text; correct it, or make it a factor, which is taken at its word:
#' * more than 12 distinct values that are mostly numbers or dates, such as `"1,5"`, `"12 kg"`,
#'   `"Mar-24"` or `"2024 Q1"`;
#' * one category in two spellings, such as `"retail"` and `"Retail "`.
#'
#' A term such as `scale(a)`, `poly(a, 2)` or `I(a - mean(a))` is computed for new data with what it
#' learnt in training. One that cannot be computed for a row alone, such as `rank(a)`, is an error.
#' A model keeps the constants and functions that its formula names, and nothing else from the
#' place where it was fitted.
#'
#' @section Columns that are left out:
#' `.` and `x` leave out two kinds of column, whose names a model keeps in `$schema$left_out`. New
#' data need not have them. To use one, name it: `y ~ . + code`.
#' * A text identifier: over 12 distinct values, most of which occur once. With dozens of values,
#'   each may have a few rows, as a firm has its years: up to 8, if all have about as many.
#' * The response again: the column that it was taken from, its numbers under another name, or a
#'   column with one value for each class, on too many rows for that to be chance. A copy stays if
#'   it is the only predictor.
#'
#' A term that is computed from the response's own column is an error.
#'
#' @section The response:
#' Rows whose response is missing or blank are dropped. Unused levels are kept. Classes that differ
#' only in case or spacing, such as `"Yes"` and `"yes "`, are an error.
#'
#' @section New data:
#' There is one result for each row. Columns are matched by name and levels by label, so their
#' order does not matter and other columns are ignored; a matrix without column names is matched by
#' position. A label that differs from just one level, in case, spacing or accents alone, is that
#' level. Any other that no training row had is treated as missing, with a warning. Time differences
#' and `units` are converted to the training units. An absent column, or one of another type, is an
#' error, but a column of only `NA` suits any type.
#'
#' @section Sparse matrices:
#' [random_forest()], [bagging()] and [gradient_boost()] take a `dgCMatrix` of the package Matrix as
#' `x`, and as new data. The model is the one that `as.matrix(x)` gives from the same seed, in
#' memory that follows the cells that are stored. The other cells are zeros, never missing.
#'
#' On very sparse data each split parts a few rows from all the rest, so a forest's trees are
#' thousands of levels deep and take seconds each: see `vignette("performance")`. Boosting is far
#' quicker. For a forest, give a smaller `ntree` or a `maxdepth`, and for numbers a smaller `mtry`.
#'
#' A formula, `na.action`, `questions`, SMOTE and ROSE as `balance`, an unsupervised forest,
#' [cart()], [adaboost()], [shap()] and [partial_dependence()] make the matrix dense, which counts
#' as one large result. The samplers, [impute()], [split_data()] and `augment()` refuse it. Where
#' training data are needed again, as by [grow()], the two forms stand for each other up to 2^28
#' cells.
#'
#' @section Limits:
#' | What | Limit |
#' |---|---|
#' | Rows | 2^31 - 1 |
#' | Classes | 1,000 |
#' | A numeric response | At most `1e50` in size; constant, or varying by at least `1e-50` |
#' | One large result, such as a sampler's output | 8 GiB, or `options(arboleda.max_bytes = )` |
#'
#' Reading takes time and memory in proportion to the rows and to the columns.
#'
#' @name arboleda_inputs
NULL
