// The sampler's copy of the data: columns in the units of the prior, and rows in order of weight.
#pragma once

#include <vector>

#include "core/matrix.h"

namespace cuiselect::slab {

// Entries of equal weight, which can share one logarithm. Their number is even.
struct Run {
  int end;
  double weight;
};

// A value is (x - origin) / scale. Moving the coefficient by d also moves the intercept by -d * centre.
struct Column {
  std::vector<int> rows;       // Padded with Design::rows, a row that counts for nothing.
  std::vector<double> values;  // Empty if all are 1.
  std::vector<Run> runs;
  double origin = 0;
  double scale = 1;
  double centre = 0;
  double reach = 1;   // The largest absolute value.
  double events = 0;  // The weighted sum of value - centre over the rows with the event.
};

struct Design {
  // `x` is sparse, with no stored zero and no constant column. `y` has both 0 and 1, and weights are above 0.
  Design(const Matrix& x, const int* y, const double* weights);

  int rows;
  double prevalence;
  std::vector<Column> columns;
  Column intercept;  // No entries, and a centre of -1.
  Column everyone;   // Every row.
};

}  // namespace cuiselect::slab
