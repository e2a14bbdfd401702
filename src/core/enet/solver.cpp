#include "core/enet/solver.h"

#include "core/enet/kernel/lane_solver.h"

namespace cuiselect::enet {

Kernel kernel_for_many(const Problem& problem, const PathOptions& options) {
  // Columns' variances would cancel in floats with no intercept, which forbids centring, or with a few dominant rows.
  const bool well_scaled = problem.intercept && !problem.extreme_weights;
  return options.thresh >= 1e-9 && well_scaled ? Kernel::kFloatLanes : Kernel::kDoubleLanes;
}

std::size_t lanes_of(Kernel kernel) {
  if (kernel == Kernel::kOneDouble) return 1;
  return kernel == Kernel::kFloatLanes ? kFloatLanes : kDoubleLanes;
}

std::unique_ptr<Solver> make_solver(Kernel kernel, const Batch& batch) {
#ifdef CUISELECT_HAS_AVX2_KERNEL
  if (!batch.options.portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return make_avx2_solver(kernel, batch);
  }
#endif
  return portable_kernel::make_lane_solver(kernel, batch);
}

}  // namespace cuiselect::enet
