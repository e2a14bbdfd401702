#include "core/metrics/metrics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/numbers.h"
#include "core/random.h"

namespace cuiselect::metrics {
namespace {

constexpr int kMaxIterations = 5000;

// A resample's estimates start from the data's, and need less precision. Each search ends with a Newton step.
constexpr double kLineTolerance = 1e-12;
constexpr double kShiftTolerance = 1e-9;
constexpr double kResampledLineTolerance = 1e-3;
constexpr double kResampledShiftTolerance = 1e-2;

// The rows that share a score. Counting them together makes the order of rows irrelevant.
struct Tie {
  double score;
  double log_odds;
  double odds;
  double events;
  double others;
};
using Ties = std::vector<Tie>;  // By falling score.

struct Line {
  double intercept;
  double slope;
};

// `order` lists the rows by falling score; `draws` says how often each group is counted.
Ties count_ties(const Predictions& rows, const std::vector<int>& order, const std::vector<double>& odds,
                const std::vector<int>& draws) {
  Ties ties;
  ties.reserve(order.size());
  for (const int i : order) {
    const double copies = draws[rows.group[i]] * rows.weight[i];
    if (copies == 0) continue;
    if (ties.empty() || ties.back().score != rows.score[i])
      ties.push_back({rows.score[i], rows.log_odds[i], odds[i], 0, 0});
    ties.back().events += copies * rows.y[i];
    ties.back().others += copies * (1 - rows.y[i]);
  }
  return ties;
}

// Whether some non-event has higher log odds than some event, or with `direction` -1 lower ones.
bool has_discordant_pair(const Ties& ties, double direction) {
  double lowest_event = kInfinity;
  double highest_other = -kInfinity;
  for (const Tie& tie : ties) {
    if (tie.events > 0) lowest_event = std::min(lowest_event, direction * tie.log_odds);
    if (tie.others > 0) highest_other = std::max(highest_other, direction * tie.log_odds);
  }
  return highest_other > lowest_event;
}

struct NewtonStep {
  Line change;
  double gain;
};

NewtonStep newton_step(const Ties& ties, const Line& line) {
  double score[2] = {};
  double information[3] = {};
  for (const Tie& tie : ties) {
    const double link = line.intercept + line.slope * tie.log_odds;
    const double odds = std::exp(-std::abs(link));
    const double likelier = 1 / (1 + odds);
    const double count = tie.events + tie.others;
    const double residual = tie.events - count * likelier * (link > 0 ? 1 : odds);
    const double weight = count * odds * likelier * likelier;
    score[0] += residual;
    score[1] += residual * tie.log_odds;
    information[0] += weight;
    information[1] += weight * tie.log_odds;
    information[2] += weight * tie.log_odds * tie.log_odds;
  }
  const double mean = information[1] / information[0];
  const double slope = (score[1] - mean * score[0]) / (information[2] - mean * information[1]);
  const double intercept = score[0] / information[0] - mean * slope;
  return {{intercept, slope}, (intercept * score[0] + slope * score[1]) / 2};
}

// Logistic regression of the outcome on the log odds. The last step is taken once it promises less than `tolerance`.
Line calibrate(const Ties& ties, Line line, double tolerance) {
  const bool bounded_above = has_discordant_pair(ties, 1);
  const bool bounded_below = has_discordant_pair(ties, -1);
  if (!bounded_above && !bounded_below) return {kNaN, kNaN};
  if (!bounded_above || !bounded_below) return {kNaN, bounded_below ? kInfinity : -kInfinity};

  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    const auto [change, gain] = newton_step(ties, line);
    if (!std::isfinite(gain)) break;
    // Moving a link by r changes its weight by at most exp(r), so these shares of a step are sure to go uphill.
    constexpr double kSafeReach = 1.5;
    const double reach = std::max(std::abs(change.intercept + change.slope * ties.front().log_odds),
                                  std::abs(change.intercept + change.slope * ties.back().log_odds));
    const double share = reach < kSafeReach ? 1 : std::log1p(reach) / reach;
    line = {line.intercept + share * change.intercept, line.slope + share * change.slope};
    if (gain < tolerance && share == 1) return line;
  }
  return {kNaN, kNaN};
}

// What must be added to every log odds to expect as many events as there are.
double find_shift(const Ties& ties, double shift, double tolerance) {
  const auto has = [&](double Tie::*count) {
    return std::any_of(ties.begin(), ties.end(), [&](const Tie& tie) { return tie.*count > 0; });
  };
  for (int iteration = 0; iteration < kMaxIterations && has(&Tie::events) && has(&Tie::others); ++iteration) {
    const double factor = std::exp(shift);
    double score = 0;
    double information = 0;
    for (const Tie& tie : ties) {
      const double other = 1 / (1 + tie.odds * factor);
      score += tie.events * other - tie.others * (1 - other);
      information += (tie.events + tie.others) * other * (1 - other);
    }
    const double step = score == 0 ? 0 : std::clamp(score / information, -1.0, 1.0);
    shift += step;
    if (std::abs(step) < tolerance) return shift;
  }
  return kNaN;
}

// The mean precision while a tie's rows are admitted evenly, after `hits` events in `flagged` rows.
double interpolated_precision(const Tie& tie, double hits, double flagged) {
  const double count = tie.events + tie.others;
  const double purity = tie.events / count;
  return flagged == 0 ? purity : purity + (hits - purity * flagged) / count * std::log1p(count / flagged);
}

Metrics measure(const Ties& ties, double threshold, double calibration_slope, double calibration_intercept) {
  double events = 0, others = 0, true_positives = 0, false_positives = 0;
  double concordant = 0, stepped = 0, interpolated = 0, squared_error = 0, expected = 0;
  for (const Tie& tie : ties) {
    concordant += tie.others * (events + tie.events / 2);
    squared_error += tie.events * (1 - tie.score) * (1 - tie.score) + tie.others * tie.score * tie.score;
    if (tie.events > 0) interpolated += tie.events * interpolated_precision(tie, events, events + others);
    expected += (tie.events + tie.others) * tie.score;
    events += tie.events;
    others += tie.others;
    stepped += tie.events * events / (events + others);
    if (tie.score >= threshold) {
      true_positives = events;
      false_positives = others;
    }
  }
  const double flagged = true_positives + false_positives;
  Metrics metrics{};
  metrics.precision = true_positives / flagged;
  metrics.recall = true_positives / events;
  metrics.specificity = (others - false_positives) / others;
  metrics.f1 = 2 * true_positives / (flagged + events);
  metrics.auc_roc = concordant / (events * others);
  metrics.auc_pr = stepped / events;
  metrics.auc_pr_interpolated = interpolated / events;
  metrics.brier = squared_error / (events + others);
  metrics.calibration_slope = calibration_slope;
  metrics.npv = (others - false_positives) / ((others - false_positives) + (events - true_positives));
  metrics.observed_expected = events / expected;
  metrics.calibration_intercept = calibration_intercept;
  return metrics;
}

// Each resample has its own stretch of the random sequence, whichever thread runs it.
std::vector<int> draw_groups(std::size_t groups, std::uint32_t seed, std::size_t resample) {
  const std::uint64_t first = random_bits(seed) + resample * groups;
  std::vector<int> draws(groups, 0);
  for (std::size_t k = 0; k < groups; ++k) ++draws[((random_bits(first + k) >> 32U) * groups) >> 32U];
  return draws;
}

}  // namespace

std::vector<Metrics> bootstrap(const Predictions& predictions, std::size_t resamples, std::uint32_t seed,
                               Tasks& tasks) {
  std::vector<int> order(predictions.y.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) { return predictions.score[a] > predictions.score[b]; });
  const std::size_t groups = *std::max_element(predictions.group.begin(), predictions.group.end()) + 1;

  std::vector<double> odds(order.size());
  std::transform(predictions.log_odds.begin(), predictions.log_odds.end(), odds.begin(),
                 [](double x) { return std::exp(x); });

  std::vector<Metrics> results(resamples + 1);
  const Ties observed = count_ties(predictions, order, odds, std::vector<int>(groups, 1));
  const Line line = calibrate(observed, {0, 0}, kLineTolerance);
  const double shift = find_shift(observed, 0, kShiftTolerance);
  results[0] = measure(observed, predictions.threshold, line.slope, shift);

  const Line start = std::isfinite(line.slope) ? line : Line{0, 0};
  tasks.expect(resamples);
  tasks.run(resamples, [&](std::size_t resample) {
    const Ties ties = count_ties(predictions, order, odds, draw_groups(groups, seed, resample));
    results[resample + 1] = measure(ties, predictions.threshold, calibrate(ties, start, kResampledLineTolerance).slope,
                                    find_shift(ties, std::isfinite(shift) ? shift : 0, kResampledShiftTolerance));
    tasks.advance();
  });
  return results;
}

}  // namespace cuiselect::metrics
