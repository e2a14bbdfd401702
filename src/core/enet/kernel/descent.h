// Coordinate descent on the quadratic model, over a working set of columns.
#pragma once

#include "core/enet/kernel/scales.h"

namespace cuiselect::enet::CUISELECT_KERNEL {

// The columns that descent visits. All others are zero in every lane.
struct WorkingSet {
  explicit WorkingSet(std::size_t size) : member(size) {}

  void list_members() {
    columns.resize(member.size());
    std::size_t count = 0;
    for (std::size_t j = 0; j < member.size(); ++j) {
      columns[count] = j;
      count += member[j];
    }
    columns.resize(count);
  }

  std::vector<std::uint8_t> member;
  std::vector<std::uint32_t> columns;
};

template <typename T, int L>
class Descent {
  using Shape = Layout<T, L>;
  using Lanes = Pack<T, L>;

 public:
  Descent(const Design& design, const Scales<T, L>& scales, Likelihood<T, L>& rows)
      : beta(design.columns.size()), working(beta.size()), design_(design), scales_(scales), rows_(rows) {}

  // Steps each working column once, and drops the penalised ones that stay at zero in every lane. Returns each lane's
  // largest curvature x step^2.
  CUISELECT_HOT Lanes sweep() {
    Lanes shift = rows_.shift;
    Lanes change = rows_.intercept_change;
    rows_.intercept_change = Lanes{};
    restless_.clear();
    work_ = kRowWork * design_.rows;
    shuffle_long_columns();
    std::size_t kept = 0;
    const std::size_t count = working.columns.size();
    for (std::size_t k = 0; k < count; ++k) {
      const std::uint32_t j = working.columns[k];
      const Column& column = design_.columns[j];
      prefetch(working.columns[std::min(k + 1, count - 1)], working.columns[std::min(k + kLookAhead, count - 1)]);
      const Lanes old = beta[j];
      const Step step = newton_step(j, shift, 1);
      work_ += column.size + kColumnWork;
      if (largest(abs(old) + abs(step.size)) == 0 && column.penalty > 0) {
        working.member[j] = 0;
        continue;
      }
      working.columns[kept++] = j;
      take(j, step, shift);
      change = max(change, step.change);
      if (is_restless(column, step)) restless_.push_back(j);
    }
    working.columns.resize(kept);
    rows_.shift = shift;
    return change;
  }

  // Steps the columns that moved most in the last sweep again, over-relaxed, for about the cost of another sweep.
  // Most are concepts of a few notes: nearly collinear, above all within a fold, but cheap.
  CUISELECT_HOT void settle_restless_columns() {
    // Empirical. A column of at most kShort entries bears the longer step.
    constexpr int kShort = 4;
    constexpr T kShortStiffness = 1 / 1.4;
    constexpr T kLongStiffness = 1 / 1.2;
    Lanes shift = rows_.shift;
    for (double budget = work_; budget > 0 && !restless_.empty();) {
      std::size_t kept = 0;
      for (const std::uint32_t j : restless_) {
        const Column& column = design_.columns[j];
        const Step step = newton_step(j, shift, column.size <= kShort ? kShortStiffness : kLongStiffness);
        take(j, step, shift);
        budget -= column.size + kColumnWork;
        restless_[kept] = j;
        kept += is_restless(column, step) ? 1 : 0;
      }
      restless_.resize(kept);
    }
    rows_.shift = shift;
  }

  Lanes penalty() const {
    Lanes sum{};
    for (const std::uint32_t j : working.columns) {
      const Column& column = design_.columns[j];
      const Lanes size = abs(beta[j]) * scales_.scale[j];
      sum = sum + size * column.penalty * (lasso + ridge * size * (column.share / 2));
    }
    return sum;
  }

  Lanes lasso{};  // lambda * alpha, on the scale of the summed log-likelihood
  Lanes ridge{};
  Lanes tolerance{};
  std::vector<Lanes> beta;
  WorkingSet working;

 private:
  // Fixed costs, in entries of a column.
  static constexpr double kColumnWork = 8;
  static constexpr double kRowWork = 4;
  // In columns; empirical. A column must be in the cache before its entries can be asked for.
  static constexpr std::size_t kLookAhead = 3;

  struct Step {
    Lanes size;
    Lanes mean;  // of the column, by the rows' weights
    Lanes change;
  };

  // The longer a column, the more it must have moved to be worth another step. The shares are empirical.
  CUISELECT_INLINE bool is_restless(const Column& column, const Step& step) const {
    constexpr T kShareAnEntry = 0.003;
    constexpr T kLargestShare = 0.2;
    return largest(step.change - tolerance * std::min<T>(kShareAnEntry * column.size, kLargestShare)) > 0;
  }

  // Working columns are scattered, so the processor cannot foresee them.
  CUISELECT_INLINE void prefetch(std::uint32_t next, std::uint32_t later) const {
    __builtin_prefetch(design_.indices.data() + design_.columns[next].first_index);
    __builtin_prefetch(&design_.columns[later]);
    __builtin_prefetch(&scales_.scale[later]);
    __builtin_prefetch(&beta[later]);
  }

  // `stiffness` multiplies the curvature.
  CUISELECT_INLINE Step newton_step(std::uint32_t j, const Lanes& shift, T stiffness) const {
    // Centring can cancel all of the curvature, and leave only rounding.
    constexpr float kLeastCurvatureShare = 1e-6F;
    constexpr T kTiny = 1e-20;
    const Column& column = design_.columns[j];
    const Lanes* weight = rows_.weight.data();
    const Lanes* residual = rows_.residual.data();
    const auto sums = Shape::template sum_over<3>(
        design_, column, [&](auto* sum, auto at, const auto& x) __attribute__((always_inline)) {
          const auto weighted = at.get(weight) * x;
          sum[0] = sum[0] + weighted * at.get(residual);
          sum[1] = sum[1] + weighted;
          sum[2] = sum[2] + weighted * x;
        });
    const Lanes scale = scales_.scale[j];
    const Lanes weighted_scale = scale * column.penalty;
    const Lanes mean = sums.sum[1] * rows_.inverse_weight;
    const Lanes curvature =
        max(sums.sum[2] - sums.sum[1] * mean, sums.sum[2] * kLeastCurvatureShare + kTiny) * stiffness;
    const Lanes denominator = curvature + ridge * weighted_scale * (scale * column.share);
    const Lanes inverse_denominator = if_positive(scale, Lanes::of(1) / denominator);

    const Lanes old = beta[j];
    const Lanes pull = sums.sum[0] + curvature * old - shift * sums.sum[1];
    Lanes proposal = (pull - clamp(pull, lasso * weighted_scale)) * inverse_denominator;
    if (column.bounded) proposal = min(max(proposal, column.lower), column.upper);
    const Lanes size = proposal - old;
    return {size, mean, curvature * size * size};
  }

  CUISELECT_INLINE void take(std::uint32_t j, const Step& step, Lanes& shift) {
    beta[j] = beta[j] + step.size;
    shift = shift - step.size * step.mean;
    Shape::add_column(design_, design_.columns[j], -step.size, rows_.residual.data());
  }

  // Common concepts all rise with a note's length, and a fixed order is at its worst on such columns.
  void shuffle_long_columns() {
    constexpr int kLong = 8;  // entries; empirical
    constexpr int kRandomBits = 31;
    std::vector<std::uint32_t>& columns = working.columns;
    for (std::size_t k = 1; k < columns.size() && design_.columns[columns[k]].size > kLong; ++k) {
      std::swap(columns[k], columns[(std::uint64_t{random_()} * (k + 1)) >> kRandomBits]);
    }
  }

  const Design& design_;
  const Scales<T, L>& scales_;
  Likelihood<T, L>& rows_;
  std::vector<std::uint32_t> restless_;
  double work_ = 0;  // of the last sweep
  std::minstd_rand random_;
};

}  // namespace cuiselect::enet::CUISELECT_KERNEL
