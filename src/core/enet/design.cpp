#include "core/enet/design.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string_view>
#include <unordered_map>

namespace cuiselect::enet {
namespace {

// Above this share of non-zeros, streaming a whole column is quicker than indexing it.
constexpr double kDenseShare = 0.4;

int stored_size(const Matrix& x, int column) {
  return x.starts == nullptr ? x.rows : x.starts[column + 1] - x.starts[column];
}

template <typename SizeOf>
std::vector<int> falling_order(std::size_t count, const SizeOf& size_of) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return size_of(a) > size_of(b); });
  return order;
}

// Four at a time, so that additions need not wait for each other.
double sum_of_sizes(const double* values, int count) {
  const auto pair = [&](int k) { return std::abs(values[k]) + std::abs(values[k + 1]); };
  double sum = 0;
  int k = 0;
  for (; count - k >= 4; k += 4) sum += pair(k) + pair(k + 2);
  for (; k < count; ++k) sum += std::abs(values[k]);
  return sum;
}

// One column of x, less its centre and divided by its unit.
class ColumnReader {
 public:
  ColumnReader(const Problem& problem, int padded_rows)
      : rows(padded_rows), values(padded_rows), problem_(problem), padded_rows_(padded_rows) {
    // A row with no weight may hold anything, so it is never typical.
    std::vector<int> weighted;
    for (int i = 0; i < problem.x.rows; ++i) {
      if (problem.weights[i] > 0) weighted.push_back(i);
    }
    for (std::size_t k = 0; k < kSample; ++k)
      sampled_rows_[k] = weighted[(2 * k + 1) * weighted.size() / (2 * kSample)];
  }

  // False if the column is constant.
  bool read(int column) {
    const Matrix& x = problem_.x;
    const int stored = stored_size(x, column);
    const std::size_t first = x.starts == nullptr ? static_cast<std::size_t>(column) * x.rows : x.starts[column];
    source = {column, 0, 1};
    if (x.starts == nullptr) {
      keep_nonzero_about_centre(x.values + first);
    } else if (2 * stored <= x.rows) {
      keep_nonzero(x.values + first, stored, [&](int k) { return x.row_indices[first + k]; });
    } else {
      expanded_.assign(x.rows, 0.0);
      for (int k = 0; k < stored; ++k) expanded_[x.row_indices[first + k]] = x.values[first + k];
      keep_nonzero_about_centre(expanded_.data());
    }
    const bool uniform = std::all_of(values.begin(), values.begin() + size, [&](double v) { return v == values[0]; });
    if (size == 0 || (uniform && size == x.rows)) return false;
    storage = uniform ? Storage::kOnes : Storage::kValues;
    if (uniform) {
      source.unit = values[0];
    } else {
      divide_by_unit();
      if (size > kDenseShare * x.rows) make_dense();
    }
    return true;
  }

  int index_count() const { return storage == Storage::kDense ? 0 : size; }
  int value_count() const { return storage == Storage::kOnes ? 0 : size; }

  std::vector<std::uint32_t> rows;
  std::vector<double> values;
  int size = 0;
  Storage storage = Storage::kOnes;
  Source source;

 private:
  template <typename RowOf>
  void keep_nonzero(const double* stored, int count, RowOf row_of) {
    int kept = 0;
    for (int k = 0; k < count; ++k) {
      const double value = stored[k] - source.centre;
      rows[kept] = row_of(k);
      values[kept] = value;
      kept += value != 0 ? 1 : 0;
    }
    size = kept;
  }

  // A typical value as the centre keeps sums of squares accurate in floats, and turns mostly-ones into mostly-zeros.
  void keep_nonzero_about_centre(const double* column) {
    const int count = problem_.x.rows;
    if (problem_.intercept && 2 * std::count(column, column + count, 0.0) < count) {
      std::array<double, kSample> sample{};
      for (std::size_t k = 0; k < sample.size(); ++k) sample[k] = column[sampled_rows_[k]];
      std::nth_element(sample.begin(), sample.begin() + sample.size() / 2, sample.end());
      source.centre = sample[sample.size() / 2];
    }
    keep_nonzero(column, count, [](int k) { return k; });
  }

  void divide_by_unit() {
    source.unit = sum_of_sizes(values.data(), size) / size;
    const double inverse = 1 / source.unit;
    for (int k = 0; k < size; ++k) values[k] *= inverse;
  }

  void make_dense() {
    int row = padded_rows_ - 1;
    for (int k = size - 1; k >= 0; --k) {
      const double value = values[k];
      while (row > static_cast<int>(rows[k])) values[row--] = 0;
      values[row--] = value;
    }
    std::fill(values.begin(), values.begin() + row + 1, 0.0);
    storage = Storage::kDense;
    size = padded_rows_;
  }

  static constexpr std::size_t kSample = 15;  // rows whose median is the centre

  const Problem& problem_;
  int padded_rows_;
  std::array<int, kSample> sampled_rows_{};
  std::vector<double> expanded_;
};

std::size_t hash_of(const ColumnReader& z) {
  constexpr int kValuesHashed = 64;  // enough to tell columns apart
  const auto hash = [](const auto* data, std::size_t count) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(data), count * sizeof(*data)});
  };
  return hash(z.rows.data(), z.index_count()) ^ hash(z.values.data(), std::min(z.value_count(), kValuesHashed));
}

Column describe(const Problem& problem, const ColumnReader& z) {
  const double one_limit = problem.lower[z.source.column] * z.source.unit;
  const double other_limit = problem.upper[z.source.column] * z.source.unit;
  Column column;
  column.size = z.size;
  column.storage = z.storage;
  column.penalty = problem.penalty[z.source.column];
  column.lower = std::min(one_limit, other_limit);
  column.upper = std::max(one_limit, other_limit);
  column.bounded = std::isfinite(one_limit) || std::isfinite(other_limit);
  return column;
}

bool is_copy(const Design& design, const Column& kept, double kept_unit, const Column& column, const ColumnReader& z) {
  const bool same_penalty =
      kept.penalty == column.penalty && (design.problem.scale_power == 1 || kept_unit == z.source.unit);
  return same_penalty && kept.size == column.size && kept.storage == column.storage &&
         std::equal(z.rows.begin(), z.rows.begin() + z.index_count(), design.indices.begin() + kept.first_index) &&
         std::equal(z.values.begin(), z.values.begin() + z.value_count(),
                    design.double_values.begin() + kept.first_value);
}

// Also groups the sources by their column.
void sort_by_size(Design& design) {
  const std::vector<int> order = falling_order(design.columns.size(), [&](int j) { return design.columns[j].size; });
  std::vector<Column> columns(order.size());
  std::vector<int> place(order.size());
  int next_source = 0;
  for (std::size_t k = 0; k < order.size(); ++k) {
    place[order[k]] = static_cast<int>(k);
    columns[k] = design.columns[order[k]];
    columns[k].share = 1.0 / columns[k].copies;
    next_source += columns[k].copies;
    columns[k].first_source = next_source;
  }
  std::vector<Source> sources(design.sources.size());
  for (const Source& source : design.sources) {
    int& column = design.column_of_source[source.column];
    column = place[column];
    sources[--columns[column].first_source] = source;
  }
  design.columns.swap(columns);
  design.sources.swap(sources);
}

}  // namespace

Design::Design(const Problem& problem, bool with_floats, const Tasks& tasks)
    : problem(problem),
      rows(problem.x.rows),
      padded_rows((rows + kRowPadding - 1) / kRowPadding * kRowPadding),
      column_of_source(problem.x.columns, -1) {
  const Matrix& x = problem.x;
  // Address space only: pages that stay unused cost nothing, and growing would copy.
  double_values.reserve(x.starts == nullptr ? static_cast<std::size_t>(padded_rows) * x.columns : x.starts[x.columns]);

  ColumnReader z(problem, padded_rows);
  std::unordered_map<std::size_t, Source> first_with_hash(x.columns);
  // Reading in about the final order lays the entries out as the solver will stream them.
  for (const int j : falling_order(x.columns, [&](int k) { return stored_size(x, k); })) {
    tasks.checkpoint();
    if (std::isinf(problem.penalty[j]) || !z.read(j)) continue;
    Column column = describe(problem, z);
    if (problem.merge_copies && !column.bounded) {
      const auto [first, is_new] = first_with_hash.try_emplace(hash_of(z), z.source);
      const int kept = column_of_source[first->second.column];
      if (!is_new && is_copy(*this, columns[kept], first->second.unit, column, z)) {
        // Without a ridge penalty any split between copies is optimal; as in glmnet, the first takes all.
        if (problem.alpha < 1 && column.penalty > 0) {
          ++columns[kept].copies;
          column_of_source[j] = kept;
          sources.push_back(z.source);
        }
        continue;
      }
    }
    column.first_index = indices.size();
    column.first_value = double_values.size();
    indices.insert(indices.end(), z.rows.begin(), z.rows.begin() + z.index_count());
    double_values.insert(double_values.end(), z.values.begin(), z.values.begin() + z.value_count());
    column_of_source[j] = static_cast<int>(columns.size());
    columns.push_back(column);
    sources.push_back(z.source);
  }

  sort_by_size(*this);
  if (with_floats) float_values.assign(double_values.begin(), double_values.end());
}

}  // namespace cuiselect::enet
