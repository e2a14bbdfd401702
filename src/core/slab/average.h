// Predictions averaged over many logistic models.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/matrix.h"

namespace cuiselect::slab {

// The log odds of one row's mean probability. Both matrices are sparse: `rows` has a column for each row of data, and
// `models` one for each term, the intercept first. `links` is room to work in.
inline double average_link(const Matrix& rows, int row, const Matrix& models, std::vector<double>& links) {
  constexpr double kLargestLink = 700;  // exp() overflows soon after.
  links.assign(models.rows, 0);
  const auto add = [&](int term, double value) {
    for (int k = models.starts[term]; k < models.starts[term + 1]; ++k) {
      links[models.row_indices[k]] += value * models.values[k];
    }
  };
  add(0, 1);
  for (int k = rows.starts[row]; k < rows.starts[row + 1]; ++k) add(rows.row_indices[k] + 1, rows.values[k]);
  // Summing both keeps the precision of a probability near 1.
  double event = 0;
  double other = 0;
  for (const double link : links) {
    const double odds = std::exp(std::clamp(link, -kLargestLink, kLargestLink));
    event += odds / (1 + odds);
    other += 1 / (1 + odds);
  }
  return std::log(event) - std::log(other);
}

}  // namespace cuiselect::slab
