# The peers' counts of test errors on the very splits of vignettes/wine.Rmd, which reads them. Each
# is the mean of four fits.
#
#   Rscript bench/studies/wine.R
#
# Run it from the package's root. It takes about seven minutes, and writes vignettes/wine-peers.csv.

library(arboleda)
dropped <- c("alcohol", "flavanoids", "od280_od315", "proline", "color_intensity")
reduced <- wine[setdiff(names(wine), dropped)]
set.seed(1)
splits <- replicate(100L, split_data(reduced, c(train = 0.8, test = 0.2)), simplify = FALSE)

trees <- rpart::rpart.control(xval = 0L, maxcompete = 0L, maxsurrogate = 0L)
forest <- function(ntree) {
  function(train, test) {
    predict(randomForest::randomForest(cultivar ~ ., train, ntree = ntree), test)
  }
}
peers <- list(
  "Default tree" = list(package = "rpart", predict = function(train, test) {
    predict(rpart::rpart(cultivar ~ ., train, control = trees), test, type = "class")
  }),
  "Bagging" = list(package = "adabag", predict = function(train, test) {
    predict(adabag::bagging(cultivar ~ ., train, 20L, trees), test)$class
  }),
  "AdaBoost.M1" = list(package = "adabag", predict = function(train, test) {
    predict(adabag::boosting(cultivar ~ ., train, TRUE, 20L, "Freund", trees), test)$class
  }),
  "Forest, 20" = list(package = "randomForest", predict = forest(20L)),
  "Forest, 500" = list(package = "randomForest", predict = forest(500L))
)

# The sum of a split's test row numbers lets the vignette check that its splits are these.
results <- data.frame(checksum = vapply(splits, function(s) sum(strtoi(rownames(s$test))), 0))
for (method in names(peers)) {
  peer <- peers[[method]]
  label <- paste0(method, ": ", peer$package, " ", utils::packageVersion(peer$package))
  results[[label]] <- vapply(splits, function(split) {
    truth <- split$test$cultivar
    mean(replicate(4L, sum(as.character(peer$predict(split$train, split$test)) != truth)))
  }, 0)
}
utils::write.csv(results, "vignettes/wine-peers.csv", row.names = FALSE)
