#include "core/slab/likelihood.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cuiselect::slab {
namespace {

// The cut-off of likelihood.h, on both scales.
constexpr double kLargestLogOdds = 300;
constexpr double kLargestOdds = 1e130;
// Two of these can be multiplied without underflow.
constexpr double kSmallestProduct = 1e-150;

// Every processor has vectors of two, so every processor sums in the same order.
using Pair __attribute__((vector_size(2 * sizeof(double)))) = double;

double total(Pair pair) { return pair[0] + pair[1]; }

// For a run whose product is too small for a double.
double log_norm_of_extremes(const int* row, const int* end, const double* odds, double base_odds) {
  constexpr double kRoomForAnyRow = 1e45;
  double sum = 0;
  double product = 1;
  for (; row != end; ++row) {
    product *= 1 + odds[*row] * base_odds;
    if (product > kRoomForAnyRow) sum += std::log(std::exchange(product, 1));
  }
  return sum + std::log(product);
}

template <bool HasValues>
Sums sum_rows(const Column& column, const double* odds, double base_odds) {
  const int* rows = column.rows.data();
  const double* values = column.values.data();
  Sums sums;
  int begin = 0;
  for (const Run& run : column.runs) {
    Pair product{1, 1};
    Pair fitted{};
    Pair curve{};
    Pair fitted_x{};
    Pair curve_x{};
    Pair curve_xx{};
    for (int k = begin; k < run.end; k += 2) {
      const Pair row_odds = Pair{odds[rows[k]], odds[rows[k + 1]]} * base_odds;
      const Pair other = 1 / (1 + row_odds);
      const Pair event = row_odds * other;
      product *= other;
      fitted += event;
      curve += event * other;
      if constexpr (HasValues) {
        const Pair x{values[k], values[k + 1]};
        fitted_x += event * x;
        curve_x += event * other * x;
        curve_xx += event * other * x * x;
      }
    }
    if (begin > 0 && (run.weight != sums.weight || sums.product < kSmallestProduct)) sums.take_logarithm();
    sums.weight = run.weight;
    if (product[0] * product[1] > kSmallestProduct) {
      sums.product *= product[0] * product[1];
    } else {
      sums.log_norm += run.weight * log_norm_of_extremes(rows + begin, rows + run.end, odds, base_odds);
    }
    sums.fitted += run.weight * total(fitted);
    sums.curve += run.weight * total(curve);
    sums.fitted_x += run.weight * total(HasValues ? fitted_x : fitted);
    sums.curve_x += run.weight * total(HasValues ? curve_x : curve);
    sums.curve_xx += run.weight * total(HasValues ? curve_xx : curve);
    begin = run.end;
  }
  return sums;
}

}  // namespace

void Likelihood::reset(double intercept, const std::vector<double>& coefficients) {
  now_ = {intercept, 1, intercept * design_.intercept.events, {}};
  std::fill(odds_.begin(), odds_.end(), 0);
  for (std::size_t j = 0; j < coefficients.size(); ++j) {
    if (coefficients[j] == 0) continue;
    const Column& column = design_.columns[j];
    now_.linear += coefficients[j] * (column.events + column.centre * design_.intercept.events);
    for (std::size_t k = 0; k < column.rows.size(); ++k) {
      odds_[column.rows[k]] += coefficients[j] * (column.values.empty() ? 1 : column.values[k]);
    }
  }
  for (double& odds : odds_) odds = std::exp(odds);
  odds_.back() = 0;
  sum_all();
  keep();
}

void Likelihood::sum_all() {
  now_.base_odds = std::exp(now_.intercept);
  now_.all = sums(design_.everyone);
  now_.all.take_logarithm();
}

Sums Likelihood::sums(const Column& column) const {
  return (column.values.empty() ? sum_rows<false> : sum_rows<true>)(column, odds_.data(), now_.base_odds);
}

Slope Likelihood::slope(const Column& column, const Sums& sums) const {
  const double centre = column.centre;
  return {column.events - sums.fitted_x + centre * now_.all.fitted,
          std::max(0.0, sums.curve_xx - 2 * centre * sums.curve_x + centre * centre * now_.all.curve)};
}

template <typename Change>
bool Likelihood::change_odds(const Column& column, const Change& change) {
  const std::size_t count = column.rows.size();
  if (old_odds_.size() < old_count_ + count) old_odds_.resize(old_count_ + count);
  double* old = old_odds_.data() + old_count_;
  old_count_ += count;
  moved_.push_back(&column);
  double* odds = odds_.data();
  const int* rows = column.rows.data();
  bool is_outside = false;
  for (std::size_t k = 0; k < count; ++k) {
    old[k] = odds[rows[k]];
    const double changed = odds[rows[k]] = change(k, old[k]);
    if (changed > kLargestOdds || (changed < 1 / kLargestOdds && changed > 0)) is_outside = true;
  }
  return !is_outside;
}

bool Likelihood::stretch(double pivot, double factor) {
  now_.intercept = pivot + factor * (now_.intercept - pivot);
  now_.linear = factor * now_.linear + (1 - factor) * pivot * design_.intercept.events;
  const auto raise = [&](std::size_t, double odds) { return std::pow(odds, factor); };
  if (std::abs(now_.intercept) >= kLargestLogOdds || !change_odds(design_.everyone, raise)) return false;
  sum_all();
  return true;
}

bool Likelihood::move(const Column& column, double step, Sums& column_sums) {
  now_.intercept -= step * column.centre;
  if (!(std::abs(step) * column.reach < kLargestLogOdds && std::abs(now_.intercept) < kLargestLogOdds)) return false;
  const auto by_value = [&](std::size_t k, double odds) { return odds * std::exp(step * column.values[k]); };
  const auto by_one = [factor = std::exp(step)](std::size_t, double odds) { return odds * factor; };
  if (!(column.values.empty() ? change_odds(column, by_one) : change_odds(column, by_value))) return false;
  now_.linear += step * column.events;
  if (column.centre != 0) {
    sum_all();
    column_sums = sums(column);
    return true;
  }
  const Sums after = sums(column);
  now_.all.log_norm +=
      after.log_norm - column_sums.log_norm - after.weight * std::log(after.product / column_sums.product);
  now_.all.fitted += after.fitted - column_sums.fitted;
  now_.all.curve += after.curve - column_sums.curve;
  column_sums = after;
  return true;
}

void Likelihood::keep() {
  kept_ = now_;
  moved_.clear();
  old_count_ = 0;
}

void Likelihood::undo() {
  for (auto column = moved_.rbegin(); column != moved_.rend(); ++column) {
    const std::vector<int>& rows = (*column)->rows;
    old_count_ -= rows.size();
    for (std::size_t k = 0; k < rows.size(); ++k) odds_[rows[k]] = old_odds_[old_count_ + k];
  }
  now_ = kept_;
  keep();
}

}  // namespace cuiselect::slab
