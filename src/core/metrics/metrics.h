// A classifier's metrics, on the rows as they are and on bootstrap resamples of whole groups.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/tasks.h"

namespace cuiselect::metrics {

// One that is undefined is NaN; the slope is infinite if the scores separate the classes.
struct Metrics {
  double precision;
  double recall;
  double specificity;
  double f1;
  double auc_roc;
  double auc_pr;
  double auc_pr_interpolated;
  double brier;
  double calibration_slope;
  double npv;
  double observed_expected;
  double calibration_intercept;  // With the slope held at 1.
};

struct NamedMetric {
  const char* name;
  double Metrics::*field;
};

inline constexpr std::array kNamedMetrics{NamedMetric{"precision", &Metrics::precision},
                                          NamedMetric{"recall", &Metrics::recall},
                                          NamedMetric{"specificity", &Metrics::specificity},
                                          NamedMetric{"f1", &Metrics::f1},
                                          NamedMetric{"auc_roc", &Metrics::auc_roc},
                                          NamedMetric{"auc_pr", &Metrics::auc_pr},
                                          NamedMetric{"auc_pr_interpolated", &Metrics::auc_pr_interpolated},
                                          NamedMetric{"brier", &Metrics::brier},
                                          NamedMetric{"calibration_slope", &Metrics::calibration_slope},
                                          NamedMetric{"npv", &Metrics::npv},
                                          NamedMetric{"observed_expected", &Metrics::observed_expected},
                                          NamedMetric{"calibration_intercept", &Metrics::calibration_intercept}};

struct Predictions {
  std::vector<int> y;  // 0 or 1.
  std::vector<double> score;
  std::vector<double> log_odds;  // Finite, and never falling as the score rises.
  std::vector<int> group;        // From 0, with no gaps.
  std::vector<double> weight;    // Above 0, with a mean of about 1.
  double threshold;
};

// The metrics of the rows themselves, then of each resample. Which groups a resample draws depends only on the seed,
// its position and the number of groups, so calls that share these are paired.
std::vector<Metrics> bootstrap(const Predictions& predictions, std::size_t resamples, std::uint32_t seed, Tasks& tasks);

}  // namespace cuiselect::metrics
