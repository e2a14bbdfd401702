// Which earlier solutions a fit starts from.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

namespace cuiselect::enet {

// Start at nearest + reach * (second - nearest).
struct WarmStart {
  std::size_t nearest = 0;
  std::size_t second = 0;
  double reach = 0;
};

// The line through the two solutions nearest to `position`. Positions are log lambdas, oldest first.
inline WarmStart choose_warm_start(const std::vector<double>& positions, double position) {
  constexpr double kSame = 0.01;         // a line through closer solutions would be mostly their errors
  constexpr double kFurthestReach = -2;  // empirical
  const auto distance = [&](std::size_t k) { return std::abs(positions[k] - position); };
  WarmStart start;
  for (std::size_t k = 1; k < positions.size(); ++k) {
    if (distance(k) <= distance(start.nearest)) start.nearest = k;
  }
  start.second = start.nearest;
  for (std::size_t k = 0; k < positions.size(); ++k) {
    const double gap = positions[k] - positions[start.nearest];
    const double reach = (position - positions[start.nearest]) / gap;
    if (std::abs(gap) < kSame || reach < kFurthestReach) continue;
    if (start.second == start.nearest || distance(k) <= distance(start.second)) start = {start.nearest, k, reach};
  }
  return start;
}

}  // namespace cuiselect::enet
