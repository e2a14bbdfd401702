template:
  bootstrap: 5

reference:
- title: From raw notes
  contents: [read_dictionary, find_concepts, tagger_rules, show_matches]
- title: From MIMIC to MetaMap
  contents: [mimic_cohort, classify_overdose, run_metamap]
- title: Read concepts
  contents: [read_mmi, other-readers]
- title: Prepare data
  contents: [cui_data, cui_data-methods, summary.cui_data, window_notes, filter_cuis, merge_cuis, paper_semtypes, cui_matrix, split_data]
- title: Select
  contents: [select_cuis, tidy.cui_selection, predict.cui_selection, autoplot.cui_selection, triggers]
- title: Estimate
  contents:
  - refit.cui_selection
  - refit.character
  - cui_model
  - predict.cui_model
  - augment.cui_model
  - odds_ratios
  - autoplot.cui_odds_ratios
- title: Evaluate
  contents: [evaluate.cui_model, score_predictions, autoplot.cui_performance, compare_models, resample_pipeline]
- title: Decide, correct and share
  contents: [choose_threshold, threshold_table, sample_charts, relabel, recalibrate, write_model]
- title: Whole studies
  contents: [cui_study, summary.cui_study, paper_table, write_report]
- title: Elastic net
  desc: Stand-ins for binomial glmnet.
  contents: [enet, cv_enet, predict.enet, autoplot.enet]
- title: Data
  contents: [simulate_cohort, simulate_hospital, simulated_mentions, published]

articles:
- title: Run a study
  navbar: ~
  contents: [cuiselect, notes, input, designs, methods, evaluation]
- title: Worked studies and benchmarks
  navbar: ~
  contents: [phenotyping, replication, glmnet]
