// The two ways in which a maximum-likelihood estimate can fail to exist.
#pragma once

#include <vector>

#include "core/logit/design.h"
#include "core/tasks.h"

namespace cuiselect::logit {

// A column that is a linear combination of earlier ones. `on` lists those, and is empty for a column of zeros.
struct Dependence {
  int column;
  std::vector<int> on;
};

// Removing these columns leaves a matrix of full rank with the same span.
std::vector<Dependence> find_dependences(const Design& design, const Tasks& tasks);

// The rows whose outcome (0 or 1) some combination of the columns predicts perfectly, while contradicting no other row.
// There are none exactly when the likelihood has a finite maximum. `design` must have full rank.
std::vector<int> find_separated_rows(const Design& design, const int* y, const Tasks& tasks);

}  // namespace cuiselect::logit
