// Repeated cross-validation: each repeat's lambda.min and lambda.1se.
#pragma once

#include <cstddef>
#include <vector>

#include "core/enet/folds.h"

namespace cuiselect::enet {

// Repeats are solved in groups of this many, whatever the number of threads, since a fit's rounding depends on which
// others share its batch. Three repeats of ten folds all but fill two batches.
constexpr std::size_t kRepeatsPerGroup = 3;

struct Repeat {
  std::vector<CurvePoint> curve;
  Choice choice;
  bool converged = true;
};

// `folds` has each repeat's fits. Unless `whole_paths`, deviance curves are searched (see CurveSearch).
std::vector<Repeat> repeat_validation(const Validation& validation, const std::vector<std::vector<Fit>>& folds,
                                      bool whole_paths);

}  // namespace cuiselect::enet
