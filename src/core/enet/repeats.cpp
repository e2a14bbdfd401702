#include "core/enet/repeats.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/enet/curve_search.h"
#include "core/enet/searched_fold.h"

namespace cuiselect::enet {
namespace {

// Far more than a walk reports for its steps, which are not known in advance.
constexpr std::size_t kUnitsPerGroup = 1U << 16U;

// The size of the smaller class. Uneven weights make a class count for fewer rows (Kish's effective size).
double rarer_rows(const Problem& problem) {
  const auto size_of = [&](bool events) {
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < problem.y.size(); ++i) {
      const double weight = problem.weights[i] * (events ? problem.y[i] : 1 - problem.y[i]);
      sum += weight;
      squares += weight * weight;
    }
    return sum * sum / squares;
  };
  return std::min(size_of(true), size_of(false));
}

CurveSearch new_search(const Validation& validation, double thresh) {
  const std::vector<double>& master = validation.master;
  return {master.size(), std::log(master[0] / master[1]), rarer_rows(validation.design.problem), thresh,
          validation.scoring.needs_minimum};
}

// A few repeats whose folds share batches. Their searches advance together, one solve of each batch a round.
class Group {
 public:
  Group(const Validation& validation, const std::vector<const std::vector<Fit>*>& repeats)
      : validation_(validation), batches_(validation.batches(fits_)) {
    for (const std::vector<Fit>* folds : repeats) {
      first_fold_.push_back(fits_.size());
      fits_.insert(fits_.end(), folds->begin(), folds->end());
    }
    first_fold_.push_back(fits_.size());
  }

  std::vector<Repeat> walk() const {
    std::vector<FoldCurve> curves(fits_.size());
    for (std::size_t b = 0; b < batches_.count(); ++b) walk_folds(validation_, fits_, b, curves, nullptr);
    std::vector<Repeat> repeats(first_fold_.size() - 1);
    for (std::size_t r = 0; r < repeats.size(); ++r) {
      const FoldCurve* first = &curves[first_fold_[r]];
      const std::size_t count = first_fold_[r + 1] - first_fold_[r];
      repeats[r].curve = summarise_curves(validation_, first, count, validation_.master.size());
      repeats[r].choice = choose(repeats[r].curve, validation_.scoring.measure);
      repeats[r].converged = std::none_of(first, first + count,
                                          [](const FoldCurve& fold) { return fold.ending == Ending::kNotConverged; });
    }
    return repeats;
  }

  // Nothing if only whole paths can give the answer: a fold did not converge, or its path may have ended early.
  std::optional<std::vector<Repeat>> search() {
    const std::vector<double>& master = validation_.master;
    for (std::size_t b = 0; b < batches_.count(); ++b) {
      const Batch batch = batches_[b];
      const Solver& solver = *solvers_.emplace_back(make_solver(batches_.kernel(), batch));
      std::vector<Grid> grids = grids_of(batch, solver);
      for (std::size_t lane = 0; lane < batch.size; ++lane) {
        if (!solver.converged(lane) || grids[lane].lambda.size() < master.size()) return std::nullopt;
        folds_.emplace_back(validation_.options, std::move(grids[lane]), solver.held_out_link(lane));
      }
    }
    std::vector<CurveSearch> searches(first_fold_.size() - 1,
                                      new_search(validation_, SearchedFold::exact_thresh(validation_.options)));
    for (Effort effort : {Effort::kRough, Effort::kExact}) {
      for (bool busy = true; busy;) {
        busy = false;
        for (std::size_t r = 0; r < searches.size(); ++r) busy |= advance(searches[r], r, effort);
        if (must_walk_ || !solve_batches(effort)) return std::nullopt;
      }
    }
    std::vector<Repeat> repeats;
    repeats.reserve(searches.size());
    for (const CurveSearch& search : searches) repeats.push_back({search.curve(), search.choice(), true});
    return repeats;
  }

 private:
  // Answers the search's requests, either the rough ones or the others, until one needs solving. False once there are
  // no more.
  bool advance(CurveSearch& search, std::size_t repeat, Effort effort) {
    const Problem& problem = validation_.design.problem;
    const bool surveying = effort == Effort::kRough;
    for (auto request = search.next(); request && (request->effort == Effort::kRough) == surveying;
         request = search.next()) {
      const double lambda = validation_.master[request->index];
      bool waiting = false;
      for (std::size_t f = first_fold_[repeat]; f < first_fold_[repeat + 1]; ++f) {
        must_walk_ |= effort == Effort::kExact && !folds_[f].surely_reaches(lambda);
        waiting |= folds_[f].must_solve_for(*request, lambda);
      }
      if (waiting) return true;
      std::vector<FoldLoss> losses;
      for (std::size_t f = first_fold_[repeat]; f < first_fold_[repeat + 1]; ++f) {
        const std::vector<double> link = folds_[f].link(lambda);
        const std::vector<int>& rows = fits_[f].held_out;
        losses.push_back(validation_.scoring.grouped ? mean_deviance(problem, rows, link)
                                                     : score_fold(problem, Measure::kDeviance, rows, link));
      }
      search.record(*request, summarise(problem, validation_.scoring, losses));
    }
    return false;
  }

  // False if a fold does not converge.
  bool solve_batches(Effort effort) {
    const std::size_t lanes = batches_.lanes();
    for (std::size_t b = 0; b < solvers_.size(); ++b) {
      SearchedFold* folds = &folds_[b * lanes];
      std::vector<Target> targets(batches_[b].size);
      for (std::size_t lane = 0; lane < targets.size(); ++lane) targets[lane] = folds[lane].target();
      if (std::none_of(targets.begin(), targets.end(), is_wanted)) continue;
      solvers_[b]->solve(targets, effort);
      const std::vector<double> ratios =
          effort == Effort::kRough ? solvers_[b]->deviance_ratios() : std::vector<double>();
      for (std::size_t lane = 0; lane < targets.size(); ++lane) {
        if (!is_wanted(targets[lane])) continue;
        if (!solvers_[b]->converged(lane)) return false;
        if (effort == Effort::kRough) folds[lane].survey(ratios[lane]);
        folds[lane].take(solvers_[b]->held_out_link(lane));
      }
    }
    return true;
  }

  const Validation& validation_;
  std::vector<Fit> fits_;
  Batches batches_;
  std::vector<std::size_t> first_fold_;
  std::vector<std::unique_ptr<Solver>> solvers_;
  std::vector<SearchedFold> folds_;
  bool must_walk_ = false;
};

// The search needs a smooth curve on an even grid, and paths that no count of columns cuts short.
bool is_searchable(const Validation& validation) {
  constexpr std::size_t kShortestSearched = 20;  // empirical
  const PathOptions& options = validation.options;
  const int columns = validation.design.problem.x.columns;
  return validation.scoring.measure == Measure::kDeviance && !validation.scoring.by_fraction &&
         options.lambda.empty() && validation.master.size() >= kShortestSearched && options.dfmax >= columns &&
         options.pmax >= columns;
}

bool is_close_call(const Validation& validation, const Repeat& repeat) {
  if (!repeat.converged || validation.scoring.measure != Measure::kDeviance || repeat.curve.size() < 2) return false;
  CurveSearch search = new_search(validation, validation.options.thresh);
  for (std::size_t k = 0; k < repeat.curve.size(); ++k) search.record({k, Effort::kExact, false}, repeat.curve[k]);
  return search.next().has_value();
}

// Follows whole paths, and follows them again firmly for the repeats that were close calls.
std::vector<Repeat> walk_firmly(const Validation& validation, const std::vector<const std::vector<Fit>*>& members) {
  std::vector<Repeat> repeats = Group(validation, members).walk();
  std::vector<std::size_t> places;
  std::vector<const std::vector<Fit>*> close;
  for (std::size_t r = 0; r < repeats.size(); ++r) {
    if (!is_close_call(validation, repeats[r])) continue;
    places.push_back(r);
    close.push_back(members[r]);
  }
  PathOptions firm = validation.options;
  firm.firmness = firm_thresh(firm.thresh) / firm.thresh;
  if (close.empty() || firm.firmness == 1) return repeats;
  const Validation firmly{validation.design, firm, validation.scoring, validation.master, validation.tasks};
  std::vector<Repeat> again = Group(firmly, close).walk();
  for (std::size_t k = 0; k < again.size(); ++k) {
    if (again[k].converged) repeats[places[k]] = std::move(again[k]);
  }
  return repeats;
}

}  // namespace

std::vector<Repeat> repeat_validation(const Validation& validation, const std::vector<std::vector<Fit>>& folds,
                                      bool whole_paths) {
  std::vector<Repeat> repeats(folds.size());
  const std::size_t groups = (folds.size() + kRepeatsPerGroup - 1) / kRepeatsPerGroup;
  validation.tasks.expect(groups * kUnitsPerGroup);
  validation.tasks.run(groups, [&](std::size_t group) {
    const std::size_t first = group * kRepeatsPerGroup;
    std::vector<const std::vector<Fit>*> members;
    for (std::size_t r = first; r < std::min(first + kRepeatsPerGroup, folds.size()); ++r) members.push_back(&folds[r]);
    std::optional<std::vector<Repeat>> found;
    if (!whole_paths && is_searchable(validation)) found = Group(validation, members).search();
    if (!found) found = walk_firmly(validation, members);
    std::move(found->begin(), found->end(), repeats.begin() + first);
    validation.tasks.advance(kUnitsPerGroup);
  });
  return repeats;
}

}  // namespace cuiselect::enet
