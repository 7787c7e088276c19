#' @section Options:
#' * `arboleda.threads`: the default of every `threads` argument, 2 if unset. Results never depend
#'   on it.
#' * `arboleda.baseline`: `TRUE` runs the vector code that every processor has, even where AVX2 or
#'   AVX-512 is available. `arboleda.avx512 = FALSE` goes no further than AVX2. Results never depend
#'   on these either.
#' * `arboleda.max_bytes`: the limit on the size of one large result. See [arboleda_inputs].
#' @section Names that other packages have too:
#' [prune()], [importance()] and [grow()] work on this package's models and on those of rpart,
#' randomForest and ranger, whichever was attached last. [tidy()], [glance()], [augment()] and
#' [var_imp()] are the generics that broom and tidymodels use.
#'
#' These names mean another function in another package. If that was attached later, write
#' `arboleda::prune()` and so on.
#'
#' | Name | Also in |
#' |---|---|
#' | `prune` | dials, which `library(tidymodels)` attaches |
#' | `bagging` | adabag, ipred |
#' | `margins` | adabag |
#' | `smote` | themis, DMwR |
#' | `impute` | e1071 |
#' @keywords internal
#' @useDynLib arboleda, .registration = TRUE
#' @importFrom Rcpp evalCpp
"_PACKAGE"
