# Times the installed cuiselect beside glmnet, glm() and stabs, on simulated inputs. Run it on an idle machine.
#
#   Rscript bench/run.R [FOLDER]
#
# FOLDER may hold more inputs: .rds files, each list(x = a matrix, y = 0/1). Each input gets a fresh process.
# A speed-up is the other program's time over cuiselect's. The tables are those of vignette("glmnet").

bench <- new.env()
for (file in c("inputs.R", "measure.R")) sys.source(file.path("bench", file), bench)

time_fitting <- function(source, bench) {
  for (package in c("cuiselect", "glmnet")) loadNamespace(package)
  options(cli.progress_show_after = Inf)
  input <- bench$load_input(source)
  call_with <- function(fun, ...) function() fun(input$x, input$y, alpha = 0.5, ...)
  folds <- sample(rep_len(1:10, length(input$y)))
  their_path <- bench$seconds(call_with(glmnet::glmnet, family = "binomial"), 5)
  their_cv <- bench$seconds(call_with(glmnet::cv.glmnet, family = "binomial", foldid = folds), 2)
  their_loop <- bench$glmnet_loop_seconds(input, timed = if (their_cv > 1.5) 2 else 6)
  memory <- bench$extra_memory(call_with(cuiselect::select_cuis, seed = 1, threads = 2))
  two_threads <- bench$seconds(call_with(cuiselect::select_cuis, seed = 1, threads = 2))
  one_thread <- bench$seconds(call_with(cuiselect::select_cuis, seed = 1, threads = 1), 2)
  our_cv <- bench$seconds(call_with(cuiselect::cv_enet, foldid = folds, threads = 1))
  bench$headed(
    Input = bench$input_name(source), Rows = nrow(input$x), Columns = ncol(input$x),
    "glmnet loop, seconds" = their_loop, "`select_cuis()`, seconds" = two_threads,
    "Speed-up" = their_loop / two_threads, "Speed-up of `cv_enet()`" = their_cv / our_cv,
    "Speed-up of `enet()`" = their_path / bench$seconds(call_with(cuiselect::enet), 5),
    "Gain from a second thread" = one_thread / two_threads, "Added memory, MB" = round(memory)
  )
}

compare <- function(task, peer, theirs, ours) {
  theirs <- bench$seconds(theirs)
  ours <- bench$seconds(ours)
  bench$headed(
    Task = task, "Compared with" = peer, "Its time, seconds" = theirs, "cuiselect's time, seconds" = ours,
    "Speed-up" = theirs / ours
  )
}

time_stability <- function(input) {
  ours <- function() cuiselect::select_cuis(input$x, input$y, method = "stability", seed = 1, threads = 2)
  settings <- ours()$settings
  # The same elastic net, on the sparse matrix: stabs's own glmnet.lasso() is for the lasso.
  fit_half <- function(x, y, q, ...) {
    beta <- suppressWarnings(glmnet::glmnet(x, y, family = "binomial", alpha = 0.5, pmax = q))$beta
    list(selected = beta[, ncol(beta)] != 0, path = NULL)
  }
  # Without prescheduling, stabs spends most of its time starting processes.
  theirs <- function() {
    stabs::stabsel.matrix(
      input$x, input$y, fit_half, q = settings$q, cutoff = settings$cutoff, mc.cores = 2, mc.preschedule = TRUE
    )
  }
  compare("Run stability selection", "stabs with glmnet, prescheduled on two cores", theirs, ours)
}

# A simulated cohort like the paper's, from its files.
time_study <- function() {
  folder <- cuiselect::simulate_cohort(withr::local_tempdir(), seed = 1)
  read_data <- function() {
    mentions <- cuiselect::read_mmi(file.path(folder, "mmi"), cuiselect::paper_semtypes(), threads = 2)
    cuiselect::cui_data(mentions, file.path(folder, "labels.csv"), "hadm_id", "attempt", group = "subject_id")
  }
  train <- cuiselect::split_data(read_data(), seed = 1)$train
  x <- cuiselect::cui_matrix(train)
  x <- x[, diff(x@p) > 0]
  selection <- cuiselect::select_cuis(train, seed = 1)
  frame <- data.frame(y = train$y, as.matrix(x[, selection$selected]))
  rbind(
    compare(
      sprintf("Refit %d concepts, with profile intervals", length(selection$selected)), "`glm()` and `confint()`",
      function() suppressWarnings(suppressMessages(confint(glm(y ~ ., binomial, frame)))),
      function() suppressMessages(cuiselect::odds_ratios(cuiselect::refit(selection, train), threads = 1))
    ),
    compare(
      "Make the paper's Tables 2 to 4 from 810 MetaMap files", "Four `cv.glmnet()` calls alone",
      function() replicate(4, glmnet::cv.glmnet(x, train$y, family = "binomial", alpha = 0.5)),
      function() {
        study <- suppressMessages(cuiselect::cui_study(read_data(), seed = 1, threads = 2))
        lapply(2:4, cuiselect::paper_table, study = study)
      }
    )
  )
}

files <- list.files(commandArgs(TRUE), "[.]rds$", full.names = TRUE)
fitting <- do.call(rbind, lapply(c(names(bench$generated_inputs), files), function(source) {
  message("Timing ", basename(source))
  callr::r(time_fitting, list(source, bench))
}))
bench$show_table(fitting, "fitting")
has_stabs <- requireNamespace("stabs", quietly = TRUE)
stability <- if (has_stabs) time_stability(bench$load_input("Paper-sized"))
bench$show_table(rbind(time_study(), stability), "tasks")
if (!has_stabs) message("Install stabs to time stability selection.")
