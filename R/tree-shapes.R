#' Monotone predictors, random cuts, hyperplanes, balls and conjunctions
#'
#' An ordinary split asks whether one number is below a threshold, or whether one factor has some
#' levels. `monotone` restricts those questions; `questions` draws them at random or, like formula
#' terms, adds richer ones.
#'
#' @section Monotone predictors:
#' With `monotone = c(cash = -1, debt = 1)` in [cart()], [bagging()], [random_forest()] or
#' [gradient_boost()], the prediction never rises with `cash` and never falls with `debt`, whatever
#' the other predictors are, missing ones included. The prediction is the mean or, with two classes,
#' the positive class's probability. This holds after pruning and calibration too. A row that lacks
#' `cash` is placed as usual, and may score anywhere.
#'
#' A split on such a predictor must go the right way, and the point midway between its children's
#' values bounds all the nodes below them. A node held at a bound shows that value in place of its
#' rows' own mean or class shares.
#'
#' The predictor can be a number, a date, a logical or an ordered factor. It is never a surrogate,
#' nor part of a hyperplane or a ball, and no other term of the formula may be computed from it.
#'
#' @section Random cuts:
#' `questions = "random"`, in [cart()], [bagging()], [random_forest()] or [adaboost()], grows
#' extremely randomised trees, or extra trees. Each candidate predictor gets one cut, drawn
#' uniformly over its range in the node, and the candidate whose cut gains most is taken. A factor
#' gets a random subset of the node's levels or, if an ensemble has ordered its many levels, a cut
#' in that order. A forest's predictions are then smoother, which suits a smooth response.
#'
#' Cuts are drawn only where both sides keep `minbucket`. Missing values are placed as usual, and a
#' cut that goes against `monotone` is not taken. With `"hyperplane"` or `"ball"`, the cuts of those
#' are drawn too. [set.seed()] fixes the draws. Unlike the best cut, a random one depends on the
#' predictor's scale, so take the logarithm of one with a long tail.
#'
#' A forest keeps its bootstrap samples, and so its out-of-bag figures. Geurts and others grow each
#' tree on all the rows, which is `replace = FALSE, sampsize = nrow(data)`.
#'
#' @section Hyperplanes and balls:
#' `questions = "hyperplane"`, `"ball"` or both, in the same four, lets each node try
#' these beside its ordinary splits. The one that gains most is taken.
#'
#' | Kind | Printed as | Made from |
#' |---|---|---|
#' | Hyperplane | `0.5 (a - 3) - 2 (b - 1) < 0.1` | A ridge regression of the response |
#' | Ball | `norm(0.5 (a - 3), 2 (b - 1)) < 1.2` | The centre of a class, or of high or low rows |
#'
#' `norm()` is the Euclidean length. With two classes, the regression gives the regularised linear
#' discriminant; with more, each of the node's four heaviest classes gets a candidate.
#'
#' Both kinds use every predictor but the unordered factors, or in a forest twice `mtry` drawn at
#' random. These are standardised within the node, so their units do not matter. Terms that matter
#' little are dropped, and at most 32 are kept, the most important first. A missing value makes its
#' term zero, and a row that lacks them all is placed like any row with a missing value.
#'
#' Such trees print, plot and prune like others. [importance()] divides a split's gain among its
#' terms by how much each matters. [shap()] refuses them, and a [cart()] fit is then not an rpart
#' object, so other packages' functions do not take it.
#'
#' Hyperplanes suit correlated measurements, and balls a class that others surround. Either makes
#' fitting several times slower and can raise the error, so compare with [cross_validate()]. This is
#' the change in the test error of forests of 200 trees, over 20 seeds, from the script
#' `bench/studies/questions.R` in the package's repository:
#'
#' | Data | Hyperplanes | Balls |
#' |---|---|---|
#' | Rotated half-space, quadrants, corner | -63%, -65%, -22% | +4%, -7%, +5% |
#' | Concentric in 2, 5, 10 dimensions | -45%, -11%, -3% | -66%, -71%, -66% |
#' | 16 real sets: best, median, worst | -95%, -12%, +15% | -5%, +2%, +53% |
#'
#' @section Conjunctions:
#' A term of the formula is a predictor like any other, so `I(a < 1 & s == "retail")` lets one split
#' ask about both. New data need only the columns `a` and `s`. The term is missing where R's logic
#' makes it `NA`.
#'
#' @references Breiman, L., Friedman, J. H., Olshen, R. A. and Stone, C. J. (1984). *Classification
#'   and Regression Trees*, chapter 5. Wadsworth.
#'
#'   Geurts, P., Ernst, D. and Wehenkel, L. (2006). Extremely randomized trees. *Machine Learning*,
#'   63, 3-42.
#' @examples
#' fit <- random_forest(mpg ~ ., mtcars, ntree = 100, monotone = c(wt = -1, hp = -1))
#' plot(partial_dependence(fit, mtcars, "wt", individual = TRUE))
#'
#' random_forest(cultivar ~ ., wine, ntree = 100, questions = "random")
#'
#' cart(Species ~ ., iris, questions = "hyperplane")
#'
#' points <- data.frame(a = rnorm(300), b = rnorm(300))
#' points$inside <- points$a^2 + points$b^2 < 1
#' rules(cart(inside ~ ., points, questions = "ball", maxdepth = 1), digits = 2)
#'
#' cart(mpg ~ qsec + I(wt < 2.5 & hp < 100), mtcars)
#' @name tree_questions
#' @aliases monotone questions extra_trees
NULL

#' The core's rules for the kinds of question and for monotone variables
#' @return A list of `hyperplanes`, `balls`, `random_cuts`, `directions` and the predictors that
#'   stand alone.
#' @noRd
shape_rules <- function(monotone, questions, input) {
  kinds <- c("threshold", "hyperplane", "ball", "random")
  if (!is.character(questions) || length(questions) == 0L) {
    abort_argument(questions, "questions", paste("any of", toString(dQuote(kinds, FALSE))))
  }
  asked <- kinds %in% vapply(questions, check_choice, "", "questions", kinds)
  list(
    hyperplanes = asked[2L], balls = asked[3L], random_cuts = if (asked[4L]) TRUE,
    directions = monotone_directions(monotone, input),
    stands_alone = if (any(asked[2:3])) input$predictors$n_levels > 0L
  )
}

#' @return `NULL`, or an integer for each predictor: the way in which the mean, or the second
#'   class's probability, may move with it.
#' @noRd
monotone_directions <- function(monotone, input) {
  if (length(monotone) == 0L) {
    return(NULL)
  }
  named <- !is.null(names(monotone)) && !anyDuplicated(names(monotone))
  if (!is.numeric(monotone) || !named || !all(monotone %in% -1:1)) {
    abort_argument(monotone, "monotone", "1 or -1 for each of some predictors, as in c(cash = -1)")
  }
  variables <- match(names(monotone), input$schema$names)
  if (anyNA(variables)) {
    abort("{.arg monotone} names {.field {names(monotone)[is.na(variables)]}}, not a predictor.")
  }
  unordered <- input$predictors$n_levels[variables] > 0L & monotone != 0
  if (any(unordered)) {
    abort("{.field {names(monotone)[unordered]}} cannot be monotone: its levels have no order.")
  }
  check_not_in_terms(names(monotone)[monotone != 0], input$schema$transforms)
  sign <- 1L
  if (is.factor(input$y)) {
    if (nlevels(input$y) != 2L) {
      abort("{.arg monotone} needs two classes, but the response has {nlevels(input$y)} levels.")
    }
    sign <- if (identical(input$positive, levels(input$y)[1L])) -1L else 1L
  }
  replace(integer(length(input$schema$names)), variables, sign * as.integer(monotone))
}

#' A term that is computed from a monotone column could move the prediction either way with it
#' @param columns A character vector, the monotone predictors.
#' @noRd
check_not_in_terms <- function(columns, transforms) {
  for (term in names(transforms)) {
    shared <- intersect(columns, names(transforms[[term]]$inputs))
    if (length(shared) > 0L) {
      abort("{.field {shared}} cannot be monotone, since {.code {term}} depends on it too.")
    }
  }
}
