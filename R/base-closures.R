# Copies of the user's functions that hold what they name and nothing else, so that a saved model or
# a task for a worker does not carry a whole workspace with it.

#' The functions and variables that an expression names
#' @noRd
names_in <- function(expression) {
  c(setdiff(all.names(expression), all.vars(expression)), free_names(expression))
}

#' Copy bindings, giving each of the user's functions only what it names in turn
#' @param enclosing A list of the functions being copied, each an `original` and its `copy`, which
#'   ends the descent into a recursive function.
#' @noRd
copy_bindings <- function(names, from, to, enclosing = list()) {
  for (name in names) {
    found <- try_quietly(list(get(name, from))) # In a list, as NULL is a value like any other.
    if (is.null(found) || (is.function(found[[1L]]) && identical(found[[1L]], baseenv()[[name]]))) {
      next
    }
    to[[name]] <- unshared(portable(found[[1L]], enclosing))
  }
  to
}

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
#' @inheritParams copy_bindings
#' @noRd
portable <- function(value, enclosing = list()) {
  if (is.list(value) && !is.object(value)) {
    `attributes<-`(lapply(value, portable, enclosing), attributes(value))
  } else if (is_users_function(value)) {
    copy_function(value, enclosing)
  } else {
    value
  }
}

is_users_function <- function(value) {
  typeof(value) == "closure" && !isNamespace(environment(value))
}
