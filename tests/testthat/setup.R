withr::local_options(cuiselect.threads = 2, .local_envir = testthat::teardown_env())
