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
  Lanes sweep() {
    const Lanes restless_above = tolerance * static_cast<T>(0.01);
    Lanes shift = rows_.shift;
    Lanes change = rows_.total_weight * shift * shift;
    restless_.clear();
    work_ = 4.0 * design_.rows;
    shuffle_long_columns();
    std::size_t kept = 0;
    for (const std::uint32_t j : working.columns) {
      const Column& column = design_.columns[j];
      const Lanes old = beta[j];
      const Step step = newton_step(j, shift, 1 / 1);
      work_ += column.size + kColumnWork;
      if (largest(abs(old) + abs(step.size)) == 0 && column.penalty > 0) {
        working.member[j] = 0;
        continue;
      }
      working.columns[kept++] = j;
      take(j, step, shift);
      change = max(change, step.change);
      if (column.size <= 4 && largest(step.change - restless_above) > 0) restless_.push_back(j);
    }
    working.columns.resize(kept);
    rows_.shift = shift;
    return change;
  }

  // Concepts of a few notes are nearly collinear, above all within a fold, and take dozens of sweeps to share out their
  // rows. Those that moved in the last sweep are cheap to sweep again by themselves, with over-relaxed steps.
  void settle_short_columns() {
    const Lanes restless_above = tolerance * static_cast<T>(0.01);
    Lanes shift = rows_.shift;
    for (double budget = 0.7 * work_; budget > 0 && !restless_.empty();) {
      std::size_t kept = 0;
      for (const std::uint32_t j : restless_) {
        const Step step = newton_step(j, shift, 1 / 1.6);
        take(j, step, shift);
        budget -= design_.columns[j].size + kColumnWork;
        restless_[kept] = j;
        kept += largest(step.change - restless_above) > 0 ? 1 : 0;
      }
      restless_.resize(kept);
    }
    rows_.shift = shift;
  }

  Lanes lasso{};  // lambda * alpha, on the scale of the summed log-likelihood
  Lanes ridge{};
  Lanes tolerance{};
  std::vector<Lanes> beta;
  WorkingSet working;

 private:
  static constexpr int kColumnWork = 8;  // a column's fixed cost, in entries

  struct Step {
    Lanes size;
    Lanes mean;  // of the column, by the rows' weights
    Lanes change;
  };

  // `stiffness` multiplies the curvature.
  CUISELECT_INLINE Step newton_step(std::uint32_t j, const Lanes& shift, T stiffness) const {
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
    const Lanes curvature = max(sums.sum[2] - sums.sum[1] * mean, sums.sum[2] * 1e-6F + kTiny) * stiffness;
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
    std::vector<std::uint32_t>& columns = working.columns;
    for (std::size_t k = 1; k < columns.size() && design_.columns[columns[k]].size > 8; ++k) {
      std::swap(columns[k], columns[(std::uint64_t{random_()} * (k + 1)) >> 31]);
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
