# Whether the parts of a model that R reads for a prediction still fit together. These checks run
# on every prediction, so they look at types and lengths only; trees are checked as they are read.

check_format <- function(fit) {
  fields <- if (is.list(fit)) unclass(fit)
  if (!is_number_in(fields[["format"]], 1, Inf) || !is.list(fields[["schema"]])) {
    abort("The model is damaged: it lacks its format number or its description of the data.")
  }
  if (fields$format > model_format) {
    abort("This model has format {fields$format}, from a later arboleda.
           Update the package to use it.")
  }
  calibration <- fields[["calibration"]]
  part <- if (!is_sound_schema(fields$schema)) {
    "description of the data"
  } else if (!has_sound_classes(fields)) {
    "classes"
  } else if (!is_number_in(fields[["ntree"]], 1, Inf) && !is_sound_tree(fields)) {
    "trees"
  } else if (!is.null(calibration) && !is_sound_calibration(calibration, fields[["classes"]])) {
    "calibration"
  }
  if (!is.null(part)) {
    abort("The model is damaged, in its {part}.")
  }
}

is_sound_schema <- function(schema) {
  n_columns <- length(schema[["names"]])
  all(
    is.character(schema[["names"]]), is.logical(schema[["named"]]),
    is.list(schema[["levels"]]), length(schema[["levels"]]) == n_columns,
    is.logical(schema[["ordered"]]), length(schema[["ordered"]]) == n_columns,
    !anyNA(schema[["ordered"]]),
    is.null(schema[["offset"]]) || is.list(schema[["offset"]]),
    is.null(schema[["variables"]]) || is.character(schema[["variables"]]),
    length(schema[["transforms"]]) == 0L || all(vapply(schema[["transforms"]], is.list, NA)),
    has_sound_coding(schema[["coded"]], schema[["kinds"]], schema[["unused"]], n_columns)
  )
}

has_sound_coding <- function(coded, kinds, unused, n_columns) {
  if (length(kinds) != length(coded) || length(unused) != length(coded)) {
    return(FALSE)
  }
  length(coded) == 0L || (is.integer(coded) && is.character(kinds) && is.list(unused) &&
    !anyNA(coded) && all(coded >= 1L, coded <= n_columns))
}

has_sound_classes <- function(fields) {
  classes <- fields[["classes"]]
  pair <- c(fields[["positive"]], fields[["negative"]])
  all(
    is.null(classes) || (is.character(classes) && length(classes) > 0L),
    is.null(pair) || (is.character(pair) && !anyNA(match(pair, classes))),
    is.null(fields[["asked"]]) || is.list(fields[["asked"]])
  )
}

is_sound_tree <- function(fields) {
  frame <- if (is.list(fields[["frame"]])) unclass(fields[["frame"]])
  n_nodes <- length(frame[["var"]])
  n_classes <- length(fields[["classes"]])
  all(
    is.null(fields[["control"]]) || is.list(fields[["control"]]),
    is.numeric(frame[["yval"]]), length(frame[["yval"]]) == n_nodes,
    identical(dim(frame[["yval2"]]), c(n_nodes, 2L * n_classes + 2L)) ||
      (n_classes == 0L && is.null(frame[["yval2"]]))
  )
}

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
