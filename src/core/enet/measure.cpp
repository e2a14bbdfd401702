#include "core/enet/measure.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace cuiselect::enet {
namespace {

// Probabilities are kept within [1e-5, 1 - 1e-5], so that no one row decides the deviance.
constexpr double kLargestLink = 11.51291546492023;

double row_loss(Measure measure, double y, double link) {
  if (measure == Measure::kClass) return link > 0 ? 1 - y : y;
  if (measure == Measure::kDeviance) {
    const double limited = std::clamp(link, -kLargestLink, kLargestLink);
    const double saturated = y > 0 && y < 1 ? y * std::log(y) + (1 - y) * std::log1p(-y) : 0;
    return 2 * (std::log(1 + std::exp(limited)) - y * limited + saturated);
  }
  const double error = std::abs(y - 1 / (1 + std::exp(-link)));
  return 2 * (measure == Measure::kMse ? error * error : error);
}

// The weighted share of event and non-event pairs in the right order; ties count half.
double area_under_roc(const Problem& problem, const std::vector<int>& rows, const std::vector<double>& link) {
  std::vector<std::size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return link[a] < link[b]; });
  double events = 0;
  double others = 0;
  double concordant = 0;
  for (std::size_t k = 0; k < order.size();) {
    double tied_events = 0;
    double tied_others = 0;
    const double score = link[order[k]];
    do {
      const int row = rows[order[k]];
      tied_events += problem.weights[row] * problem.y[row];
      tied_others += problem.weights[row] * (1 - problem.y[row]);
    } while (++k < order.size() && link[order[k]] == score);
    concordant += tied_events * (others + tied_others / 2);
    events += tied_events;
    others += tied_others;
  }
  return concordant / (events * others);
}

}  // namespace

FoldLoss score_fold(const Problem& problem, Measure measure, const std::vector<int>& rows,
                    const std::vector<double>& link) {
  FoldLoss fold;
  for (const int row : rows) fold.weight += problem.weights[row];
  if (measure == Measure::kAuc) return {fold.weight, area_under_roc(problem, rows, link), 0};
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const double loss = row_loss(measure, problem.y[rows[k]], link[k]);
    fold.mean += problem.weights[rows[k]] * loss;
    fold.mean_square += problem.weights[rows[k]] * loss * loss;
  }
  return {fold.weight, fold.mean / fold.weight, fold.mean_square / fold.weight};
}

FoldLoss mean_deviance(const Problem& problem, const std::vector<int>& rows, const std::vector<double>& link) {
  constexpr double kLargestProduct = 1e290;  // leaves room for one more row
  const double weight = problem.weights[rows[0]];
  double sum = 0;
  // Rows of one weight share a logarithm.
  double product = 1;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const double y = problem.y[rows[k]];
    if (problem.weights[rows[k]] != weight || weight == 0 || (y > 0 && y < 1))
      return score_fold(problem, Measure::kDeviance, rows, link);
    const double limited = std::clamp(link[k], -kLargestLink, kLargestLink);
    sum -= y * limited;
    product *= 1 + std::exp(limited);
    if (product > kLargestProduct) sum += std::log(std::exchange(product, 1));
  }
  const auto count = static_cast<double>(rows.size());
  return {weight * count, 2 * (sum + std::log(product)) / count, 0};
}

CurvePoint summarise(const Problem& problem, const Scoring& scoring, const std::vector<FoldLoss>& folds) {
  const auto weighted_mean = [&](const auto& value_of) {
    double sum = 0;
    double weight = 0;
    for (const FoldLoss& fold : folds) {
      if (std::isnan(fold.mean)) continue;
      sum += fold.weight * value_of(fold);
      weight += fold.weight;
    }
    return sum / weight;
  };
  const double mean = weighted_mean([](const FoldLoss& fold) { return fold.mean; });
  const double variance = weighted_mean([&](const FoldLoss& fold) {
    const double within = scoring.grouped ? 0 : std::max(fold.mean_square - fold.mean * fold.mean, 0.0);
    return (fold.mean - mean) * (fold.mean - mean) + within;
  });
  const std::size_t units = scoring.grouped ? folds.size() : problem.y.size();
  return {mean, std::sqrt(variance / static_cast<double>(units - 1))};
}

Choice choose(const std::vector<CurvePoint>& curve, Measure measure) {
  const auto loss = [&](std::size_t k) { return measure == Measure::kAuc ? -curve[k].mean : curve[k].mean; };
  Choice choice;
  for (std::size_t k = 1; k < curve.size(); ++k) {
    if (loss(k) < loss(choice.minimum)) choice.minimum = k;
  }
  while (choice.one_error < choice.minimum &&
         loss(choice.one_error) > loss(choice.minimum) + curve[choice.minimum].error) {
    ++choice.one_error;
  }
  return choice;
}

std::vector<double> interpolate(const std::vector<double>& above, const std::vector<double>& below, double fraction) {
  std::vector<double> between(above.size());
  for (std::size_t k = 0; k < between.size(); ++k) between[k] = above[k] + fraction * (below[k] - above[k]);
  return between;
}

}  // namespace cuiselect::enet
