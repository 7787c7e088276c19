# The proximity matrices that a forest keeps when it is fitted with `proximity = TRUE`.

#' Check a forest's `proximity` and `oob.prox` before the first tree is grown
#' @return `NULL` for no matrix, or else whether it is out of bag.
#' @noRd
check_proximity_options <- function(proximity, oob.prox, input) {
  wanted <- check_flag(proximity, "proximity")
  oob.prox <- check_flag(oob.prox, "oob.prox")
  if (!wanted) {
    return(if (oob.prox) abort("{.arg oob.prox} needs {.code proximity = TRUE}."))
  }
  check_proximity_size((input$real %||% input$predictors)$n_rows)
  oob.prox
}

#' The matrix that a fit keeps, or `NULL` if none was asked for
#' @noRd
training_proximity <- function(fit, input, threads) {
  out_of_bag <- fit$options[["oob.prox"]]
  if (!is.null(out_of_bag)) {
    if (out_of_bag) {
      input <- seen_as(input, "held_out")
    }
    source <- leaf_source(fit, input$real %||% input$predictors, input$row_names, out_of_bag)
    proximity_matrix(source, new_job(threads))
  }
}

#' Add the matrix of test rows by test and then training rows, if proximities were asked for
#' @noRd
add_test_proximity <- function(fit, input, test, threads) {
  if (is.null(fit$options[["oob.prox"]])) {
    return(fit)
  }
  n_test <- test$predictors$n_rows
  check_proximity_size(n_test, as.double(n_test) + input$predictors$n_rows)
  training <- leaf_source(fit, input$predictors, input$row_names)
  fit$test$proximity <- cbind(
    proximity_matrix(leaf_source(fit, test$predictors, test$row_names), new_job(threads)),
    proximity_matrix(with_queries(training, test$predictors, test$row_names), new_job(threads))
  )
  fit
}

pool_proximity <- function(fits) {
  pooled <- fits[[1L]]$proximity
  meetings <- 0
  chances <- 0
  for (fit in fits) {
    judges <- if (fit$options$oob.prox) tcrossprod(bags_of(fit) == 0L) else fit$ntree
    meetings <- meetings + round(unclass(fit$proximity) * judges)
    chances <- chances + judges
  }
  pooled[] <- meetings / pmax(chances, 1)
  `diag<-`(pooled, 1)
}
