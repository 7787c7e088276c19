# Whether the parts of a model that R reads for a prediction still fit together.

# By the names that core_model_fault() gives.
model_faults <- c(
  incomplete = "The model is damaged: it lacks its format number or its description of the data.",
  later = paste(
    "This model has format {object[['format']]}, from a later arboleda.",
    "Update the package to use it."
  ),
  schema = "The model is damaged, in its description of the data.",
  classes = "The model is damaged, in its classes.",
  trees = "The model is damaged, in its trees."
)

#' @param object A model.
#' @noRd
check_format <- function(object) {
  fault <- core_model_fault(object, model_format)
  if (!is.null(fault)) {
    abort(model_faults[[fault]])
  }
  calibration <- .subset2(object, "calibration")
  if (!is.null(calibration) && !is_sound_calibration(calibration, object[["classes"]])) {
    abort("The model is damaged, in its calibration.")
  }
}

#' @param calibration What should be a list from `fit_calibration()`.
#' @param classes The model's classes, a character vector.
#' @noRd
is_sound_calibration <- function(calibration, classes) {
  if (!is.list(calibration) || !is.integer(calibration[["used"]])) {
    return(FALSE)
  }
  used <- calibration$used
  method <- calibration[["method"]]
  is_map <- if (identical(method, "isotonic")) {
    function(map) {
      is.list(map) && is.double(map$score) && is.double(map$prob) && length(map$prob) > 0L &&
        length(map$score) == length(map$prob)
    }
  } else {
    function(map) identical(method, "logistic") && is.double(map) && length(map) == 3L
  }
  is_pair <- length(used) == 2L
  all(
    used %in% seq_along(classes), vapply(calibration[["maps"]], is_map, NA),
    length(calibration[["maps"]]) == length(used) - is_pair,
    is_pair || all(lengths(calibration[c("before", "after")]) == length(used))
  )
}
