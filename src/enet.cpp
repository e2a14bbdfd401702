// Conversion between R and the elastic net core. The lists come from enet_setup() and fold_plans() in R.
#include <Rcpp.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "core/enet/repeats.h"
#include "core/enet/subsamples.h"
#include "job.h"
#include "read_matrix.h"

namespace {

using cuiselect::run_job;
using cuiselect::Tasks;
using Rcpp::as;
using Rcpp::Named;
namespace enet = cuiselect::enet;

enet::Problem read_problem(const Rcpp::List& setup) {
  const auto numbers = [&](const char* name) { return as<std::vector<double>>(setup[name]); };
  enet::Problem problem;
  problem.x = cuiselect::read_matrix(setup["x"]);
  problem.y = numbers("y");
  problem.weights = numbers("weights");
  problem.offset = numbers("offset");
  problem.penalty = numbers("penalty");
  problem.lower = numbers("lower");
  problem.upper = numbers("upper");
  problem.alpha = setup["alpha"];
  problem.scale_power = setup["scale_power"];
  problem.intercept = setup["intercept"];
  problem.extreme_weights = setup["extreme_weights"];
  problem.merge_copies = setup["merge_copies"];
  return problem;
}

enet::PathOptions read_options(const Rcpp::List& setup) {
  enet::PathOptions options;
  options.lambda = as<std::vector<double>>(setup["lambda"]);
  options.nlambda = setup["nlambda"];
  options.min_ratio = setup["min_ratio"];
  options.eps = setup["eps"];
  options.thresh = setup["thresh"];
  options.maxit = as<std::size_t>(setup["maxit"]);
  options.dfmax = setup["dfmax"];
  options.pmax = setup["pmax"];
  options.fdev = setup["fdev"];
  options.devmax = setup["devmax"];
  options.mnlam = as<std::size_t>(setup["mnlam"]);
  options.stop_on_plateau = setup["stop_on_plateau"];
  options.exact_ties = setup["exact_ties"];
  using cuiselect::Vectors;
  const std::map<std::string, Vectors> widths{
      {"portable", Vectors::kPortable}, {"avx2", Vectors::kAvx2}, {"avx512", Vectors::kAvx512}};
  options.vectors = widths.at(as<std::string>(setup["vectors"]));
  return options;
}

enet::Scoring read_scoring(const Rcpp::List& scoring) {
  using enet::Measure;
  const std::map<std::string, Measure> measures{{"deviance", Measure::kDeviance},
                                                {"class", Measure::kClass},
                                                {"auc", Measure::kAuc},
                                                {"mse", Measure::kMse},
                                                {"mae", Measure::kMae}};
  return {measures.at(as<std::string>(scoring["measure"])), scoring["grouped"], scoring["by_fraction"],
          scoring["needs_minimum"]};
}

enet::Fit read_exclusion(const Rcpp::List& exclusion) {
  enet::Fit fit;
  for (const int column : as<std::vector<int>>(exclusion["columns"])) fit.excluded.push_back(column - 1);
  fit.penalty_scale = exclusion["penalty_scale"];
  fit.penalty = as<std::vector<double>>(exclusion["penalty"]);
  return fit;
}

std::vector<enet::Fit> read_fits(const Rcpp::List& plan) {
  const Rcpp::IntegerVector fold = plan["foldid"];
  std::vector<enet::Fit> fits(*std::max_element(fold.begin(), fold.end()));
  const Rcpp::List exclusions = plan["exclusions"];
  for (int k = 0; k < exclusions.size(); ++k) fits[k] = read_exclusion(exclusions[k]);
  for (int row = 0; row < fold.size(); ++row) fits[fold[row] - 1].held_out.push_back(row);
  return fits;
}

std::string write_ending(enet::Ending ending) {
  if (ending == enet::Ending::kComplete) return "complete";
  return ending == enet::Ending::kNotConverged ? "maxit" : "pmax";
}

// The coefficients are the slots of a dgCMatrix.
Rcpp::List write_path(enet::Path& path) {
  std::vector<double> intercepts;
  std::vector<int> starts{0};
  std::vector<int> rows;
  std::vector<double> values;
  for (enet::Model& model : path.models) {
    std::sort(model.coefficients.begin(), model.coefficients.end(),
              [](const enet::Coefficient& a, const enet::Coefficient& b) { return a.column < b.column; });
    for (const enet::Coefficient& coefficient : model.coefficients) {
      rows.push_back(coefficient.column);
      values.push_back(coefficient.value);
    }
    intercepts.push_back(model.intercept);
    starts.push_back(static_cast<int>(rows.size()));
  }
  return Rcpp::List::create(Named("lambda") = path.lambda, Named("a0") = intercepts, Named("p") = starts,
                            Named("i") = rows, Named("x") = values, Named("dev.ratio") = path.deviance_ratio,
                            Named("nulldev") = path.null_deviance, Named("npasses") = static_cast<int>(path.sweeps),
                            Named("ending") = write_ending(path.ending));
}

Rcpp::List write_curve(const std::vector<enet::CurvePoint>& curve, const enet::Choice& choice) {
  std::vector<double> means;
  std::vector<double> errors;
  for (const enet::CurvePoint& point : curve) {
    means.push_back(point.mean);
    errors.push_back(point.error);
  }
  return Rcpp::List::create(Named("cvm") = means, Named("cvsd") = errors,
                            Named("lambda.min") = static_cast<int>(choice.minimum) + 1,
                            Named("lambda.1se") = static_cast<int>(choice.one_error) + 1);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_enet(const Rcpp::List& setup, const Rcpp::List& job) {
  const enet::Problem problem = read_problem(setup);
  const enet::PathOptions options = read_options(setup);
  const enet::Fit full = read_exclusion(setup["exclusion"]);
  enet::Path path;
  run_job(job, [&](Tasks& tasks) {
    const enet::Design design(problem, false, tasks);
    path = enet::FullPath(design, options, full, tasks).solve();
  });
  return write_path(path);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_cv_enet(const Rcpp::List& plan, const Rcpp::List& setup, const Rcpp::List& scoring, bool keep,
                       const Rcpp::List& job) {
  const enet::Problem problem = read_problem(setup);
  const enet::PathOptions options = read_options(setup);
  const enet::Scoring how = read_scoring(scoring);
  const std::vector<enet::Fit> folds = read_fits(plan);
  const enet::Fit full = read_exclusion(setup["exclusion"]);
  enet::CrossValidation result;
  run_job(job, [&](Tasks& tasks) { result = enet::cross_validate(problem, options, how, full, folds, keep, tasks); });
  std::vector<std::string> endings(result.endings.size());
  std::transform(result.endings.begin(), result.endings.end(), endings.begin(), write_ending);
  return Rcpp::List::create(Named("path") = write_path(result.path),
                            Named("curve") = write_curve(result.curve, result.choice), Named("endings") = endings,
                            Named("links") = result.links);
}

// A curve for each plan; NULL where a fold did not converge.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_repeat_cv(const Rcpp::List& plans, const Rcpp::List& setup, const Rcpp::List& scoring,
                         const std::vector<double>& lambda, bool whole_paths, const Rcpp::List& job) {
  const enet::Problem problem = read_problem(setup);
  const enet::PathOptions options = read_options(setup);
  const enet::Scoring how = read_scoring(scoring);
  std::vector<std::vector<enet::Fit>> folds(plans.size());
  for (int r = 0; r < plans.size(); ++r) folds[r] = read_fits(plans[r]);
  std::vector<enet::Repeat> repeats;
  run_job(job, [&](Tasks& tasks) {
    const enet::Design design(problem, enet::needs_floats(problem, options), tasks);
    repeats = enet::repeat_validation({design, options, how, lambda, tasks}, folds, whole_paths);
  });
  Rcpp::List curves(plans.size());
  for (int r = 0; r < plans.size(); ++r) {
    if (repeats[r].converged) curves[r] = write_curve(repeats[r].curve, repeats[r].choice);
  }
  return curves;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tally_selections(const Rcpp::List& plans, const Rcpp::List& setup, const Rcpp::List& job) {
  const enet::Problem problem = read_problem(setup);
  const enet::PathOptions options = read_options(setup);
  std::vector<enet::Fit> fits;
  for (const Rcpp::List plan : plans) {
    const std::vector<enet::Fit> halves = read_fits(plan);
    fits.insert(fits.end(), halves.begin(), halves.end());
  }
  enet::Tally tally;
  run_job(job, [&](Tasks& tasks) {
    const enet::Design design(problem, enet::needs_floats(problem, options), tasks);
    tally = enet::tally_selections(design, options, fits, tasks);
  });
  return Rcpp::List::create(Named("counts") = tally.counts, Named("unconverged") = tally.unconverged);
}

// Work must be cut at multiples of these, for results not to depend on how it is spread.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_grains() {
  return Rcpp::List::create(Named("repeats") = static_cast<int>(enet::kRepeatsPerGroup),
                            Named("pairs") = enet::kFloatLanes / 2);
}

// How many of the portable, AVX2 and AVX-512 kernels this build can run on this processor.
// [[Rcpp::export(rng = false)]]
int cpp_kernel_count() { return static_cast<int>(cuiselect::widest_vectors()) + 1; }
