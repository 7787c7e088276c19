library(testthat)
library(arboleda)

test_check("arboleda")
