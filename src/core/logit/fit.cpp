#include "core/logit/fit.h"

#include <algorithm>
#include <cmath>

#include "core/logit/climber.h"

namespace cuiselect::logit {
namespace {

constexpr int kMaxAscents = 2000;
constexpr int kMaxShifts = 200;

// In units of log-likelihood. The search for a limit ends with a Newton step, which about squares kLimitGap.
constexpr double kFitGain = 1e-18;
constexpr double kProfileGain = 1e-6;
constexpr double kLimitGap = 2e-3;

// With about as many terms as rows, rounding can keep the gain from falling to kFitGain.
constexpr double kStalledGain = 1e-9;
constexpr double kStalledShare = 0.9;  // Of the least gain so far.
constexpr int kMaxStalls = 8;

// Empirical, for profiles. On the way, a height need only be known to kRoughly of its distance from the target.
constexpr double kRoughly = 0.01;
constexpr double kLastStepShare = 0.01;  // Of the distance from the estimate.
constexpr double kMostGrowth = 3;        // Of that distance, in one step.
constexpr double kSamePlace = 1e-9;      // Relative to that distance, or to the standard error.

// Ascends until the height is known well, or well enough to say how far it is from `target`.
bool settle(Climber& climber, double target, double precision) {
  for (int step = 0; step < kMaxAscents; ++step) {
    if (climber.gain() < std::max(kProfileGain, precision * std::abs(climber.height() - target))) return true;
    if (!climber.ascend()) return false;
  }
  return false;
}

// The profile of one coefficient. With Firth's penalty the surface can have several ridges: a point that is high enough
// proves that its value is inside the interval, but one that is too low may merely be on the wrong ridge.
class Profiler {
 public:
  Profiler(const Climber& top, double cutoff) : top_(top), cutoff_(cutoff), target_(top.height() - cutoff / 2) {}

  Profile run() const {
    const double away = top_.held() < 0 ? -1 : 1;
    Climber outer = top_;
    Climber inner = top_;
    const double far_limit = limit(outer, away);
    double near_limit = limit(inner, -away);

    // The test and the interval must agree on whether zero is plausible, so each may restart from the other's ridge.
    const bool holds_zero = away * near_limit < 0;
    Climber zero = away * near_limit > 0 ? inner : top_;
    double statistic = statistic_at_zero(zero);
    if (holds_zero && !(statistic < cutoff_)) statistic = statistic_at_zero(inner);
    if (!holds_zero && statistic < cutoff_) near_limit = limit(zero, -away);
    return away > 0 ? Profile{near_limit, far_limit, statistic} : Profile{far_limit, near_limit, statistic};
  }

 private:
  double statistic_at_zero(Climber& climber) const {
    for (int step = 0; step < kMaxShifts; ++step) {
      const bool arrived = std::abs(climber.held()) < kSamePlace * std::sqrt(top_.variance());
      if (!settle(climber, top_.height(), arrived ? kProfileGain : kRoughly)) break;
      if (arrived) return std::max(0.0, 2 * (top_.height() - climber.height()));
      if (!climber.shift(-climber.held())) break;
    }
    return kNaN;
  }

  // Newton's step for the square root of the statistic, which is nearly linear. Distances are from the estimate.
  double next_distance(const Climber& climber, double direction, double distance) const {
    const double root = std::sqrt(2 * std::max(0.0, top_.height() - climber.height()));
    const double descent = -direction * climber.slope();
    if (distance == 0) return std::sqrt(cutoff_ * top_.variance());
    if (descent <= 0 || root == 0) return climber.height() > target_ ? 2 * distance : 0;
    return std::min(kMostGrowth * distance, distance + (std::sqrt(cutoff_) - root) * root / descent);
  }

  // Follows the ridge from `climber`, which is inside the interval, to its end in `direction` (1 or -1).
  double limit(Climber& climber, double direction) const {
    const auto distance_of = [&](const Climber& other) { return direction * (other.held() - top_.held()); };
    Climber inside = climber;
    double outside = kInfinity;
    for (int step = 0; step < kMaxShifts && settle(climber, target_, kRoughly); ++step) {
      const double distance = distance_of(climber);
      const double gap = climber.height() - target_;
      double next = next_distance(climber, direction, distance);
      if (std::abs(gap) < kLimitGap * std::min(1.0, cutoff_) && std::abs(next - distance) < kLastStepShare * distance) {
        if (climber.gain() < kProfileGain) return top_.held() + direction * next;
        if (!settle(climber, target_, 0)) break;
        continue;
      }
      if (gap > 0) {
        inside = climber;
        if (distance > outside * (1 - kSamePlace)) outside = kInfinity;
        next = std::min(next, outside);
      } else {
        outside = distance;
        if (next <= distance_of(inside)) {
          climber = inside;
          next = (distance_of(inside) + outside) / 2;
        }
      }
      if (!climber.shift(direction * (next - distance_of(climber)))) break;
    }
    return kNaN;
  }

  const Climber& top_;
  double cutoff_;
  double target_;
};

// T V T', for the linear map T from scaled to original coefficients.
std::vector<double> original_covariance(const Design& design, Eigen::MatrixXd covariance) {
  for (int side = 0; side < 2; ++side) {
    for (int j = 0; j < design.cols; ++j) {
      double* column = covariance.col(j).data();
      const std::vector<double> original = design.to_original({column, column + design.cols});
      std::copy(original.begin(), original.end(), column);
    }
    covariance.transposeInPlace();
  }
  return {covariance.data(), covariance.data() + covariance.size()};
}

}  // namespace

Fit fit(const Problem& problem, const Tasks& tasks) {
  Climber climber(problem, std::vector<double>(problem.design.cols, 0), tasks);
  int iterations = 0;
  double least_gain = kInfinity;
  for (int stalled = 0; stalled < kMaxStalls && climber.gain() > kFitGain && iterations < kMaxAscents; ++iterations) {
    stalled = climber.gain() < kStalledGain && climber.gain() > kStalledShare * least_gain ? stalled + 1 : 0;
    least_gain = stalled == 0 ? climber.gain() : least_gain;
    if (!climber.ascend()) break;
  }
  climber.refresh();
  return {problem.design.to_original(climber.coefficients()), original_covariance(problem.design, climber.covariance()),
          iterations, climber.gain() < kProfileGain};
}

std::vector<Profile> profile(const Problem& problem, const std::vector<double>& coefficients,
                             const std::vector<int>& terms, const std::vector<double>& cutoffs, Tasks& tasks) {
  const Climber fitted(problem, problem.design.to_scaled(coefficients), tasks);
  std::vector<Profile> profiles(terms.size());
  tasks.expect(terms.size());
  tasks.run(terms.size(), [&](std::size_t k) {
    Climber top = fitted;
    top.hold(problem.design.contrast(terms[k]));
    profiles[k] = Profiler(top, cutoffs[k]).run();
    tasks.advance();
  });
  return profiles;
}

}  // namespace cuiselect::logit
