#include "core/slab/design.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace cuiselect::slab {
namespace {

constexpr int kLongestRun = 64;  // So that its product of probabilities seldom underflows.
// A centred move visits every row. A rarer column hardly disturbs the intercept, and is spared that.
constexpr double kLeastShareToCentre = 0.2;

using Entries = std::vector<std::pair<int, double>>;

struct SortedRows {
  std::vector<double> weights;
  std::vector<int> y;
};

// A coefficient is the effect of having a 0/1 column, of a typical count, or of two standard deviations of a
// measurement. One formula gives all three.
void choose_units(const Entries& entries, int rows, Column& column) {
  const double first = entries.front().second;
  if (first > 0 && std::all_of(entries.begin(), entries.end(), [&](auto entry) { return entry.second == first; })) {
    column.scale = first;
    return;
  }
  double largest = 0;
  double mean = 0;
  for (const auto& [row, value] : entries) {
    largest = std::max(largest, std::abs(value));
    mean += value / rows;
  }
  const double share = static_cast<double>(entries.size()) / rows;
  double variance = (1 - share) * std::pow(mean / largest, 2);
  for (const auto& [row, value] : entries) variance += std::pow(value / largest - mean / largest, 2) / rows;
  const double rarer = std::min(share, 0.5);
  column.scale = largest * std::sqrt(variance / (rarer * (1 - rarer)));
  if (share == 1) column.origin = mean;
}

Column lay_out(const Entries& entries, const SortedRows& sorted, double total_weight, double total_events) {
  const int rows = static_cast<int>(sorted.y.size());
  Column column;
  choose_units(entries, rows, column);
  bool is_binary = true;
  double mean = 0;
  int run_start = 0;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const int row = entries[k].first;
    const double weight = sorted.weights[row];
    const double value = (entries[k].second - column.origin) / column.scale;
    column.rows.push_back(row);
    column.values.push_back(value);
    is_binary = is_binary && value == 1;
    column.reach = std::max(column.reach, std::abs(value));
    mean += weight * value / total_weight;
    column.events += weight * value * sorted.y[row];

    const int length = static_cast<int>(column.rows.size()) - run_start;
    if (length < kLongestRun && k + 1 < entries.size() && sorted.weights[entries[k + 1].first] == weight) continue;
    if (length % 2 == 1) {
      column.rows.push_back(rows);
      column.values.push_back(0);
    }
    run_start = static_cast<int>(column.rows.size());
    column.runs.push_back({run_start, weight});
  }
  if (is_binary) column.values = std::vector<double>();
  const double share = static_cast<double>(entries.size()) / rows;
  if (share > kLeastShareToCentre && share < 1) column.centre = mean;
  column.events -= column.centre * total_events;
  return column;
}

}  // namespace

Design::Design(const Matrix& x, const int* y, const double* weights) : rows(x.rows) {
  std::vector<int> order(rows);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return weights[a] < weights[b]; });
  std::vector<int> place(rows);
  SortedRows sorted;
  Entries entries;
  double total_weight = 0;
  for (int i = 0; i < rows; ++i) {
    place[order[i]] = i;
    sorted.weights.push_back(weights[order[i]]);
    sorted.y.push_back(y[order[i]]);
    entries.emplace_back(i, 1);
    total_weight += weights[i];
  }
  everyone = lay_out(entries, sorted, total_weight, 0);
  prevalence = everyone.events / total_weight;
  intercept.centre = -1;
  intercept.events = everyone.events;

  for (int j = 0; j < x.columns; ++j) {
    entries.clear();
    for (int k = x.starts[j]; k < x.starts[j + 1]; ++k) entries.emplace_back(place[x.row_indices[k]], x.values[k]);
    if (!std::is_sorted(entries.begin(), entries.end())) std::sort(entries.begin(), entries.end());
    columns.push_back(lay_out(entries, sorted, total_weight, everyone.events));
  }
}

}  // namespace cuiselect::slab
