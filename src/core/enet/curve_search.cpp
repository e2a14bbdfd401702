#include "core/enet/curve_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cuiselect::enet {
namespace {

// The survey's step in log lambda. It doubles while the curve is more than kFarAbove above its best.
constexpr double kStride = 0.5;
constexpr double kFarAbove = 0.01;

// An estimate's margin has three parts: a share of the cubic's distance from a straight line; the relative error of a
// rough point; and the wiggles that columns make as they enter. In the middle of a stride those are seldom more than
// kWiggle / sqrt(rows of the rarer class) of the curve, and like an integrated random walk they grow as gap^1.5.
constexpr double kBend = 0.3;
constexpr double kRoughError = 0.0015;
constexpr double kWiggle = 0.03;

// An exact point's relative error is seldom more than the larger of these, times the root of its threshold and the
// square of the grid's step. The second is the difference that glmnet's interpolation makes.
constexpr double kSolvingError = 2;
constexpr double kInterpolationError = 0.06;

// A rough point within this many steps of an exact one would only bend the cubic with its error.
constexpr int kCrowdedSteps = 2;

}  // namespace

CurveSearch::CurveSearch(std::size_t length, double step, double rarer_rows, double thresh, bool needs_minimum)
    : step_(step),
      wiggle_(kWiggle / std::sqrt(rarer_rows)),
      exact_error_(std::max(kSolvingError * std::sqrt(thresh), kInterpolationError * step * step)),
      needs_minimum_(needs_minimum),
      points_(length),
      knowledge_(length) {}

void CurveSearch::record(const Request& request, const CurvePoint& point) {
  points_[request.index] = point;
  knowledge_[request.index] = request.effort;
  surveyed_ = std::max(surveyed_.value_or(0), request.index);
}

CurveSearch::Request CurveSearch::next_survey_point() const {
  if (!surveyed_) return {0, Effort::kRough, false};
  double best = kInfinity;
  for (std::size_t k = 0; k <= *surveyed_; ++k) {
    if (knowledge_[k]) best = std::min(best, points_[k].mean);
  }
  const bool far_above = points_[*surveyed_].mean > best * (1 + kFarAbove);
  const double stride = std::max(1.0, std::round(kStride * (far_above ? 2 : 1) / step_));
  // Equal steps to the end, so that the last is not a stub.
  const double left = static_cast<double>(points_.size() - 1 - *surveyed_);
  const double steps = std::max(1.0, std::round(left / stride));
  return {*surveyed_ + static_cast<std::size_t>(std::ceil(left / steps)), Effort::kRough, far_above};
}

std::vector<int> CurveSearch::steps_to_exact() const {
  const int length = static_cast<int>(points_.size());
  std::vector<int> steps(length);
  for (int k = 0; k < length; ++k) steps[k] = is_exact(k) ? 0 : (k > 0 ? steps[k - 1] + 1 : length);
  for (int k = length - 2; k >= 0; --k) steps[k] = std::min(steps[k], steps[k + 1] + 1);
  return steps;
}

// Lagrange's cubic through the two nodes on either side of `k`, which lies after node `left`.
double CurveSearch::cubic_at(int k, const std::vector<int>& nodes, int left) const {
  const int first = std::max(left - 1, 0);
  const int last = std::min(left + 2, static_cast<int>(nodes.size()) - 1);
  double sum = 0;
  for (int i = first; i <= last; ++i) {
    double above = points_[nodes[i]].mean;
    double below = 1;
    for (int j = first; j <= last; ++j) {
      above *= j == i ? 1 : k - nodes[j];
      below *= j == i ? 1 : nodes[i] - nodes[j];
    }
    sum += above / below;
  }
  return sum;
}

std::vector<CurveSearch::Estimate> CurveSearch::estimates() const {
  const int length = static_cast<int>(points_.size());
  const std::vector<int> to_exact = steps_to_exact();
  std::vector<int> nodes;
  for (int k = 0; k < length; ++k) {
    const bool at_end = k == 0 || k == length - 1;
    if (is_exact(k) || (knowledge_[k] == Effort::kRough && (at_end || to_exact[k] > kCrowdedSteps))) nodes.push_back(k);
  }

  std::vector<Estimate> result(length);
  int left = -1;
  for (int k = 0; k < length; ++k) {
    const double solving = knowledge_[k] == Effort::kFirm ? 0 : exact_error_;
    const double roughness = solving + kRoughError * std::min(step_ * to_exact[k] / kStride, 1.0);
    if (nodes[left + 1] == k) {
      ++left;
      result[k] = {points_[k], roughness * points_[k].mean};
      continue;
    }
    const CurvePoint& a = points_[nodes[left]];
    const CurvePoint& b = points_[nodes[left + 1]];
    const double fraction = static_cast<double>(k - nodes[left]) / (nodes[left + 1] - nodes[left]);
    const double line = a.mean + fraction * (b.mean - a.mean);
    const double cubic = cubic_at(k, nodes, left);
    const double gap = 2 * step_ * std::min(k - nodes[left], nodes[left + 1] - k) / kStride;
    const double wiggle = wiggle_ * gap * std::sqrt(gap);
    result[k] = {{cubic, a.error + fraction * (b.error - a.error)},
                 kBend * std::abs(cubic - line) + (roughness + wiggle) * line};
  }
  return result;
}

std::optional<CurveSearch::Request> CurveSearch::refine(std::size_t k) const {
  if (knowledge_[k] == Effort::kFirm) return std::nullopt;
  return Request{k, is_exact(k) ? Effort::kFirm : Effort::kExact, false};
}

std::optional<CurveSearch::Request> CurveSearch::next() const {
  if (surveyed_ != points_.size() - 1) return next_survey_point();
  const std::vector<Estimate> estimate = estimates();
  const auto least = [&](std::size_t k) { return estimate[k].point.mean - estimate[k].margin; };
  const auto most = [&](std::size_t k) { return estimate[k].point.mean + estimate[k].margin; };
  const Choice guess = choose(points_of(estimate), Measure::kDeviance);

  // The point that could make lambda.1se another than the guess, if `minimum` were the minimum.
  const auto doubt_with = [&](std::size_t minimum) -> std::optional<std::size_t> {
    const Estimate& at = estimate[minimum];
    const double low = least(minimum) + at.point.error - at.margin / 2;
    const double high = std::min(most(minimum), most(guess.minimum)) + at.point.error + at.margin / 2;
    if (minimum < guess.one_error || (minimum > guess.one_error && most(guess.one_error) > low)) return guess.one_error;
    for (std::size_t k = guess.one_error; k-- > 0;) {
      if (least(k) <= high) return k;
    }
    return std::nullopt;
  };

  // Of the rival minima that would change the answer, the likeliest that is not exact; failing that, the likeliest.
  std::optional<std::size_t> rival;
  const auto rank = [&](std::size_t k) {
    return std::make_pair(knowledge_[k] == Effort::kFirm ? 2 : int{is_exact(k)}, estimate[k].point.mean);
  };
  for (std::size_t k = 0; k < points_.size(); ++k) {
    if (k == guess.minimum || least(k) >= most(guess.minimum) || !(needs_minimum_ || doubt_with(k))) continue;
    if (!rival || rank(k) < rank(*rival)) rival = k;
  }
  const std::optional<std::size_t> doubt = doubt_with(guess.minimum);
  if (!rival && !doubt) return std::nullopt;

  // Everything in question is made exact before anything is made firm.
  if (!is_exact(guess.minimum)) return refine(guess.minimum);
  if (doubt && !is_exact(*doubt)) return refine(*doubt);
  if (rival && !is_exact(*rival)) {
    const std::optional<std::size_t> crossing = doubt_with(*rival);
    return refine(crossing && !is_exact(guess.one_error) && !is_exact(*crossing) ? *crossing : *rival);
  }
  for (const std::optional<std::size_t> k : {rival, std::optional(guess.minimum), doubt}) {
    if (k && refine(*k)) return refine(*k);
  }
  return std::nullopt;
}

std::vector<CurvePoint> CurveSearch::points_of(const std::vector<Estimate>& estimates) {
  std::vector<CurvePoint> points(estimates.size());
  for (std::size_t k = 0; k < points.size(); ++k) points[k] = estimates[k].point;
  return points;
}

std::vector<CurvePoint> CurveSearch::curve() const { return points_of(estimates()); }

Choice CurveSearch::choice() const { return choose(curve(), Measure::kDeviance); }

}  // namespace cuiselect::enet
