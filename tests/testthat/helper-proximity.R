# Proximities from their definition, a tree at a time.
oracle_proximity <- function(fit, rows, others = rows, out = NULL) {
  leaves <- function(data) {
    core_by_tree(fit$forest, read_predictors(fit$schema, data), TRUE, new_job())
  }
  a <- leaves(rows)
  b <- leaves(others)
  met <- judged <- 0
  for (tree in seq_len(fit$ntree)) {
    counts <- if (is.null(out)) 1 else outer(out[, tree], out[, tree])
    met <- met + counts * outer(a[, tree], b[, tree], "==")
    judged <- judged + counts
  }
  shares <- met / pmax(judged, 1)
  if (!is.null(out)) diag(shares) <- 1
  shares
}

# Mixed columns, with a class that fills large leaves and noise that makes small ones.
proximity_firms <- function(n = 150L) {
  firms <- input_firms(n)
  firms$y[firms$s == "agri"] <- "No"
  firms$b[c(2L, 9L)] <- NA
  firms
}
