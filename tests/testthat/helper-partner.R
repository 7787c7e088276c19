# Rows with a rare class, a factor and missing values, and a number to predict too.
firms_for_partners <- function(n = 240L) {
  firms <- data.frame(
    debt = stats::rnorm(n), cash = stats::rnorm(n), age = stats::rexp(n),
    sector = factor(sample(c("agri", "build", "retail"), n, TRUE))
  )
  firms$risk <- firms$debt - firms$cash + (firms$sector == "build") + stats::rnorm(n)
  firms$failed <- factor(firms$risk > stats::quantile(firms$risk, 0.8), labels = c("no", "yes"))
  firms$cash[seq(5L, n, by = 20L)] <- NA
  firms
}

but_for <- function(fit, ...) unclass(fit)[sort(setdiff(names(fit), c("call", ...)))]

# Forests whose out-of-bag figures are each worked out in a way of their own.
forest_variants <- function(firms) {
  weights <- rep_len(c(0, 1, 2.5), nrow(firms))
  list(
    function(...) {
      random_forest(failed ~ . - risk, firms, ...,
        localImp = TRUE, keep.inbag = TRUE, proximity = TRUE
      )
    },
    function(...) {
      random_forest(risk ~ . - failed, firms, ...,
        weights = weights, localImp = TRUE, proximity = TRUE, oob.prox = FALSE
      )
    },
    function(...) {
      random_forest(sector ~ ., firms, ..., nodesize = 20, norm.votes = FALSE, cutoff = 2:4 / 9)
    },
    function(...) bagging(failed ~ . - risk, firms, ..., balance = "smote", weights = weights),
    function(...) bagging(failed ~ . - risk, firms, ..., prune = TRUE, groups = rep(1:60, 4)),
    function(...) bagging(firms[1:4], firms$failed, ..., loss = rbind(0:1, c(3, 0)), subset = 9:200)
  )
}

# parsnip, recipes and caret load lubridate, which otherwise asks the system for its time zone.
skip_without_partners <- function(...) {
  withr::local_envvar(TZ = "UTC")
  for (package in c(...)) skip_if_not_installed(package)
}
