# The portable path, which ARM processors take, beside AVX2. It may be 1.5 times as slow.

steps <- alist(
  fit = gradient_boost(x = x, y = y, ntree = 200L, threads = threads),
  predict_boost = predict(fit, x, threads = threads),
  predict_forest = predict(forest, x, threads = threads)
)

on_path <- function(baseline) {
  setup <- bquote({
    options(arboleda.baseline = .(baseline), arboleda.avx512 = FALSE)
    forest <- random_forest(x, y, ntree, threads = threads)
  })
  do.call(r_tool, list("arboleda", steps, setup))
}

suite(
  workloads = list(
    spam = list(ntree = 200L), diamonds = list(ntree = 30L), factors = list(ntree = 30L),
    gappy = list(ntree = 30L)
  ),
  tools = list(arboleda = on_path(TRUE), avx2 = on_path(FALSE)),
  targets = lapply(names(steps), target, peer = "avx2", ratio = 1 / 1.5)
)
