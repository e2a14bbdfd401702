// Scores folds along their whole paths, at the full-data fit's lambdas.
#pragma once

#include <cstddef>
#include <vector>

#include "core/enet/measure.h"
#include "core/enet/path.h"

namespace cuiselect::enet {

struct FoldCurve {
  std::vector<FoldLoss> losses;  // for each master lambda
  Ending ending = Ending::kComplete;
};

// What every fold of a cross-validation shares.
struct Validation {
  const Design& design;
  const PathOptions& options;
  const Scoring& scoring;
  const std::vector<double>& master;  // the full-data fit's grid
  Tasks& tasks;

  Batches batches(const std::vector<Fit>& folds) const { return {design, options, folds, tasks}; }
};

// Fills in the curves of batch `index` of `folds`. If `links` is not null, it is a rows x master matrix that gets the
// held-out linear predictors.
void walk_folds(const Validation& validation, const std::vector<Fit>& folds, std::size_t index,
                std::vector<FoldCurve>& curves, double* links);

// The first `length` points of the curve of `count` folds.
std::vector<CurvePoint> summarise_curves(const Validation& validation, const FoldCurve* curves, std::size_t count,
                                         std::size_t length);

struct CrossValidation {
  Path path;
  std::vector<CurvePoint> curve;
  Choice choice;
  std::vector<Ending> endings;  // of the folds
  std::vector<double> links;    // rows x grid, if kept
};

// One cross-validation, with the full-data path solved beside the folds.
CrossValidation cross_validate(const Problem& problem, const PathOptions& options, const Scoring& scoring,
                               const Fit& all_rows, const std::vector<Fit>& folds, bool keep_links, Tasks& tasks);

}  // namespace cuiselect::enet
