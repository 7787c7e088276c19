# What print() tells of any model's data: columns that were left out, and a class that is rare.

describe_left_out <- function(fit) {
  columns <- fit$schema[["left_out"]]
  if (length(columns) > 0L) {
    what <- if (length(columns) == 1L) "an identifier or a copy" else "identifiers or copies"
    shown <- toString(first_items(printable(columns), 30L))
    paste0("Left out as ", what, " of the response: ", shown)
  }
}

# A class is rare below this part of an even share: under 20%, of two classes.
rare_part <- 0.4

#' @param totals The weight of each.
#' @return A list of the rarest `class` and its `share`, or `NULL` if none is rare.
#' @noRd
rare_class <- function(classes, totals) {
  shares <- proportions(totals)
  present <- which(shares > 0)
  rarest <- present[which.min(shares[present])]
  if (shares[[rarest]] < rare_part / length(present)) {
    list(class = classes[[rarest]], share = shares[[rarest]])
  }
}

rare_response <- function(fit) {
  if (is.factor(fit$y)) rare_class(fit$classes, class_totals(fit$y, fit$case_weights))
}

#' A pointer to the remedies, if a rare class is predicted less than half as often as it occurs
#' @param predicted The share of the weight for which it is predicted.
#' @noRd
describe_neglect <- function(rare, predicted, fit) {
  if (predicted < rare$share / 2) {
    sprintf(
      "The class %s is %s of the data, but is predicted for only %s. To find more of it, use %s.",
      printable(rare$class), percent(rare$share), percent(predicted), rare_remedies(fit)
    )
  }
}

rare_remedies <- function(fit) {
  first <- if (is.null(fit$positive)) "a `loss` matrix" else "set_cutoff()"
  paste(first, "or", model_words(fit)$balance)
}

#' The AUC of a rare class, and whether it is neglected, on the rows that an ensemble held out
#' @noRd
describe_rare_held_out <- function(fit, label) {
  rare <- rare_response(fit)
  if (is.null(rare)) {
    return(NULL)
  }
  rows <- held_out_rows(fit)
  rows <- rows_at(rows, is_usable(rows))
  is_rare <- rows$truth == rare$class
  if (all(is_rare) || !any(is_rare)) {
    return(NULL)
  }
  score <- probabilities_of(fit, rows$scores)[, match(rare$class, fit$classes)]
  auc <- auroc(is_rare, score, weights = rows$weights)
  predicted <- proportions(class_totals(classes_of(fit, rows$scores), rows$weights))
  which <- if (is.null(fit$positive)) paste(" of", printable(rare$class), "against the rest")
  c(
    paste0(label, " AUC", which, ": ", format_figure(auc)),
    describe_neglect(rare, predicted[[match(rare$class, fit$classes)]], fit)
  )
}

#' The same pointer for boosting that held no rows out
#'
#' Later rounds learn the training rows by heart. The first tree's error tells better whether the
#' class is hard to find.
#' @noRd
describe_rare_boosted <- function(fit) {
  rare <- rare_response(fit)
  is_plain <- is.null(fit$decision$cutoff) && is.null(fit$decision$loss)
  if (!is.null(rare) && is_plain && fit$errors[[1L]] > rare$share / 4) {
    sprintf(
      "The class %s is only %s of the data, and may seldom be predicted. To find more, use %s.",
      printable(rare$class), percent(rare$share), rare_remedies(fit)
    )
  }
}
