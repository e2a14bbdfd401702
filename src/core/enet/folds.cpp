#include "core/enet/folds.h"

#include <algorithm>
#include <utility>

namespace cuiselect::enet {

void walk_folds(const Validation& validation, const std::vector<Fit>& folds, std::size_t index,
                std::vector<FoldCurve>& curves, double* links) {
  const Batches batches = validation.batches(folds);
  const Batch batch = batches[index];
  const std::vector<double>& master = validation.master;
  FoldCurve* curve = &curves[batch.fits - folds.data()];
  const auto solver = make_solver(batches.kernel(), batch);
  const std::vector<Grid> grids = grids_of(batch, *solver);

  const auto score_next = [&](std::size_t fit, const std::vector<double>& link) {
    const std::vector<int>& rows = batch.fits[fit].held_out;
    const std::size_t column = curve[fit].losses.size() * validation.design.rows;
    for (std::size_t k = 0; links != nullptr && k < rows.size(); ++k) links[column + rows[k]] = link[k];
    curve[fit].losses.push_back(score_fold(validation.design.problem, validation.scoring.measure, rows, link));
  };

  // With no signal the master path is the null model alone, and so must the folds' be.
  const bool by_place = validation.scoring.by_fraction || (grids[0].automatic && master[0] == 0);
  // Losses are taken as the paths advance, so only each fold's last predictions are held.
  std::vector<std::vector<double>> last(batch.size);
  for (std::size_t fit = 0; fit < batch.size; ++fit) last[fit] = solver->held_out_link(fit);
  const std::vector<Ending> endings = walk_paths(batch, *solver, grids, [&](const PathPoint& point) {
    std::vector<double> link = solver->held_out_link(point.fit);
    for (std::size_t k = curve[point.fit].losses.size(); k < master.size(); ++k) {
      const Bracket bracket = by_place ? Bracket{k, k, 0} : grids[point.fit].bracket(master[k]);
      if (bracket.below > point.index) break;
      score_next(point.fit, bracket.above == point.index ? link : interpolate(last[point.fit], link, bracket.fraction));
    }
    last[point.fit] = std::move(link);
    if (point.fit == 0 && point.index < master.size()) validation.tasks.advance();
  });
  for (std::size_t fit = 0; fit < batch.size; ++fit) {
    while (curve[fit].losses.size() < master.size()) score_next(fit, last[fit]);
    curve[fit].ending = endings[fit];
  }
}

std::vector<CurvePoint> summarise_curves(const Validation& validation, const FoldCurve* curves, std::size_t count,
                                         std::size_t length) {
  std::vector<CurvePoint> summary(length);
  std::vector<FoldLoss> losses(count);
  for (std::size_t k = 0; k < length; ++k) {
    for (std::size_t fold = 0; fold < count; ++fold) losses[fold] = curves[fold].losses[k];
    summary[k] = summarise(validation.design.problem, validation.scoring, losses);
  }
  return summary;
}

CrossValidation cross_validate(const Problem& problem, const PathOptions& options, const Scoring& scoring,
                               const Fit& all_rows, const std::vector<Fit>& folds, bool keep_links, Tasks& tasks) {
  const Design design(problem, needs_floats(problem, options), tasks);
  FullPath full(design, options, all_rows, tasks);
  const Validation validation{design, options, scoring, full.grid(), tasks};
  const std::size_t batches = validation.batches(folds).count();
  std::vector<FoldCurve> curves(folds.size());
  CrossValidation result;
  if (keep_links) result.links.resize(full.grid().size() * design.rows);

  tasks.expect(batches * full.grid().size());
  tasks.run(batches + 1, [&](std::size_t task) {
    if (task == 0) {
      result.path = full.solve();
    } else {
      walk_folds(validation, folds, task - 1, curves, keep_links ? result.links.data() : nullptr);
    }
  });
  result.curve = summarise_curves(validation, curves.data(), curves.size(), result.path.lambda.size());
  result.choice = choose(result.curve, scoring.measure);
  for (const FoldCurve& curve : curves) result.endings.push_back(curve.ending);
  return result;
}

}  // namespace cuiselect::enet
