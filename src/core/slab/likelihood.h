// The exact logistic likelihood, kept up to date as one coefficient at a time moves.
#pragma once

#include <cmath>
#include <vector>

#include "core/slab/design.h"

namespace cuiselect::slab {

// Weighted sums over a column's rows, for each row's probability p and value x.
struct Sums {
  void take_logarithm() {
    log_norm -= weight * std::log(product);
    product = 1;
  }

  // The sum of -log(1 - p) is log_norm - weight * log(product). Most sums never need that logarithm.
  double log_norm = 0;
  double weight = 0;
  double product = 1;
  double fitted = 0;  // p
  double curve = 0;   // p (1 - p)
  double fitted_x = 0;
  double curve_x = 0;
  double curve_xx = 0;
};

// The first two derivatives of the log-likelihood along a column's direction; the second with its sign reversed.
struct Slope {
  double score;
  double information;
};

// A row's odds are kept without the intercept, so moving that writes nothing. No odds may overflow, so the prior is cut
// off where the intercept, or the rest of any row's log odds, would pass 300.
class Likelihood {
 public:
  explicit Likelihood(const Design& design) : design_(design), odds_(design.rows + 1) {}

  // Starts afresh, which also clears the rounding errors of earlier moves.
  void reset(double intercept, const std::vector<double>& coefficients);

  Sums sums(const Column& column) const;
  Slope slope(const Column& column, const Sums& sums) const;

  // Moves the column's coefficient by `step`, and updates its `sums`. False if that passes the cut-off; undo() must
  // then follow.
  bool move(const Column& column, double step, Sums& sums);

  // Multiplies every row's distance from the log odds `pivot` by `factor`, at most 2. It returns as move() does.
  bool stretch(double pivot, double factor);

  // Either keeps or takes back every move since the last of these two calls.
  void keep();
  void undo();

  double gain() const { return now_.value() - kept_.value(); }
  double value() const { return now_.value(); }
  double intercept() const { return now_.intercept; }

 private:
  struct Totals {
    double value() const { return linear - all.log_norm; }
    double intercept = 0;
    double base_odds = 1;
    double linear = 0;  // The weighted sum of the events' log odds.
    Sums all;
  };

  template <typename Change>
  bool change_odds(const Column& column, const Change& change);
  void sum_all();

  const Design& design_;
  std::vector<double> odds_;
  Totals now_;
  Totals kept_;
  std::vector<const Column*> moved_;
  std::vector<double> old_odds_;  // Of the columns in `moved_`, end to end.
  std::size_t old_count_ = 0;
};

}  // namespace cuiselect::slab
