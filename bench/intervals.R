# Coverage of the default held-out 95% intervals in simulated studies, and how often a concept with no effect has
# p < 0.05. The table is in vignette("designs").
#
#   Rscript bench/intervals.R
#
# Every concept is in the model, so the planted coefficients are the estimands. A third have an effect. With several
# notes a patient the outcome is the patient's, and so are the concepts, which each note copies forward.

library(cuiselect)
bench <- new.env()
sys.source("bench/measure.R", bench)
options(cuiselect.threads = 1, cli.progress_show_after = Inf)

# `controls` is the share of controls that are sampled, and `spread` the SD of further log weights.
designs <- data.frame(
  design = c(
    rep("One note per patient", 5), "Six notes per patient", "A varying number of notes", "Six notes per patient",
    "Case-control sample", "Varying weights", "Varying weights and numbers of notes"
  ),
  patients = c(243, 243, 243, 567, 1500, 120, 240, 500, 10000, 600, 600),
  terms = c(15, 50, 51, 120, 300, 6, 15, 60, 15, 15, 15),
  notes = c(1, 1, 1, 1, 1, 6, NA, 6, 1, 1, NA), prevalence = c(rep(0.45, 8), 0.02, 0.3, 0.3),
  controls = c(rep(1, 8), 0.04, 1, 1), spread = c(rep(0, 9), 0.8, 0.8)
)

draw_design <- function(design, effect) {
  x <- vapply(runif(design$terms, 0.03, 0.4), rbinom, numeric(design$patients), n = design$patients, size = 1)
  link <- as.vector(x %*% effect)
  intercept <- uniroot(function(a) mean(plogis(link + a)) - design$prevalence, c(-30, 30))$root
  y <- rbinom(nrow(x), 1, plogis(link + intercept))
  sampled <- which(y == 1 | runif(length(y)) < design$controls)
  weight <- ifelse(y == 1, 1, 1 / design$controls) * rlnorm(length(y), 0, design$spread)
  notes <- if (is.na(design$notes)) 1 + rgeom(length(sampled), 0.3) else rep(design$notes, length(sampled))
  patient <- rep(sampled, notes)
  x <- x[patient, ]
  dimnames(x) <- list(seq_along(patient), names(effect))
  labels <- data.frame(doc_id = rownames(x), y = y[patient], patient = runif(1) + patient, weight = weight[patient])
  cui_data(x, labels, outcome = "y", group = "patient", weights = "weight", copies = "ignore")
}

try_design <- function(design, seed) {
  set.seed(seed)
  effect <- setNames(rep_len(c(1, 0, 0, -1, 0, 0), design$terms), sprintf("C%03d", seq_len(design$terms)))
  effect <- effect * runif(design$terms, 0.4, 1.2)
  split <- split_data(draw_design(design, effect), test = draw_design(design, effect))
  selection <- select_cuis(split, alpha = 0, lambda = c(2, 1), repeats = 1, nfolds = 3)
  table <- odds_ratios(suppressMessages(refit(selection, split)))
  truth <- exp(effect[table$term])
  c(
    coverage = mean(table$conf.low <= truth & truth <= table$conf.high, na.rm = TRUE),
    false_alarms = mean(table$p.value[truth == 1] < 0.05, na.rm = TRUE)
  )
}

summarise_design <- function(design) {
  message(design$design, ", ", design$terms, " terms")
  studies <- as.integer(max(20, ceiling(4000 / design$terms)))
  runs <- parallel::mclapply(seq_len(studies), try_design, design = design, mc.cores = 2)
  runs <- 100 * vapply(runs, identity, numeric(2))
  figures <- bench$with_error(rowMeans(runs), apply(runs, 1, sd) / sqrt(studies), 1)
  bench$headed(
    Design = design$design, Patients = as.integer(design$patients), Terms = design$terms,
    Interval = if (design$terms <= 50) "Profile" else "Wald", Studies = studies, "Coverage, %" = figures[1],
    "Type I error, %" = figures[2]
  )
}

bench$show_table(do.call(rbind, lapply(split(designs, seq_len(nrow(designs))), summarise_design)), "intervals")
