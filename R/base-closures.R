# Copies of the user's functions that hold what they name and nothing else, so that a saved model or
# a task for a worker does not carry a whole workspace with it.

#' The functions and variables that an expression names
#' @param expression Any object.
#' @noRd
names_in <- function(expression) {
  c(setdiff(all.names(expression), all.vars(expression)), free_names(expression))
}

#' Copy bindings, giving each of the user's functions only what it names in turn
#' @param names A character vector.
#' @param from,to Environments.
#' @param enclosing A list of the functions being copied, each an `original` and its `copy`, which
#'   ends the descent into a recursive function.
#' @noRd
copy_bindings <- function(names, from, to, enclosing = list()) {
  for (name in names) {
    value <- try_quietly(get(name, from))
    if (is.null(value) || identical(value, baseenv()[[name]])) next
    to[[name]] <- if (is_users_function(value)) copy_function(value, enclosing) else value
  }
  to
}

#' @param original A closure.
#' @inheritParams copy_bindings
#' @noRd
copy_function <- function(original, enclosing) {
  for (known in enclosing) {
    if (identical(known$original, original)) {
      return(known$copy)
    }
  }
  copy <- utils::removeSource(original)
  environment(copy) <- new.env(hash = FALSE, parent = topenv(environment(original)))
  names <- unlist(lapply(c(formals(original), list(body(original))), names_in))
  copy_bindings(
    setdiff(names, names(formals(original))), environment(original), environment(copy),
    c(enclosing, list(list(original = original, copy = copy)))
  )
  copy
}

#' An object in which each of the user's functions carries what it names, and nothing else
#' @param value Any object. Plain lists are searched.
#' @noRd
portable <- function(value) {
  if (is.list(value) && !is.object(value)) {
    lapply(value, portable)
  } else if (is_users_function(value)) {
    copy_function(value, list())
  } else {
    value
  }
}

#' @param value Any object.
#' @noRd
is_users_function <- function(value) {
  typeof(value) == "closure" && !isNamespace(environment(value))
}
