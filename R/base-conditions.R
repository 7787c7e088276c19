#' Signal an error of class `arboleda_error`
#'
#' @param message A character vector of cli bullets. Users' text enters only through `{}`, whose
#'   results are never interpolated again.
#' @param env The environment in which `{}` is evaluated.
#' @noRd
abort <- function(message, env = parent.frame()) {
  stop(errorCondition(format_bullets(message, env), class = "arboleda_error", call = user_call()))
}

#' Signal a warning of class `arboleda_warning`
#' @inheritParams abort
#' @noRd
warn <- function(message, env = parent.frame()) {
  text <- format_bullets(message, env)
  warning(warningCondition(text, class = "arboleda_warning", call = user_call()))
}

#' @inheritParams abort
#' @return A string with one line for each bullet, unwrapped so that it can be searched.
#' @noRd
format_bullets <- function(message, env) {
  lines <- with_plain_numbers(
    vapply(message, function(line) cli::format_inline(line, .envir = env), "")
  )
  paste(gsub("\\s*\n\\s*", " ", lines), collapse = "\n")
}

#' The outermost call into this package, without its arguments, which may hold data
#' @noRd
user_call <- function() {
  for (frame in seq_len(sys.nframe())) {
    if (identical(environment(sys.function(frame)), topenv())) {
      called <- sys.call(frame)[[1L]]
      return(if (!is.function(called)) as.call(list(called)))
    }
  }
}

#' Evaluate the user's code, so that its failure is an error of our class
#' @noRd
explain_failure <- function(expr, name) {
  withCallingHandlers(expr, error = function(error) {
    abort("{.code {name}} could not be evaluated: {conditionMessage(error)}")
  })
}

try_quietly <- function(expr) {
  tryCatch(suppressWarnings(expr), error = function(error) NULL)
}
