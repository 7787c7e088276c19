# Metrics of a score. Every tool gets the classes as 0 and 1, and the direction of the score.

suite(
  workloads = list(scores_small = list(), scores_large = list()),
  tools = list(
    arboleda = r_tool(
      "arboleda",
      timed = alist(
        auc = auroc(truth, score),
        interval = roc_analysis(truth, score),
        comparison = roc_analysis(truth, list(score, rival)),
        cutoff = best_cutoff(truth, score),
        table = confusion(classes, called)
      ),
      setup = {
        classes <- factor(truth)
        called <- factor(as.integer(score > 0.5))
      },
      figures = alist(area = auc)
    ),
    ModelMetrics = r_tool(
      "ModelMetrics",
      timed = alist(auc = ModelMetrics::auc(truth, score)),
      figures = alist(area = auc)
    ),
    pROC = r_tool(
      "pROC",
      setup = curve_of <- function(score) roc(truth, score, levels = 0:1, direction = "<"),
      timed = alist(
        interval = ci.auc(curve_of(score), method = "delong"),
        comparison = roc.test(curve_of(score), curve_of(rival), method = "delong"),
        cutoff = coords(curve_of(score), "best")
      ),
      figures = alist(area = interval[2L])
    ),
    caret = r_tool(
      "caret",
      setup = {
        classes <- factor(truth)
        called <- factor(as.integer(score > 0.5))
      },
      timed = alist(table = confusionMatrix(called, classes, "1"))
    )
  ),
  targets = list(
    target("auc", "ModelMetrics", 2),
    target("interval", "pROC", 2),
    target("comparison", "pROC", 2),
    target("cutoff", "pROC", 2),
    target("table", "caret", 2)
  )
)
