// One fold of a searched repeat. It turns requests for the master grid's lambdas into targets of its own.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "core/enet/curve_search.h"
#include "core/enet/path.h"

namespace cuiselect::enet {

class SearchedFold {
 public:
  SearchedFold(const PathOptions& options, Grid grid, std::vector<double> null_link)
      : options_(options), grid_(std::move(grid)), direct_{kInfiniteLambda, 0, std::move(null_link)} {
    firm_[0] = direct_.link;
  }

  // Sets the next target, unless the fold can already answer. A firm answer takes the two nearest points of its own
  // grid, as in glmnet; the others are solved directly at the master's lambda.
  bool must_solve_for(const CurveSearch::Request& request, double lambda) {
    effort_ = request.effort;
    if (effort_ == Effort::kFirm) {
      const Bracket bracket = grid_.bracket(lambda);
      pending_ = firm_.count(bracket.above) == 0 ? bracket.above : bracket.below;
      const double thresh = std::min(firm_thresh(options_.thresh), exact_thresh(options_));
      if (firm_.count(pending_) == 0) target_ = {grid_.lambda[pending_], thresh};
    } else {
      const double own = lambda >= grid_.lambda.front() ? kInfiniteLambda : std::max(lambda, grid_.lambda.back());
      const double rough_thresh = request.far_above ? kFarThresh : kRoughThresh;
      const double thresh = effort_ == Effort::kExact ? exact_thresh(options_) : rough_thresh;
      if (own != direct_.lambda || thresh < direct_.thresh) target_ = {own, thresh};
    }
    return is_wanted(target_);
  }

  static double exact_thresh(const PathOptions& options) { return kExactShare * options.thresh; }

  // An idle fold stays at its last lambda, where it costs its batch least.
  const Target& target() const { return target_; }

  // Might one of the steps since the last rough point have ended the path? Call it before take().
  void survey(double deviance_ratio) {
    const double from = std::min(direct_.lambda, grid_.lambda[0]);
    const double steps = std::log(from / target_.lambda) / std::log(grid_.lambda[0] / grid_.lambda[1]);
    const double caution = from == grid_.lambda[0] ? kCautionAtTop : kCaution;
    const bool flat = steps >= 1 && deviance_ratio - rough_ratio_ < caution * options_.fdev * steps;
    if (flat || 1 - deviance_ratio < kCautionNearDevmax * (1 - options_.devmax))
      unbroken_to_ = std::max(unbroken_to_, from);
    rough_ratio_ = deviance_ratio;
  }

  // The held-out linear predictor at the target.
  void take(std::vector<double> link) {
    if (effort_ == Effort::kFirm) {
      firm_[pending_] = std::move(link);
    } else {
      direct_ = {target_.lambda, target_.thresh, std::move(link)};
    }
    target_.thresh = kIdle;
  }

  // The answer to the last request.
  std::vector<double> link(double lambda) const {
    if (effort_ != Effort::kFirm) return direct_.link;
    const Bracket bracket = grid_.bracket(lambda);
    return interpolate(firm_.at(bracket.above), firm_.at(bracket.below), bracket.fraction);
  }

  // Does its whole path surely get as far as `lambda`?
  bool surely_reaches(double lambda) const {
    return lambda >= std::min(unbroken_to_, grid_.lambda[std::min(options_.mnlam, grid_.lambda.size()) - 1]);
  }

 private:
  struct Solution {
    double lambda;
    double thresh;
    std::vector<double> link;
  };

  // At the bare threshold, too many close calls would need firm solutions.
  static constexpr double kExactShare = 0.25;
  // Empirical, with CurveSearch's margins.
  static constexpr double kRoughThresh = 1e-5;
  static constexpr double kFarThresh = 5e-4;
  // Empirical factors of safety on `fdev` and on 1 - `devmax`. Gains are uneven, most of all at the top.
  static constexpr double kCaution = 5;
  static constexpr double kCautionAtTop = 20;
  static constexpr double kCautionNearDevmax = 2;

  const PathOptions& options_;
  Grid grid_;
  Target target_;
  Effort effort_ = Effort::kRough;
  Solution direct_;
  double rough_ratio_ = 0;
  double unbroken_to_ = 0;
  std::map<std::size_t, std::vector<double>> firm_;  // by place in the grid
  std::size_t pending_ = 0;
};

}  // namespace cuiselect::enet
