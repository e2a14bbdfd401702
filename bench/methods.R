# False and true selections, test AUC and interval coverage, on simulated cohorts with known effects.
#
#   Rscript bench/methods.R
#
# The first table is in vignette("methods"), and the second in vignette("evaluation").
#
# Each scenario has a population of 20,000 notes. A cohort gets its own planted effects, then notes drawn with
# replacement, then outcomes from the logistic model; 70% are for training. An effect is found if its concept or a
# near-duplicate made from it is selected. Any other selected concept is false, however closely it follows a planted
# one. Predictions are scored against the true probabilities of 2,000 notes of the population.
#
# An interval's estimand is the concept's coefficient in the logistic regression on the selected concepts, fitted to
# the whole population's true probabilities. It is what an endless cohort would give for that selection.

library(cuiselect)
bench <- new.env()
sys.source("bench/measure.R", bench)
options(cuiselect.threads = 1, cli.progress_show_after = Inf)

concepts <- 8000
population_size <- 20000
methods <- c("Paper's rule" = "paper", Stability = "stability", Bayesian = "bayes")
pooled <- c("Common", "Rare", "Correlated")

# `topical` is the share of mentions that come from a note's topics, and `echo` the chance that a mention brings its
# partner concept with it. Effects are planted in concepts whose prevalence is from `rarest` to `commonest`.
# `length` is the effect of a note's length, `visits` the most notes of a patient, and `duplicates` the number of
# near-duplicates of each concept that could be planted.
scenario <- function(scenario, ...) {
  defaults <- list(
    effects = 18, rarest = 0.05, commonest = 0.5, weakest = 0.7, strongest = 2.5, topical = 0.2, echo = 0, length = 0,
    visits = 1, duplicates = 0, size = 810, prevalence = 0.45
  )
  data.frame(scenario, modifyList(defaults, list(...)))
}
scenarios <- rbind(
  scenario("Common"),
  scenario("Rare", rarest = 0.02, commonest = 0.1, weakest = 1.5, strongest = 3.5),
  scenario("Correlated", rarest = 0.03, commonest = 0.4, weakest = 1, strongest = 3, topical = 0.5, echo = 0.4),
  scenario("Near-duplicates", effects = 12, rarest = 0.1, commonest = 0.3, weakest = 1, strongest = 3, duplicates = 3),
  scenario("2% outcome", effects = 6, rarest = 0.02, commonest = 0.2, weakest = 1.5, strongest = 3.1, size = 4700,
           prevalence = 0.02),
  scenario("Repeated patients", visits = 5),
  scenario("Noise", effects = 0),
  scenario("Length only", effects = 0, length = 1)
)

#' @return A 0/1 sparse matrix with a row for each note.
draw_population <- function(scenario, topics = 40) {
  note <- rep(seq_len(population_size), ceiling(rlnorm(population_size, log(150), 0.6)))
  concept <- sample.int(concepts, length(note), TRUE, prob = (seq_len(concepts) + 10)^-1.2)
  # Concepts are dealt to the topics in turn, and each note has three topics.
  note_topics <- matrix(sample.int(topics, 3 * population_size, TRUE), ncol = 3)
  topical <- which(runif(length(note)) < scenario$topical)
  topic <- note_topics[cbind(note[topical], sample.int(3, length(topical), TRUE))]
  concept[topical] <- (concept[topical] - 1) %/% topics * topics + topic
  echoed <- which(runif(length(note)) < scenario$echo)
  partner <- concept[echoed] + ifelse(concept[echoed] %% 2 == 1, 1, -1)
  x <- 1 * Matrix::sparseMatrix(
    c(note, note[echoed]), c(concept, partner),
    dims = c(population_size, concepts), dimnames = list(NULL, sprintf("C%07d", seq_len(concepts)))
  )
  if (scenario$duplicates == 0) x else cbind(x, near_duplicates(x[, rep(eligible(x, scenario), scenario$duplicates)]))
}

eligible <- function(population, scenario) {
  prevalence <- Matrix::colMeans(population[, seq_len(concepts)])
  names(which(prevalence >= scenario$rarest & prevalence <= scenario$commonest))
}

# A twentieth of each column's mentions move to other notes.
near_duplicates <- function(x) {
  cells <- Matrix::summary(x)
  moved <- runif(nrow(cells)) < 0.05
  cells$i[moved] <- sample.int(nrow(x), sum(moved), TRUE)
  names <- paste0(colnames(x), "_", seq_len(ncol(x)))
  1 * Matrix::sparseMatrix(cells$i, cells$j, dims = dim(x), dimnames = list(NULL, names))
}

#' @param notes The population, transposed.
draw_cohort <- function(scenario, population, notes) {
  planted <- sample(eligible(population, scenario), scenario$effects)
  effects <- runif(scenario$effects, scenario$weakest, scenario$strongest) * rep_len(c(1, 1, -1), scenario$effects)
  link <- as.vector(population[, planted] %*% effects + scenario$length * scale(log1p(Matrix::colSums(notes))))
  risk <- plogis(link + uniroot(function(shift) mean(plogis(link + shift)) - scenario$prevalence, c(-30, 30))$root)
  rows <- sample.int(population_size, scenario$size, TRUE)
  y <- rbinom(scenario$size, 1, risk[rows])
  # A patient's notes are one note copied forward, each with a rare concept of its own.
  patient <- rep(seq_along(rows), sample.int(scenario$visits, length(rows), TRUE))
  found <- Matrix::summary(notes[, rows[patient]])
  mentions <- data.frame(doc_id = found$j, cui = rownames(notes)[found$i])
  if (scenario$visits > 1) {
    own <- rownames(notes)[sample(concepts / 2 + seq_len(concepts / 2), length(patient), TRUE)]
    mentions <- rbind(mentions, data.frame(doc_id = seq_along(patient), cui = own))
  }
  data <- cui_data(mentions, data.frame(id = seq_along(patient), y = y[patient], patient), "id", "y", group = "patient")
  list(split = suppressMessages(split_data(data)), planted = planted, risk = risk)
}

# Newton's method, written here so that the estimand owes nothing to the package.
population_coefficients <- function(x, risk) {
  x <- cbind(1, x)
  beta <- numeric(ncol(x))
  for (iteration in 1:50) {
    fitted <- plogis(as.vector(x %*% beta))
    information <- as.matrix(Matrix::crossprod(x * sqrt(fitted * (1 - fitted))))
    step <- solve(information, as.vector(Matrix::crossprod(x, risk - fitted)))
    beta <- beta + step / max(1, abs(step) / 2)
    if (max(abs(step)) < 1e-4) {
      return(setNames(beta, colnames(x))[-1])
    }
  }
  stop("The population's fit did not converge.")
}

count_covering <- function(model, rows, truth) {
  table <- odds_ratios(model, rows)
  table <- table[table$term %in% names(truth), ]
  covers <- table$conf.low <= exp(truth[table$term]) & exp(truth[table$term]) <= table$conf.high
  c(covering = sum(covers, na.rm = TRUE), intervals = sum(!is.na(covers)))
}

# The expected AUC, and the calibration slope, of log odds `link`.
score_link <- function(link, risk) {
  tied <- rowsum(cbind(risk, 1 - risk), link)
  auc <- sum(tied[, 1] * (cumsum(tied[, 2]) - tied[, 2] / 2)) / prod(colSums(tied))
  c(auc = auc, slope = suppressWarnings(glm.fit(cbind(1, link), risk, family = quasibinomial()))$coefficients[[2]])
}

try_method <- function(method, cohort, population, seed, coverage) {
  selection <- suppressMessages(select_cuis(cohort$split, method = method, seed = seed))
  model <- suppressMessages(refit(selection, cohort$split))
  origin <- sub("_.*", "", selection$selected)
  link <- predict(if (method == "bayes") selection else model, population[1:2000, ])
  result <- c(
    true = sum(cohort$planted %in% origin), false = sum(!origin %in% cohort$planted),
    score_link(link, cohort$risk[1:2000])
  )
  if (!coverage) {
    return(c(result, held_out.covering = 0, held_out.intervals = 0, training.covering = 0, training.intervals = 0))
  }
  terms <- names(coef(model))[-1]
  truth <- population_coefficients(cuiselect:::new_columns(model, population, terms), cohort$risk)
  c(result, held_out = count_covering(model, NULL, truth), training = count_covering(model, "training", truth))
}

#' @return A data frame with a row for each cohort and method.
run_scenario <- function(scenario, cohorts, seed) {
  message(scenario$scenario)
  set.seed(seed)
  population <- draw_population(scenario)
  notes <- Matrix::t(population)
  coverage <- scenario$scenario %in% pooled
  do.call(rbind, parallel::mclapply(seed + seq_len(cohorts), mc.cores = 2, function(seed) {
    set.seed(seed)
    cohort <- draw_cohort(scenario, population, notes)
    results <- t(sapply(methods, try_method, cohort, population, seed + 500, coverage))
    data.frame(scenario = scenario$scenario, effects = scenario$effects, method = names(methods), results)
  }))
}

# Intervals from one cohort are dependent, so Monte Carlo errors treat the cohort as the unit.
ratio <- function(top, bottom = rep(1, length(top)), digits = 1) {
  estimate <- sum(top) / sum(bottom)
  bench$with_error(estimate, sd(top - estimate * bottom) / sqrt(length(top)) / mean(bottom), digits)
}

summarise_selection <- function(runs) {
  bench$headed(
    Scenario = runs$scenario[1], Method = runs$method[1],
    "Effects found" = if (runs$effects[1] > 0) ratio(runs$true) else NA, "False concepts" = ratio(runs$false),
    "Cohorts with no false concept, %" = round(100 * mean(runs$false == 0)), AUC = ratio(runs$auc, digits = 3),
    "Calibration slope" = if (runs$scenario[1] != "Noise") sprintf("%.2f", median(runs$slope, na.rm = TRUE)) else NA
  )
}

summarise_coverage <- function(runs) {
  bench$headed(
    "Selection method" = runs$method[1],
    "Coverage on held-out rows, %" = ratio(100 * runs$held_out.covering, runs$held_out.intervals),
    "Coverage on training rows, %" = ratio(100 * runs$training.covering, runs$training.intervals)
  )
}

by_cell <- function(runs, summarise) {
  cell <- paste(runs$scenario, runs$method)
  do.call(rbind, lapply(split(runs, factor(cell, unique(cell))), summarise))
}

runs <- do.call(rbind, lapply(seq_len(nrow(scenarios)), function(i) run_scenario(scenarios[i, ], 50, 20000 + 1000 * i)))
first_three <- transform(runs[runs$scenario %in% pooled, ], scenario = "First three, pooled")
bench$show_table(by_cell(rbind(runs, first_three), summarise_selection), "methods")
bench$show_table(by_cell(first_three, summarise_coverage), "methods-coverage")
