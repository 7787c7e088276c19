# Installs the package and what it needs, and classifies wines with it: Rscript tools/demo.R

source("tools/setup.R")
install_missing(build_fields)
message("Compiling and installing arboleda...")
r_cmd("INSTALL", "-l", .libPaths()[1L], build_tarball("--no-build-vignettes"), quiet = TRUE)

library(arboleda)
set.seed(1)

cat("\n== A forest for all 178 wines, judged out of bag\n\n")
fit <- random_forest(cultivar ~ ., wine, importance = TRUE)
print(fit)

cat("\n== The measurements that tell the cultivars apart\n\n")
print(importance(fit), digits = 3L)

cat("\n== Predictions for 45 wines that a second forest has not seen\n\n")
held_out <- sample(nrow(wine), 45L)
fit <- random_forest(cultivar ~ ., wine[-held_out, ])
print(table(truth = wine$cultivar[held_out], predicted = predict(fit, wine[held_out, ])))

cat("\n== Class probabilities for five of them\n\n")
print(round(predict(fit, wine[held_out[1:5], ], type = "prob"), 2L))
