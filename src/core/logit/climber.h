// Climbs the (penalised) log-likelihood, freely or with one combination of the coefficients held fixed.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "core/logit/eigen.h"
#include "core/logit/fit.h"

namespace cuiselect::logit {

// Steps are quasi-Newton: the inverse information, corrected by the latest steps (L-BFGS). The correction supplies the
// curvature of Firth's penalty, and lets maximum likelihood reuse one factorisation. Coordinates are the scaled ones.
// A copy is cheap and climbs on its own.
class Climber {
 public:
  Climber(const Problem& problem, const std::vector<double>& start, const Tasks& tasks);

  // From now on, ascend() leaves contrast' beta as it is, and only shift() changes it.
  void hold(const std::vector<double>& contrast);

  // Takes one step uphill, halving it as needed. False if there is none.
  bool ascend();

  // Changes the held value by `distance`, or by a part of it if the other coefficients cannot follow that far.
  bool shift(double distance);

  // Recomputes the information here, and forgets earlier steps.
  void refresh();

  std::vector<double> coefficients() const { return {here_.beta.data(), here_.beta.data() + here_.beta.size()}; }
  Eigen::MatrixXd covariance() const { return here_.covariance->selfadjointView<Eigen::Lower>(); }
  double held() const { return contrast_.dot(here_.beta); }

  // Estimates from the quadratic model: what is left to gain by ascending; the height then reached; and the slope and
  // inverse curvature of that height in the held value.
  double gain() const { return gain_; }
  double height() const { return here_.value + gain_; }
  double slope() const { return slope_; }
  double variance() const { return variance_; }

 private:
  struct Point {
    Eigen::VectorXd beta;
    Eigen::VectorXd score;
    double value = 0;                                   // -Inf where Firth's penalty cannot be computed.
    std::shared_ptr<const Eigen::MatrixXd> covariance;  // Its lower triangle. May be an earlier point's.
  };
  struct Secant {
    Eigen::VectorXd step;
    Eigen::VectorXd score_fall;
    double curvature;
  };

  Point evaluate(Eigen::VectorXd beta, bool with_information) const;
  bool advance(const Eigen::VectorXd& step, double floor);
  Eigen::VectorXd solve(Eigen::VectorXd vector) const;
  void plan();

  const Problem* problem_;
  const Tasks* tasks_;
  Point here_;
  std::deque<Secant> secants_;
  int stale_steps_ = 0;
  Eigen::VectorXd contrast_;
  Eigen::VectorXd ascent_;
  Eigen::VectorXd tangent_;
  double gain_ = 0;
  double slope_ = 0;
  double variance_ = 0;
};

}  // namespace cuiselect::logit
