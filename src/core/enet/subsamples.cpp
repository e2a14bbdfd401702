#include "core/enet/subsamples.h"

#include <algorithm>

namespace cuiselect::enet {

Tally tally_selections(const Design& design, const PathOptions& options, const std::vector<Fit>& fits, Tasks& tasks) {
  const Batches batches{design, options, fits, tasks};
  std::vector<Model> last(fits.size());
  std::vector<Ending> endings(fits.size());
  tasks.expect(batches.count());
  tasks.run(batches.count(), [&](std::size_t index) {
    const Batch batch = batches[index];
    const std::size_t first = batch.fits - fits.data();
    const auto solver = make_solver(batches.kernel(), batch);
    const std::vector<Ending> ended = walk_paths(batch, *solver, grids_of(batch, *solver), [&](const PathPoint& point) {
      last[first + point.fit] = solver->model(point.fit);
    });
    std::copy(ended.begin(), ended.end(), endings.begin() + first);
    tasks.advance();
  });

  Tally tally{std::vector<int>(design.problem.x.columns)};
  for (const Model& model : last) {
    for (const Coefficient& coefficient : model.coefficients) ++tally.counts[coefficient.column];
  }
  tally.unconverged = static_cast<int>(std::count(endings.begin(), endings.end(), Ending::kNotConverged));
  return tally;
}

}  // namespace cuiselect::enet
