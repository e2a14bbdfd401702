#include "core/enet/solver.h"

#include "core/enet/kernel/lane_solver.h"

namespace cuiselect::enet {

Kernel kernel_for_many(const Problem& problem, const PathOptions& options) {
  constexpr double kLeastFloatThresh = 1e-9;  // leaves room for firm solutions, down to kFirmestThresh
  // Columns' variances would cancel in floats with no intercept, which forbids centring, or with a few dominant rows.
  const bool well_scaled = problem.intercept && !problem.extreme_weights;
  return options.thresh >= kLeastFloatThresh && well_scaled ? Kernel::kFloatLanes : Kernel::kDoubleLanes;
}

std::size_t lanes_of(Kernel kernel) {
  if (kernel == Kernel::kOneDouble) return 1;
  return kernel == Kernel::kFloatLanes ? kFloatLanes : kDoubleLanes;
}

namespace {

std::unique_ptr<Solver> make_for_processor(Kernel kernel, const Batch& batch) {
#ifdef CUISELECT_HAS_WIDE_KERNELS
  const Vectors vectors = std::min(batch.options.vectors, widest_vectors());
  if (vectors == Vectors::kAvx512) return make_avx512_solver(kernel, batch);
  if (vectors == Vectors::kAvx2) return make_avx2_solver(kernel, batch);
#endif
  return portable_kernel::make_lane_solver(kernel, batch);
}

Problem with_penalty(Problem problem, const std::vector<double>& penalty) {
  problem.penalty = penalty;
  return problem;
}

struct OwnDesign {
  explicit OwnDesign(const Batch& batch)
      : problem(with_penalty(batch.design.problem, batch.fits[0].penalty)), design(problem, false, batch.tasks) {}
  Problem problem;
  Design design;
};

}  // namespace

std::unique_ptr<Solver> make_solver(Kernel kernel, const Batch& batch) {
  if (batch.fits[0].penalty.empty()) return make_for_processor(kernel, batch);
  const auto own = std::make_shared<const OwnDesign>(batch);
  std::unique_ptr<Solver> solver = make_for_processor(kernel, {own->design, batch.options, batch.fits, 1, batch.tasks});
  solver->inputs = own;
  return solver;
}

}  // namespace cuiselect::enet
