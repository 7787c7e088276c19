# The call that a model keeps, for print() and update().

data_arguments <- c(
  "data", "x", "y", "weights", "subset", "groups", "strata", "xtest", "ytest", "cluster"
)

# A setting that was passed as a value stays in the call up to this size.
max_inlined_bytes <- 4096

#' @param call The result of `match.call()`.
#' @param frame The frame of the function that was called.
#' @return The call, in which data that were passed as values (by `do.call()`, say) are replaced by
#'   a name like `<data.frame>`. `update()` then needs them again, and cannot find others in error.
#' @noRd
stored_call <- function(call, frame = parent.frame()) {
  parts <- as.list(call)
  names <- names_or_blanks(parts)
  for (i in seq_along(parts)) {
    # match.call() writes a forwarded argument as `..1` or the like.
    if (is.name(parts[[i]]) && nzchar(names[i]) && startsWith(as.character(parts[[i]]), "..")) {
      parts[i] <- list(dots_expression(names[i], frame))
    }
  }
  # cart() has `x` and `y` too, as flags, but always has a formula.
  has_formula <- is_call_to(parts[["formula"]], "~")
  roles <- if (!has_formula && any(names == "formula" | names == "x")) xy_arguments(frame)
  roles <- roles[!is.na(roles)]
  names[match(roles, names)] <- names(roles)
  is_data <- names %in% data_arguments
  as.call(stats::setNames(Map(without_data, parts, is_data), names))
}

#' What was written for an argument that was forwarded through `...`
#' @noRd
dots_expression <- function(name, frame) {
  if (exists(name, frame, inherits = FALSE)) {
    argument_expression(name, frame)
  } else {
    eval(quote(substitute(list(...))), frame)[[name]]
  }
}

without_data <- function(part, is_data) {
  if (is.atomic(part) && length(part) == 1L) {
    part
  } else if (inherits(part, "formula")) {
    `attributes<-`(part, NULL)
  } else if (is.call(part) && !is_call_to(part, c("~", "function"))) {
    as.call(lapply(part, without_data, FALSE))
  } else if (is.function(part)) {
    function_name(part)
  } else if (is.language(part) || is_setting(part, is_data)) {
    part
  } else {
    as.name(sprintf("<%s>", class(part)[1L]))
  }
}

#' Whether a value is small plain data that holds no rows
#' @noRd
is_setting <- function(part, is_data) {
  if (is.list(part)) {
    !is_data && !is.data.frame(part) && all(vapply(part, is_setting, NA, FALSE))
  } else {
    is.null(part) || (is.atomic(part) && (length(part) == 1L ||
      (!is_data && utils::object.size(part) <= max_inlined_bytes)))
  }
}

#' The name under which its package exports a function, or `<function>`
#' @noRd
function_name <- function(value) {
  home <- environment(value)
  exports <- if (isNamespace(home)) getNamespaceExports(home)
  name <- Find(function(name) identical(home[[name]], value), exports)
  if (is.null(name)) {
    as.name("<function>")
  } else {
    call("::", as.name(getNamespaceName(home)), as.name(name))
  }
}
