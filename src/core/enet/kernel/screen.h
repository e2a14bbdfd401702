// Checks the optimality of the columns that coordinate descent is leaving at zero.
#pragma once

#include "core/enet/kernel/scales.h"

namespace cuiselect::enet::CUISELECT_KERNEL {

// A column's pull is its gradient over its lasso penalty; it may stay at zero while that is at most 1. Pull cannot
// change by more than the column's norm times the distance that the scaled residual moves (Cauchy-Schwarz), so a
// column is skipped, exactly, until the distances since its last check have used up its slack.
template <typename T, int L>
class Screen {
  using Shape = Layout<T, L>;
  using Lanes = Pack<T, L>;
  using Block = typename Shape::Block;
  using Cursor = typename Shape::BlockCursor;

 public:
  Screen(const Design& design, const Likelihood<T, L>& rows, const Scales<T, L>& scales)
      : design_(design),
        rows_(rows),
        scales_(scales),
        dual_(design.padded_rows),
        slack_(design.columns.size()),
        pull_(slack_.size()),
        due_(slack_.size()) {}

  // The smallest lasso penalty that keeps every penalised column at zero, given the null model. As in glmnet, limits
  // play no part.
  CUISELECT_HOT Lanes largest_gradient() {
    move_to(Lanes::of(1));
    Lanes most{};
    for (std::size_t j = 0; j < slack_.size(); ++j) {
      const double penalty = design_.columns[j].penalty;
      if (penalty > 0) most = max(most, abs(gradient(j)) * (1 / penalty));
    }
    return most;
  }

  // Rechecks the columns that are not `working`, and says whether any must leave zero.
  CUISELECT_HOT bool finds_violation(const Lanes& lasso, const std::vector<std::uint8_t>& working) {
    const T distance = move_to(lasso);
    std::size_t count = 0;
    for (std::size_t j = 0; j < slack_.size(); ++j) {
      slack_[j] -= distance;
      due_[count] = j;
      count += static_cast<std::size_t>(!(slack_[j] > 0)) & static_cast<std::size_t>(working[j] == 0);
    }
    T most = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t j = due_[k];
      const Column& column = design_.columns[j];
      Lanes pull = gradient(j);
      if (column.bounded && column.lower == 0) pull = max(pull, 0);
      if (column.bounded && column.upper == 0) pull = min(pull, 0);
      const T penalty = column.penalty;
      const T strongest = largest(abs(pull));
      pull_[j] = strongest / penalty;
      slack_[j] = (penalty - strongest) / scales_.sensitivity[j];
      most = std::max(most, pull_[j]);
    }
    return most > 1;
  }

  // The strongest in any lane, when it was last checked.
  T pull(std::size_t j) const { return pull_[j]; }

 private:
  CUISELECT_INLINE Lanes gradient(std::size_t j) const {
    const Lanes* dual = dual_.data();
    const auto sums = Shape::template sum_over<1>(
        design_, design_.columns[j], [&](auto* sum, auto at, const auto& x) __attribute__((always_inline)) {
          sum[0] = sum[0] + at.get(dual) * x;
        });
    return sums.sum[0] * scales_.inverse[j];
  }

  // Sets the dual point to the weighted residual over `lasso`; returns the furthest that it moved in any lane.
  T move_to(const Lanes& lasso) {
    constexpr T kTiny = 1e-12;  // ridge has no lasso penalty, and held-out rows no weight
    const Block factor = Cursor::repeat(Lanes::of(1) / max(lasso, kTiny));
    const Block shift = Cursor::repeat(rows_.shift);
    Block squares{};
    for (Cursor at{0}; at.row < dual_.size(); at.row += Shape::kBlockRows) {
      const Block dual = at.get(rows_.weight.data()) * (at.get(rows_.residual.data()) - shift) * factor;
      const Block move = dual - at.get(dual_.data());
      squares = squares + move * move / max(at.get(rows_.prior.data()), kTiny);
      at.put(dual_.data(), dual);
    }
    return std::sqrt(largest(Shape::total(squares) * rows_.total_prior));
  }

  const Design& design_;
  const Likelihood<T, L>& rows_;
  const Scales<T, L>& scales_;
  std::vector<Lanes> dual_;
  std::vector<T> slack_;
  std::vector<T> pull_;
  std::vector<std::uint32_t> due_;
};

}  // namespace cuiselect::enet::CUISELECT_KERNEL
