// Earlier solutions, and the starting points that they give.
#pragma once

#include "core/enet/kernel/pack.h"

namespace cuiselect::enet::CUISELECT_KERNEL {

template <typename T, int L>
class History {
  using Lanes = Pack<T, L>;

 public:
  explicit History(std::size_t columns) : second_(columns) {}

  // `position` is log lambda. Only the last few solutions that are not `lasting` are kept.
  void add(const Lanes& position, const Lanes& intercept, const std::vector<std::uint32_t>& columns,
           const std::vector<Lanes>& beta, bool lasting) {
    constexpr std::size_t kRecent = 12;  // empirical
    Solution solution{position, intercept, {}, {}, lasting};
    std::size_t recent = 0;
    for (std::size_t k = solutions_.size(); k-- > 0 && !lasting;) {
      if (!solutions_[k].lasting && ++recent == kRecent) {
        solution.beta.swap(solutions_[k].beta);
        solutions_.erase(solutions_.begin() + k);
      }
    }
    solution.columns = columns;
    solution.beta.resize(columns.size());
    for (std::size_t k = 0; k < columns.size(); ++k) solution.beta[k] = beta[columns[k]];
    solutions_.push_back(std::move(solution));
  }

  struct Start {
    Lanes intercept;
    double distance;  // the furthest that any lane is from its nearest solution
  };

  // Writes each lane's starting point into `beta`, which must be zero, and marks its columns in `working`.
  Start start(const Lanes& position, std::vector<Lanes>& beta, std::vector<std::uint8_t>& working) {
    std::vector<Lanes> is_nearest(solutions_.size());
    std::vector<Lanes> is_second(solutions_.size());
    std::vector<double> positions(solutions_.size());
    Lanes reach{};
    Start result{};
    for (int lane = 0; lane < L; ++lane) {
      for (std::size_t k = 0; k < positions.size(); ++k) positions[k] = solutions_[k].position[lane];
      const WarmStart choice = choose_warm_start(positions, position[lane]);
      is_nearest[choice.nearest].set(lane, 1);
      is_second[choice.second].set(lane, 1);
      reach.set(lane, choice.reach);
      const double intercept = solutions_[choice.nearest].intercept[lane];
      result.intercept.set(lane, intercept + choice.reach * (solutions_[choice.second].intercept[lane] - intercept));
      result.distance = std::max(result.distance, std::abs(positions[choice.nearest] - position[lane]));
    }
    for (std::size_t k = 0; k < solutions_.size(); ++k) {
      gather(solutions_[k], is_nearest[k], beta, working);
      gather(solutions_[k], is_second[k], second_, working);
    }
    for (std::size_t j = 0; j < beta.size(); ++j) {
      if (working[j] == 0) continue;
      const Lanes line = beta[j] + reach * (second_[j] - beta[j]);
      // A coefficient that is extrapolated through zero has left the model.
      beta[j] = if_positive(-reach, if_positive(line * beta[j], line), line);
      second_[j] = Lanes{};
    }
    return result;
  }

 private:
  struct Solution {
    Lanes position;
    Lanes intercept;
    std::vector<std::uint32_t> columns;
    std::vector<Lanes> beta;
    bool lasting;
  };

  static void gather(const Solution& solution, const Lanes& chosen, std::vector<Lanes>& beta,
                     std::vector<std::uint8_t>& working) {
    if (largest(chosen) == 0) return;
    for (std::size_t k = 0; k < solution.columns.size(); ++k) {
      const std::uint32_t j = solution.columns[k];
      beta[j] = if_positive(chosen, solution.beta[k], beta[j]);
      working[j] = 1;
    }
  }

  std::vector<Solution> solutions_;
  std::vector<Lanes> second_;
};

}  // namespace cuiselect::enet::CUISELECT_KERNEL
