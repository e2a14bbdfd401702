// The pairs of columns that say nearly the same thing.
#pragma once

#include <vector>

#include "core/matrix.h"
#include "core/tasks.h"

namespace cuiselect {

struct Correlation {
  int first;
  int second;  // The later column.
  double value;
};

// Pearson's correlations of at least `least` in size, in order of `second` and then `first`. `x` is sparse.
std::vector<Correlation> find_correlations(const Matrix& x, double least, Tasks& tasks);

}  // namespace cuiselect
