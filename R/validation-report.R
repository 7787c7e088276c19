#' The validation report
#'
#' An R Markdown template that judges a model of two classes on rows that follow those on which it
#' was developed: its discrimination ([assess()], [gains_table()]), calibration, drift
#' ([stability()]), cost, and reasons ([permutation_importance], [reason_codes()]).
#'
#' [rmarkdown::draft()] makes a copy for you to edit, as does RStudio's *New R Markdown* dialogue.
#' It knits as it stands, on an example from the package survival. For your own model, give these
#' `params` to [rmarkdown::render()]:
#'
#' | Parameter | Holds |
#' |---|---|
#' | `model` | A model of this package, or a [glm()] |
#' | `development` | The data frame to which it was fitted |
#' | `later` | A data frame of later rows, with the response |
#' | `benchmark` | Optional: another model that [assess()] takes |
#' | `weights`, `groups` | Optional: the names of columns in both data frames |
#' | `cost`, `alarm_cost` | As in [assess()]: numbers or names of columns; 10 and 1 by default |
#' | `sets` | Optional: predictors to shuffle together, as in [permutation_importance] |
#' | `rate` | Optional: a long-run rate for [calibrate()] |
#' | `bands` | The most bands of the gains table and the stability index; 10 by default |
#'
#' @section Time:
#' With a million rows of ten predictors, on one thread, each of these calls takes under twice as
#' long as the predictions that it needs from a forest or a boosted model. [reason_codes()] takes
#' about as long as [shap()], so give it only the rows that need reasons. With a single tree or a
#' [glm()], predicting is the smaller part, and each call takes up to about 3 seconds.
#' `bench/studies/validation-time.R` in the package's sources measures this.
#' @examples
#' \dontrun{
#' file <- rmarkdown::draft("report.Rmd", "validation", "arboleda", edit = FALSE)
#' rmarkdown::render(file)
#'
#' parts <- split_data(loans, c(development = 0.75, later = 0.25), time = granted, gap = 365)
#' fit <- random_forest(default ~ . - granted, parts$development, balance = "down")
#' rmarkdown::render(file, params = list(
#'   model = fit, development = parts$development, later = parts$later,
#'   cost = "exposure", alarm_cost = "margin"
#' ))
#' }
#' @name validation_report
NULL
