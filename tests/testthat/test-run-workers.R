skip_if_not_installed("future")

data <- filter_cuis(study_data(), paper_semtypes("reduced"))
folder <- withr::local_tempdir()
for (note in 1:5) write_output(fever_record(note, paste("fever", 5 - note)), paste0(note, ".mmi"), folder)
local_results <- spread_results(data, folder)

test_that("a cluster gives the same results however the work is cut", {
  local_shared_workers()
  withr::local_options(cuiselect.jobs = 2)
  expect_identical(spread_results(data, folder), local_results)
})

test_that("forked children give the same results after the parent has used threads", {
  skip_on_os("windows")
  children <- parallel::mclapply(1:2, function(child) spread_results(data, folder), mc.cores = 2)
  expect_identical(children, list(local_results, local_results))

  skip_if_not(parallelly::supportsMulticore())
  local_plan(future::multicore, workers = 2)
  expect_identical(spread_results(data, folder), local_results)
})

test_that("work in R is shared among forks, and a lost one is an error", {
  skip_if_not(parallelly::supportsMulticore())
  run <- function(fun) over_processes(1:1000, fun, threads = 2, label = NULL)
  pieces <- run(function(piece, job) list(items = piece, process = Sys.getpid()))
  expect_identical(unlist(lapply(pieces, `[[`, "items")), 1:1000)
  expect_false(Sys.getpid() %in% vapply(pieces, `[[`, 0L, "process"))
  die <- function(piece, job) if (1000 %in% piece) tools::pskill(Sys.getpid(), tools::SIGKILL) else list()
  expect_says(suppressWarnings(run(die)), "A process failed")
})

# The remaining tests share two workers of their own, which the last ones kill.
local_plan(future::multisession, workers = 2)

test_that("two worker processes give the results of a local run, and leave the random stream alone", {
  withr::local_seed(3)
  stream <- .Random.seed
  expect_identical(expect_no_warning(spread_results(data, folder)), local_results)
  expect_identical(.Random.seed, stream)

  whereabouts <- standalone(function(piece, folder, job) {
    # The first piece keeps its worker busy until another has started.
    file.create(file.path(folder, piece[1]))
    for (look in 1:3000) if (length(list.files(folder)) < 2) Sys.sleep(0.02)
    list(piece = piece, process = Sys.getpid(), threads = job$threads, portable = getOption("cuiselect.portable"))
  })
  withr::local_options(cuiselect.portable = TRUE)
  seen <- over_workers(1:10, whereabouts, withr::local_tempdir(), threads = 2, label = NULL, grain = 3)
  expect_identical(lapply(seen, `[[`, "piece"), list(1:3, 4:6, 7:9, 10L))
  expect_length(setdiff(vapply(seen, `[[`, 0L, "process"), Sys.getpid()), 2)
  expect_identical(vapply(seen, `[[`, 0L, "threads"), rep(1L, 4))
  expect_true(all(vapply(seen, `[[`, NA, "portable")))
})

test_that("workers get no ids or text for fitting", {
  sent <- list()
  record <- function(globals) sent <<- c(sent, list(globals))
  suppressMessages(trace("future", bquote(.(record)(globals)), print = FALSE, where = asNamespace("future")))
  withr::defer(suppressMessages(untrace("future", where = asNamespace("future"))))
  marked <- study_data(transform(study_mentions(), trigger = paste("SECRET", trigger)))
  x <- cui_matrix(marked)
  named <- function(values) stats::setNames(values, rownames(x))
  expect_true(holds_secret(marked) && holds_secret(x))

  select_cuis(marked, repeats = 2, seed = 1)
  select_cuis(marked, method = "stability", pairs = 8, seed = 1)
  select_cuis(
    x, named(marked$y),
    weights = named(rep(1, nrow(x))), foldid = cbind(named(rep_len(1:3, nrow(x)))), exclude = function(...) 1
  )
  suppressWarnings(resample_pipeline(marked, times = 2, repeats = 2, seed = 1))
  expect_gte(length(Filter(function(globals) "piece" %in% names(globals), sent)), 5)
  expect_false(holds_secret(sent))
})

test_that("progress rises as pieces finish, and a piece's own error is passed on", {
  shown <- numeric()
  echo <- standalone(function(piece, job) if (piece > 4) stop("Piece ", piece, " is bad.") else piece)
  results <- run_futures(as.list(1:4), echo, list(), function(fraction) shown <<- c(shown, fraction), NULL)
  expect_identical(results, as.list(1:4))
  expect_identical(shown, 1:4 / 4)
  expect_error(over_workers(4:6, echo, threads = 1, label = NULL), "Piece 5 is bad")
})

test_that("a worker killed during a selection gives an error or the whole selection", {
  # One worker kills itself when it is next asked to fit.
  killed <- withr::local_tempfile()
  die <- bquote(if (file.create(.(killed))) tools::pskill(Sys.getpid(), tools::SIGTERM))
  future::value(future::future(
    suppressMessages(trace("new_job", die, print = FALSE, where = asNamespace("cuiselect"))),
    globals = list(die = die)
  ))
  outcome <- tryCatch(suppressWarnings(select_cuis(data, repeats = 10, seed = 1)), error = conditionMessage)
  expect_true(file.exists(killed))
  # Newer versions of future may run the lost piece again.
  if (is.character(outcome)) {
    expect_match(outcome, "worker was lost")
  } else {
    expect_identical(outcome, local_results$paper)
  }
})

test_that("a new plan works after a loss, and a piece that always kills its worker is an error", {
  suppressWarnings(future::plan(future::sequential))
  future::plan(future::multisession, workers = 2)
  fatal <- standalone(function(piece, job) if (piece == 3) tools::pskill(Sys.getpid(), tools::SIGTERM) else piece)
  expect_identical(over_workers(1:2, fatal, threads = 1, label = NULL), list(1L, 2L))
  expect_error(suppressWarnings(over_workers(2:3, fatal, threads = 1, label = NULL)), "worker was lost")
})
