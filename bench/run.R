# Times the installed cuiselect beside glmnet, glm() and stabs, on simulated inputs. Run it on an idle machine.
#
#   Rscript bench/run.R [FOLDER]
#
# FOLDER may hold more inputs: .rds files, each list(x = a matrix, y = 0/1). Each input gets a fresh process.
# Ratios are the peer's time over cuiselect's. Tables are printed, and saved in bench/results.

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
  data.frame(
    input = sub("[.]rds$", "", basename(source)), rows = nrow(input$x), columns = ncol(input$x),
    glmnet_loop_s = their_loop, select_cuis_s = two_threads, select_cuis = their_loop / two_threads,
    cv_enet = their_cv / bench$seconds(call_with(cuiselect::cv_enet, foldid = folds, threads = 1)),
    enet = their_path / bench$seconds(call_with(cuiselect::enet), 5),
    two_threads = bench$seconds(call_with(cuiselect::select_cuis, seed = 1, threads = 1), 2) / two_threads,
    peak_mb = memory
  )
}

compare <- function(task, peer, theirs, ours) {
  theirs <- bench$seconds(theirs)
  ours <- bench$seconds(ours, 5)
  data.frame(task, peer, peer_s = theirs, cuiselect_s = ours, ratio = theirs / ours)
}

time_stability <- function(input) {
  ours <- function() cuiselect::select_cuis(input$x, input$y, method = "stability", seed = 1, threads = 2)
  settings <- ours()$settings
  # The same elastic net, on the sparse matrix: stabs's own glmnet.lasso() is for the lasso.
  fit_half <- function(x, y, q, ...) {
    beta <- suppressWarnings(glmnet::glmnet(x, y, family = "binomial", alpha = 0.5, pmax = q))$beta
    list(selected = beta[, ncol(beta)] != 0, path = NULL)
  }
  theirs <- function(...) {
    function() stabs::stabsel.matrix(input$x, input$y, fit_half, q = settings$q, cutoff = settings$cutoff, ...)
  }
  rbind(
    compare("Stability selection", "stabs with glmnet", theirs(mc.cores = 2), ours),
    compare("Stability selection", "the same, prescheduled", theirs(mc.cores = 2, mc.preschedule = TRUE), ours)
  )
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
      sprintf("Refit of %d concepts with profile intervals", length(selection$selected)), "glm() and confint()",
      function() suppressWarnings(suppressMessages(confint(glm(y ~ ., binomial, frame)))),
      function() suppressMessages(cuiselect::odds_ratios(cuiselect::refit(selection, train), threads = 1))
    ),
    compare(
      "810 MMI files to Tables 2-4", "four cv.glmnet() calls",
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
bench$save_result(fitting, "fitting")
has_stabs <- requireNamespace("stabs", quietly = TRUE)
stability <- if (has_stabs) time_stability(bench$load_input("paper-sized"))
bench$save_result(rbind(time_study(), stability), "tasks")
if (!has_stabs) message("Install stabs to time stability selection.")
