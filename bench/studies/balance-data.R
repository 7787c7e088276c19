# Unbalanced data on which the defaults of `balance` are chosen. Each is a function that returns a
# data frame whose response, `y`, is TRUE for the rare class.

# One class against the rest, thinned at random to at most this prevalence.
rare <- function(name, package, response, class, prevalence = 1, drop = NULL) {
  function() {
    data <- package_data(name, package)
    y <- data[[response]] == class
    data <- cbind(data[setdiff(names(data), c(response, drop))], y = y)
    excess <- sum(y) - floor(sum(!y) * prevalence / (1 - prevalence))
    if (excess > 0) data[-sample(which(y), excess), ] else data
  }
}

simulated <- function(log_odds) {
  function() {
    x <- as.data.frame(matrix(stats::rnorm(8000 * 12), ncol = 12))
    cbind(x, y = stats::runif(nrow(x)) < stats::plogis(log_odds(x)))
  }
}

unbalanced <- list(
  attrition = rare("attrition", "modeldata", "Attrition", "Yes"),
  credit = rare("credit_data", "modeldata", "Status", "bad", 0.08),
  mlc_churn = rare("mlc_churn", "modeldata", "churn", "yes", drop = "state"),
  lending = rare("lending_club", "modeldata", "Class", "bad", drop = "addr_state"),
  remote = rare("stackoverflow", "modeldata", "Remote", "Remote"),
  wa_churn = rare("wa_churn", "modeldata", "churn", "Yes", 0.05),
  hpc = rare("hpc_data", "modeldata", "class", "M", 0.06),
  spam = rare("spam", "kernlab", "type", "spam", 0.06),
  satellite = rare("Satellite", "mlbench", "classes", "damp grey soil"),
  letter = rare("LetterRecognition", "mlbench", "lettr", "H"),
  vehicle = rare("Vehicle", "mlbench", "Class", "opel", 0.12),
  pima = rare("Pima.te", "MASS", "type", "Yes", 0.2),
  additive = simulated(function(x) -3.8 + 0.8 * x$V1 + 0.6 * x$V2 + 0.4 * x$V3 + 0.4 * abs(x$V4)),
  interacting = simulated(function(x) -4.2 + x$V1 * x$V2 + x$V3 + 1.5 * (x$V4 > 1))
)
