skip_if_not_installed("data.table")

new_firms_table <- function() {
  data.table::as.data.table(transform(input_firms(80L), s = factor(s), w = 1:80 / 2))
}

change_in_place <- function(table) {
  for (j in seq_along(table)) data.table::set(table, 1:2, j, table[[j]][c(7L, 12L)])
  data.table::setorderv(table, "a")
  data.table::setattr(table$s, "levels", c("u", "v", "w"))
  data.table::setnames(table, paste0(names(table), "_2"))
}

deep_copy <- function(value) unserialize(serialize(value, NULL))

makers <- list(
  forest = function(d) random_forest(b ~ ., d, weights = w, groups = w, ntree = 5L),
  "x and y" = function(d) bagging(as.data.frame(d)[c("a", "s")], d$b, ntree = 5L),
  tree = function(d) cart(b ~ ., d, model = TRUE, x = TRUE),
  shap = function(d) shap(cart(b ~ a + w, d), d),
  "shap of terms" = function(d) shap(cart(b ~ a + log(w), d), d),
  assess = function(d) assess(cart(b ~ a, d), d),
  roc = function(d) roc_analysis(d$y, d$a, "Yes"),
  validation = function(d) cross_validate(b ~ ., d, cart, 2L),
  impute = function(d) impute(y ~ ., d),
  augment = function(d) augment(cart(b ~ a, d), d),
  split = function(d) split_data(d)$train,
  smote = function(d) smote(y ~ ., d),
  downsample = function(d) downsample(y ~ ., d)
)

for (name in names(makers)) {
  test_that(paste("nothing is shared with a data.table:", name), {
    table <- new_firms_table()
    result <- makers[[name]](table)
    before <- deep_copy(result)
    change_in_place(table)
    expect_equal(deep_copy(result), before, ignore_formula_env = TRUE)
  })
}

test_that("a result that is a data.table takes new columns in place", {
  for (make in makers[c("impute", "augment", "split")]) {
    result <- make(new_firms_table())
    data.table::set(result, NULL, "extra", 1)
    expect_true("extra" %in% names(result))
  }
})
