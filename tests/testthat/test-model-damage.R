firms <- promised_firms(60L)
models <- models_to_damage(firms)

# Calls `check(damaged, label)` with each kind of damage to each field.
for_each_damage <- function(model, check) {
  withr::local_seed(1L)
  for (path in field_paths(model)) {
    for (kind in names(damages)) {
      check(damage_field(model, path, damages[[kind]]), paste(field_name(model, path), kind))
    }
  }
}

test_each(models, "a damaged model predicts or gives our error", function(model) {
  foreign <- character()
  for_each_damage(model, function(damaged, label) {
    tryCatch(suppressWarnings(predict(damaged, firms[1:5, ], type = "response")),
      arboleda_error = identity,
      error = function(error) foreign <<- c(foreign, paste0(label, ": ", conditionMessage(error)))
    )
  })
  expect_identical(foreign, character())
})

# Other uses may stumble in R on a field that predictions never read, but the core must hold.
test_each(models, "no use of a damaged model harms the session", function(model) {
  withr::local_pdf(NULL)
  before <- predict(model, firms)
  call <- function(name, ..., valid) {
    try(utils::capture.output(suppressWarnings(do.call(name, list(...)))), silent = TRUE)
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
