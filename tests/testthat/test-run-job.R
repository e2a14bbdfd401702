skip_if_not_installed("callr")
skip_on_os("windows")

# One new R process serves every test here.
session <- callr::r_session$new(wait_timeout = 60000)
withr::defer(session$close())
session$run(function() {
  data <- cuiselect::cui_data(cuiselect::simulated_mentions, cuiselect::simulated_labels, "hadm_id", "attempt")
  options(cuiselect.threads = 2)
  assign("simulated", data, globalenv())
})

select_in <- function(session) {
  session$run(function() cuiselect::select_cuis(get("simulated"), repeats = 2, nlambda = 10, seed = 1)$frequency)
}
before <- select_in(session)

# Whether `condition()` comes true. The limit only keeps a failure from lasting for ever.
comes_true <- function(condition, seconds = 60) {
  deadline <- Sys.time() + seconds
  while (!condition()) {
    if (Sys.time() > deadline) {
      return(FALSE)
    }
    Sys.sleep(0.02)
  }
  TRUE
}

# Linux gives each thread's state after its name.
all_threads_sleep <- function(pid) {
  files <- Sys.glob(sprintf("/proc/%d/task/*/stat", pid))
  states <- vapply(files, function(file) tryCatch(readLines(file), condition = function(condition) "gone"), "")
  length(states) > 0 && all(grepl(") S ", states, fixed = TRUE))
}

mmi <- write_output(fever_record(1:2e4))
umls <- local_files(
  MRCONSO.RRF = rep(conso_rows("C0000001", "Fievre", "FRE"), 2e4), MRSTY.RRF = "C0000001|T184|||AT1||"
)

# For each routine in C++: a call that reaches it, and a change to its arguments that leaves too much work to finish.
endless_jobs <- list(
  cpp_repeat_cv = list(
    quote(cuiselect::select_cuis(simulated, repeats = 2, seed = 1)),
    quote(plans <- rep(plans, 2e4))
  ),
  cpp_slab_sample = list(quote(cuiselect::select_cuis(simulated, method = "bayes", sweeps = 1e7, seed = 1)), NULL),
  cpp_parse_mmi = list(
    bquote(cuiselect::read_mmi(.(mmi), semtypes = "dsyn")),
    quote({
      paths <- rep(paths, 1e6)
      sizes <- rep(sizes, 1e6)
    })
  ),
  cpp_add_rrf_names = list(bquote(cuiselect::read_dictionary(.(umls))), quote(parts <- rep(parts, 1e6))),
  cpp_tag_notes = list(
    quote(cuiselect::find_concepts(
      c(a = strrep("She is well. ", 2e5)), cuiselect::read_dictionary(data.frame(cui = "C1", term = "fever"))
    )),
    quote(notes <- rep(notes, 1e5))
  )
)

for (routine in names(endless_jobs)) {
  test_that(sprintf("Ctrl-C ends endless work in %s, and leaves R usable and no thread working", routine), {
    working <- withr::local_tempfile()
    session$call(function(routine, code, change, working) {
      # Progress shows that the threads are at work. Before that, a job can stop without their help.
      tracer <- bquote({
        .(change)
        job$progress <- function(fraction) if (fraction > 0) file.create(.(working))
      })
      trace(routine, tracer, print = FALSE, where = asNamespace("cuiselect"))
      on.exit(untrace(routine, where = asNamespace("cuiselect")))
      tryCatch(eval(code, globalenv()), interrupt = function(condition) "interrupted")
    }, c(routine, endless_jobs[[routine]], working))
    expect_true(comes_true(function() file.exists(working)))
    session$interrupt()
    expect_identical(session$poll_process(60000), "ready")
    expect_identical(session$read()$result, "interrupted")
    if (Sys.info()[["sysname"]] == "Linux") {
      expect_true(comes_true(function() all_threads_sleep(session$get_pid())))
    }
    expect_identical(select_in(session), before)
  })
}

test_that("a failed allocation off R's thread becomes an R error", {
  skip_if(Sys.which("prlimit") == "", "prlimit is needed to cap memory")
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
