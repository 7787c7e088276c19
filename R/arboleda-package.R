#' @section Options:
#' * `arboleda.threads`: the default of every `threads` argument, 2 if unset. Results never depend
#'   on it.
#' * `arboleda.baseline`: `TRUE` runs the vector code that every processor has, even where AVX2 is
#'   available. Results never depend on this either.
#' @keywords internal
#' @useDynLib arboleda, .registration = TRUE
#' @importFrom Rcpp evalCpp
"_PACKAGE"
