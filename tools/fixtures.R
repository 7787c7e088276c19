# Saves a model of each kind, with its predictions, as fixtures: Rscript tools/fixtures.R
# It uses the installed package, and writes only the files that are missing. Those of a released
# format stand for the models that users have saved, and are never written again.

library(arboleda)
format <- cart(cultivar ~ ., wine)$format
set.seed(1L)

#' @param suffix What follows the format's number in the file's name.
#' @param fixture A list, which is evaluated only if the file is missing.
save_fixture <- function(suffix, fixture) {
  path <- sprintf("tests/testthat/fixtures/format-%d%s.rds", format, suffix)
  if (!file.exists(path)) {
    saveRDS(fixture, path, compress = "xz")
    cat(sprintf("%s: %d bytes\n", path, file.size(path)))
  }
}

#' Made-up firms, with a column of each kind and missing values
#' @param n The number of rows.
make_firms <- function(n) {
  firms <- data.frame(
    cash = round(rnorm(n), 2L), debt = round(rexp(n), 2L), listed = runif(n) < 0.3,
    sector = factor(sample(c("agri", "build", "retail", "energ\u00eda"), n, TRUE)),
    region = factor(sample(sprintf("r%02d", 1:40), n, TRUE), sprintf("r%02d", 1:40)),
    size = ordered(sample(1:4, n, TRUE)), founded = as.Date("2000-01-01") + sample(5000L, n, TRUE)
  )
  firms$risk <- firms$debt - firms$cash + 2 * (firms$sector == "retail") -
    as.integer(firms$size) / 2 + rnorm(n, sd = 0.5)
  firms$failed <- factor(ifelse(firms$risk > 1.5, "Yes", "No"))
  firms$grade <- cut(firms$risk, c(-Inf, -0.5, 1, Inf), c("A", "B", "C"))
  for (column in c("cash", "sector", "size")) firms[[column]][runif(n) < 0.1] <- NA
  firms
}

training <- make_firms(300L)
held <- make_firms(150L)
scored <- transform(
  training, score = risk + as.integer(region) %% 7L, noisy = debt^2 * (-1)^seq_along(debt)
)
newdata <- make_firms(25L)
newdata$debt[1:2] <- c(Inf, NA)
insured <- transform(training, years = 0.1 + debt, claims = rpois(300L, 1 + (risk > 0)))
followed <- transform(training, time = round(exp(-risk / 2), 1L), event = !listed)

failure <- failed ~ . - risk - grade
grade <- grade ~ . - risk - failed
risk <- risk ~ . - failed - grade
oblique <- c("hyperplane", "ball")
loss <- matrix(c(0, 4, 1, 0), 2L)

models <- list(
  cart_classes = cart(grade, training),
  cart_numbers = cart(risk ~ scale(cash) + log1p(debt) + sector + size, training),
  cart_loss = cart(failure, training, parms = list(loss = loss), usesurrogate = 1L),
  cart_oblique = cart(failure, training, questions = oblique),
  cart_adjusted = cart(failure, training) |> calibrate(held) |> set_cutoff(newdata = held),
  cart_offset = cart(risk ~ cash + sector + offset(as.numeric(listed)), training),
  cart_counts = cart(cbind(years, claims) ~ cash + sector + size, insured),
  cart_survival = cart(survival::Surv(time, event) ~ cash + sector + size, followed),
  forest_counts = random_forest(cbind(years, claims) ~ cash + sector + size, insured, 4L),
  forest_survival = random_forest(survival::Surv(time, event) ~ cash + region, followed, 4L),
  boost_survival = gradient_boost(survival::Surv(time, event) ~ cash + sector, followed, 4L),
  forest_classes = random_forest(grade, training, 4L),
  forest_numbers = random_forest(risk, training, 4L, nodesize = 20L),
  forest_matrix = random_forest(as.matrix(training[c("cash", "debt")]), training$failed, 4L),
  forest_oblique = random_forest(failure, training, 4L, questions = oblique),
  forest_balanced = random_forest(failure, training, 20L, balance = "smote"),
  forest_calibrated = random_forest(grade, training, 4L) |> calibrate(held),
  forest_weighted = random_forest(failure, training, 4L, weights = 1 + 9 * listed),
  forest_weighted_numbers = random_forest(risk, training, 4L, weights = 1 + debt),
  forest_levels = random_forest(score ~ region + cash, scored, 4L),
  forest_quantiles = random_forest(risk, training, 4L, weights = 1 + debt, quantreg = TRUE),
  forest_extra = random_forest(failure, training, 4L, questions = "random"),
  forest_uneven = random_forest(noisy ~ cash + debt + sector, scored, 20L),
  bagging_classes = bagging(failure, training, 4L, loss = loss),
  bagging_numbers = bagging(risk, training, 4L, maxdepth = 4L, questions = oblique),
  bagging_isotonic = bagging(failure, training, 4L, cutoff = 0.3) |> calibrate(held, "isotonic"),
  boost_classes = gradient_boost(grade, training, 3L, folds = 2L),
  boost_balanced = gradient_boost(failure, training, 3L, maxdepth = 3L, balance = "down"),
  boost_numbers = gradient_boost(risk, training, 4L, validation = 0.3),
  boost_offset = gradient_boost(
    exp(risk) ~ cash + offset(listed / 2), training, 4L, objective = "gamma"
  ),
  adaboost_classes = adaboost(grade, training, 4L),
  adaboost_m2 = adaboost(grade, training, 4L, algorithm = "M2"),
  adaboost_numbers = adaboost(risk, training, 4L),
  adaboost_oblique = adaboost(failure, training, 4L, questions = oblique),
  adaboost_balanced = adaboost(failure, training, 6L, balance = "down")
)

saved <- lapply(models, function(model) {
  types <- c("response", if (!is.null(model$classes)) "prob")
  has_curves <- identical(model$schema$outcome, "survival")
  types <- c(types, if (!is.null(model$forest$leaf_rows) && !has_curves) "quantile")
  predictions <- lapply(setNames(nm = types), function(type) predict(model, newdata, type = type))
  curves <- if (has_curves) predict(model, newdata, type = "survival", times = 1:2)
  intervals <- if (!is.null(model[["noise"]])) predict(model, newdata, interval = "prediction")
  list(model = model, predictions = predictions, curves = curves, intervals = intervals)
})
save_fixture("", list(newdata = newdata, saved = saved))

# What rests on more than the trees: the data's fingerprint, the bags that are drawn again from a
# model's streams, and the functions that its formula names.
set.seed(2L)
firms <- make_firms(60L)
newdata <- transform(make_firms(20L), region = sample(firms$region, 20L))
own_function <- local({
  limit <- 1.5
  cap <- function(values) pmin(values, limit)
  leverage <- function(debt) log1p(cap(debt))
  risk ~ leverage(debt) + cash + sector
})
ensembles <- list(
  forest_classes = random_forest(grade, firms, 12L),
  forest_numbers = random_forest(risk, firms, 12L, replace = FALSE),
  forest_weighted = random_forest(failure, firms, 12L, weights = 1 + 3 * listed),
  forest_stratified = random_forest(failure, firms, 12L, sampsize = c(12L, 8L)),
  forest_grouped = random_forest(failure, firms, 12L, groups = rep(1:20, 3L)),
  forest_balanced = random_forest(failure, firms, 12L, balance = "down"),
  forest_own_function = random_forest(own_function, firms, 12L),
  bagging = bagging(failure, firms, 12L)
)
tree <- cart(own_function, firms)
save_fixture("-uses", list(
  data = firms, newdata = newdata,
  ensembles = lapply(ensembles, function(model) {
    grown <- grow(model, firms, 6L)
    list(
      model = model, predictions = predict(model, newdata), oob_times = grown$oob.times,
      proximity = proximity(model, firms, oob.prox = TRUE)
    )
  }),
  tree = list(model = tree, predictions = predict(tree, newdata))
))
