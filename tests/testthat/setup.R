withr::local_options(cuiselect.threads = 2, cli.progress_show_after = Inf, .local_envir = testthat::teardown_env())

# Without this, processx hides the end of each fork from parallel, which then waits ten seconds for them as R exits.
withr::local_envvar(PROCESSX_NOTIFY_OLD_SIGCHLD = "true", .local_envir = testthat::teardown_env())
