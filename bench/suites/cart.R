# Single trees with rpart's defaults, so with competitors, surrogates and 10-fold cross-validation.

tree_tool <- function(package, fit) {
  do.call(r_tool, list(
    package,
    setup = quote(type <- if (is.factor(y)) "class" else "vector"),
    timed = list(fit = fit, predict = quote(predict(fit, x_test, type = type))),
    figures = alist(error = test_error(predict, y_test))
  ))
}

unweighted <- list(w = NULL)
mid_sized <- c("insolvency", "spam", "letter", "diamonds", "factors", "gappy", "weighted")

suite(
  workloads = list(
    wine = unweighted, insolvency = unweighted, spam = unweighted, letter = unweighted,
    diamonds = unweighted, factors = unweighted, gappy = unweighted, weighted = list(),
    noisy = unweighted
  ),
  tools = list(
    arboleda = tree_tool("arboleda", quote(cart(y ~ ., train, weights = w, threads = threads))),
    rpart = tree_tool("rpart", quote(rpart(y ~ ., train, weights = w)))
  ),
  targets = list(
    target("fit", "rpart", 2, on = "wine"),
    target("fit", "rpart", 5, on = mid_sized),
    target("fit", "rpart", 20, on = "noisy"),
    target("predict", "rpart", 2)
  )
)
