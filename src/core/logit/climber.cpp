#include "core/logit/climber.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/logit/invert.h"

namespace cuiselect::logit {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// Empirical; they change only the speed.
constexpr std::size_t kSecantsKept = 8;
constexpr int kStepsPerFactorisation = 6;
constexpr int kMaxHalvings = 40;
constexpr double kLongestFirstStep = 5;
constexpr double kSufficientGain = 0.1;  // Of what a step promises (Armijo's rule).

constexpr double kRounding = 1e-13;        // The relative error of a log-likelihood.
constexpr double kLeastCosine = 1e-8;      // Between a step and the fall in the score; less is no sign of curvature.
constexpr double kLargestProduct = 1e100;  // Far from overflow.

VectorXd as_vector(const std::vector<double>& values) { return VectorXd::Map(values.data(), values.size()); }

}  // namespace

Climber::Climber(const Problem& problem, const std::vector<double>& start, const Tasks& tasks)
    : problem_(&problem), tasks_(&tasks) {
  here_ = evaluate(as_vector(start), true);
  if (!here_.covariance) throw std::runtime_error("The model's columns are too nearly dependent to be fitted.");
  plan();
}

Climber::Point Climber::evaluate(VectorXd beta, bool with_information) const {
  tasks_->checkpoint();
  const Design& design = problem_->design;
  Point point{std::move(beta), VectorXd::Zero(design.cols), 0, here_.covariance};
  VectorXd weight(design.rows);
  VectorXd residual(design.rows);
  // The likelihood's factors lie in (1, 2], so one logarithm serves many rows.
  double product = 1;
  for (int i = 0; i < design.rows; ++i) {
    const double sign = 2.0 * problem_->y[i] - 1;
    const double margin = sign * design.dot(i, point.beta.data());
    const double odds = std::exp(-std::abs(margin));
    const double likelier = 1 / (1 + odds);
    weight[i] = odds * likelier * likelier;
    residual[i] = sign * likelier * (margin > 0 ? odds : 1);
    if (problem_->weights) {
      point.value += problem_->weights[i] * (std::min(margin, 0.0) - std::log1p(odds));
      weight[i] *= problem_->weights[i];
      continue;
    }
    point.value += std::min(margin, 0.0);
    product *= 1 + odds;
    if (product > kLargestProduct) point.value -= std::log(std::exchange(product, 1));
  }
  point.value -= std::log(product);
  VectorXd pull = residual;
  if (problem_->weights) pull.array() *= VectorXd::Map(problem_->weights, design.rows).array();

  if (with_information || problem_->firth) {
    auto matrix = std::make_shared<MatrixXd>(design.cols, design.cols);
    design.sum_outer_products(weight.data(), matrix->data(), *tasks_);
    const std::optional<double> penalty = invert(matrix->data(), design.cols, *tasks_);
    if (penalty) point.covariance = matrix;
    if (problem_->firth) point.value += penalty.value_or(-kInfinity);
    if (problem_->firth && penalty) {
      const std::vector<double> forms = design.quadratic_forms(matrix->data(), *tasks_);
      for (int i = 0; i < design.rows; ++i) pull[i] += weight[i] * forms[i] * (0.5 - problem_->y[i] + residual[i]);
    }
  }
  for (int i = 0; i < design.rows; ++i) design.add_row(i, pull[i], point.score.data());
  return point;
}

void Climber::hold(const std::vector<double>& contrast) {
  contrast_ = as_vector(contrast);
  plan();
}

void Climber::refresh() {
  here_ = evaluate(here_.beta, true);
  secants_.clear();
  stale_steps_ = 0;
  plan();
}

bool Climber::ascend() {
  const double longest = std::max(kLongestFirstStep, here_.beta.lpNorm<Eigen::Infinity>());
  double share = std::min(1.0, longest / ascent_.lpNorm<Eigen::Infinity>());
  const double rounding = kRounding * (1 + std::abs(here_.value));
  for (int halving = 0; halving < kMaxHalvings; ++halving, share /= 2) {
    if (advance(share * ascent_, here_.value + kSufficientGain * share * gain_ - rounding)) return true;
  }
  return false;
}

bool Climber::shift(double distance) {
  double share = 1;
  for (int halving = 0; halving < kMaxHalvings; ++halving, share /= 2) {
    const double part = share * distance;
    const double expected_fall = std::max(0.0, part * part / (2 * variance_) - slope_ * part);
    if (advance(share * ascent_ + part * tangent_, here_.value - 2 * expected_fall - 1)) return true;
  }
  return false;
}

// Takes `step` if the value there is at least `floor`.
bool Climber::advance(const VectorXd& step, double floor) {
  const bool with_information = !problem_->firth && stale_steps_ >= kStepsPerFactorisation;
  Point next = evaluate(here_.beta + step, with_information);
  if (!(next.value >= floor)) return false;

  Secant secant{step, here_.score - next.score, 0};
  secant.curvature = secant.step.dot(secant.score_fall);
  if (secant.curvature > kLeastCosine * secant.step.norm() * secant.score_fall.norm()) {
    secants_.push_back(std::move(secant));
    if (secants_.size() > kSecantsKept) secants_.pop_front();
  } else {
    secants_.clear();
  }
  if (with_information) secants_.clear();
  stale_steps_ = with_information ? 0 : stale_steps_ + 1;
  here_ = std::move(next);
  plan();
  return true;
}

// Multiplies by the inverse of the modelled curvature.
VectorXd Climber::solve(VectorXd vector) const {
  std::vector<double> along(secants_.size());
  for (std::size_t k = secants_.size(); k-- > 0;) {
    along[k] = secants_[k].step.dot(vector) / secants_[k].curvature;
    vector -= along[k] * secants_[k].score_fall;
  }
  VectorXd result = here_.covariance->selfadjointView<Eigen::Lower>() * vector;
  for (std::size_t k = 0; k < secants_.size(); ++k) {
    result += (along[k] - secants_[k].score_fall.dot(result) / secants_[k].curvature) * secants_[k].step;
  }
  return result;
}

void Climber::plan() {
  VectorXd free_score = here_.score;
  if (contrast_.size() > 0) {
    tangent_ = solve(contrast_);
    variance_ = contrast_.dot(tangent_);
    tangent_ /= variance_;
    slope_ = tangent_.dot(here_.score);
    free_score -= slope_ * contrast_;
  }
  ascent_ = solve(free_score);
  if (contrast_.size() > 0) ascent_ -= contrast_.dot(ascent_) * tangent_;
  gain_ = std::abs(free_score.dot(ascent_)) / 2;
}

}  // namespace cuiselect::logit
