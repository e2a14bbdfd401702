skip_if_not_installed("callr")

# A new R process, whose `select()` gives a quick and reproducible selection.
local_session <- function(frame = parent.frame()) {
  session <- callr::r_session$new(wait_timeout = 60000)
  withr::defer(session$close(), frame)
  session$run(function() {
    data <- cuiselect::cui_data(cuiselect::simulated_mentions, cuiselect::simulated_labels, "hadm_id", "attempt")
    assign("select", function(options = list(repeats = 6)) {
      do.call(cuiselect::select_cuis, c(list(data, seed = 1, threads = 2), options))$frequency
    }, globalenv())
  })
  session
}

select_in <- function(session) {
  session$run(function() get("select")())
}

long_selections <- list(
  cpp_repeat_cv = list(repeats = 3000, thresh = 1e-14), cpp_slab_sample = list(method = "bayes", sweeps = 1e7)
)

for (worker in names(long_selections)) {
  test_that(sprintf("Ctrl-C during %s leaves R usable and no thread working", worker), {
    skip_on_os("windows")
    session <- local_session()
    before <- select_in(session)
    fitting <- withr::local_tempfile()
    session$call(function(fitting, worker, options) {
      # Progress is only reported from inside the threaded work.
      announce <- bquote(job$progress <- function(fraction) file.create(.(fitting)))
      trace(worker, announce, print = FALSE, where = asNamespace("cuiselect"))
      tryCatch(get("select")(options), interrupt = function(condition) "interrupted")
    }, list(fitting, worker, long_selections[[worker]]))
    while (!file.exists(fitting) && session$poll_process(50) == "timeout") next
    session$interrupt()
    expect_identical(session$poll_process(20000), "ready")
    expect_identical(session$read()$result, "interrupted")

    cpu_while_asleep <- session$run(function() sum(system.time(Sys.sleep(1), gcFirst = FALSE)[1:2]))
    expect_lt(cpu_while_asleep, 0.1)
    expect_identical(select_in(session), before)
  })
}

test_that("a failed allocation off R's thread becomes an R error", {
  skip_if(Sys.which("prlimit") == "", "prlimit is needed to cap memory")
  session <- local_session()
  before <- select_in(session)
  system2("prlimit", c("--pid", session$get_pid(), "--as=8000000000"))
  message <- session$run(function() {
    x <- matrix(stats::rnorm(4e5), ncol = 2)
    # The held-out predictions would take 16 GB.
    tryCatch(
      cuiselect::cv_enet(x, x[, 1] > 0, lambda = 1 / 1:1e4, keep = TRUE, threads = 2),
      error = conditionMessage
    )
  })
  expect_match(message, "Not enough memory")
  expect_identical(select_in(session), before)
})
