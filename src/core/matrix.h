// A view of the caller's matrix.
#pragma once

#include "core/numbers.h"  // so that its guards cover all code that takes a matrix

namespace cuiselect {

// Borrowed, in column order. `starts` and `row_indices` are null when it is dense.
struct Matrix {
  int rows = 0;
  int columns = 0;
  const double* values = nullptr;
  const int* starts = nullptr;
  const int* row_indices = nullptr;
};

}  // namespace cuiselect
