# Single trees with rpart's defaults, so with competitors, surrogates and 10-fold cross-validation.

tree_tool <- function(package, fit) {
  do.call(r_tool, list(
    package,
    timed = list(fit = fit, predict = quote(predict(fit, x_test, type = "class"))),
    figures = alist(error = test_error(predict, y_test))
  ))
}

suite(
  workloads = list(wine = list(), insolvency = list(), spam = list(), letter = list(), noisy = list()),
  tools = list(
    arboleda = tree_tool("arboleda", quote(cart(y ~ ., train, threads = threads))),
    rpart = tree_tool("rpart", quote(rpart(y ~ ., train)))
  ),
  targets = list(
    target("fit", "rpart", 2, on = "wine"),
    target("fit", "rpart", 5, on = c("insolvency", "spam", "letter")),
    target("fit", "rpart", 20, on = "noisy"),
    target("predict", "rpart", 2)
  )
)
