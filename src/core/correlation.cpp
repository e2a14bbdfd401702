#include "core/correlation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cuiselect {
namespace {

constexpr int kColumnsATask = 64;
// Counts often give a round correlation exactly, and rounding must not decide those.
constexpr double kRounding = 1e-9;

// The matrix by rows. Each column is divided by its spread, and centred if that fills no zero.
struct Standardised {
  explicit Standardised(const Matrix& x)
      : starts(x.rows + 1), slots(x.starts[x.columns]), columns(slots.size()), values(slots.size()), means(x.columns) {
    for (std::size_t k = 0; k < slots.size(); ++k) ++starts[x.row_indices[k] + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<int> next = starts;
    for (int j = 0; j < x.columns; ++j) {
      const double* begin = x.values + x.starts[j];
      const double* end = x.values + x.starts[j + 1];
      const double zeros = static_cast<double>(x.rows - (end - begin));
      const double mean = std::accumulate(begin, end, 0.0) / x.rows;
      double squares = zeros * mean * mean;
      std::for_each(begin, end, [&](double value) { squares += (value - mean) * (value - mean); });
      const bool is_constant = begin == end || (zeros == 0 && std::equal(begin + 1, end, begin));
      const double spread = is_constant ? kInfinity : std::sqrt(squares);
      const double origin = zeros == 0 ? mean : 0;
      means[j] = (mean - origin) / spread * std::sqrt(x.rows);
      for (int k = x.starts[j]; k < x.starts[j + 1]; ++k) {
        slots[k] = next[x.row_indices[k]]++;
        columns[slots[k]] = j;
        values[slots[k]] = (x.values[k] - origin) / spread;
      }
    }
  }

  std::vector<int> starts;
  std::vector<int> slots;  // Where each of the matrix's entries went.
  std::vector<int> columns;
  std::vector<double> values;
  std::vector<double> means;  // Times the root of the number of rows.
};

}  // namespace

std::vector<Correlation> find_correlations(const Matrix& x, double least, Tasks& tasks) {
  const Standardised rows(x);
  std::vector<std::vector<Correlation>> found((x.columns + kColumnsATask - 1) / kColumnsATask);
  tasks.expect(found.size());
  tasks.run(found.size(), [&](std::size_t task) {
    const int begin = static_cast<int>(task) * kColumnsATask;
    std::vector<double> products;
    for (int j = begin; j < std::min(x.columns, begin + kColumnsATask); ++j) {
      tasks.checkpoint();
      products.assign(j, 0);
      for (int k = x.starts[j]; k < x.starts[j + 1]; ++k) {
        const int own = rows.slots[k];
        const double value = rows.values[own];
        for (int slot = rows.starts[x.row_indices[k]]; slot < own; ++slot) {
          products[rows.columns[slot]] += value * rows.values[slot];
        }
      }
      for (int other = 0; other < j; ++other) {
        const double value = products[other] - rows.means[j] * rows.means[other];
        if (std::abs(value) >= least - kRounding) found[task].push_back({other, j, value});
      }
    }
    tasks.advance();
  });
  std::vector<Correlation> pairs;
  for (const std::vector<Correlation>& part : found) pairs.insert(pairs.end(), part.begin(), part.end());
  return pairs;
}

}  // namespace cuiselect
