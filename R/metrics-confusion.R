#' Confusion table and its metrics
#'
#' Counts true classes against predicted ones, for any number of classes up to 1,000. Classes are
#' matched by label, and rows with a missing class are left out, with a warning.
#'
#' With TP, FP, FN and TN the true and false positives and negatives of one class against the rest:
#'
#' | Metric | Definition |
#' |---|---|
#' | `accuracy` | the share of rows on the diagonal |
#' | `kappa` | (accuracy - chance) / (1 - chance); chance sums true share times predicted share |
#' | `sensitivity` | TP / (TP + FN), also called recall |
#' | `specificity` | TN / (TN + FP) |
#' | `precision` | TP / (TP + FP) |
#' | `npv` | TN / (TN + FN), the negative predictive value |
#' | `f1` | 2 TP / (2 TP + FP + FN) |
#' | `balanced_accuracy` | the mean of the classes' sensitivities |
#' | `mcc` | Matthews' correlation, in Gorodkin's form; 0 if one class is always predicted |
#'
#' With two classes, `sensitivity` to `f1` are the positive class's. With more, each is the plain
#' mean over the classes for which it is defined. A ratio of 0 to 0 is `NA`.
#'
#' @inheritParams auroc
#' @param truth The true classes: a factor, or a character, logical or whole-number vector.
#' @param predicted The predicted classes. With two classes it may also be a logical vector such as
#'   `score >= cutoff`, in which `TRUE` stands for the positive class.
#' @return A list of class `arboleda_confusion`, with `print()` and `plot()` methods:
#' * `table`: the counts, with the true classes in rows. Weights are rescaled to mean 1.
#' * `metrics`: a named numeric vector.
#' * `by_class`: a matrix of each class's metrics against the rest.
#' * `positive`: the positive class, or `NULL`.
#' @references Gorodkin, J. (2004). Comparing two K-category assignments by a K-category correlation
#'   coefficient. *Computational Biology and Chemistry*, 28, 367-374.
#' @family metrics
#' @examples
#' confusion(mtcars$am, mtcars$wt < 3)
#'
#' guess <- cut(iris$Petal.Length, c(0, 2.5, 4.8, 7), levels(iris$Species))
#' confusion(iris$Species, guess) |> plot()
#' @export
confusion <- function(truth, predicted, positive = NULL, weights = NULL, ...) {
  check_dots_empty(...)
  check_given(truth)
  check_given(predicted)
  truth <- read_labels(truth, "truth")
  predicted <- check_paired(read_predicted(predicted, truth, positive), "predicted", length(truth))
  classes <- shared_classes(truth, predicted)
  rows <- usable_rows(
    list(truth = with_levels(truth, classes), predicted = with_levels(predicted, classes)),
    read_weights(weights, length(truth))
  )
  counts <- count_pairs(rows)
  in_use <- which(rowSums(counts) + colSums(counts) > 0)
  new_confusion(rows, require_positive(new_factor(in_use, classes), positive), counts)
}

new_confusion <- function(paired, positive, counts = count_pairs(paired)) {
  margins <- table_margins(counts)
  result <- list(
    table = counts, metrics = table_metrics(margins, positive),
    by_class = class_metrics(margins), positive = positive
  )
  structure(result, class = "arboleda_confusion")
}

#' Predicted classes as a factor, with logical and 0/1 values put in the truth's terms
#' @noRd
read_predicted <- function(predicted, truth, positive) {
  predicted <- response_vector(predicted, "predicted")
  classes <- classes_in_play(truth)
  if (identical(classes, c("FALSE", "TRUE")) && is_indicator(predicted)) {
    predicted <- as.logical(predicted)
  } else if (is.logical(predicted) && length(classes) == 2L) {
    positive <- require_positive(truth, positive)
    predicted <- factor(predicted, c(FALSE, TRUE), c(setdiff(classes, positive), positive))
  }
  read_labels(predicted, "predicted")
}

#' The levels of both factors, unless they seem to be coded in different ways
#' @noRd
shared_classes <- function(truth, predicted) {
  classes <- union(levels(truth), levels(predicted))
  if (length(classes) > nlevels(truth)) {
    if (length(classes) > 2L && !any(levels(predicted) %in% levels(truth))) {
      abort("The true classes ({.val {some(levels(truth))}}) and the predicted ones
             ({.val {some(levels(predicted))}}) have no label in common.")
    }
    read_classes(classes, "truth and predicted")
  }
  classes
}

with_levels <- function(values, classes) {
  if (identical(levels(values), classes)) {
    return(values)
  }
  new_factor(match_levels(values, classes), classes)
}

count_pairs <- function(paired) {
  classes <- levels(paired$truth)
  k <- length(classes)
  cells <- as.integer(paired$truth) + k * (as.integer(paired$predicted) - 1L)
  counts <- tabulate(cells, k * k)
  if (!is.null(paired$weights)) {
    counts[counts > 0L] <- rowsum(paired$weights, cells)
  }
  as.table(matrix(counts, k, dimnames = list(truth = classes, predicted = classes)))
}

#' All that the metrics need of a table: a matrix with a row a class
#' @param counts A square matrix with named rows, the true classes.
#' @noRd
table_margins <- function(counts) {
  cbind(hits = diag(counts), true = rowSums(counts), predicted = colSums(counts))
}

class_metrics <- function(margins) {
  hits <- margins[, "hits"]
  true <- margins[, "true"]
  predicted <- margins[, "predicted"]
  rejections <- sum(true) - true - predicted + hits
  metrics <- cbind(
    sensitivity = hits / true,
    specificity = rejections / (sum(true) - true),
    precision = hits / predicted,
    npv = rejections / (sum(predicted) - predicted),
    f1 = 2 * hits / (true + predicted)
  )
  dimnames(metrics)[1L] <- dimnames(margins)[1L]
  metrics[!is.finite(metrics)] <- NA
  metrics
}

table_metrics <- function(margins, positive) {
  true <- margins[, "true"]
  predicted <- margins[, "predicted"]
  accuracy <- sum(margins[, "hits"]) / sum(true)
  true <- true / sum(true)
  predicted <- predicted / sum(predicted)
  chance <- sum(true * predicted)
  spreads <- c(1 - sum(true^2), 1 - sum(predicted^2))
  by_class <- class_metrics(margins)
  if (is.null(positive)) {
    rates <- colMeans(by_class[true + predicted > 0, , drop = FALSE], na.rm = TRUE)
    balanced <- rates[["sensitivity"]]
  } else {
    rates <- by_class[match(positive, dimnames(by_class)[[1L]]), ]
    balanced <- (rates[["sensitivity"]] + rates[["specificity"]]) / 2
  }
  never_varies <- spreads[2L] == 0 && spreads[1L] > 0
  metrics <- c(
    accuracy = accuracy, kappa = (accuracy - chance) / (1 - chance), rates,
    balanced_accuracy = balanced,
    mcc = if (never_varies) 0 else (accuracy - chance) / sqrt(prod(spreads))
  )
  metrics[!is.finite(metrics)] <- NA
  metrics
}

#' @export
print.arboleda_confusion <- function(x, digits = 3L, ...) {
  digits <- check_digits(digits)
  print(round(x$table, digits))
  if (is.null(x$positive)) {
    cat("\nEach class against the rest:\n")
    print(round(x$by_class, digits))
    cat("\nOverall, with the means of these:\n")
  } else {
    cat("\nPositive class: ", x$positive, "\n", sep = "")
  }
  cat(paste0(format(names(x$metrics)), " ", format(round(x$metrics, digits)), "\n"), sep = "")
  invisible(x)
}
