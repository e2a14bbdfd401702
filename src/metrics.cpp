#include "core/metrics/metrics.h"

#include <Rcpp.h>

#include <algorithm>
#include <vector>

#include "job.h"

// A row for each metric; a column for the data, then one for each resample.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_bootstrap_metrics(const Rcpp::List& rows, double threshold, int resamples, int seed,
                                          const Rcpp::List& job) {
  namespace metrics = cuiselect::metrics;
  const metrics::Predictions predictions{rows["y"], rows["score"], rows["log_odds"], rows["group"], threshold};
  std::vector<metrics::Metrics> results;
  cuiselect::run_job(
      job, [&](cuiselect::Tasks& tasks) { results = metrics::bootstrap(predictions, resamples, seed, tasks); });
  Rcpp::NumericMatrix table(results[0].size(), results.size());
  auto cell = table.begin();
  for (const metrics::Metrics& result : results) cell = std::copy(result.begin(), result.end(), cell);
  return table;
}
