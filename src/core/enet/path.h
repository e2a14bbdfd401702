// Follows fits down their grids, and ends each where glmnet would.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/enet/grid.h"
#include "core/enet/solver.h"

namespace cuiselect::enet {

enum class Ending : std::uint8_t { kComplete, kNotConverged, kPastPmax };

struct PathPoint {
  std::size_t fit;
  std::size_t index;  // in its grid
  double deviance_ratio;
};

// Calls `visit` while the solver holds each point of each fit's path.
std::vector<Ending> walk_paths(const Batch& batch, Solver& solver, const std::vector<Grid>& grids,
                               const std::function<void(const PathPoint&)>& visit);

struct Path {
  std::vector<double> lambda;
  std::vector<Model> models;
  std::vector<double> deviance_ratio;
  double null_deviance = 0;
  std::size_t sweeps = 0;
  Ending ending = Ending::kComplete;
};

// The path of all rows, in double precision. It can be built before it is solved, to learn its grid.
class FullPath {
 public:
  FullPath(const Design& design, const PathOptions& options, Fit fit, Tasks& tasks);
  const std::vector<double>& grid() const { return grids_[0].lambda; }
  Path solve();

 private:
  Fit fit_;
  Tasks& tasks_;
  Batch batch_;
  std::unique_ptr<Solver> solver_;
  std::vector<Grid> grids_;
};

}  // namespace cuiselect::enet
