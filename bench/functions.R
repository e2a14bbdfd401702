# Times every exported function on a simulated cohort of the paper's size, with ten times its rows, and with about ten
# times its selected terms.
#
#   Rscript bench/functions.R
#
# Times are in seconds, on two threads. run_metamap() drives a stand-in that does no work, so its time is overhead.
# It and the readers of other tools' files work a note at a time, and are timed at the first size only. The first table
# has every call, and the second, of the slowest, is that of vignette("glmnet").

library(cuiselect)
bench <- new.env()
sys.source("bench/measure.R", bench)
options(cuiselect.threads = 2, cli.progress_show_after = Inf)
# Forks and processx take turns here, and both must hear when a child ends.
Sys.setenv(PROCESSX_NOTIFY_OLD_SIGCHLD = "true")

# One file a note, in the format of each tool other than MetaMap.
write_other_formats <- function(mentions, folder) {
  formats <- list(
    xmi = function(m, k) {
      c(
        '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI">',
        sprintf('<Sofa xmi:id="0" sofaString="%s"/>', strrep("fever ", length(k))),
        sprintf('<Mention sofa="0" begin="%d" end="%d" ontologyConceptArr="%d"/>', 6L * k - 6L, 6L * k - 1L, k),
        sprintf('<UmlsConcept xmi:id="%d" cui="%s" tui="T184" preferredText="%s"/>', k, m$cui, m$name), "</xmi:XMI>"
      )
    },
    json = function(m, k) {
      concept <- sprintf('{"cui": "%s", "preferredname": "%s", "semantictypes": ["sosy"]}', m$cui, m$name)
      entity <- '{"docid": "%s", "negated": false, "evlist": [{"matchedtext": "fever", "conceptinfo": %s}]}'
      c("[", paste(sprintf(entity, m$doc_id, concept), collapse = ",\n"), "]")
    },
    clamp = function(m, k) sprintf("%d\t%d\tproblem\t%s\tpresent\tfever", 6L * k - 6L, 6L * k - 1L, m$cui)
  )
  for (format in names(formats)) {
    dir.create(file.path(folder, format))
    for (note in split(mentions[c("doc_id", "cui", "name")], mentions$doc_id)) {
      writeLines(formats[[format]](note, seq_len(nrow(note))), file.path(folder, format, note$doc_id[1]))
    }
  }
}

write_stand_in <- function(folder) {
  script <- file.path(folder, "metamaplite.sh")
  writeLines(c("#!/bin/sh", 'while read -r note; do : >"${note%.txt}.mmi"; done <"${2#*=}"'), script)
  Sys.chmod(script, "700")
  script
}

# Each step may use the results of those before it, by name.
reading <- alist(
  simulate_cohort = simulate_cohort(tempfile(tmpdir = scratch), rows, seed = 1),
  read_mmi = read_mmi(file.path(simulate_cohort, "mmi")),
  paper_semtypes = paper_semtypes(),
  cui_data = cui_data(read_mmi, file.path(simulate_cohort, "labels.csv"), "hadm_id", "attempt", group = "subject_id"),
  filter_cuis = filter_cuis(cui_data, paper_semtypes),
  split_data = split_data(filter_cuis, seed = 1)
)
other_tools <- alist(
  read_ctakes = read_ctakes(file.path(scratch, "xmi")),
  read_metamap_json = read_metamap_json(file.path(scratch, "json")),
  read_clamp = read_clamp(file.path(scratch, "clamp")),
  run_metamap = run_metamap(mimic_cohort, tempfile(tmpdir = scratch), write_stand_in(scratch))
)
other_input <- alist(
  classify_overdose = classify_overdose(rep(c("E9500", "4019", "E8502", "9654"), 3 * rows), 9),
  mimic_cohort = mimic_cohort(
    data.frame(subject_id = seq_len(rows), hadm_id = seq_len(rows), hospital_expire_flag = 0),
    data.frame(hadm_id = seq_len(rows), icd9_code = c("E9500", "E8502")),
    data.frame(row_id = seq_len(rows), hadm_id = seq_len(rows), category = "DS", text = strrep("Some text. ", 900))
  ),
  read_dictionary = read_dictionary(file.path(simulate_cohort, "dictionary.csv")),
  tagger_rules = tagger_rules(),
  find_concepts = find_concepts(file.path(simulate_cohort, "notes"), read_dictionary),
  show_matches = show_matches("C0038663", file.path(simulate_cohort, "notes"), read_dictionary),
  cui_matrix = cui_matrix(filter_cuis),
  summary = summary(filter_cuis),
  enet = enet(split_data, alpha = 0.5),
  cv_enet = cv_enet(split_data, alpha = 0.5)
)
modelling <- alist(
  select_cuis = select_cuis(split_data, alpha = alpha, seed = 1),
  "select_cuis, Bayesian" = select_cuis(split_data, method = "bayes", seed = 1),
  triggers = triggers(select_cuis, read_mmi),
  refit = refit(select_cuis, split_data),
  odds_ratios = odds_ratios(refit),
  tidy = tidy(refit, conf.int = TRUE),
  glance = glance(refit),
  augment = augment(refit, split_data$test),
  predict = predict(refit, split_data$test, type = "response"),
  evaluate = evaluate(refit, split_data),
  score_predictions = score_predictions(split_data$test$y, predict),
  compare_models = compare_models(evaluate, evaluate),
  autoplot = ggplot2::ggsave(file.path(scratch, "plot.png"), autoplot(odds_ratios), width = 7, height = 7),
  resample_pipeline = resample_pipeline(filter_cuis, times = 5, alpha = alpha, seed = 1),
  cui_study = cui_study(split_data, alpha = alpha, seed = 1),
  paper_table = paper_table(cui_study, 3),
  write_report = write_report(cui_study, file.path(scratch, "report.html"), read_mmi)
)
phenotyping <- alist(
  simulate_hospital = simulate_hospital(rows, 0.1, seed = 1),
  window_notes = window_notes(
    simulate_hospital$patients, simulate_hospital$notes, "patient", "index_date", "date", 365
  ),
  merge_cuis = merge_cuis(split_data, list(C0029944 = "C4018909")),
  name_cuis = name_cuis(split_data, read_dictionary),
  choose_threshold = choose_threshold(refit, split_data, recall = 0.8, seed = 1),
  threshold_table = threshold_table(evaluate),
  missed_cases = missed_cases(refit, split_data),
  sample_charts = sample_charts(refit, split_data, 200, seed = 1),
  relabel = relabel(sample_charts, data.frame(hadm_id = rownames(sample_charts), case = sample_charts$y), "case"),
  recalibrate = recalibrate(refit, relabel),
  write_model = write_model(recalibrate, file.path(scratch, "model.json")),
  read_model = read_model(write_model)
)
steps <- c(reading, other_input, modelling, phenotyping)
calls <- names(c(steps, other_tools))
untimed <- setdiff(getNamespaceExports("cuiselect"), calls)
if (length(untimed) > 0) stop("Add these exports to the benchmark: ", toString(untimed))

time_steps <- function(steps, results) {
  vapply(names(steps), function(name) {
    seconds <- bench$seconds(function() assign(name, suppressMessages(eval(steps[[name]], results)), results), 2)
    message(sprintf("%s: %.3g s", name, seconds))
    seconds
  }, 0)
}

# A smaller alpha selects more.
time_size <- function(rows, alpha, with_tools = FALSE) {
  results <- list2env(list(rows = rows, alpha = alpha, scratch = withr::local_tempdir()))
  times <- time_steps(steps, results)
  if (with_tools) {
    write_other_formats(results$read_mmi, results$scratch)
    times <- c(times, time_steps(other_tools, results))
  }
  unname(c(length(results$select_cuis$selected), signif(times[calls], 2)))
}

times <- bench$headed(
  Call = c("(Number of concepts selected)", sub("^(\\w+)", "`\\1()`", calls)),
  "810 notes" = time_size(810, 0.5, with_tools = TRUE), "8,100 notes" = time_size(8100, 0.5),
  "810 notes, with `alpha = 0.08`" = time_size(810, 0.08)
)
bench$show_table(times, "functions-all")
slowest <- c(
  "simulate_cohort", "resample_pipeline", "choose_threshold", "cui_study", "write_report", names(other_tools)
)
bench$show_table(times[c(1, 1 + match(slowest, calls)), ], "functions")
