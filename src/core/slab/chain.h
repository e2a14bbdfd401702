// One Metropolis-Hastings chain for spike-and-slab logistic regression.
//
// A candidate's coefficient is 0 or, with probability pi, tau times t(4); pi ~ Beta(1, sparsity); log tau ~ N(0,
// 0.5^2). A model's prior is also multiplied by the share of each of its candidates. Other coefficients are N(0, 5^2),
// and the intercept is flat.
#pragma once

#include <cstdint>
#include <vector>

#include "core/correlation.h"
#include "core/slab/design.h"
#include "core/tasks.h"

namespace cuiselect::slab {

struct Neighbour {
  int column;
  double sign;  // Of the correlation.
};

struct Model {
  // The first `shares.size()` columns are the candidates. `pairs` are those that may hand coefficients over.
  Model(Design data, std::vector<double> prior_shares, double prior_sparsity, const std::vector<Correlation>& pairs);

  Design design;
  std::vector<double> shares;
  double sparsity;
  std::vector<std::vector<Neighbour>> neighbours;
};

// All that a chain needs to go on. A new chain has only `random`.
struct State {
  std::uint64_t random = 0;
  double intercept = 0;
  double tau = 1;
  double stretch = 0.3;  // The longest step in the log of all coefficients at once.
  std::vector<double> coefficients;
  // For each candidate, the chance that a sweep visits it while it is out of the model, and while it is in.
  std::vector<double> visits_out;
  std::vector<double> visits_in;
};

// A sparse matrix in the units of the data, with a column for each draw. Its row 0 is the intercept.
struct Draws {
  std::vector<int> starts{0};
  std::vector<int> terms;
  std::vector<double> values;
  std::vector<double> log_likelihoods;
};

// Warms a new chain up. Then keeps every `thin`th of `sweeps` sweeps.
Draws sample(const Model& model, State& state, int sweeps, int thin, Tasks& tasks);

}  // namespace cuiselect::slab
