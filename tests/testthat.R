library(testthat)
library(cuiselect)

test_check("cuiselect")
