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
  } else if (inherits(fit, "arboleda_boost") && !has_sound_sum(fields[["forest"]])) {
    "sum of the trees"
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
    is.null(fields[["decision"]]) || is.list(fields[["decision"]]),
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

has_sound_sum <- function(forest) {
  sum <- if (is.list(forest)) forest[["sum"]]
  is.list(sum) && all(
    is.double(sum$loadings), length(sum$loadings) > 0L, is.character(sum$link),
    length(sum$link) == 1L, is.double(sum$base), identical(length(sum$base), ncol(sum$loadings)),
    is_number_in(sum$per_round, 1, length(forest$trees))
  )
}

#' The same for the parts that only intervals, quantiles and survival curves read
#' @noRd
check_kept_rows <- function(fit) {
  fields <- unclass(fit)
  y <- fields[["times"]] %||% fields[["y"]]
  is_tree <- !is.null(fields[["frame"]])
  is_by_row <- function(values) is.numeric(values) && NROW(values) == NROW(y)
  needed <- list(
    y = NROW(y) > 0L && is.numeric(y) && identical(outcome_for(y)$name, outcome_of(fields)$name),
    where = !is_tree || is_by_row(fields[["where"]]),
    predicted = !has_bags(fit) || is_by_row(fields[["predicted"]]),
    sampling = !has_bags(fit) || has_parts(fields[["sampling"]], always_in = is.logical)
  )
  optional <- list(
    weights = function(part) !is_tree || is_by_row(part), case_weights = is_by_row,
    held_out = function(part) has_parts(part, scores = function(x) is.matrix(x) && is_by_row(x)),
    noise = function(part) is_sound_noise(part, NROW(y)),
    baseline = function(part) {
      has_parts(part, time = function(x) isFALSE(is.unsorted(x)), hazard = is.double)
    },
    spread = function(part) {
      has_parts(part, levels = is.double, assured = is.double, has_negatives = is.logical) &&
        identical(dim(part[["ends"]]), c(length(part$levels), 2L))
    }
  )
  present <- intersect(names(optional), names(Filter(Negate(is.null), fields)))
  is_sound <- c(
    if (!is_slim(fit)) unlist(needed),
    vapply(present, function(name) optional[[name]](fields[[name]]), NA)
  )
  if (!all(is_sound)) {
    abort("The model is damaged, in its {.field {names(which(!is_sound))}}.")
  }
}

#' Whether `value` is a list with some parts, none of them empty
#' @param ... For each part, a function that tells whether it is sound.
#' @noRd
has_parts <- function(value, ...) {
  is_sound <- function(name, test) length(value[[name]]) > 0L && test(value[[name]])
  is.list(value) && all(mapply(is_sound, ...names(), list(...)))
}

is_sound_noise <- function(noise, n_rows) {
  is_size <- function(value) is_number_in(value, 0, Inf)
  is_forest <- function(forest) has_parts(forest, n_classes = function(n) identical(n, 0L))
  has_parts(noise, forest = is_forest, centre = is_size, slope = is_size) &&
    is.double(noise[["sizes"]]) && length(noise[["sizes"]]) == n_rows
}
