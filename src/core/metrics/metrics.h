// A classifier's metrics, on the rows as they are and on bootstrap resamples of whole groups.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/tasks.h"

namespace cuiselect::metrics {

// Precision, recall, specificity, F1, ROC area, average precision, interpolated PR area, Brier score and calibration
// slope. One that is undefined is NaN; the slope is infinite if the scores separate the classes.
using Metrics = std::array<double, 9>;

struct Predictions {
  std::vector<int> y;  // 0 or 1.
  std::vector<double> score;
  std::vector<double> log_odds;  // Finite, and never falling as the score rises.
  std::vector<int> group;        // From 0, with no gaps.
  double threshold;
};

// The metrics of the rows themselves, then of each resample. Which groups a resample draws depends only on the seed,
// its position and the number of groups, so calls that share these are paired.
std::vector<Metrics> bootstrap(const Predictions& predictions, std::size_t resamples, std::uint32_t seed, Tasks& tasks);

}  // namespace cuiselect::metrics
