// Each lane's column scales. The matrix is never standardised: scaling becomes part of the penalty.
#pragma once

#include "core/enet/kernel/likelihood.h"

namespace cuiselect::enet::CUISELECT_KERNEL {

// The relative error of a sum over a column; empirical. Anything smaller is taken for zero.
template <typename T>
constexpr T kSumRounding = 16 * std::numeric_limits<T>::epsilon();

template <typename T, int L>
struct Scales {
  using Lanes = Pack<T, L>;

  CUISELECT_HOT Scales(const Batch& batch, const Likelihood<T, L>& rows)
      : scale(batch.design.columns.size()), inverse(scale.size()), sensitivity(inverse.size()) {
    const Design& design = batch.design;
    const Lanes* prior = rows.prior.data();
    const Lanes per_prior = Lanes::of(1) / rows.total_prior;
    for (std::size_t j = 0; j < inverse.size(); ++j) {
      const Column& column = design.columns[j];
      const auto sums = Layout<T, L>::template sum_over<2>(
          design, column, [&](auto* sum, auto at, const auto& x) __attribute__((always_inline)) {
            sum[0] = sum[0] + at.get(prior) * x;
            sum[1] = sum[1] + at.get(prior) * x * x;
          });
      const Lanes mean = sums.sum[0] * per_prior;
      const Lanes square = sums.sum[1] * per_prior;
      const Lanes variance = max(square - mean * mean, 0);
      const Lanes varies = variance - square * kSumRounding<T>;
      const Lanes deviation = sqrt(variance);
      const double unit = std::abs(design.sources[column.first_source].unit);
      scale[j] = if_positive(varies, scale_of(deviation, unit, design.problem.scale_power));
      inverse[j] = if_positive(varies, Lanes::of(1) / scale[j]);
      sensitivity[j] = largest(inverse[j] * (design.problem.intercept ? deviation : sqrt(square)));
    }
    for (std::size_t lane = 0; lane < L; ++lane) {
      for (const int source : batch.fits[batch.fit_in(lane)].excluded) {
        const int j = design.column_of_source[source];
        if (j < 0) continue;
        scale[j].set(lane, 0);
        inverse[j].set(lane, 0);
      }
    }
  }

  std::vector<Lanes> scale;  // both are zero where the lane may not use the column
  std::vector<Lanes> inverse;
  std::vector<T> sensitivity;  // the largest norm of the scaled column in any lane

 private:
  // SD(x)^power, for the coefficient of z = x / unit. The powers in use are 0, 1/2 and 1.
  static Lanes scale_of(const Lanes& deviation, double unit, double power) {
    if (power == 1) return deviation;
    return power == 0 ? Lanes::of(1 / unit) : sqrt(deviation * (1 / unit));
  }
};

}  // namespace cuiselect::enet::CUISELECT_KERNEL
