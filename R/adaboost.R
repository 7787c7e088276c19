#' AdaBoost
#'
#' Grows small trees one after another, each with more weight on the rows that those before it got
#' wrong, and lets them vote. It predicts classes or numbers; for counts and times to an event, see
#' [gradient_boost()].
#'
#' @inheritParams random_forest
#' @param ntree The most rounds to run, up to a million.
#' @param algorithm `"SAMME"` (the default), `"M1"` or `"M2"` for classes; `"R2"` for numbers.
#' @param coeflearn adabag's names for a tree's weight: `"Zhu"` is SAMME, `"Freund"` is M1, and
#'   `"Breiman"` is M1 at half strength.
#' @param boos Whether each tree is grown on rows drawn by their weights, rather than on the
#'   weighted rows.
#' @param control Limits on each tree, from [cart_control()] or rpart's own list: `minsplit`,
#'   `minbucket`, `maxdepth` and `cp` apply. By default trees have depth 3, and leaves of at
#'   least 7 rows or, if that is less, 4% of the rows.
#' @param maxdepth The most splits on the way to a leaf. It overrides `control`.
#' @param learning_rate Multiplies each tree's weight, in the votes and in the reweighting: by
#'   default 1, or 0.3 with `balance`.
#' @param residual_loss R2's loss \eqn{\ell} for a residual \eqn{r}, taken relative to the largest:
#'   `"linear"` (\eqn{r}), `"square"` (\eqn{r^2}) or `"exponential"` (\eqn{1 - e^{-r}}).
#' @param validation A data frame of other rows, with the response, or a list of `x` and `y`; or a
#'   share of the training rows, such as 0.2, which is set aside by class and by `groups`. The model
#'   keeps the number of trees that has the least deviance, or squared error, on them. The deviance
#'   is that of the votes as a logistic [calibrate()] on those rows would leave them.
#' @param patience Boosting stops after this many rounds without a new least validation loss.
#' @param loss A matrix of the cost of each mistake, with the true classes in rows and zeros on the
#'   diagonal, matched to the classes by name if it has names. It alters the rows' first weights as
#'   it would a tree's priors, and the predicted class is the one of least expected loss.
#'
#' @param questions Kinds of split to try besides thresholds and subsets of levels: `"hyperplane"`,
#'   `"ball"` or both. `"random"` draws the cuts at random. See [tree_questions].
#'
#' @section The algorithms:
#' Weights start as the case weights and are rescaled after each round. With \eqn{\epsilon} a tree's
#' weighted error, \eqn{L = \log((1 - \epsilon) / \epsilon)} and \eqn{K} classes:
#'
#' | Algorithm | \eqn{\epsilon} | Tree's weight \eqn{\alpha} | Rows' weights are multiplied by |
#' |---|---|---|---|
#' | SAMME | Error rate | \eqn{L + \log(K - 1)} | \eqn{e^\alpha} if wrong |
#' | M1 | Error rate | \eqn{L}, or Breiman's \eqn{L / 2} | \eqn{e^\alpha} if wrong |
#' | M2 | Pseudo-loss | \eqn{L} | \eqn{e^{-\alpha (1 + h_i - h_{ik}) / 2}} |
#' | R2 | Mean of \eqn{\ell} | \eqn{L} | \eqn{e^{-\alpha (1 - \ell)}} |
#'
#' M2 has a weight for each row \eqn{i} and wrong class \eqn{k}. With \eqn{h_i} and \eqn{h_{ik}} the
#' shares of the true class and of \eqn{k} in the row's leaf, the pseudo-loss is the mean of
#' \eqn{(1 - h_i + h_{ik}) / 2}, and a tree votes with those shares. R2 predicts the weighted median
#' of its trees.
#'
#' Boosting stops at a tree without error, which gets a finite weight that is enough to leave no
#' training error. It also stops at a tree no better than chance (\eqn{\epsilon \ge 1 - 1 / K} in
#' SAMME, else \eqn{1 / 2}), which is dropped unless it is the first. With `boos`, that takes 25
#' such trees in a row, each on a new sample. `print()` says why boosting stopped.
#'
#' @section Probabilities:
#' `"vote"` gives each class's weighted votes \eqn{V_k}. AdaBoost's exponential loss is least when
#' the probabilities are proportional to \eqn{e^{V_k}}, but votes go on growing once the training
#' rows are fitted, and would then claim certainty. So for `"prob"` they are first scaled down to a
#' total of at most \eqn{12 \sqrt{K - 1}}, a rule of thumb that is near the best on most data. With
#' much noise or a rare class they are still too sure: use [calibrate()] or [balance].
#'
#' @return A list of class `arboleda_adaboost`, with [predict()][predict.arboleda_ensemble],
#'   [print()], [summary()], [plot()][plot.arboleda_ensemble] and [update()] methods.
#'
#' | Field | Holds |
#' |---|---|
#' | `ntree`, `weights`, `errors` | How many trees, and their \eqn{\alpha} and \eqn{\epsilon} |
#' | `train.error` | The error rate, or mean squared error, of the first 1, 2, ... trees |
#' | `validation.error` | The same on the validation rows, by round, unless a sampler made them |
#' | `validation.loss` | Their mean deviance, or squared error, which chose `ntree` |
#' | `stopped` | `"ntree"`, `"no error"`, `"chance"` or `"validation"` |
#' | `importance` | See [importance()] |
#'
#' @references
#' Freund, Y. and Schapire, R. E. (1997). A decision-theoretic generalization of on-line learning
#' and an application to boosting. *Journal of Computer and System Sciences*, 55, 119-139.
#'
#' Drucker, H. (1997). Improving regressors using boosting techniques. *Proceedings of the 14th
#' International Conference on Machine Learning*, 107-115.
#'
#' Zhu, J., Zou, H., Rosset, S. and Hastie, T. (2009). Multi-class AdaBoost. *Statistics and Its
#' Interface*, 2, 349-360.
#' @examples
#' set.seed(1)
#' held_out <- sample(nrow(wine), 50)
#' fit <- adaboost(cultivar ~ ., wine[-held_out, ], maxdepth = 1, validation = wine[held_out, ])
#' fit
#' plot(fit)
#' @export
adaboost <- function(formula, data, ntree = 100L, algorithm = NULL, coeflearn = NULL, boos = FALSE,
                     control = NULL, ..., x, y, weights, subset, na.action, groups, loss = NULL,
                     cutoff = NULL, positive = NULL, balance = NULL, maxdepth = NULL,
                     learning_rate = NULL, residual_loss = c("linear", "square", "exponential"),
                     validation = NULL, patience = 20L, questions = "threshold",
                     threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  input <- read_training()
  input$predictors <- dense_predictors(input$predictors)
  input <- supervised(input, positive)
  outcome <- outcome_for(input$y)
  loss <- check_loss(loss, input$y)
  if (!missing(residual_loss) && !"R2" %in% outcome$adaboost) {
    abort("{.arg residual_loss} is for regression, but the response is {outcome$name}.")
  }
  balance <- check_balance(balance, input)
  rules <- new_rules(
    shape_rules(NULL, questions, input),
    control_rules(control, maxdepth, default = weak_tree_rules(input$predictors$n_rows)),
    list(
      scheme = choose_scheme(algorithm, coeflearn, input$y),
      ntree = check_count(ntree, "ntree", max = max_trees),
      boos = check_flag(boos, "boos"),
      learning_rate = check_number(
        learning_rate %||% if (is.null(balance)) 1 else 0.3, "learning_rate", 0, 10, above = TRUE
      ),
      residual_loss = check_choice(residual_loss, "residual_loss", residual_losses),
      balance = balance,
      class_factors = first_factors(input, balance, loss)
    )
  )
  decision <- decision_rule(levels(input$y), input$positive, cutoff, loss)
  judges <- read_validation(validation, input, decision, check_count(patience, "patience"))
  fit <- if (is.null(balance)) fit_adaboost else fit_balanced_adaboost
  fit(input, rules, decision, judges, stored_call(match.call()), threads)
}

residual_losses <- c("linear", "square", "exponential")

#' The default trees. Without a least leaf size, one tree often fits small data perfectly, which
#' ends the boosting before it has done any good.
#' @noRd
weak_tree_rules <- function(n_rows) {
  list(maxdepth = 3L, minbucket = min(max(n_rows %/% 25L, 1L), 7L))
}

#' The core's name for the variant that `algorithm` and `coeflearn` choose together
#' @noRd
choose_scheme <- function(algorithm, coeflearn, y) {
  suitable <- outcome_for(y)$adaboost
  if (length(suitable) == 0L) {
    abort("{.fn adaboost} cannot predict {outcome_for(y)$predicts}. Use {.fn gradient_boost}.")
  }
  asked <- if (is.character(algorithm)) toupper(algorithm) else algorithm %||% suitable
  chosen <- check_choice(asked, "algorithm", suitable)
  if (is.null(coeflearn)) {
    return(chosen)
  }
  check_has_classes(y, "coeflearn")
  schemes <- c(Zhu = "SAMME", Freund = "M1", Breiman = "Breiman")
  coeflearn <- check_choice(coeflearn, "coeflearn", names(schemes))
  allowed <- list(SAMME = "Zhu", M1 = c("Freund", "Breiman"), M2 = "Freund")[[chosen]]
  if (!is.null(algorithm) && !coeflearn %in% allowed) {
    abort("{chosen} takes {.arg coeflearn} {.val {allowed}}, not {.val {coeflearn}}. Give one.")
  }
  if (chosen == "M2") chosen else schemes[[coeflearn]]
}

read_validation <- function(validation, input, decision, patience) {
  if (is.null(validation)) {
    return(NULL)
  }
  watching <- list(decision = core_rule(decision, model_fields(input)), patience = patience)
  if (is.numeric(validation) && length(validation) == 1L) {
    return(c(set_aside(input, validation), watching))
  }
  is_pair <- !is.data.frame(validation) && is.list(validation) &&
    setequal(names(validation), c("x", "y"))
  if (!is_pair && length(dim(validation)) != 2L) {
    abort_argument(validation, "validation", "a share, other rows, or a list of their `x` and `y`")
  }
  rows <- if (is_pair) {
    read_judged(input$schema, levels(input$y), validation$x, validation$y, "validation$y")
  } else {
    read_judged(input$schema, levels(input$y), validation)
  }
  c(rows, watching)
}

#' A share of the training rows, as `judged_rows()` gives them, and whether each row `is_aside`
#' @noRd
set_aside <- function(input, share) {
  if (!isTRUE(share > 0 && share < 1)) {
    abort_argument(share, "validation", "a share between 0 and 1, or other rows")
  }
  is_aside <- draw_parts(c(1 - share, share), number_strata(input$y), input$groups) == 2L
  has_weight <- (input$weights %||% 1) > 0
  if (!any(is_aside & has_weight) || !any(!is_aside & has_weight)) {
    abort("There are too few rows, or groups, to set {share} of them aside for {.arg validation}.")
  }
  rows <- which(is_aside)
  list(
    predictors = predictor_rows(input$predictors, rows), y = take_rows(input$y, rows),
    weights = input$weights[rows], is_aside = is_aside
  )
}
