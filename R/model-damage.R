# Whether the parts of a model that R reads for a prediction still fit together. These checks run
# on every prediction, so they look at types and lengths only; the bindings check the trees.

#' @param fit A model with a format number and a schema.
#' @return A phrase for the first damaged part, or `NULL`.
#' @noRd
damaged_part <- function(fit) {
  is_cart <- inherits(fit, "arboleda_cart")
  fit <- unclass(fit) # Each `[[` would otherwise look for a method.
  calibration <- fit[["calibration"]]
  if (!is_sound_schema(fit[["schema"]])) {
    "description of the data"
  } else if (!has_sound_classes(fit)) {
    "classes"
  } else if (!has_sound_trees(fit, is_cart)) {
    "trees"
  } else if (!is.null(calibration) && !is_sound_calibration(calibration, fit[["classes"]])) {
    "calibration"
  }
}

#' @param schema A list: see input-schema.R.
#' @noRd
is_sound_schema <- function(schema) {
  n_columns <- length(schema[["names"]])
  coded <- schema[["coded"]]
  is_typed <- all(
    is.character(schema[["names"]]), is.list(schema[["levels"]]), is.logical(schema[["ordered"]]),
    is.logical(schema[["named"]]), is.character(schema[["variables"]] %||% ""),
    is.integer(coded %||% 0L), is.character(schema[["kinds"]] %||% ""),
    is.list(schema[["unused"]] %||% list())
  )
  is_typed && isTRUE(all(
    length(schema$levels) == n_columns, length(schema$ordered) == n_columns,
    length(schema$kinds) == length(coded), length(schema$unused) == length(coded),
    coded >= 1L, coded <= n_columns, !anyNA(schema$ordered)
  )) && is_list_of_lists(schema[["transforms"]])
}

#' @param value Any object; `NULL` counts as an empty list.
#' @noRd
is_list_of_lists <- function(value) {
  length(value) == 0L || all(vapply(value, is.list, NA))
}

#' @inheritParams damaged_part
#' @noRd
has_sound_classes <- function(fit) {
  classes <- fit[["classes"]]
  pair <- c(fit[["positive"]], fit[["negative"]])
  (is.null(classes) || (is.character(classes) && length(classes) > 0L)) &&
    !anyNA(match(pair, classes)) && is.list(fit[["asked"]] %||% list())
}

#' @inheritParams damaged_part
#' @param is_cart Whether it is a single tree, a logical.
#' @noRd
has_sound_trees <- function(fit, is_cart) {
  if (!is_cart) {
    return(is_number_in(fit[["ntree"]], 1L, Inf))
  }
  frame <- fit[["frame"]]
  if (!is.list(frame) || !is.list(fit[["control"]] %||% list())) {
    return(FALSE)
  }
  n_nodes <- length(.subset2(frame, "var"))
  n_classes <- length(fit[["classes"]])
  values <- .subset2(frame, "yval")
  is.numeric(values) && length(values) == n_nodes &&
    identical(dim(.subset2(frame, "yval2")), if (n_classes > 0L) c(n_nodes, 2L * n_classes + 2L))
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
