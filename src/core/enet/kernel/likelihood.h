// The rows of a batch: each lane's weights and linear predictor, and the quadratic model of its log-likelihood.
#pragma once

#include "core/enet/kernel/elementary.h"
#include "core/enet/kernel/layout.h"

namespace cuiselect::enet::CUISELECT_KERNEL {

// The linear predictor is target - residual + shift. A coordinate step changes `residual` on its column's rows and
// `shift` by what keeps the intercept optimal, so the intercept needs no step of its own. Held-out rows have no weight,
// but their residuals move too, and so their predictions come free.
template <typename T, int L>
class Likelihood {
  using Shape = Layout<T, L>;
  using Lanes = typename Shape::Lanes;
  using Block = typename Shape::Block;
  using Cursor = typename Shape::BlockCursor;

 public:
  explicit Likelihood(const Batch& batch)
      : prior(batch.design.padded_rows),
        weight(prior.size()),
        residual(prior.size()),
        target_(prior.size()),
        y_(prior.size()),
        offset_(prior.size()),
        has_intercept_(batch.design.problem.intercept) {
    const Problem& problem = batch.design.problem;
    std::copy(problem.y.begin(), problem.y.end(), y_.begin());
    std::copy(problem.offset.begin(), problem.offset.end(), offset_.begin());
    // Equal weights become ones, which floats add exactly.
    weight_unit = *std::max_element(problem.weights.begin(), problem.weights.end());
    for (int i = 0; i < batch.design.rows; ++i) prior[i] = Lanes::of(problem.weights[i] / weight_unit);
    for (std::size_t lane = 0; lane < L; ++lane) {
      for (const int i : batch.fits[batch.fit_in(lane)].held_out) prior[i].set(lane, 0);
    }
    Lanes events{};
    Lanes offsets{};
    for (int i = 0; i < batch.design.rows; ++i) {
      const double y = problem.y[i];
      total_prior = total_prior + prior[i];
      events = events + prior[i] * y_[i];
      offsets = offsets + prior[i] * offset_[i];
      if (y > 0 && y < 1) saturated_ = saturated_ + prior[i] * (y * std::log(y) + (1 - y) * std::log1p(-y));
    }
    for (int lane = 0; lane < L && has_intercept_; ++lane) {
      const double log_odds = std::log(events[lane] / (total_prior[lane] - events[lane]));
      intercept.set(lane, log_odds - offsets[lane] / total_prior[lane]);
    }
  }

  // Makes the linear predictor offset + intercept. Columns are then subtracted from `residual`.
  void restart(const Lanes& new_intercept) {
    shift = new_intercept;
    intercept = Lanes{};
    for (Cursor at{0}; at.row < prior.size(); at.row += Shape::kBlockRows) {
      at.put(target_.data(), at.get(offset_.data()));
      at.put(residual.data(), Block{});
    }
  }

  // Expands the log-likelihood about the current linear predictor, and takes the intercept's Newton step.
  // No row's variance is taken as less than `damping`; at 1/4 the model bounds the loss, so every step is downhill.
  void linearise(const Lanes& damping = {}) {
    // A badly predicted row has almost no curvature, and would ask for a step far too long.
    constexpr T kLargestResidual = 8;
    const Block least_variance = Cursor::repeat(damping);
    const Block old_shift = Cursor::repeat(shift);
    Block weights{};
    Block gradients{};
    for (Cursor at{0}; at.row < prior.size(); at.row += Shape::kBlockRows) {
      const Block link = at.get(target_.data()) - at.get(residual.data()) + old_shift;
      const Block odds = exp_of_minus(abs(link));
      const Block smaller = odds / (odds + 1);
      const Block y = at.get(y_.data());
      const Block error = if_positive(link, (y - 1) + smaller, y - smaller);
      const Block variance = max(smaller - smaller * smaller, max(abs(error) * (1 / kLargestResidual), least_variance));
      const Block new_residual = error / variance;
      const Block row_prior = at.get(prior.data());
      at.put(target_.data(), link + new_residual);
      at.put(residual.data(), new_residual);
      at.put(weight.data(), row_prior * variance);
      weights = weights + row_prior * variance;
      gradients = gradients + row_prior * error;
    }
    intercept = intercept + shift;
    total_weight = Shape::total(weights);
    inverse_weight = has_intercept_ ? Lanes::of(1) / total_weight : Lanes{};
    shift = Shape::total(gradients) * inverse_weight;
    intercept_change = total_weight * shift * shift;
  }

  // Half the deviance, in units of `weight_unit`.
  Lanes loss() const {
    constexpr std::size_t kRun = 256;  // summing in runs keeps floats accurate over many rows
    Lanes sum = saturated_;
    for (Cursor at{0}; at.row < prior.size();) {
      Block run{};
      for (const std::size_t end = std::min(at.row + kRun, prior.size()); at.row < end; at.row += Shape::kBlockRows) {
        const Block link = at.get(target_.data()) - at.get(residual.data()) + Cursor::repeat(shift);
        const Block linear = max(link, 0) - at.get(y_.data()) * link;
        run = run + at.get(prior.data()) * (linear + log_of_one_plus(exp_of_minus(abs(link))));
      }
      sum = sum + Shape::total(run);
    }
    return sum;
  }

  double link(std::size_t row, std::size_t lane) const {
    return target_[row][lane] - residual[row][lane] + shift[lane];
  }

  Lanes intercept{};  // without `shift`
  Lanes shift{};
  Lanes intercept_change{};  // curvature x step^2, until a sweep counts it
  Lanes total_prior{};
  Lanes total_weight{};
  Lanes inverse_weight{};  // zero with no intercept
  std::vector<Lanes> prior;
  std::vector<Lanes> weight;
  std::vector<Lanes> residual;
  double weight_unit = 1;

 private:
  std::vector<Lanes> target_;
  std::vector<T> y_;
  std::vector<T> offset_;
  Lanes saturated_{};
  bool has_intercept_;
};

}  // namespace cuiselect::enet::CUISELECT_KERNEL
