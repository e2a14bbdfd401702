// A fit's lambdas, and where another lambda falls among them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include "core/enet/problem.h"
#include "core/enet/solver.h"

namespace cuiselect::enet {

// The solution at a lambda is (1 - fraction) * solution[above] + fraction * solution[below].
struct Bracket {
  std::size_t above = 0;
  std::size_t below = 0;
  double fraction = 0;
};

struct Grid {
  // The user's lambdas, or else glmnet's default: log-spaced down from the fit's own lambda_max.
  Grid(const Problem& problem, const PathOptions& options, const Fit& fit, double lambda_max)
      : lambda(options.lambda), automatic(lambda.empty()) {
    if (!automatic) return;
    constexpr double kWideRatio = 1e-2;  // glmnet's defaults for lambda.min.ratio
    constexpr double kTallRatio = 1e-4;
    const bool wide = problem.x.rows - static_cast<int>(fit.held_out.size()) < problem.x.columns;
    const double ratio =
        options.min_ratio > 0 ? options.min_ratio : std::max(wide ? kWideRatio : kTallRatio, options.eps);
    const double factor = std::pow(ratio, 1.0 / std::max(options.nlambda - 1, 1));
    lambda.assign(lambda_max > 0 ? options.nlambda : 1, lambda_max);
    for (std::size_t k = 1; k < lambda.size(); ++k) lambda[k] = lambda[k - 1] * factor;
  }

  // An automatic grid starts with the null model, even for ridge, where no finite lambda gives it.
  double solved_at(std::size_t k) const { return automatic && k == 0 ? kInfiniteLambda : lambda[k]; }

  // Linear in lambda, and constant beyond either end.
  Bracket bracket(double value) const {
    const std::size_t below = std::lower_bound(lambda.begin(), lambda.end(), value, std::greater<>()) - lambda.begin();
    if (below == lambda.size()) return {below - 1, below - 1, 0};
    if (below == 0 || lambda[below] == value) return {below, below, 0};
    return {below - 1, below, (lambda[below - 1] - value) / (lambda[below - 1] - lambda[below])};
  }

  std::vector<double> lambda;
  bool automatic;
};

inline std::vector<Grid> grids_of(const Batch& batch, const Solver& solver) {
  std::vector<Grid> grids;
  grids.reserve(batch.size);
  for (std::size_t fit = 0; fit < batch.size; ++fit) {
    grids.emplace_back(batch.design.problem, batch.options, batch.fits[fit], solver.lambda_max(fit));
  }
  return grids;
}

}  // namespace cuiselect::enet
