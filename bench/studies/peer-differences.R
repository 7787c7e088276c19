# Shows the differences that vignettes/coming-from.Rmd lists, in the peer and in arboleda, and runs
# each of arboleda's calls in its tables. It prints a line for each, and fails if one does not hold.
#
#   Rscript bench/studies/peer-differences.R

library(arboleda)
library(survival)
rpart <- rpart::rpart
forest <- randomForest::randomForest
grDevices::pdf(NULL)
set.seed(1)

n_failed <- 0L
holds <- function(claim, ...) {
  outcomes <- tryCatch(suppressWarnings(vapply(list(...), isTRUE, NA)), error = conditionMessage)
  passed <- isTRUE(is.logical(outcomes) && all(outcomes))
  cat(if (passed) "ok  " else "FAIL", claim, if (!passed) outcomes, "\n")
  n_failed <<- n_failed + !passed
}
fails <- function(code) inherits(try(code, silent = TRUE), "try-error")
near <- function(a, b) isTRUE(all.equal(a, b, check.attributes = FALSE, tolerance = 1e-6))
hangs <- function(run) {
  result <- tryCatch(callr::r(run, timeout = 10), error = identity)
  inherits(result, "callr_timeout_error")
}

d <- data.frame(a = stats::rexp(300L), b = stats::rnorm(300L))
d$y <- factor(ifelse(d$a + d$b + stats::rnorm(300L) > 2.5, "yes", "no"))
x <- d[1:2]
new <- d[1:100, ]
kinds <- data.frame(f = gl(3L, 1L, 60L, c("a", "b", "c")), y = gl(3L, 1L, 60L))
steps <- data.frame(x = 1:20, g = gl(2L, 10L), y = rep(0:1, each = 10L))
kyphosis <- rpart::kyphosis

# In every model

unseen <- data.frame(f = factor("z"))
holds(
  "unseen level", fails(predict(rpart(y ~ f, kinds), unseen)),
  fails(predict(forest(y ~ f, kinds), unseen)), !anyNA(predict(cart(y ~ f, kinds), unseen))
)
holds(
  "logical response", rpart(a > 1 ~ b, d)$method == "anova", cart(a > 1 ~ b, d)$method == "class",
  forest(x, d$a > 1)$type == "regression", random_forest(x, d$a > 1)$type == "classification"
)
holds("unknown argument", !fails(forest(x, d$y, ntrees = 3)), fails(bagging(x, d$y, ntrees = 3)))

# rpart

both_trees <- function(claim, measure, theirs, ours) {
  holds(claim, near(measure(rpart), theirs), near(measure(cart), ours))
}
n_splits <- function(fit) sum(fit$frame$var != "<leaf>")
both_trees("pruning", theirs = 0, ours = 3, function(tree) {
  n_splits(tree(y ~ x, data.frame(x = 1:4, y = c(1, 3, 0, 2)), minsplit = 2, cp = 0.32))
})
both_trees("tied splits", theirs = FALSE, ours = TRUE, function(tree) {
  used <- function() tree(mpg ~ ., mtcars[sample(32L), ], minsplit = 2, cp = 0)$frame$var
  length(unique(replicate(30L, as.character(used()), simplify = FALSE))) == 1L
})
both_trees("loss in cross-validation", theirs = 1 / 3, ours = 1, function(tree) {
  loss <- matrix(c(0, 3, 1, 0), 2L)
  tree(Kyphosis ~ ., kyphosis, parms = list(loss = loss), xval = 81L)$cptable[1L, "xerror"]
})
both_trees("perfect surrogate", function(tree) tree(y ~ x + g, steps)$frame$nsurrogate[1L], 0, 1)
both_trees("stopped rows", theirs = FALSE, ours = TRUE, function(tree) {
  data <- data.frame(x = c(1:20, NA, NA), z = 0, y = c(steps$y, -9, 9))
  min(tree(y ~ x + z, data)$cptable[, "rel error"]) > 0
})
both_trees("small weights", theirs = FALSE, ours = TRUE, function(tree) {
  fit <- tree(Kyphosis ~ Age, kyphosis, weights = rep(1 / 81, 81L), cp = 1)
  near(predict(fit)[1L, 1L], 64 / 81)
})
both_trees("Inf", theirs = FALSE, ours = TRUE, function(tree) {
  data <- data.frame(x = c(1:29, Inf), y = rep(0:1, c(20L, 10L)))
  near(predict(tree(y ~ x, data)), predict(tree(y ~ x, data), data))
})
both_trees("row without predictors", theirs = 20, ours = 21, function(tree) {
  tree(y ~ x, rbind(steps, list(NA, NA, 1)))$frame$n[1L]
})
holds(
  "many levels", hangs(function() rpart::rpart(gl(3, 1, 135) ~ gl(45, 3))),
  !fails(cart(y ~ g, data.frame(g = gl(45L, 3L), y = gl(3L, 1L, 135L))))
)
both_trees("entropy", theirs = FALSE, ours = TRUE, function(tree) {
  splits <- function(split) tree(y ~ ., d, parms = list(split = split))$splits
  near(splits("entropy"), splits("information"))
})
both_trees("loose cp", theirs = 0.01, ours = 0.5, function(tree) {
  tree(y ~ ., d, cp = 0.5, control = rpart::rpart.control())$control$cp
})
both_trees("no intercept", theirs = FALSE, ours = TRUE, function(tree) {
  "wt" %in% rownames(tree(mpg ~ wt + hp - 1, mtcars)$splits)
})
both_trees("the weights' scale", theirs = 60, ours = 20, function(tree) {
  tree(y ~ x, steps, weights = rep(3, 20L))$frame$wt[1L]
})
both_trees("no surrogates", theirs = 20L, ours = 21L, function(tree) {
  gapped <- data.frame(x = c(1:20, NA), z = 0, y = rep(0:1, c(12L, 9L)))
  sum(tree(y ~ x + z, gapped, maxsurrogate = 0L)$frame$n[-1L])
})

# randomForest

both_forests <- function(claim, measure, theirs = FALSE, ours = TRUE) {
  holds(claim, near(measure(forest), theirs), near(measure(random_forest), ours))
}
both_forests("weights", function(grow) {
  drawn <- rowMeans(grow(x, d$y, weights = rep(c(1, 9), 150L), keep.inbag = TRUE)$inbag)
  abs(mean(drawn[c(TRUE, FALSE)]) - 1) < 0.1
})
both_forests("prob", function(grow) {
  fit <- grow(x, d$y, nodesize = 30L)
  !near(predict(fit, new, type = "prob"), predict(fit, new, type = "vote"))
})
both_forests("tied votes", function(grow) {
  fit <- grow(x, d$y, ntree = 2L)
  identical(predict(fit, d), predict(fit, d))
})
both_forests("missing values", function(grow) !fails(grow(Temp ~ ., airquality)))
both_forests("54 levels", function(grow) !fails(grow(data.frame(g = gl(54L, 2L)), gl(2L, 54L))))
both_forests("reordered levels", function(grow) {
  predict(grow(y ~ f, kinds), data.frame(f = factor("a", c("b", "c", "a")))) == "1"
})
both_forests("transformed term", function(grow) !fails(grow(y ~ log(a) + b, d)))
both_forests("strata", function(grow) {
  bags <- grow(x, d$y, strata = gl(2L, 150L), sampsize = 100L, keep.inbag = TRUE)$inbag
  all(colSums(bags[1:150, ]) == 50L)
})
both_forests("cutoff out of bag", function(grow) {
  fit <- grow(x, d$y)
  any(predict(fit, cutoff = c(0.9, 0.1)) != predict(fit))
})
both_forests("rows in every sample", function(grow) {
  is.na(grow(x, d$y, replace = FALSE, sampsize = rep(min(table(d$y)), 2L))$err.rate[500L, 1L])
})
holds(
  "constant predictors",
  hangs(function() randomForest::randomForest(data.frame(x = rep(1, 20)), gl(2, 10))),
  all(summary(random_forest(data.frame(x = rep(1, 20L)), gl(2L, 10L)))$leaves == 1L)
)
both_forests("few values", function(grow) {
  !inherits(tryCatch(grow(am ~ ., mtcars), warning = identity), "warning")
})
both_forests("corr.bias", function(grow) fails(grow(mpg ~ ., mtcars, corr.bias = TRUE)))

# adabag

stumps <- rpart::rpart.control(maxdepth = 1L)
six <- data.frame(x = 1:60, y = gl(6L, 10L))
two <- data.frame(x = 1:60, y = gl(2L, 30L))
holds(
  "chance", all(adabag::boosting(y ~ x, six, mfinal = 5L, control = stumps)$weights < 0.003),
  adaboost(y ~ x, six, coeflearn = "Breiman", boos = TRUE, control = stumps)$stopped == "chance"
)
holds(
  "no error", length(adabag::boosting(y ~ x, two, FALSE, 5L)$trees) == 5L,
  adaboost(y ~ x, two, 5L)$ntree == 1L
)
boosted <- adabag::boosting(y ~ ., d, FALSE, 5L, control = stumps)
ours <- adaboost(y ~ ., d, 5L, coeflearn = "Breiman", control = stumps)
predicted <- predict(boosted, new)
holds(
  "the same boosting", near(ours$weights, boosted$weights),
  near(predict(ours, new, "vote", norm.votes = FALSE), predicted$votes),
  near(as.vector(margins(ours, new)), adabag::margins(predicted, new)$margins),
  near(error_curve(ours, new)$error, adabag::errorevol(boosted, new)$error)
)
holds(
  "prob", near(predict(ours, new, "vote"), predicted$prob),
  !near(predict(ours, new, "prob"), predicted$prob)
)
holds(
  "bagging's votes", all(rowSums(adabag::bagging(y ~ ., d, 5L)$votes) == 5L),
  any(rowSums(bagging(y ~ ., d, 5L, norm.votes = FALSE)$votes) < 5L)
)
holds(
  "confusion", near(colSums(predicted$confusion), c(table(new$y))),
  near(rowSums(confusion(new$y, predict(ours, new), "yes")$table), c(table(new$y)))
)
holds(
  "numbers", fails(adabag::boosting(mpg ~ ., mtcars, mfinal = 2L)),
  fails(adabag::bagging(mpg ~ ., mtcars, 2L)), adaboost(mpg ~ ., mtcars)$algorithm == "R2"
)

# ROSE

both_samplers <- function(claim, measure) {
  holds(claim, !measure(function(...) ROSE::ROSE(...)$data), measure(rose))
}
both_samplers("class sizes", function(draw) all(replicate(9L, table(draw(y ~ ., d)$y)) == 150L))
holds(
  "over-sampling", !all(d$a %in% ROSE::ovun.sample(y ~ ., d, "over", N = 310L)$data$a),
  all(d$a %in% upsample(y ~ ., d)$a)
)
both_samplers("levels", function(draw) {
  levels(draw(y ~ x, data.frame(x = 1:12, y = factor(rep(1:2, c(9L, 3L)), 2:1)))$y)[1L] == "2"
})
both_samplers("integers", function(draw) all(draw(Kyphosis ~ ., kyphosis)$Age %% 1 == 0))
both_samplers("three classes", function(draw) !fails(draw(cultivar ~ ., wine)))
both_samplers("ordered", function(draw) !fails(draw(y ~ ., cbind(d, o = ordered(d$a > 1)))))
truth <- c(0, 0, 1, 1)
holds(
  "F measure", near(ROSE::accuracy.meas(truth, truth)$F, 0.5),
  near(confusion(truth, truth)$metrics[["f1"]], 1)
)
holds("backward score", ROSE::roc.curve(truth, 4:1)$auc == 1, auroc(truth, 4:1) == 0)
holds("evaluation", formals(ROSE::ROSE.eval)$method.assess == "holdout")

# Every call of ours in the vignette's tables; "the same" means the peer's call as it stands.

lines <- readLines("vignettes/coming-from.Rmd")
section <- cumsum(startsWith(lines, "## "))
cells <- lapply(strsplit(lines, "|", fixed = TRUE), trimws)
models <- list(
  rpart = cart(y ~ ., d), randomForest = random_forest(y ~ ., d, 50L),
  ranger = random_forest(y ~ ., d, 50L), adabag = adaboost(y ~ ., d), ROSE = bagging(y ~ ., d)
)
years <- time <- stats::rexp(300L)
claims <- event <- stats::rbinom(300L, 1L, 0.5)
for (row in which(lengths(cells) == 3L)) {
  text <- paste(if (startsWith(cells[[row]][3L], "the same")) cells[[row]][2L], cells[[row]][3L])
  fit <- models[[substring(lines[match(section[row], section)], 4L)]]
  for (call in regmatches(text, gregexpr("(?<=`)[a-z][^` ]*[($][^`]*", text, perl = TRUE))[[1L]]) {
    given <- list(other = stats::update(fit), score = new$a)
    holds(call, !fails(eval(str2lang(call), given)))
  }
}

quit(status = n_failed > 0L)
