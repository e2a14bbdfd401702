#include "core/enet/curve_search.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cuiselect::enet {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

}  // namespace

CurveSearch::CurveSearch(std::size_t length, double step)
    : step_(step), points_(length), knowledge_(length, Knowledge::kNone) {}

void CurveSearch::record(const Request& request, const CurvePoint& point) {
  points_[request.index] = point;
  knowledge_[request.index] = request.effort == Effort::kExact ? Knowledge::kExact : Knowledge::kRough;
  if (request.effort == Effort::kRough) surveyed_ = request.index;
}

CurveSearch::Request CurveSearch::next_survey_point() const {
  if (!surveyed_) return {0, Effort::kRough, false};
  double best = kInfinity;
  for (std::size_t k = 0; k <= *surveyed_; ++k) {
    if (knowledge_[k] != Knowledge::kNone) best = std::min(best, points_[k].mean);
  }
  const bool far_above = points_[*surveyed_].mean > best * (1 + 0.02);
  const double stride = std::max(1.0, std::round(0.38 * (far_above ? 2 : 1) / step_));
  // Equal steps to the end, so that the last is not a stub.
  const double left = static_cast<double>(points_.size() - 1 - *surveyed_);
  const double steps = std::max(1.0, std::round(left / stride));
  return {*surveyed_ + static_cast<std::size_t>(std::ceil(left / steps)), Effort::kRough, far_above};
}

// A cubic through the nearest known points. Its margin grows with its distance from a straight line, for the
// interpolation's error, and with the distance from exact points, for the survey's error and the curve's small kinks.
std::vector<CurveSearch::Estimate> CurveSearch::estimates() const {
  const int length = static_cast<int>(points_.size());
  std::vector<int> to_exact(length, length);
  for (int k = 0; k < length; ++k) {
    to_exact[k] = knowledge_[k] == Knowledge::kExact ? 0 : (k > 0 ? to_exact[k - 1] + 1 : length);
  }
  for (int k = length - 2; k >= 0; --k) to_exact[k] = std::min(to_exact[k], to_exact[k + 1] + 1);
  // A rough point close to exact ones would only bend the cubic with its error.
  std::vector<int> nodes;
  for (int k = 0; k < length; ++k) {
    const bool at_end = k == 0 || k == length - 1;
    if (to_exact[k] == 0 || (knowledge_[k] == Knowledge::kRough && (at_end || to_exact[k] > 2))) nodes.push_back(k);
  }

  const int count = static_cast<int>(nodes.size());
  std::vector<Estimate> result(length);
  int left = 0;
  for (int k = 0; k < length; ++k) {
    if (left + 1 < count && nodes[left + 1] == k) ++left;
    CurvePoint line = points_[k];
    double cubic = line.mean;
    if (nodes[left] != k) {
      const CurvePoint& a = points_[nodes[left]];
      const CurvePoint& b = points_[nodes[left + 1]];
      const double fraction = static_cast<double>(k - nodes[left]) / (nodes[left + 1] - nodes[left]);
      line = {a.mean + fraction * (b.mean - a.mean), a.error + fraction * (b.error - a.error)};
      const int first = std::max(left - 1, 0);
      const int last = std::min(left + 2, count - 1);
      cubic = 0;
      for (int i = first; i <= last; ++i) {
        double term = points_[nodes[i]].mean;
        for (int j = first; j <= last; ++j) {
          if (j != i) term *= static_cast<double>(k - nodes[j]) / (nodes[i] - nodes[j]);
        }
        cubic += term;
      }
    }
    const double roughness = std::min(0.003 * step_ * to_exact[k], 0.002) * line.mean;
    result[k] = {{cubic, line.error}, 0.3 * std::abs(cubic - line.mean) + roughness};
  }
  return result;
}

std::optional<CurveSearch::Request> CurveSearch::next() const {
  if (surveyed_ != points_.size() - 1) return next_survey_point();
  const std::vector<Estimate> estimate = estimates();
  const auto is_open = [&](std::size_t k, double level) {
    return knowledge_[k] != Knowledge::kExact && estimate[k].point.mean - estimate[k].margin <= level;
  };

  double best = kInfinity;
  for (std::size_t k = 0; k < points_.size(); ++k) {
    if (knowledge_[k] == Knowledge::kExact) best = std::min(best, points_[k].mean);
  }
  std::optional<std::size_t> lowest;
  for (std::size_t k = 0; k < points_.size(); ++k) {
    if (is_open(k, best) && (!lowest || estimate[k].point.mean < estimate[*lowest].point.mean)) lowest = k;
  }
  if (lowest) return Request{*lowest, Effort::kExact, false};

  const Choice guess = choice();
  const double level = best + points_[guess.minimum].error;
  for (std::size_t k = guess.one_error + 1; k-- > 0;) {
    if (is_open(k, level)) return Request{k, Effort::kExact, false};
  }
  return std::nullopt;
}

std::vector<CurvePoint> CurveSearch::curve() const {
  std::vector<CurvePoint> points;
  for (const Estimate& estimate : estimates()) points.push_back(estimate.point);
  return points;
}

Choice CurveSearch::choice() const { return choose(curve(), Measure::kDeviance); }

}  // namespace cuiselect::enet
