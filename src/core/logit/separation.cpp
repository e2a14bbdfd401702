// Let Z be the design with the rows of non-events negated. The data are separated if some d has Z d >= 0 and Z d != 0.
// Minimise |Z'(1 + u)| over u >= 0: the optimality conditions say that the residual r = Z'(1 + u) has Z r >= 0. So
// either r separates, or r = 0 and the positive weights 1 + u prove that nothing does (Stiemke's lemma). Lawson and
// Hanson's active-set method solves this in finitely many steps.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/logit/climber.h"
#include "core/logit/existence.h"

namespace cuiselect::logit {
namespace {

using Vector = std::vector<double>;

// Relative to |Z'1|: the rounding error of a residual, and the length below which it counts as zero.
constexpr double kRounding = 1e-14;
constexpr double kZeroResidual = 1e-11;
// Relative to the residual's length: the margins at which a row contradicts it, and is predicted by it.
constexpr double kContradiction = 1e-10;
constexpr double kPrediction = 1e-7;
// Only rounding could make the method take this many steps.
constexpr int kSpareSteps = 1000;
constexpr int kStepsAColumn = 100;

double dot(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

struct Rotation {
  Rotation(double keep, double clear) : cosine(keep / std::hypot(keep, clear)), sine(clear / std::hypot(keep, clear)) {}
  void operator()(double& a, double& b) const { b = cosine * b - sine * std::exchange(a, cosine * a + sine * b); }
  double cosine;
  double sine;
};

// Least squares of `target` on a changing set of columns, through a QR factorisation that rotations keep up to date.
class LeastSquares {
 public:
  explicit LeastSquares(Vector target) : q_(target.size(), Vector(target.size(), 0)), target_(std::move(target)) {
    for (std::size_t j = 0; j < q_.size(); ++j) q_[j][j] = 1;
  }

  void add(const Design& design, int row, double sign) {
    Vector column(q_.size());
    for (std::size_t j = 0; j < q_.size(); ++j) column[j] = sign * design.dot(row, q_[j].data());
    r_.push_back(std::move(column));
    for (std::size_t j = q_.size() - 1; j >= r_.size(); --j) clear_below(j - 1, r_.size() - 1);
  }

  void remove(std::size_t position) {
    r_.erase(r_.begin() + position);
    for (std::size_t j = position; j < r_.size(); ++j) clear_below(j, j);
  }

  Vector solution() const {
    Vector weights(target_.begin(), target_.begin() + r_.size());
    for (std::size_t a = r_.size(); a-- > 0;) {
      weights[a] /= r_[a][a];
      for (std::size_t b = 0; b < a; ++b) weights[b] -= weights[a] * r_[a][b];
    }
    return weights;
  }

  // The fit less the target.
  Vector residual() const {
    Vector sum(q_.size(), 0);
    for (std::size_t j = r_.size(); j < q_.size(); ++j) {
      for (std::size_t k = 0; k < sum.size(); ++k) sum[k] -= target_[j] * q_[j][k];
    }
    return sum;
  }

 private:
  void clear_below(std::size_t row, std::size_t column) {
    if (r_[column][row + 1] == 0) return;
    const Rotation rotate(r_[column][row], r_[column][row + 1]);
    for (std::size_t j = column; j < r_.size(); ++j) rotate(r_[j][row], r_[j][row + 1]);
    for (std::size_t k = 0; k < q_.size(); ++k) rotate(q_[row][k], q_[row + 1][k]);
    rotate(target_[row], target_[row + 1]);
  }

  std::vector<Vector> q_;
  std::vector<Vector> r_;
  Vector target_;  // In the basis q_.
};

// Moves `weights` to the least-squares solution, dropping each column whose weight reaches zero on the way.
void restore_positive_weights(LeastSquares& problem, Vector& weights) {
  while (true) {
    const Vector wanted = problem.solution();
    std::size_t blocking = weights.size();
    double share = 1;
    for (std::size_t k = 0; k < weights.size(); ++k) {
      if (wanted[k] < 0 && weights[k] / (weights[k] - wanted[k]) < share) {
        share = weights[k] / (weights[k] - wanted[k]);
        blocking = k;
      }
    }
    for (std::size_t k = 0; k < weights.size(); ++k) weights[k] += share * (wanted[k] - weights[k]);
    if (blocking == weights.size()) return;
    weights.erase(weights.begin() + blocking);
    problem.remove(blocking);
  }
}

// Z r for the optimal residual, scaled to |r| = 1, over `rows`; zeros if they are not separated.
Vector best_margins(const Design& design, const Vector& sign, const std::vector<int>& rows, const Tasks& tasks) {
  Vector target(design.cols, 0);
  for (const int i : rows) design.add_row(i, -sign[i], target.data());
  const double size = 1 + std::sqrt(dot(target, target));
  LeastSquares problem(std::move(target));
  Vector weights;
  Vector margins(rows.size());
  for (int step = 0; step < kSpareSteps + kStepsAColumn * design.cols; ++step) {
    tasks.checkpoint();
    const Vector residual = problem.residual();
    const double length = std::sqrt(dot(residual, residual));
    if (length < kZeroResidual * size) return Vector(rows.size(), 0);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      margins[k] = sign[rows[k]] * design.dot(rows[k], residual.data()) / length;
    }
    const auto worst = std::min_element(margins.begin(), margins.end());
    if (*worst > -kContradiction - kRounding * size / length) return margins;
    const int row = rows[worst - margins.begin()];
    problem.add(design, row, sign[row]);
    weights.push_back(0);
    restore_positive_weights(problem, weights);
  }
  throw std::runtime_error("The test for separation did not finish. Check the covariates for extreme values.");
}

// Large models are often separated in every row. A few steps up the likelihood then find a direction that proves it,
// in a small part of the exact method's time. False proves nothing.
bool climbs_to_complete_separation(const Design& design, const int* y, const Vector& sign, const Tasks& tasks) {
  // Empirical; they change only the speed.
  constexpr int kFewestColumns = 200;
  constexpr int kMostSteps = 60;
  constexpr double kSettledGain = 1e-2;
  if (design.cols < kFewestColumns) return false;
  const Problem problem{design, y, false};
  Climber climber(problem, Vector(design.cols, 0), tasks);
  for (int step = 0; step < kMostSteps && climber.gain() > kSettledGain && climber.ascend(); ++step) {
    const Vector direction = climber.coefficients();
    const double least = kPrediction * std::sqrt(dot(direction, direction));
    int row = 0;
    while (row < design.rows && sign[row] * design.dot(row, direction.data()) > least) ++row;
    if (row == design.rows) return true;
  }
  return false;
}

}  // namespace

std::vector<int> find_separated_rows(const Design& design, const int* y, const Tasks& tasks) {
  Vector sign(design.rows);
  std::transform(y, y + design.rows, sign.begin(), [](int event) { return 2.0 * event - 1; });
  std::vector<int> rows(design.rows);
  std::iota(rows.begin(), rows.end(), 0);
  if (climbs_to_complete_separation(design, y, sign, tasks)) return rows;

  // One direction need not predict every row that can be predicted, so look again among the rest.
  std::vector<int> separated;
  while (true) {
    const Vector margins = best_margins(design, sign, rows, tasks);
    std::vector<int> rest;
    for (std::size_t k = 0; k < rows.size(); ++k) (margins[k] > kPrediction ? separated : rest).push_back(rows[k]);
    if (rest.size() == rows.size()) return separated;
    rows = std::move(rest);
  }
}

}  // namespace cuiselect::logit
