# gradient_boost() beside CatBoost, LightGBM and XGBoost, all at their defaults and on one thread:
# held-out log loss or RMSE, and CPU seconds to fit. ARBOLEDA_BENCH_PYTHON must have the three.

source("bench/studies/common.R")
source("bench/studies/boost-data.R")
options(cli.progress_show_after = Inf)

#' The same figures as boost-peers.py gives
#' @param data A data frame from `folded_table()`.
our_figures <- function(data) {
  parts <- lapply(seq_len(max(data$fold)), function(k) {
    held <- data[data$fold == k, ]
    time <- system.time(fit <- gradient_boost(y ~ . - fold, data[data$fold != k, ], threads = 1L))
    type <- if (is.factor(held$y)) "prob" else "response"
    scores <- suppressWarnings(predict(fit, held, type))
    own <- cbind(seq_along(held$y), held$y)
    losses <- if (type == "prob") -log(scores[own]) else scores - held$y
    list(losses = losses, seconds = time[["user.self"]] + time[["sys.self"]])
  })
  losses <- unlist(lapply(parts, `[[`, "losses"))
  list(
    loss = if (is.factor(data$y)) mean(losses) else sqrt(mean(losses^2)),
    seconds = mean(vapply(parts, `[[`, 0, "seconds"))
  )
}

figures <- do.call(rbind, lapply(names(boost_tables), function(name) {
  data <- folded_table(name)
  path <- file.path(tempdir(), paste0(name, ".csv"))
  as_text <- function(column) {
    if (is.factor(column)) paste0("l", seq_len(nlevels(column)))[column] else column
  }
  utils::write.csv(lapply(data, as_text), path, row.names = FALSE)
  peers <- lapply(c("catboost", "lightgbm", "xgboost"), function(peer) {
    arguments <- c("bench/studies/boost-peers.py", peer, path)
    line <- system2(Sys.getenv("ARBOLEDA_BENCH_PYTHON"), arguments, stdout = TRUE)
    utils::read.csv(text = line, header = FALSE, col.names = c("table", "tool", "loss", "seconds"))
  })
  ours <- data.frame(table = name, tool = "arboleda", our_figures(data))
  cbind(do.call(rbind, c(list(ours), peers)), rows = nrow(data), predictors = ncol(data) - 2L)
}))
rival <- figures[figures$tool == "catboost", ]
figures$relative_loss <- figures$loss / rival$loss[match(figures$table, rival$table)]
report(figures, "boost-defaults")
