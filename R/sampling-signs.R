# How to know rows that were resampled, on which no held-out error is honest. A sampler marks its
# result, but other packages' samplers leave no mark and a CSV file keeps none, so copies are also
# looked for in the values.

#' Whether a model's rows have copies that its bags and folds would part. Groups keep them together.
#' @param input A list from `read_training()`.
#' @noRd
has_loose_copies <- function(input) {
  if (!is.null(input$groups)) {
    return(FALSE)
  }
  repeats_rows <- is.unsorted(input$rows, strictly = TRUE) && anyDuplicated(input$rows) > 0L
  repeats_rows || (is.factor(input$y) && is_upsampled(input$predictors, input$y))
}

#' Whether some class has far more exact copies than these columns give by chance
#'
#' Real rows coincide too, as new rows then will. Chance is judged by the class with the most
#' distinct rows, which up-sampling leaves alone; where that is full of copies, nothing can be told.
#' @param predictors A list from `new_predictors()`.
#' @param classes A factor or its codes, with no missing value.
#' @param n_classes The number of classes.
#' @noRd
is_upsampled <- function(predictors, classes, n_classes = length(levels_of(classes))) {
  counts <- in_core(core_count_copies(predictors, classes, n_classes))
  odds <- (counts$repeated + 1) / (counts$distinct - counts$repeated + 1)
  chance <- odds[which.max(counts$distinct)]
  chance <= 0.25 && any(counts$repeated >= 5L & odds >= max(0.25, 25 * chance))
}

#' Refuse to hold out rows from data in which a class was up-sampled
#' @param columns A list of the data's columns that tell rows apart, for the rows in use.
#' @param classes Those rows' classes, an integer vector numbered from 1.
#' @noRd
check_not_upsampled <- function(columns, classes) {
  n_rows <- length(classes)
  for (j in rev.default(which(core_column_types(columns, n_rows) >= label_type))) {
    column <- columns[[j]]
    columns[[j]] <- if (is.character(column)) {
      match(column, column)[seq_len(n_rows)]
    } else if (is.atomic(column)) {
      as.double(.subset(column, seq_len(n_rows)))
    }
  }
  predictors <- list(values = columns, n_rows = n_rows, n_levels = integer(length(columns)))
  if (is_upsampled(predictors, classes, max(classes))) {
    abort(c(
      "One class of {.arg data} is full of exact copies, so rows held out of it are no fair test.",
      "Give the rows as they were before up-sampling.", real_copies_advice
    ))
  }
}

real_copies_advice <- "If copies are real, give `groups`: one label for all that belong together."
