# Sparse matrices, of the package Matrix. One stays as it is while its columns are taken as they
# are. Whatever needs them one by one gets them dense, up to the limit on one large result.

# Asking about its class loads Matrix, and so its methods, if the matrix came from a file.
is_sparse <- function(values) isS4(values) && inherits(values, "dgCMatrix")

#' Refuse the other classes of Matrix, and say how to convert them
#' @noRd
check_not_other_matrix <- function(values, name) {
  if (identical(attr(class(values), "package"), "Matrix")) {
    abort(c(
      "{.arg {name}} must be a {.cls dgCMatrix}, not a {.cls {c(class(values))}}.",
      'Convert it with {.code as(as({name} * 1, "generalMatrix"), "CsparseMatrix")}.'
    ))
  }
}

#' For a function that hands back the rows that it is given
#' @noRd
check_not_sparse <- function(data) {
  if (is_sparse(data)) {
    abort("This function takes no sparse matrix, so convert it with {.fn as.matrix}.")
  }
  data
}

#' The `rows` and `values` that a sparse matrix stores for column `j`
#' @noRd
stored_cells <- function(sparse, j) {
  cells <- sparse@p[j] + seq_len(sparse@p[j + 1L] - sparse@p[j])
  list(rows = sparse@i[cells] + 1L, values = sparse@x[cells])
}

#' Column `j` of a dense or sparse matrix, without names
#' @noRd
matrix_column <- function(values, j) {
  if (!isS4(values)) {
    return(unname(values[, j]))
  }
  cells <- stored_cells(values, j)
  replace(double(nrow(values)), cells$rows, cells$values)
}

#' @param values A matrix of any kind, of which so many columns are about to be read.
#' @noRd
check_can_expand <- function(values, n_columns = ncol(values)) {
  if (is_sparse(values)) {
    check_fits_in_memory(8 * nrow(values) * n_columns, "This needs the sparse matrix dense, which")
  }
}

#' Predictors for work that reads no sparse matrix
#' @noRd
dense_predictors <- function(predictors) {
  if (is_sparse(predictors$values)) {
    check_can_expand(predictors$values)
    predictors$values <- as.matrix(predictors$values)
  }
  predictors
}

#' Predictors for trees with these rules, which read zeros too if they make rows or draw cuts
#' @noRd
predictors_for <- function(rules, predictors) {
  reads_zeros <- any(
    rules$balance %in% c("smote", "rose"), rules$hyperplanes, rules$balls, rules$random_cuts
  )
  if (reads_zeros) dense_predictors(predictors) else predictors
}
