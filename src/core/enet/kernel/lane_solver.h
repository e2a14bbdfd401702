// Newton's method with one sweep of coordinate descent a step, in L lanes of type T.
#pragma once

#include "core/enet/kernel/descent.h"
#include "core/enet/kernel/history.h"
#include "core/enet/kernel/screen.h"

namespace cuiselect::enet::CUISELECT_KERNEL {

template <typename T, int L>
class LaneSolver final : public Solver {
  using Lanes = Pack<T, L>;

 public:
  explicit LaneSolver(const Batch& batch)
      : rows_(batch),
        batch_(batch),
        design_(batch.design),
        scales_(batch, rows_),
        descent_(design_, scales_, rows_),
        working_(descent_.working),
        screen_(design_, rows_, scales_),
        history_(design_.columns.size()) {
    fit_null_model();
  }

  void solve(const std::vector<Target>& targets, Effort effort) override {
    Lanes position{};
    for (std::size_t lane = 0; lane < L; ++lane) {
      const std::size_t fit = batch_.fit_in(lane);
      const double lambda = targets[fit].lambda * batch_.fits[fit].penalty_scale;
      set_lambda(lane, lambda);
      position.set(lane, position_of(lane, lambda));
      descent_.tolerance.set(lane, targets[fit].thresh * null_loss_[lane]);
    }
    const double distance = start_at(position);
    converge(effort, distance > kLongStep);
    history_.add(position, rows_.intercept + rows_.shift, working_.columns, descent_.beta, effort == Effort::kRough);
    keep_ties();
  }

  bool converged(std::size_t fit) const override {
    return sweeps_ <= batch_.options.maxit && change_[fit] <= descent_.tolerance[fit] &&
           std::isfinite(rows_.shift[fit] + rows_.total_weight[fit]);
  }
  std::size_t sweeps() const override { return sweeps_; }
  double lambda_max(std::size_t fit) const override { return lambda_max_[fit] / batch_.fits[fit].penalty_scale; }
  double null_deviance(std::size_t fit) const override { return 2 * rows_.weight_unit * null_loss_[fit]; }

  std::vector<double> deviance_ratios() const override {
    const Lanes loss = rows_.loss();
    std::vector<double> ratios(batch_.size);
    for (std::size_t fit = 0; fit < ratios.size(); ++fit) ratios[fit] = 1 - double{loss[fit]} / null_loss_[fit];
    return ratios;
  }

  Model model(std::size_t fit) const override {
    Model model{double{rows_.intercept[fit]} + rows_.shift[fit], {}};
    for (const std::uint32_t j : working_.columns) {
      const Column& column = design_.columns[j];
      for (int copy = 0; copy < column.copies && descent_.beta[j][fit] != 0; ++copy) {
        const Source& source = design_.sources[column.first_source + copy];
        const double value = std::clamp(descent_.beta[j][fit] / (column.copies * source.unit),
                                        design_.problem.lower[source.column], design_.problem.upper[source.column]);
        model.coefficients.push_back({source.column, value});
        model.intercept -= value * source.centre;
      }
    }
    return model;
  }

  std::vector<double> held_out_link(std::size_t fit) const override {
    const std::vector<int>& held_out = batch_.fits[fit].held_out;
    std::vector<double> link(held_out.size());
    for (std::size_t k = 0; k < link.size(); ++k) link[k] = rows_.link(held_out[k], fit);
    return link;
  }

 private:
  // In log lambda. Beyond it, the last check says little about which columns will enter.
  static constexpr double kLongStep = 0.15;
  // The null model sets lambda_max and so the whole grid. It is solved to this share of `thresh`, as far as T allows.
  static constexpr double kNullShare = 1e-3;
  static constexpr T kNullPrecision = std::is_same_v<T, float> ? 1e-10 : 1e-18;
  // As in glmnet, so that ridge has a finite lambda_max.
  static constexpr double kLeastAlpha = 1e-3;

  // The null deviance is the intercept's; the top of the path also has the unpenalised columns.
  void fit_null_model() {
    for (std::size_t lane = 0; lane < L; ++lane) set_lambda(lane, kInfiniteLambda);
    rows_.restart(rows_.intercept);
    descent_.tolerance = rows_.total_prior * kNullPrecision;
    rows_.linearise();
    descend();
    null_loss_ = rows_.loss();

    for (std::size_t j = 0; j < working_.member.size(); ++j)
      working_.member[j] = design_.columns[j].penalty > 0 ? 0 : 1;
    working_.list_members();
    descent_.tolerance = null_loss_ * std::max<T>(kNullPrecision, batch_.options.thresh * kNullShare);
    rows_.linearise();
    descend();

    // A gradient within rounding of zero is no signal.
    const Lanes gradient = screen_.largest_gradient() / rows_.total_prior;
    const T rounding = design_.problem.scale_power == 1 ? kSumRounding<T> : 0;
    lambda_max_ = if_positive(gradient - rounding, gradient) / std::max(design_.problem.alpha, kLeastAlpha);
    Lanes position{};
    for (std::size_t lane = 0; lane < L; ++lane) position.set(lane, position_of(lane, kInfiniteLambda));
    history_.add(position, rows_.intercept + rows_.shift, working_.columns, descent_.beta, true);
    keep_ties();
  }

  // Descent rounds each row differently. Summing afresh gives equal rows equal predictions.
  void keep_ties() {
    if (batch_.options.exact_ties) compute_links(rows_.intercept + rows_.shift);
  }

  void set_lambda(std::size_t lane, double lambda) {
    constexpr double kHuge = 1e15;  // finite, since it is multiplied by scales of zero
    const double summed = lambda * rows_.total_prior[lane];
    descent_.lasso.set(lane, std::isinf(lambda) ? kHuge : summed * design_.problem.alpha);
    descent_.ridge.set(lane, std::isinf(lambda) ? 0 : summed * (1 - design_.problem.alpha));
  }

  double position_of(std::size_t lane, double lambda) const {
    constexpr double kLeastLambda = 1e-30;  // gives zero a logarithm
    return std::log(std::max(std::min<double>(lambda, lambda_max_[lane]), kLeastLambda));
  }

  double start_at(const Lanes& position) {
    for (const std::uint32_t j : working_.columns) {
      descent_.beta[j] = Lanes{};
      working_.member[j] = 0;
    }
    const auto start = history_.start(position, descent_.beta, working_.member);
    working_.list_members();
    compute_links(start.intercept);
    rows_.linearise();
    return start.distance;
  }

  CUISELECT_HOT void compute_links(const Lanes& intercept) {
    rows_.restart(intercept);
    for (const std::uint32_t j : working_.columns) {
      const Column& column = design_.columns[j];
      if (column.bounded) descent_.beta[j] = min(max(descent_.beta[j], column.lower), column.upper);
      Layout<T, L>::add_column(design_, column, -descent_.beta[j], rows_.residual.data());
    }
  }

  void converge(Effort effort, bool long_step) {
    // Columns this near to entering get a place in the first sweep, which usually spares a second check. Lanes
    // admit each other's, and so need less.
    constexpr T kNear = L == 1 ? 0.9 : 0.95;
    if (long_step) {
      descend(1);
      screen_.finds_violation(descent_.lasso, working_.member);
    }
    admit(kNear);
    descend();
    if (effort == Effort::kRough && long_step) return;
    while (sweeps_ <= batch_.options.maxit && screen_.finds_violation(descent_.lasso, working_.member)) {
      admit(1);
      // Newcomers that move by less than the tolerance leave the other columns as they were checked.
      if (descend() == 1) return;
    }
  }

  // Sweeps until every lane has settled, and returns how many sweeps that took.
  std::size_t descend(std::size_t most = std::numeric_limits<std::size_t>::max()) {
    constexpr std::size_t kPatience = 6;  // sweeps between checks for cycles; empirical
    constexpr T kMostDrift = 30;          // tolerances of change, before the quadratic model is renewed
    Lanes damping{};
    Lanes drift{};
    Lanes objective = Lanes::of(std::numeric_limits<T>::max());
    for (std::size_t count = 1;; ++count) {
      batch_.tasks.checkpoint();
      change_ = descent_.sweep();
      if (++sweeps_ > batch_.options.maxit || !(largest(change_ - descent_.tolerance) > 0)) return count;
      descent_.settle_restless_columns();
      if (count % kPatience == 0) {
        damp_cycles(objective, damping);
        give_up_extra_precision();
      }
      drift = drift + change_;
      if (largest(drift - descent_.tolerance * kMostDrift) > 0) {
        rows_.linearise(damping);
        drift = Lanes{};
      }
      if (count == most) return count;
    }
  }

  // Far from the optimum Newton's method can cycle: its steps stay long while the objective does not fall.
  void damp_cycles(Lanes& objective, Lanes& damping) const {
    // Empirical. A lane cycles if its objective falls by less than kLeastFall of what its steps promise.
    constexpr float kLeastFall = 0.1F;
    constexpr float kFirstDamping = 0.002F;
    constexpr float kEasing = 0.7F;
    constexpr float kFullDamping = 0.25F;  // the largest variance of a row
    constexpr T kLossRounding = 100 * std::numeric_limits<T>::epsilon();
    const Lanes now = rows_.loss() + descent_.penalty();
    const Lanes rounding = now * kLossRounding;
    const Lanes cycling = change_ * kLeastFall - max(objective - now, rounding);
    damping = if_positive(cycling, min(damping * 2 + kFirstDamping, kFullDamping), damping * kEasing);
    objective = min(objective, now);
  }

  // Some targets are stricter than the user's threshold. On nearly collinear columns they could use up all of `maxit`.
  void give_up_extra_precision() {
    constexpr std::size_t kPartsOfMaxit = 10;  // they may use one
    if (sweeps_ > batch_.options.maxit / kPartsOfMaxit) {
      descent_.tolerance = max(descent_.tolerance, null_loss_ * batch_.options.thresh);
    }
  }

  void admit(T least_pull) {
    for (std::size_t j = 0; j < working_.member.size(); ++j) {
      working_.member[j] |= static_cast<int>(screen_.pull(j) > least_pull);
    }
    working_.list_members();
  }

  Lanes change_{};
  Lanes null_loss_{};
  Lanes lambda_max_{};
  Likelihood<T, L> rows_;
  Batch batch_;
  const Design& design_;
  Scales<T, L> scales_;
  Descent<T, L> descent_;
  WorkingSet& working_;
  Screen<T, L> screen_;
  History<T, L> history_;
  std::size_t sweeps_ = 0;
};

inline std::unique_ptr<Solver> make_lane_solver(Kernel kernel, const Batch& batch) {
  if (kernel == Kernel::kOneDouble) return std::make_unique<LaneSolver<double, 1>>(batch);
  if (kernel == Kernel::kDoubleLanes) return std::make_unique<LaneSolver<double, kDoubleLanes>>(batch);
  return std::make_unique<LaneSolver<float, kFloatLanes>>(batch);
}

}  // namespace cuiselect::enet::CUISELECT_KERNEL
