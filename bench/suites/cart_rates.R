# Poisson and survival trees with rpart's defaults, so with surrogates and 10-fold cross-validation.
# At cp = 0.01 rare claims give little more than a root, so the workloads set their own.

rate_tool <- function(package, fit) {
  do.call(r_tool, list(
    package,
    timed = list(fit = fit),
    figures = alist(
      leaves = sum(fit$frame$var == "<leaf>"), rel_error = min(fit$cptable[, "rel error"])
    )
  ))
}

suite(
  workloads = list(
    claims_small = list(cp = 0.01), claims = list(cp = 0.001), claims_gappy = list(cp = 0.001),
    breast_cancer = list(cp = 0.01), lifetimes = list(cp = 0.001)
  ),
  tools = list(
    arboleda = rate_tool("arboleda", quote(cart(y ~ ., train, cp = cp, threads = threads))),
    rpart = rate_tool("rpart", quote(rpart(y ~ ., train, cp = cp)))
  ),
  targets = list(target("fit", "rpart", 5))
)
