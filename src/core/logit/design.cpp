#include "core/logit/design.h"

#include <algorithm>
#include <numeric>

namespace cuiselect::logit {

Design::Design(const Matrix& x)
    : rows(x.rows), cols(x.columns + 1), start(x.rows + 1, 1), centre(x.columns + 1, 0), scale(x.columns + 1, 1) {
  start[0] = 0;
  for (int k = 0; k < x.starts[x.columns]; ++k) ++start[x.row_indices[k] + 1];
  std::partial_sum(start.begin(), start.end(), start.begin());
  column.assign(start.back(), 0);
  value.assign(start.back(), 1);

  std::vector<std::size_t> last(start.begin(), start.end() - 1);
  for (int j = 1; j < cols; ++j) {
    const int begin = x.starts[j - 1];
    const int end = x.starts[j];
    if (begin == end) continue;
    const auto [low, high] = std::minmax_element(x.values + begin, x.values + end);
    if (end - begin == rows) centre[j] = *low + (*high - *low) / 2;
    const double reach = std::max(*high - centre[j], centre[j] - *low);
    if (reach > 0) scale[j] = reach;
    for (int k = begin; k < end; ++k) {
      const std::size_t slot = ++last[x.row_indices[k]];
      column[slot] = j;
      value[slot] = (x.values[k] - centre[j]) / scale[j];
    }
  }

  cells_.resize(cols);
  for (int row = 0; row < rows; ++row) {
    for (std::size_t slot = start[row]; slot < start[row + 1]; ++slot) {
      cells_[column[slot]].push_back({row, slot});
      products_ += static_cast<double>(start[row + 1] - slot);
    }
  }
}

// Threads are worth their start only for much work. How it is cut changes no sum.
std::size_t Design::pieces(const Tasks& tasks) const {
  constexpr double kProductsAPiece = 2e5;
  constexpr std::size_t kPiecesAThread = 8;  // Evens out their loads.
  return std::min(kPiecesAThread * tasks.threads(), 1 + static_cast<std::size_t>(products_ / kProductsAPiece));
}

void Design::sum_outer_products(const double* weights, double* lower, const Tasks& tasks) const {
  const std::size_t count = pieces(tasks);
  tasks.run(count, [&](std::size_t piece) {
    for (std::size_t j = piece; j < cells_.size(); j += count) {
      tasks.checkpoint();
      double* target = lower + j * cols;
      std::fill_n(target, cols, 0);
      for (const Cell& cell : cells_[j]) {
        const double factor = weights[cell.row] * value[cell.slot];
        const std::size_t end = start[cell.row + 1];
        for (std::size_t b = cell.slot; b < end; ++b) target[column[b]] += factor * value[b];
      }
    }
  });
}

std::vector<double> Design::quadratic_forms(const double* lower, const Tasks& tasks) const {
  std::vector<double> forms(rows);
  const std::size_t count = pieces(tasks);
  tasks.run(count, [&](std::size_t piece) {
    for (std::size_t row = piece * rows / count; row < (piece + 1) * rows / count; ++row) {
      tasks.checkpoint();
      const std::size_t end = start[row + 1];
      double sum = 0;
      for (std::size_t a = start[row]; a < end; ++a) {
        const double* source = lower + static_cast<std::size_t>(column[a]) * cols;
        double part = source[column[a]] * value[a] / 2;
        for (std::size_t b = a + 1; b < end; ++b) part += source[column[b]] * value[b];
        sum += value[a] * part;
      }
      forms[row] = 2 * sum;
    }
  });
  return forms;
}

std::vector<double> Design::to_original(std::vector<double> scaled) const {
  for (int j = 1; j < cols; ++j) {
    scaled[j] /= scale[j];
    scaled[0] -= scaled[j] * centre[j];
  }
  return scaled;
}

std::vector<double> Design::to_scaled(std::vector<double> original) const {
  for (int j = 1; j < cols; ++j) {
    original[0] += original[j] * centre[j];
    original[j] *= scale[j];
  }
  return original;
}

std::vector<double> Design::contrast(int term) const {
  std::vector<double> weights(cols, 0);
  weights[term] = 1 / scale[term];
  if (term == 0) {
    for (int j = 1; j < cols; ++j) weights[j] = -centre[j] / scale[j];
  }
  return weights;
}

}  // namespace cuiselect::logit
