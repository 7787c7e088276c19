# Public tables on which the defaults of gradient_boost() are chosen. Each is a function that
# returns a data frame whose response is `y`.

#' @param name,package,response Strings.
#' @param drop A character vector, the columns that identify a row or give the response away.
#' @param scale A function, which the response goes through.
#' @param most A number of rows, beyond which a random sample is taken.
public_table <- function(name, package, response, drop = NULL, scale = identity, most = 1e5) {
  function() {
    data <- package_data(name, package)
    data <- data[!is.na(data[[response]]), ]
    data <- data[sample(nrow(data), min(nrow(data), most)), ]
    columns <- lapply(data[setdiff(names(data), c(response, drop))], function(column) {
      if (is.ordered(column) || is.logical(column)) as.integer(column) else column
    })
    names(columns) <- paste0("x", seq_along(columns))
    droplevels(data.frame(columns, y = scale(data[[response]]), stringsAsFactors = TRUE))
  }
}

boost_tables <- list(
  sonar = public_table("Sonar", "mlbench", "Class"),
  ionosphere = public_table("Ionosphere", "mlbench", "Class", "V2"),
  pima = public_table("PimaIndiansDiabetes2", "mlbench", "diabetes"),
  attrition = public_table("attrition", "modeldata", "Attrition"),
  cells = public_table("cells", "modeldata", "class", "case"),
  credit = public_table("credit_data", "modeldata", "Status"),
  spam = public_table("spam", "kernlab", "type"),
  churn = public_table("mlc_churn", "modeldata", "churn"),
  remote = public_table("stackoverflow", "modeldata", "Remote"),
  lending = public_table("lending_club", "modeldata", "Class"),
  fertility = public_table("Fertility", "AER", "morekids"),
  vehicle = public_table("Vehicle", "mlbench", "Class"),
  hpc = public_table("hpc_data", "modeldata", "class"),
  satellite = public_table("Satellite", "mlbench", "classes"),
  boston = public_table("Boston", "MASS", "medv"),
  sacramento = public_table("Sacramento", "modeldata", "price", scale = log),
  concrete = public_table("concrete", "modeldata", "compressive_strength"),
  ames = public_table("ames", "modeldata", "Sale_Price", scale = log),
  wages = public_table("CPS1988", "AER", "wage", scale = log),
  chemistry = public_table("Chem97", "mlmRev", "score", c("student", "gcsecnt")),
  diamonds = public_table("diamonds", "ggplot2", "price")
)

#' A table with the column `fold`. Each of its folds, from 1, is held out in turn; small tables have
#' more of them, and rows of fold 0 are never held out.
#' @param name A name in `boost_tables`.
folded_table <- function(name) {
  set.seed(1L)
  data <- boost_tables[[name]]()
  n_folds <- if (nrow(data) < 1500L) 4L else if (nrow(data) < 8000L) 2L else 1L
  fold <- integer(nrow(data))
  fold[order(data$y)] <- rep_len(1:4, nrow(data))
  cbind(data, fold = ifelse(fold <= n_folds, fold, 0L))
}
