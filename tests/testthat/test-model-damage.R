skip_if_not_installed("survival")

firms <- promised_firms(60L)
models <- models_to_damage(firms)

# Calls `check(damaged, label)` with each kind of damage to each field.
for_each_damage <- function(model, check) {
  withr::local_seed(1L)
  paths <- field_paths(model)
  # Trees, classes and offsets between them have every part of a schema.
  if (!is.null(model$ntree) && is.null(model$classes %||% model$schema$offset)) {
    paths <- Filter(function(path) names(model)[path[1L]] != "schema", paths)
  }
  for (path in paths) {
    for (kind in names(damages)) {
      check(damage_field(model, path, damages[[kind]]), paste(field_name(model, path), kind))
    }
  }
}

ways_to_predict <- list(
  list(type = "response"), list(interval = "prediction"), list(type = "quantile"),
  list(type = "survival", times = 1:2)
)

test_each(models, "a damaged model predicts or gives our error", function(model) {
  foreign <- character()
  rows <- firms[1:5, ]
  attempt <- function(model, way) {
    tryCatch(suppressWarnings(do.call(predict, c(list(model, rows), way))), error = identity)
  }
  ways <- Filter(function(way) !inherits(attempt(model, way), "error"), ways_to_predict)
  for_each_damage(model, function(damaged, label) {
    for (result in lapply(ways, attempt, model = damaged)) {
      if (inherits(result, "error") && !inherits(result, "arboleda_error")) {
        foreign <<- c(foreign, paste0(label, ": ", conditionMessage(result)))
      }
    }
  })
  expect_identical(foreign, character())
})

# Other uses may stumble in R on a field that predictions never read, but the core must hold.
test_each(models, "no use of a damaged model harms the session", function(model) {
  withr::local_pdf(NULL)
  before <- predict(model, firms)
  call <- function(name, ..., valid) {
    try(suppressWarnings(utils::capture.output(do.call(name, list(...)))), silent = TRUE)
    NULL
  }
  share <- length(property_seeds(5L)) / 1000
  for_each_damage(model, function(damaged, label) {
    uses <- model_uses(damaged, firms, function() firms[-1L, ], call)
    for (use in uses[runif(length(uses)) < share]) use()
  })
  expect_identical(predict(model, firms), before)
})

test_that("the damaged part is named", {
  unnumbered <- models$forest
  unnumbered$forest$index[1L] <- NA
  expect_refusal(proximity(unnumbered, firms, oob.prox = TRUE), "in its index")
  expect_refusal(predict(replace(models$cart, "classes", list(1)), firms), "in its classes")
  expect_refusal(print(replace(models$forest, "calibration", 1)), "in its calibration")
  expect_refusal(shap(replace(models$adaboost, "ntree", NA), firms), "in its trees")
})
