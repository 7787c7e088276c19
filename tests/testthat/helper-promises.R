# The exported functions that take data, in one form each, for the tables of promises about inputs.

promised_firms <- function(n = 120L) {
  withr::local_seed(1L)
  firms <- data.frame(a = rnorm(n), b = rexp(n), s = sample(c("agri", "build", "retail"), n, TRUE))
  firms$y <- factor(ifelse(firms$a + 2 * (firms$s == "retail") + rnorm(n) > 2, "Yes", "No"))
  firms
}

# `definition` with a fixed seed and some settings of its own.
preset <- function(definition, ...) {
  settings <- list(...)
  function(formula, data, ...) {
    withr::local_seed(1L)
    do.call(definition, c(list(formula, data), utils::modifyList(settings, list(...))))
  }
}

promised_models <- list(
  cart = preset(cart, xval = 2L), random_forest = preset(random_forest, ntree = 5L),
  bagging = preset(bagging, ntree = 5L), adaboost = preset(adaboost, ntree = 5L),
  gradient_boost = preset(gradient_boost, ntree = 5L, learning_rate = 1)
)

promised_samplers <- lapply(FUN = preset, list(
  upsample = upsample, downsample = downsample, rebalance = rebalance, smote = smote, rose = rose
))

promised_readers <- c(promised_models, promised_samplers, list(
  cross_validate = preset(cross_validate, learner = "cart", folds = 2L),
  tune_mtry = preset(tune_mtry, ntreeTry = 5L),
  impute = preset(impute, ntree = 3L, iter = 1L)
))

# Functions of a fit and new rows.
promised_scorers <- list(
  predict = function(fit, rows) predict(fit, rows, type = "prob"),
  augment = function(fit, rows) augment(fit, rows)$.pred_Yes,
  shap = function(fit, rows) shap(fit, rows)$values,
  dependence = function(fit, rows) partial_dependence(fit, rows, "a", grid = 0:1) |> tidy(),
  assess = function(fit, rows) assess(fit, rows)$estimate,
  calibrate = function(fit, rows) calibrate(fit, rows)$calibration,
  set_cutoff = function(fit, rows) set_cutoff(fit, newdata = rows)$cutoff
)

scores_of <- function(fit, rows) unname(predict(fit, rows, type = "prob"))

# One test for each of `functions`, which `check` receives in turn.
test_each <- function(functions, promise, check) {
  for (name in names(functions)) {
    test_that(paste0(name, ": ", promise), {
      check(functions[[name]])
    })
  }
}
