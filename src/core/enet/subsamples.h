// The selections that stability selection counts.
#pragma once

#include <vector>

#include "core/enet/path.h"

namespace cuiselect::enet {

struct Tally {
  std::vector<int> counts;  // for each column of x
  int unconverged = 0;
};

// Follows each fit until more than `options.pmax` columns would have entered, and counts those that it has by then.
Tally tally_selections(const Design& design, const PathOptions& options, const std::vector<Fit>& fits, Tasks& tasks);

}  // namespace cuiselect::enet
