# The training data, for those who ask a tree to keep them and for the tools that need them again.

keep_data <- function(fit, input, y, keep) {
  if (keep[["model"]]) {
    fit$model <- training_frame(input, fit[["terms"]])
  }
  if (keep[["x"]]) {
    values <- as.double(unlist(input$predictors$values, use.names = FALSE))
    names <- list(input$row_names, input$schema$names)
    fit$x <- matrix(values, length(input$rows), dimnames = names)
    fit$wt <- input$weights %||% rep(1, length(input$rows))
  }
  if (keep[["y"]]) {
    fit$y <- outcome_of(fit)$rpart_y(y, input$row_names)
  }
  fit
}

#' The rows that a tree was fitted to, as a model frame
#' @noRd
training_frame <- function(input, terms) {
  schema <- input$schema
  columns <- input$predictors$values
  columns[schema$coded] <- Map(
    function(values, kind, levels) {
      switch(kind,
        ordered = structure(values, levels = levels, class = c("ordered", "factor")),
        Date = .Date(values),
        POSIXct = .POSIXct(values),
        if (is.null(levels)) values else new_factor(values, levels)
      )
    },
    columns[schema$coded], schema$kinds, schema$levels[schema$coded]
  )
  columns <- stats::setNames(c(list(input$y), columns), c(schema$response, schema$names))
  if (!is.null(input$offset)) {
    columns[[term_label(schema$offset$written)]] <- input$offset
  }
  columns[["(weights)"]] <- input$weights
  row_names <- input$row_names
  structure(
    columns,
    class = "data.frame", terms = terms, na.action = input$na.action,
    row.names = if (anyDuplicated(row_names)) make.unique(as.character(row_names)) else row_names
  )
}

#' @importFrom stats model.frame
#' @export
model.frame.arboleda_cart <- function(formula, ...) {
  formula$model %||% training_frame(training_again(formula), formula$terms)
}

#' Read a tree's data again by its call, and make sure that they are the same
#' @noRd
training_again <- function(fit) {
  check_not_slim(fit)
  read <- function(formula, data, weights, subset, na.action, groups) {
    read_training(xy = FALSE, offset = TRUE)
  }
  arguments <- as.list(fit$call)[intersect(names(fit$call), names(formals(read)))]
  arguments$formula <- fit$schema$terms
  input <- tryCatch(
    apply_method(do.call(read, arguments, envir = environment(fit[["terms"]])), fit$method),
    error = function(error) NULL
  )
  is_same <- !is.null(input) && fingerprint(input$predictors) == fit$fingerprint &&
    (is.null(fit$y) || has_same_response(input, fit))
  if (!is_same) {
    abort(c(
      "The data that the tree was fitted to cannot be found, or have changed.",
      "Fit it with {.code model = TRUE} to keep them."
    ))
  }
  input
}

has_same_response <- function(input, fit) {
  identical(as.double(tree_response(input$y, input$offset, input$weights)), as.double(fit$y))
}

# partykit's own way to find the data would drop rows that the tree kept.
#' @exportS3Method partykit::as.party
as.party.arboleda_cart <- function(obj, ...) { # nolint: object_name_linter.
  if (!inherits(obj, "rpart")) {
    abort("Only a tree from {.fn cart} with ordinary splits can become a party object.")
  }
  obj$model <- stats::model.frame(obj)
  obj[["terms"]] <- obj$terms
  class(obj) <- "rpart"
  partykit::as.party(obj, ...)
}
