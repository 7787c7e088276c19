#' Reason codes: what raised each row's risk
#'
#' For each row, the predictors whose [shap()] values raise its score most above the model's
#' baseline. A predictor that lowers the score is no reason, so a safe row may have fewer than `n`
#' reasons, or none.
#'
#' For a [glm()] or an [lm()], each term's effect is its distance from its mean over the training
#' rows. That is its Shapley value in the linear predictor, and it is brought to the scale of the
#' response as [shap()] does. A row that such a model cannot predict has no reasons.
#'
#' @param fit A model that [shap()] takes, a [glm()] or an [lm()].
#' @inheritParams shap
#' @param n The most reasons to give for a row.
#' @param class The class whose probability is explained. It defaults to the positive one, and must
#'   be given if there are more than two.
#' @param direction `"up"`, or `"down"` for the predictors that lower the score most, where a low
#'   one is the bad news.
#' @return A data frame with a row for each reason: the `row` number in `newdata`; the reason's
#'   `rank` there, from 1 for the strongest; the `variable`; its `value` in that row, as text, with
#'   four significant digits or all the whole ones; and its `effect` on the probability or number.
#' @seealso [shap()], [permutation_importance]
#' @examples
#' set.seed(1)
#' fit <- random_forest(factor(case) ~ age + parity + induced + spontaneous, infert, ntree = 100)
#' reason_codes(fit, infert[1:2, ], n = 3)
#' @export
reason_codes <- function(fit, newdata, n = 4L, ..., class = NULL, direction = c("up", "down"),
                         threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  check_given(fit)
  check_given(newdata)
  n <- check_count(n, "n")
  sign <- if (check_choice(direction, "direction", c("up", "down")) == "up") 1 else -1
  explained <- if (inherits(fit, "lm")) {
    term_effects(fit, newdata, response_curve(fit, class))
  } else if (inherits(fit, "arboleda_glm")) {
    term_effects(fit$glm, newdata, response_curve(fit$glm, class, fit))
  } else {
    shap_effects(fit, newdata, class, threads)
  }
  effects <- explained$effects
  reasons <- greatest_in_rows(sign * unname(effects), n)
  values <- character(length(reasons$row))
  for (at in split(seq_along(values), reasons$column)) {
    values[at] <- explained$values(reasons$column[at[1L]], reasons$row[at])
  }
  list2DF(list(
    row = reasons$row, rank = reasons$rank, variable = colnames(effects)[reasons$column],
    value = values, effect = sign * reasons$size
  ))
}

#' @return A list of `effects`, a matrix of rows by variables, and `values`, a function of a
#'   variable's number and some rows that gives their values as text.
#' @noRd
shap_effects <- function(fit, newdata, class, threads) {
  check_model(fit, makers = "this package, glm() or lm()")
  class <- explained_classes(fit, class)
  if (length(class) > 1L) {
    abort("Reasons are for one {.arg class}. Choose it from {.val {some(fit$classes)}}.")
  }
  explained <- shap(fit, newdata, class, threads = threads)
  table <- if (length(dim(newdata)) == 2L) read_table(newdata, "newdata")
  list(effects = explained$values, values = function(j, rows) {
    # The user's own column still has the levels that the model took for missing.
    name <- explained$schema$names[j]
    is_given <- name %in% setdiff(table$names, names(fit$schema$transforms))
    as_text(if (is_given) {
      table_columns(table, name)[[1L]][rows]
    } else {
      predictor_column(explained$schema, explained$predictors, j)[rows]
    }, name)
  })
}

#' The same for a linear model
#' @param curve The result of `response_curve()`.
#' @noRd
term_effects <- function(fit, newdata, curve) {
  table <- read_table(newdata, "newdata")
  known <- without_new_levels(fit, newdata)
  effects <- explain_failure(stats::predict(fit, known, type = "terms"), "predict()")
  fitted <- stats::predict(fit, type = "terms")
  weights <- stats::weights(fit) %||% rep(1, nrow(fitted))
  is_used <- stats::complete.cases(fitted, weights)
  means <- drop(proportions(weights[is_used]) %*% fitted[is_used, , drop = FALSE])
  dimnames(effects) <- list(NULL, colnames(effects))
  effects <- effects - rep(unname(means), each = nrow(effects))

  link <- unname(stats::predict(fit, known))
  distance <- rowSums(effects)
  # A row at the baseline takes the slope of a short step.
  distance[which(abs(distance) < 1e-6)] <- 1e-6
  slope <- (curve(link) - curve(link - distance)) / distance
  terms <- stats::terms(fit)
  variables <- as.list(attr(terms, "variables"))[-1L]
  list(effects = effects * slope, values = function(j, rows) {
    inputs <- unlist(lapply(variables[attr(terms, "factors")[, j] > 0L], all.vars))
    columns <- plain_predictors(table, intersect(inputs, table$names), "newdata")
    texts <- unname(Map(as_text, lapply(columns, `[`, rows), names(columns)))
    if (length(texts) == 1L) texts[[1L]] else do.call(paste, c(texts, sep = ", "))
  })
}

#' The function from a linear predictor to the number, or the probability, that is explained
#' @param classifier `NULL`, or the result of `as_classifier()`, whose calibration then applies.
#' @noRd
response_curve <- function(fit, class, classifier = NULL) {
  inverse <- stats::family(fit)$linkinv
  truth <- binomial_classes(fit)
  if (is.null(truth)) {
    if (!is.null(class)) abort_outcome("`class`", classes_outcome, numbers_outcome)
    return(inverse)
  }
  column <- match(choose_positive(truth, class, fit$prior.weights), levels(truth))
  function(link) {
    second <- inverse(link)
    probabilities_of(classifier, cbind(1 - second, second, deparse.level = 0L))[, column]
  }
}

#' A column's values as text; missing ones stay missing
#' @noRd
as_text <- function(values, name) {
  values <- plain_labels(values, name)
  if (!is.double(values) || is.object(values)) {
    return(as.character(values))
  }
  # Writing numbers is slow, and rounding them first leaves few to write.
  values <- ifelse(abs(values) < 1000, signif(values, 4L), round(values))
  distinct <- unique(values[!is.na(values)])
  format_each(distinct, 4L)[match(values, distinct)]
}

#' The `n` greatest positive cells of each row of a matrix; the first column wins a tie
#' @return A list of each one's `row`, `rank`, `column` and `size`, in order of row and rank.
#' @noRd
greatest_in_rows <- function(values, n) {
  rows <- seq_len(nrow(values))
  columns <- sizes <- matrix(0L, min(n, ncol(values)), length(rows))
  for (rank in seq_len(nrow(columns))) {
    cells <- cbind(rows, max.col(values, "first"))
    columns[rank, ] <- cells[, 2L]
    sizes[rank, ] <- values[cells]
    values[cells] <- 0
  }
  kept <- which(sizes > 0)
  list(
    row = col(sizes)[kept], rank = row(sizes)[kept], column = columns[kept],
    size = as.double(sizes[kept])
  )
}
