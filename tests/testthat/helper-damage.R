# Ways in which a saved model may be damaged.

damages <- list(
  dropped = function(value) NULL,
  emptied = function(value) utils::head(value, 0L),
  truncated = function(value) utils::head(value, -1L),
  "made text" = function(value) "text",
  "made a list" = function(value) list(1),
  flipped = function(value) {
    if (is.numeric(value) && length(value) > 0L) {
      cell <- sample.int(length(value), 1L)
      value[cell] <- one_of(NA, -1L, 0L, .Machine$integer.max, 70000L)
    }
    value
  }
)

# The position of every field, and of the fields in those; of an unnamed list, only the last.
field_paths <- function(value, path = integer()) {
  inside <- if (is.list(value)) seq_along(unclass(value))
  inside <- if (is.null(names(value))) utils::tail(inside, 1L) else inside
  paths <- lapply(inside, function(i) field_paths(unclass(value)[[i]], c(path, i)))
  c(if (length(path) > 0L) list(path), unlist(paths, recursive = FALSE))
}

# Only the field changes: its container keeps its class, even a data frame.
damage_field <- function(value, path, damage) {
  if (length(path) == 0L) {
    return(if (is.function(value) || is.language(value)) NULL else damage(value))
  }
  fields <- unclass(value)
  fields[[path[1L]]] <- damage_field(fields[[path[1L]]], path[-1L], damage)
  structure(fields, class = oldClass(value))
}

field_name <- function(value, path) {
  if (length(path) > 0L) {
    paste0("$", names(value)[path[1L]], field_name(unclass(value)[[path[1L]]], path[-1L]))
  }
}

# One model of each layout, with every optional part.
models_to_damage <- function(data) {
  withr::local_seed(1L)
  noisy <- I(a * b) ~ a + b + s
  counts <- cbind(b, y == "Yes") ~ a + s
  times <- survival::Surv(b, y == "No") ~ a + s
  list(
    cart = cart(y ~ ., data, minsplit = 10L) |> calibrate(data[-1L, ]),
    oblique = cart(a ~ ., data, questions = c("hyperplane", "ball"), xval = 2L),
    forest = random_forest(y ~ ., data, 12L, balance = "smote", importance = TRUE, maxdepth = 3L),
    bagging = bagging(a ~ ., data, 3L, weights = data$b, groups = seq_len(nrow(data)) %/% 2L),
    adaboost = adaboost(y ~ ., data, 3L) |> calibrate(data[-1L, ], "isotonic"),
    boost = gradient_boost(factor(s) ~ ., data, 2L, folds = 2L),
    offset = gradient_boost(b ~ a + offset(a), data, 2L, objective = "gamma", folds = 2L),
    quantiles = random_forest(noisy, data, 12L, quantreg = TRUE, questions = "random"),
    slim = slim(random_forest(noisy, data, 12L)),
    rates = cart(counts, data, xval = 2L), forest_rates = random_forest(counts, data, 3L),
    times = cart(times, data, xval = 2L), forest_times = random_forest(times, data, 3L),
    boost_times = gradient_boost(times, data, 2L)
  )
}
