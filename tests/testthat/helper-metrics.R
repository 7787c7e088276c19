# Slow, obvious versions of the metrics, and data to try them on.

pairwise_auc <- function(is_positive, score, weights = rep(1, length(score))) {
  wins <- outer(score[is_positive], score[!is_positive], function(a, b) (a > b) + (a == b) / 2)
  weighted.mean(wins, outer(weights[is_positive], weights[!is_positive]))
}

rates_at <- function(cutoff, is_positive, score) {
  called <- score >= cutoff
  c(
    sensitivity = mean(called[is_positive]), specificity = mean(!called[!is_positive]),
    f1 = 2 * sum(called & is_positive) / (sum(called) + sum(is_positive)),
    missed = sum(!called & is_positive), alarms = sum(called & !is_positive)
  )
}

# Few digits make many ties.
random_scores <- function(n, digits = 1, prevalence = 0.3) {
  truth <- c(TRUE, TRUE, FALSE, FALSE, runif(n - 4) < prevalence)
  list(truth = truth, score = round(rnorm(n) + truth, digits))
}

rare_event_data <- function(n = 200) {
  d <- data.frame(a = rnorm(n), b = rexp(n), s = sample(c("agri", "build", "retail"), n, TRUE))
  d$y <- factor(ifelse(d$a + (d$s == "retail") + rnorm(n) > 1.5, "Yes", "No"))
  d
}

estimates_of <- function(figures) setNames(figures$estimate, figures$metric)
