# What ?arboleda_inputs promises about training data, through every function that takes them.

firms <- promised_firms()
n <- nrow(firms)
changed <- function(...) replace(firms, ...names(), list(...))

refusals <- list(
  "a list column" = list(changed(notes = as.list(1:n)), "`notes`"),
  "repeated names" = list(stats::setNames(firms, c("a", "a", "s", "y")), "`a` is repeated"),
  "decimal commas" = list(changed(b = sprintf("%d,5", 1:n)), "`b`.*\"1,5\".*as.numeric"),
  "spaced thousands" = list(changed(b = sprintf("%d 200", 1:n)), "`b`.*\"1 200\""),
  "percentages" = list(changed(b = paste0(1:n, "%")), "`b`.*\"1%\""),
  "one n/a among numbers" = list(changed(b = c(2:n, "n/a")), "`b`.*\"n/a\""),
  "dates as text" = list(changed(b = format(.Date(1:n), "%d/%m/%Y")), "`b`.*1970.*as.Date"),
  "classes spelt in three ways" = list(
    changed(y = rep_len(c("Yes", "yes", "Yes ", "No"), n)), "`y`.*\"Yes \""
  ),
  "an identifier as the response" = list(
    data.frame(a = 1:1001, y = paste0("firm", 1:1001)), "1001 classes"
  ),
  "an interaction" = list(firms, "a:b", y ~ a:b),
  "an offset" = list(firms, "offset", y ~ a + offset(b))
)
for (case in names(refusals)) {
  test_each(promised_readers, paste("refuses", case), function(read) {
    refusal <- c(refusals[[case]], y ~ .)
    expect_refusal(read(refusal[[3L]], refusal[[1L]]), refusal[[2L]])
  })
}

odd_names <- stats::setNames(firms, c("debt/equity", "stop('a\u00f1o')", "2024 sales", "y"))
odd_names[[3L]] <- iconv(paste0(firms$s, "\u00e9{stop()}"), "UTF-8", "latin1")

# Each holds the same information as `firms`, so it must give the same model.
equivalents <- list(
  "odd names and levels" = odd_names,
  "a factor" = changed(s = factor(firms$s)),
  "text classes" = changed(y = as.character(firms$y)),
  "dates" = changed(a = .Date(firms$a), b = as.difftime(firms$b, units = "days")),
  "date-times" = changed(a = .POSIXct(firms$a, "UTC")),
  "a matrix column" = cbind(data.frame(m = I(as.matrix(firms[1:2]))), firms[3:4])
)
if (requireNamespace("tibble", quietly = TRUE)) {
  equivalents[["a tibble"]] <- tibble::as_tibble(firms)
}
if (requireNamespace("data.table", quietly = TRUE)) {
  equivalents[["a data table"]] <- data.table::as.data.table(firms)
}
for (case in names(equivalents)) {
  data <- equivalents[[case]]
  test_each(promised_models, paste("is the same with", case), function(fit) {
    expect_identical(scores_of(fit(y ~ ., data), data), scores_of(fit(y ~ ., firms), firms))
  })
  # impute() returns its columns filled in, so it asks for plain ones.
  left_out <- c(names(promised_models), if (case == "a matrix column") "impute")
  others <- setdiff(names(promised_readers), left_out)
  test_each(promised_readers[others], paste("takes, and leaves alone,", case), function(read) {
    before <- unserialize(serialize(data, NULL))
    expect_identical(NROW(read(y ~ ., data)), NROW(read(y ~ ., firms)))
    expect_equal(data, before)
  })
}

test_each(promised_models, "shows odd names as they are", function(fit) {
  withr::local_pdf(NULL)
  model <- fit(y ~ ., odd_names)
  tree <- if (inherits(model, "arboleda_cart")) model else get_tree(model)
  expect_match(rules(tree)$rule, "debt/equity", fixed = TRUE, all = FALSE)
  expect_setequal(rownames(importance(model)), names(odd_names)[1:3])
  expect_silent(list(plot(model), plot(tree), plot(shap(model, odd_names))))
})

test_each(promised_models, "takes logicals and ordered factors as numbers", function(fit) {
  numbers <- cbind(a = findInterval(firms$a, -1:1) + 1, b = firms$s == "retail", y = firms$b)
  typed <- data.frame(a = ordered(numbers[, "a"]), b = firms$s == "retail", y = firms$b)
  fitted <- function(data) unname(predict(fit(y ~ ., data), data))
  expect_equal(fitted(typed), fitted(numbers))
})

test_each(promised_models, "computes terms for new rows as in training", function(fit) {
  by_hand <- list(
    list(y ~ log(b) + I(a^2), data.frame(u = log(firms$b), v = firms$a^2)),
    list(y ~ . - s, firms[1:2]),
    list(y ~ a + b - 1, firms[1:2]),
    list(y ~ scale(b) + poly(a, 2), data.frame(u = c(scale(firms$b)), unclass(poly(firms$a, 2))))
  )
  for (case in by_hand) {
    expected <- scores_of(fit(y ~ ., cbind(case[[2L]], firms["y"])), case[[2L]][1:9, ])
    expect_equal(scores_of(fit(case[[1L]], firms), firms[1:9, ]), expected)
  }
})

test_each(promised_models, "holds 20,000 columns in linear space", function(fit) {
  size_at <- function(width) {
    wide <- cbind(as.data.frame(matrix(seq_len(24L * width) %% 7, 24L)), y = gl(2L, 12L))
    serialized_size(fit(y ~ ., wide))
  }
  expect_lt(size_at(20000L), 12 * size_at(2000L))
})

test_each(promised_models, "drops rows only for a missing response, and says so", function(fit) {
  holes <- changed(a = replace(firms$a, 1:30, NA), y = as.character(firms$y))
  untidy <- rbind(holes, NA, transform(holes[1:2, ], y = c("", " ")))
  expect_length(fit(y ~ ., holes)$y, n)
  expect_identical(scores_of(fit(y ~ ., untidy), holes), scores_of(fit(y ~ ., holes), holes))
  expect_output(print(fit(y ~ ., untidy)), "3 (rows|observations)")
})

test_each(c(promised_models, promised_samplers), "names an empty response", function(read) {
  expect_refusal(read(y ~ ., changed(y = NA)), "`y` is missing in every row")
})

test_each(promised_models, "takes Inf as an extreme value, but not as a response", function(fit) {
  infinite <- changed(a = replace(firms$a, firms$a > 1, Inf))
  huge <- changed(a = replace(firms$a, firms$a > 1, .Machine$double.xmax))
  model <- fit(y ~ ., infinite)
  expect_identical(scores_of(model, infinite), scores_of(fit(y ~ ., huge), huge))
  expect_refusal(fit(a ~ ., infinite), "`a` must be finite")
})

test_each(promised_models, "fits factors of 60 and 5,000 levels to three classes", function(fit) {
  for (n_levels in c(60L, 5000L)) {
    level <- rep(seq_len(n_levels), 8L)
    data <- data.frame(code = factor(level), y = factor(level %% 3L))
    expect_gt(mean(predict(fit(y ~ ., data), data, type = "class") == data$y), 0.99)
  }
})

degenerate <- list(
  "an unused class" = changed(y = factor(firms$y, c("No", "Maybe", "Yes"))),
  "one class" = firms[firms$y == "No", ],
  "one row" = firms[1L, ],
  "constant predictors" = changed(a = 1, b = 2, s = "agri")
)
for (case in names(degenerate)) {
  test_each(promised_models, paste("has a column for each class with", case), function(fit) {
    data <- degenerate[[case]]
    scores <- predict(suppressWarnings(fit(y ~ ., data)), data, type = "prob")
    expect_identical(colnames(scores), levels(data$y))
    expect_equal(unname(rowSums(scores)), rep(1, nrow(data)))
  })
}

test_each(promised_models, "ignores the scale of weights, and refuses bad ones", function(fit) {
  weights <- rep_len(c(0, 1, 2.5, 4), n)
  scores <- function(weights) scores_of(fit(y ~ ., firms, weights = weights), firms)
  expect_equal(scores(weights * 1000), scores(weights))
  expect_equal(scores(rep(1 / n, n)), scores(NULL))
  for (bad in list(weights - 1, replace(weights, 1L, NA), weights * 0)) {
    expect_refusal(scores(bad), "`weights`")
  }
})

test_each(promised_models, "parts values that are barely apart, or huge", function(fit) {
  side <- rep(1:2, 30L)
  for (values in list(c(1, 1 + 2^-52), c(1.6e308, 1.7e308), c(-1.7e308, 1.7e308))) {
    data <- data.frame(a = values[side], y = factor(side))
    expect_identical(unname(predict(fit(y ~ ., data), data, type = "class")), data$y)
  }
  data <- data.frame(a = side, y = 1e9 + side / 1000)
  expect_equal(unname(predict(fit(y ~ ., data), data)) - 1e9, side / 1000, tolerance = 1e-3)
})

test_that("a tree thousands of levels deep is grown, used and shown", {
  withr::local_pdf(NULL)
  chain <- data.frame(a = 1:3000, y = gl(2L, 1L, 3000L))
  fit <- promised_models$random_forest(y ~ ., chain, ntree = 1L, replace = FALSE, sampsize = 3000L)
  tree <- get_tree(fit)
  expect_gt(max(node_table(tree)$depth), 2000L)
  expect_identical(unname(predict(fit, chain)), chain$y)
  expect_identical(nrow(rules(tree)), 3000L)
  expect_silent(list(plot(tree), shap(fit, chain[1:2, ])))
})
