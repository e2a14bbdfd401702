#include "core/enet/path.h"

#include <algorithm>
#include <optional>
#include <unordered_set>
#include <utility>

namespace cuiselect::enet {
namespace {

// From an extrapolated start one sweep often passes glmnet's test, while glmnet itself goes on for several. The path
// that users see is held to a stricter one, so that it is no further from the optimum.
constexpr double kReportedPrecision = 0.03;
// Its length hangs on tiny differences of deviance, so it is stricter again as they near `fdev`.
constexpr double kPlateauThresh = 1e-12;
constexpr double kNearPlateau = 2;  // times `fdev`

// Where one fit is on its path.
class Walker {
 public:
  Walker(const Batch& batch, const Grid& grid)
      : options_(batch.options),
        grid_(grid),
        columns_(batch.design.problem.x.columns),
        is_reported_(batch.fits[0].held_out.empty()) {}

  double thresh() const {
    if (!is_reported_) return options_.thresh * options_.firmness;
    const bool near_plateau = grid_.automatic && gain_ < kNearPlateau * options_.fdev;
    return std::min(options_.thresh * kReportedPrecision, near_plateau ? kPlateauThresh : 1);
  }

  // Why the point that the solver now holds cannot be part of the path, if it cannot.
  std::optional<Ending> refusal(const Solver& solver, std::size_t fit) {
    if (!solver.converged(fit)) return Ending::kNotConverged;
    if (options_.dfmax >= columns_ && options_.pmax >= columns_) return std::nullopt;
    const Model model = solver.model(fit);
    nonzero_ = static_cast<int>(model.coefficients.size());
    for (const Coefficient& coefficient : model.coefficients) ever_nonzero_.insert(coefficient.column);
    if (static_cast<int>(ever_nonzero_.size()) > options_.pmax) return Ending::kPastPmax;
    return std::nullopt;
  }

  bool is_last(const PathPoint& point) {
    if (point.index > 0) gain_ = point.deviance_ratio - deviance_ratio_;
    deviance_ratio_ = point.deviance_ratio;
    if (point.index + 1 == grid_.lambda.size()) return true;
    if (!grid_.automatic || point.index + 1 < options_.mnlam) return false;
    return (options_.stop_on_plateau && gain_ < options_.fdev) || deviance_ratio_ > options_.devmax ||
           nonzero_ > options_.dfmax;
  }

 private:
  const PathOptions& options_;
  const Grid& grid_;
  int columns_;
  bool is_reported_;
  int nonzero_ = 0;
  double gain_ = 1;
  double deviance_ratio_ = 0;
  std::unordered_set<int> ever_nonzero_;
};

}  // namespace

std::vector<Ending> walk_paths(const Batch& batch, Solver& solver, const std::vector<Grid>& grids,
                               const std::function<void(const PathPoint&)>& visit) {
  std::vector<Walker> walkers;
  walkers.reserve(batch.size);
  for (const Grid& grid : grids) walkers.emplace_back(batch, grid);
  std::vector<Target> targets(batch.size, {kInfiniteLambda, batch.options.thresh});
  std::vector<Ending> endings(batch.size, Ending::kComplete);

  for (std::size_t index = 0; std::any_of(targets.begin(), targets.end(), is_wanted); ++index) {
    for (std::size_t fit = 0; fit < batch.size; ++fit) {
      if (is_wanted(targets[fit])) targets[fit] = {grids[fit].solved_at(index), walkers[fit].thresh()};
    }
    if (index > 0 || !grids[0].automatic) solver.solve(targets, Effort::kExact);
    const std::vector<double> ratios = solver.deviance_ratios();
    for (std::size_t fit = 0; fit < batch.size; ++fit) {
      if (!is_wanted(targets[fit])) continue;
      const PathPoint point{fit, index, ratios[fit]};
      const std::optional<Ending> refusal = walkers[fit].refusal(solver, fit);
      if (refusal) {
        endings[fit] = *refusal;
      } else {
        visit(point);
      }
      if (refusal || walkers[fit].is_last(point)) targets[fit].thresh = kIdle;
    }
  }
  return endings;
}

FullPath::FullPath(const Design& design, const PathOptions& options, Fit fit, Tasks& tasks)
    : fit_(std::move(fit)),
      tasks_(tasks),
      batch_{design, options, &fit_, 1, tasks},
      solver_(make_solver(Kernel::kOneDouble, batch_)),
      grids_(grids_of(batch_, *solver_)) {
  tasks.expect(grid().size());
}

Path FullPath::solve() {
  Path path;
  path.ending = walk_paths(batch_, *solver_, grids_, [&](const PathPoint& point) {
    path.lambda.push_back(grid()[point.index]);
    path.models.push_back(solver_->model(0));
    path.deviance_ratio.push_back(point.deviance_ratio);
    tasks_.advance();
  })[0];
  path.null_deviance = solver_->null_deviance(0);
  path.sweeps = solver_->sweeps();
  return path;
}

}  // namespace cuiselect::enet
