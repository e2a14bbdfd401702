#include "core/slab/chain.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/random.h"
#include "core/slab/likelihood.h"

namespace cuiselect::slab {
namespace {

// The priors of chain.h.
constexpr double kFixedPrecision = 1.0 / 25;
constexpr double kLogTauVariance = 0.25;

// The rest are empirical. None changes the posterior, only how fast it is explored.
constexpr int kFullSweeps = 20;  // Before the rates of visits are first learnt, and between updates.
constexpr int kWarmingSweeps = 300;
constexpr int kSweepsPerReset = 100;  // Of the likelihood's rounding errors.
constexpr double kVisitsPerFlip = 3;
constexpr double kFewestVisitsOut = 0.02;
constexpr double kFewestVisitsIn = 0.25;
constexpr double kLeastFlipChance = 0.01;
constexpr double kMostDeletions = 0.7;  // As a share of visits.
constexpr double kMemory = 50;          // Visits, in a running mean.
constexpr double kSpread = 0.9;         // Of a proposal, in standard deviations.
constexpr double kLongestSpread = 3;
constexpr double kSharingStep = 0.5;
constexpr double kTauStep = 3;            // The longest, in about standard deviations.
constexpr double kLongestStretch = 0.69;  // Below log 2, as Likelihood::stretch() needs.
constexpr double kStretchGrowth = 1.06;   // With the next, it aims to accept two stretches in five.
constexpr double kStretchShrinkage = 0.96;

// These keep a proposal finite.
constexpr double kLeastPrecision = 1e-12;
constexpr double kLargestLogFactor = 200;

constexpr double kByteValues = 256;

// Of tau times t(4).
double slab_density(double value, double tau) {
  const double base = 1 + value * value / (4 * tau * tau);
  return 0.375 / (tau * base * base * std::sqrt(base));
}

// A random byte decides each visit, so a rate is a whole number of 256ths.
double visit_rate(double flip_chance, double least) {
  return std::ceil(kByteValues * std::clamp(kVisitsPerFlip * flip_chance, least, 1.0)) / kByteValues;
}

// The posterior of one coefficient given the rest, if its likelihood and prior were normal. Values are proposed from a
// t(2) of that shape, whose tails let a chain leave wherever the approximation is poor.
struct Proposal {
  Proposal(double current, Slope slope, double prior_precision)
      : precision(slope.information + prior_precision + kLeastPrecision),
        mean((slope.information * current + slope.score) / precision),
        spread(std::min(kLongestSpread, kSpread / std::sqrt(precision))) {}

  double quantile(double u) const { return mean + spread * (2 * u - 1) / std::sqrt(2 * u * (1 - u)); }
  double density(double value) const {
    const double z = (value - mean) / spread;
    return 1 / (spread * (2 + z * z) * std::sqrt(2 + z * z));
  }
  double bayes_factor(double prior_precision) const {
    return std::sqrt(prior_precision / precision) * std::exp(std::min(mean * mean * precision / 2, kLargestLogFactor));
  }

  double precision;
  double mean;
  double spread;
};

class Chain {
 public:
  Chain(const Model& model, State& state, const Tasks& tasks)
      : model_(model), state_(state), tasks_(tasks), likelihood_(model.design), candidates_(model.shares.size()) {}

  // Most candidates never come near the model, so warming up learns how often each is worth a visit. The rates are then
  // fixed, and enter the acceptance ratios.
  void warm_up() {
    state_.intercept = null_intercept();
    state_.tau = std::exp(uniform() - 0.5);
    state_.coefficients.assign(model_.design.columns.size(), 0);
    state_.visits_out.assign(candidates_, 1);
    state_.visits_in.assign(candidates_, 1);
    seen_.assign(candidates_, {});
    for (int done = 0; done < kWarmingSweeps; ++done) {
      sweep(done);
      if (done + 1 == kFullSweeps / 2) seen_.assign(candidates_, {});
      if ((done + 1) % kFullSweeps != 0) continue;
      for (std::size_t j = 0; j < candidates_; ++j) {
        state_.visits_out[j] = visit_rate(seen_[j].entering, kFewestVisitsOut);
        state_.visits_in[j] = visit_rate(seen_[j].leaving, kFewestVisitsIn);
        set_limit(j);
      }
    }
    seen_.clear();
  }

  void sweep(int done) {
    if (done % kSweepsPerReset == 0) reset();
    const std::size_t count = choose_visits();
    // Sweeps start at different columns, so that chains do not all settle on the first of two rivals.
    const std::size_t first = pick(candidates_);
    const auto middle = std::lower_bound(chosen_.begin(), chosen_.begin() + count, first);
    std::for_each(middle, chosen_.begin() + count, [&](int j) { visit(j); });
    std::for_each(chosen_.begin(), middle, [&](int j) { visit(j); });
    for (std::size_t step = 0; step < included_.size(); step += 2) hand_over(included_[pick(included_.size())]);
    for (std::size_t j = candidates_; j < state_.coefficients.size(); ++j) {
      redraw(model_.design.columns[j], state_.coefficients[j], kFixedPrecision);
    }
    state_.intercept = likelihood_.intercept();
    redraw(model_.design.intercept, state_.intercept, 0);
    stretch();
    redraw_tau();
  }

  void record(Draws& draws) const {
    const std::size_t first = draws.values.size();
    draws.terms.push_back(0);
    draws.values.push_back(state_.intercept);
    for (std::size_t j = 0; j < state_.coefficients.size(); ++j) {
      if (state_.coefficients[j] == 0) continue;
      const Column& column = model_.design.columns[j];
      draws.terms.push_back(static_cast<int>(j) + 1);
      draws.values.push_back(state_.coefficients[j] / column.scale);
      draws.values[first] -= draws.values.back() * column.origin;
    }
    draws.starts.push_back(static_cast<int>(draws.terms.size()));
    draws.log_likelihoods.push_back(likelihood_.value());
  }

 private:
  // Running means of a candidate's chances to enter and to leave.
  struct Seen {
    void add(double odds) {
      visits = std::min(visits + 1, kMemory);
      entering += (std::min(1.0, odds) - entering) / visits;
      leaving += (std::min(1.0, 1 / odds) - leaving) / visits;
    }
    double visits = 0;
    double entering = 0;
    double leaving = 0;
  };

  // Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(random_bits(++state_.random) >> 12U) + 0.5) * 0x1p-52; }
  std::size_t pick(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }

  void reset() {
    likelihood_.reset(state_.intercept, state_.coefficients);
    limits_.resize(candidates_);
    chosen_.resize(candidates_);
    included_.clear();
    for (std::size_t j = 0; j < candidates_; ++j) {
      set_limit(j);
      if (state_.coefficients[j] != 0) included_.push_back(static_cast<int>(j));
    }
  }

  void set_limit(std::size_t j) {
    const double rate = (state_.coefficients[j] == 0 ? state_.visits_out : state_.visits_in)[j];
    limits_[j] = static_cast<std::uint8_t>(kByteValues * rate - 1);
  }

  // Lists this sweep's candidates at the front of `chosen_`, and gives their number.
  std::size_t choose_visits() {
    std::size_t count = 0;
    std::uint64_t bytes = 0;
    for (std::size_t j = 0; j < candidates_; ++j, bytes >>= 8U) {
      if (j % sizeof bytes == 0) bytes = random_bits(++state_.random);
      chosen_[count] = static_cast<int>(j);
      count += static_cast<std::uint8_t>(bytes) <= limits_[j] ? 1 : 0;
    }
    return count;
  }

  // Ends a proposal. `ratio` is all of the acceptance ratio but the likelihood's part.
  bool settle(bool is_allowed, double ratio) {
    const bool accepted = is_allowed && uniform() < ratio * std::exp(likelihood_.gain());
    accepted ? likelihood_.keep() : likelihood_.undo();
    return accepted;
  }

  // Proposes to add or delete a candidate, as often as its approximate posterior odds suggest; or else, if it is in the
  // model, a new value. Only a proposal costs an evaluation of the likelihood.
  void visit(int j) {
    tasks_.checkpoint();
    const Column& column = model_.design.columns[j];
    const double from = state_.coefficients[j];
    const double others = static_cast<double>(included_.size()) - (from != 0 ? 1 : 0);
    const double prior_odds =
        model_.shares[j] * (others + 1) / (model_.sparsity + static_cast<double>(candidates_) - others - 1);
    const double precision = 1 / (state_.tau * state_.tau);
    const double visit_ratio = state_.visits_in[j] / state_.visits_out[j];
    const auto flip_chance = [&](double value, double bayes_factor) {
      const double odds = prior_odds * bayes_factor * visit_ratio;
      // Near separation a column that cannot be deleted looks as if it could, and it must still get new values.
      return value == 0 ? std::clamp(kMostDeletions * odds, kLeastFlipChance, 1.0)
                        : std::clamp(1 / odds, kLeastFlipChance, kMostDeletions);
    };

    Sums sums = likelihood_.sums(column);
    const Proposal forth(from, likelihood_.slope(column, sums), precision);
    const double bayes_factor = forth.bayes_factor(precision);
    if (!seen_.empty()) seen_[j].add(prior_odds * bayes_factor);
    const double chance = flip_chance(from, bayes_factor);
    const bool flips = uniform() < chance;
    if (from == 0 && !flips) return;
    const double to = from != 0 && flips ? 0 : forth.quantile(uniform());

    const bool is_allowed = likelihood_.move(column, to - from, sums);
    const Proposal back(to, likelihood_.slope(column, sums), precision);
    const double back_chance = flip_chance(to, back.bayes_factor(precision));
    // The prior of a value over the density of proposing it, each relative to that of 0.
    const auto excess = [&](double value, const Proposal& proposal) {
      return value == 0 ? 1 : prior_odds * visit_ratio * slab_density(value, state_.tau) / proposal.density(value);
    };
    const double choices = flips ? back_chance / chance : (1 - back_chance) / (1 - chance);
    if (!settle(is_allowed, choices * excess(to, forth) / excess(from, back))) return;
    state_.coefficients[j] = to;
    if (from == 0) included_.push_back(j);
    if (to == 0) included_.erase(std::find(included_.begin(), included_.end(), j));
    set_limit(j);
  }

  // Gives an included column's coefficient to a correlated one or, if both are in, shares it out anew.
  void hand_over(int& giver) {
    const std::vector<Neighbour>& neighbours = model_.neighbours[giver];
    if (neighbours.empty()) return;
    tasks_.checkpoint();
    const auto [taker, sign] = neighbours[pick(neighbours.size())];
    double& given = state_.coefficients[giver];
    double& taken = state_.coefficients[taker];
    const bool is_whole = taken == 0;
    const double step = is_whole ? given : kSharingStep * (4 * uniform() - 2);
    const auto density = [&](double value) { return slab_density(value, state_.tau); };
    const double ratio = is_whole
                             ? model_.shares[taker] / model_.shares[giver] * static_cast<double>(neighbours.size()) /
                                   static_cast<double>(model_.neighbours[taker].size())
                             : density(given - step) * density(taken + sign * step) / (density(given) * density(taken));
    const auto move = [&](int j, double distance) {
      Sums sums = likelihood_.sums(model_.design.columns[j]);
      return likelihood_.move(model_.design.columns[j], distance, sums);
    };
    if (!settle(move(giver, -step) && move(taker, sign * step), ratio)) return;
    given -= step;
    taken += sign * step;
    if (is_whole) set_limit(std::exchange(giver, taker));
    set_limit(taker);
  }

  // A coefficient that is always in the model, with a normal prior.
  void redraw(const Column& column, double& value, double precision) {
    tasks_.checkpoint();
    Sums sums = likelihood_.sums(column);
    const Proposal forth(value, likelihood_.slope(column, sums), precision);
    const double to = forth.quantile(uniform());
    const bool is_allowed = likelihood_.move(column, to - value, sums);
    const Proposal back(to, likelihood_.slope(column, sums), precision);
    const double prior_ratio = std::exp(precision * (value * value - to * to) / 2);
    if (settle(is_allowed, prior_ratio * back.density(value) / forth.density(to))) value = to;
  }

  // With many terms, tau and the coefficients pin each other down, so they are also scaled together.
  void stretch() {
    const double step = state_.stretch * (2 * uniform() - 1);
    const double factor = std::exp(step);
    // The slab's densities cancel with their part of the Jacobian.
    double log_ratio = step - step * (2 * std::log(state_.tau) + step) / (2 * kLogTauVariance);
    for (std::size_t j = candidates_; j < state_.coefficients.size(); ++j) {
      log_ratio += step - kFixedPrecision * std::pow(state_.coefficients[j], 2) * (factor * factor - 1) / 2;
    }
    const bool accepted = settle(likelihood_.stretch(null_intercept(), factor), std::exp(log_ratio));
    if (!seen_.empty())
      state_.stretch = std::min(kLongestStretch, state_.stretch * (accepted ? kStretchGrowth : kStretchShrinkage));
    if (!accepted) return;
    state_.tau *= factor;
    state_.intercept = likelihood_.intercept();
    for (const int j : included_) state_.coefficients[j] *= factor;
    for (std::size_t j = candidates_; j < state_.coefficients.size(); ++j) state_.coefficients[j] *= factor;
  }

  double null_intercept() const { return std::log(model_.design.prevalence / (1 - model_.design.prevalence)); }

  void redraw_tau() {
    const double from = std::log(state_.tau);
    const double to = from + (2 * kTauStep * uniform() - kTauStep) /
                                 std::sqrt(static_cast<double>(included_.size()) + 1 / kLogTauVariance);
    const double tau = std::exp(to);
    double log_ratio = (from * from - to * to) / (2 * kLogTauVariance);
    for (const int j : included_) {
      const double value = state_.coefficients[j];
      log_ratio += std::log(slab_density(value, tau) / slab_density(value, state_.tau));
    }
    if (std::log(uniform()) < log_ratio) state_.tau = tau;
  }

  const Model& model_;
  State& state_;
  const Tasks& tasks_;
  Likelihood likelihood_;
  std::size_t candidates_;
  std::vector<int> included_;
  std::vector<std::uint8_t> limits_;  // The largest byte that leads to a visit.
  std::vector<int> chosen_;
  std::vector<Seen> seen_;  // Only while warming up.
};

}  // namespace

Model::Model(Design data, std::vector<double> prior_shares, double prior_sparsity,
             const std::vector<Correlation>& pairs)
    : design(std::move(data)), shares(std::move(prior_shares)), sparsity(prior_sparsity), neighbours(shares.size()) {
  for (const Correlation& pair : pairs) {
    neighbours[pair.first].push_back({pair.second, std::copysign(1.0, pair.value)});
    neighbours[pair.second].push_back({pair.first, std::copysign(1.0, pair.value)});
  }
}

Draws sample(const Model& model, State& state, int sweeps, int thin, Tasks& tasks) {
  // Neighbouring chains' states would share cache lines.
  State own = state;
  Chain chain(model, own, tasks);
  if (own.coefficients.empty()) chain.warm_up();
  Draws draws;
  for (int done = 0; done < sweeps; ++done) {
    chain.sweep(done);
    if ((done + 1) % thin != 0) continue;
    chain.record(draws);
    tasks.advance();
  }
  state = std::move(own);
  return draws;
}

}  // namespace cuiselect::slab
