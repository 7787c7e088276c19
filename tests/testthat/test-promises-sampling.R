# What is promised of samplers, of honest error estimates and of metrics, for every such function.

firms <- promised_firms()
n <- nrow(firms)

test_that("smote() lowers k for four minority rows, and invents no NA", {
  few <- firms[c(which(firms$y == "Yes")[1:4], which(firms$y == "No")), ]
  for (variant in c("standard", "borderline", "borderline2", "adasyn")) {
    warnings <- capture_warnings(rows <- promised_samplers$smote(y ~ ., few, variant = variant))
    expect_match(warnings, "`k`", all = FALSE)
    expect_false(anyNA(rows))
  }
})

test_each(promised_samplers, "types are kept, and rows with holes too", function(sampler) {
  typed <- transform(firms,
    count = seq_len(n) %% 7L, flag = a > 0, grade = cut(b, 3L, ordered_result = TRUE),
    day = .Date(seq_len(n)), a = replace(a, y == "Yes", NA)
  )
  rows <- sampler(y ~ ., typed)
  expect_identical(lapply(rows, attributes), lapply(typed, attributes))
  expect_identical(lapply(rows, typeof), lapply(typed, typeof))
  expect_identical(unclass(rows$day) %% 1, numeric(nrow(rows)))
  expect_identical(nrow(rows), nrow(sampler(y ~ ., firms)))
})

test_each(promised_samplers, "Inf spreads to no other value", function(sampler) {
  row <- which(firms$y == "Yes")[1L]
  rows <- sampler(y ~ ., transform(firms, b = replace(b, row, Inf)))
  expect_false(anyNA(rows))
  expect_true(all(is.finite(rows$a)))
  expect_lt(mean(is.infinite(rows$b[rows$y == "Yes"])), 4 / sum(firms$y == "Yes"))
})

test_each(promised_samplers, "a column's units change nothing else", function(sampler) {
  rescaled <- sampler(y ~ ., transform(firms, b = b * 1e6))
  expect_equal(transform(rescaled, b = b / 1e6), transform(sampler(y ~ ., firms), b = b))
})

for (sampler in names(promised_samplers)) {
  test_each(promised_models[1:3], paste("claims no honest error after", sampler), function(fit) {
    model <- suppressWarnings(fit(y ~ ., promised_samplers[[sampler]](y ~ ., firms)))
    shown <- paste(capture.output(summary(model)), collapse = " ")
    expect_match(shown, "cross_validate()", fixed = TRUE)
    expect_identical(glance(model)$error, NA_real_)
    expect_error(assess(model), class = "arboleda_error")
  })
}

test_that("groups stay together in bags, folds and splits", {
  firm <- rep(seq_len(n / 4L), 4L)
  is_whole <- function(part) all(tapply(part, firm, function(own) all(own == own[1L])))
  for (fit in promised_models[c("random_forest", "bagging")]) {
    expect_true(all(apply(fit(y ~ ., firms, groups = firm, keep.inbag = TRUE)$inbag, 2L, is_whole)))
  }
  expect_true(is_whole(promised_readers$cross_validate(y ~ ., firms, groups = firm)$folds))
  parts <- withr::with_seed(1L, split_data(firms, groups = firm))
  expect_true(is_whole(rownames(firms) %in% rownames(parts$test)))
})

test_each(promised_models[2:3], "rows never out of bag are not passed over", function(fit) {
  sizes <- c(No = 20L, Yes = sum(firms$y == "Yes"))
  model <- suppressWarnings(fit(y ~ ., firms, ntree = 30L, replace = FALSE, sampsize = sizes))
  expect_true(all(is.na(model$predicted[firms$y == "Yes"])))
  expect_identical(glance(model)$error, NA_real_)
  expect_output(print(model), "rows never left the bag")
})

test_that("ties count half, and a million rows overflow nothing", {
  truth <- rep_len(c(TRUE, FALSE, FALSE, FALSE), 1e6)
  constant <- roc_analysis(truth, numeric(1e6))
  expect_equal(c(constant$auc, constant$average_precision), c(0.5, 0.25))
  # A third of the negative rows tie with the positive ones, and the rest are below.
  expect_equal(auroc(truth, rep_len(c(1, 1, 0, 0), 1e6)), 5 / 6)
  expect_equal(confusion(truth, truth)$metrics[["kappa"]], 1)
})
