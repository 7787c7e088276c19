# What each call of a validation report costs beside the predictions that it needs, in CPU seconds
# on one thread. The target is a ratio of 2. Arguments: the number of rows, and a pattern of models.

source(file.path("bench", "studies", "common.R"))
options(arboleda.threads = 1L)

arguments <- commandArgs(TRUE)
n_rows <- as.numeric(c(arguments, 1e6)[1L])

loans <- function(n) {
  rows <- data.frame(matrix(rnorm(9 * n), n), sector = factor(sample(letters[1:8], n, TRUE)))
  rows$default <- factor(runif(n) < plogis(rows$X1 - rows$X2 * rows$X3 / 2 - 4))
  rows
}
seconds <- function(code) sum(system.time(code)[1:2])

set.seed(1)
training <- loans(20000L)
reference <- loans(n_rows)
later <- loans(n_rows)
size <- rlnorm(n_rows, 10)
learners <- list(
  cart = function() cart(default ~ ., training, cp = 0.001, xval = 0L),
  glm = function() glm(default ~ ., binomial, training),
  random_forest = function() random_forest(default ~ ., training, ntree = 100L),
  gradient_boost = function() gradient_boost(default ~ ., training, ntree = 200L)
)

measure <- function(name) {
  fit <- learners[[name]]()
  is_ours <- name != "glm"
  predicting <- seconds(predict(fit, later, type = if (is_ours) "prob" else "response"))
  # An ensemble's SHAP values for a million rows would take up to hours.
  explained <- head(later, if (inherits(fit, "arboleda_ensemble")) 1000L else n_rows)
  explaining <- seconds(if (is_ours) shap(fit, explained) else predict(fit, later, type = "terms"))
  halves <- list(first = names(later)[1:5], second = names(later)[6:10])
  timed <- function(call, needed, code) data.frame(call, seconds = seconds(code), needed)
  figures <- rbind(
    timed("gains_table", predicting, gains_table(fit, later)),
    timed("stability", 2 * predicting, stability(fit, reference, later)),
    timed("importance", 3 * predicting, {
      importance(fit, newdata = later, sets = halves, repeats = 1L)
    }),
    timed("reason_codes", explaining, reason_codes(fit, explained)),
    timed("assess, with cost", predicting, assess(fit, later, cost = size, specificity = 0.9)),
    timed("set_cutoff, by cost", predicting, set_cutoff(fit, "cost", later, cost = size)),
    timed("calibrate, to a rate", predicting, calibrate(fit, later, rate = 0.02))
  )
  cbind(model = name, figures, ratio = figures$seconds / figures$needed)
}

chosen <- grep(c(arguments[-1L], "")[1L], names(learners), value = TRUE)
report(do.call(rbind, lapply(chosen, measure)), "validation-time")
