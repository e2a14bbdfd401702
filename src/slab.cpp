// The spike-and-slab sampler between R and C++.
#include <Rcpp.h>

#include <cstdint>
#include <vector>

#include "core/correlation.h"
#include "core/slab/average.h"
#include "core/slab/chain.h"
#include "job.h"
#include "read_matrix.h"

namespace slab = cuiselect::slab;

namespace {

using Doubles = std::vector<double>;

slab::State read_state(const Rcpp::List& chain) {
  slab::State state;
  for (const Rbyte byte : Rcpp::RawVector(chain["random"])) state.random = state.random << 8U | byte;
  if (chain.containsElementNamed("tau")) {
    state.intercept = chain["intercept"];
    state.tau = chain["tau"];
    state.stretch = chain["stretch"];
    state.coefficients = Rcpp::as<Doubles>(chain["coefficients"]);
    state.visits_out = Rcpp::as<Doubles>(chain["visits_out"]);
    state.visits_in = Rcpp::as<Doubles>(chain["visits_in"]);
  }
  return state;
}

Rcpp::List write_state(const slab::State& state) {
  Rcpp::RawVector random(sizeof state.random);
  for (int k = 0; k < random.size(); ++k) random[k] = static_cast<Rbyte>(state.random >> (56 - 8 * k));
  return Rcpp::List::create(Rcpp::Named("random") = random, Rcpp::Named("intercept") = state.intercept,
                            Rcpp::Named("tau") = state.tau, Rcpp::Named("stretch") = state.stretch,
                            Rcpp::Named("coefficients") = state.coefficients,
                            Rcpp::Named("visits_out") = state.visits_out, Rcpp::Named("visits_in") = state.visits_in);
}

std::vector<cuiselect::Correlation> read_pairs(const Rcpp::List& table) {
  const Rcpp::IntegerVector first = table["first"];
  const Rcpp::IntegerVector second = table["second"];
  const Rcpp::NumericVector value = table["correlation"];
  std::vector<cuiselect::Correlation> pairs(first.size());
  for (R_xlen_t k = 0; k < first.size(); ++k) pairs[k] = {first[k] - 1, second[k] - 1, value[k]};
  return pairs;
}

}  // namespace

// `x` is a dgCMatrix. Columns count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_correlations(const Rcpp::S4& x, double least, const Rcpp::List& job) {
  const cuiselect::Matrix matrix = cuiselect::read_matrix(x);
  std::vector<cuiselect::Correlation> pairs;
  cuiselect::run_job(job, [&](cuiselect::Tasks& tasks) { pairs = cuiselect::find_correlations(matrix, least, tasks); });
  Rcpp::IntegerVector first(pairs.size());
  Rcpp::IntegerVector second(pairs.size());
  Rcpp::NumericVector value(pairs.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    first[k] = pairs[k].first + 1;
    second[k] = pairs[k].second + 1;
    value[k] = pairs[k].value;
  }
  return Rcpp::List::create(Rcpp::Named("first") = first, Rcpp::Named("second") = second,
                            Rcpp::Named("correlation") = value);
}

// `chains` are states, and `problem` comes from slab_problem() in R. Gives each chain's new state and its draws.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_slab_sample(const Rcpp::List& chains, const Rcpp::List& problem, int sweeps, int thin,
                           const Rcpp::List& job) {
  const cuiselect::Matrix x = cuiselect::read_matrix(problem["x"]);
  const auto y = Rcpp::as<std::vector<int>>(problem["y"]);
  const auto weights = Rcpp::as<Doubles>(problem["weights"]);
  const auto shares = Rcpp::as<Doubles>(problem["shares"]);
  const double sparsity = problem["sparsity"];
  const std::vector<cuiselect::Correlation> pairs = read_pairs(problem["pairs"]);
  std::vector<slab::State> states(chains.size());
  for (std::size_t k = 0; k < states.size(); ++k) states[k] = read_state(chains[k]);

  std::vector<slab::Draws> draws(states.size());
  cuiselect::run_job(job, [&](cuiselect::Tasks& tasks) {
    const slab::Model model(slab::Design(x, y.data(), weights.data()), shares, sparsity, pairs);
    tasks.expect(states.size() * (sweeps / thin));
    tasks.run(states.size(), [&](std::size_t k) { draws[k] = slab::sample(model, states[k], sweeps, thin, tasks); });
  });
  Rcpp::List result(states.size());
  for (std::size_t k = 0; k < states.size(); ++k) {
    result[k] = Rcpp::List::create(Rcpp::Named("state") = write_state(states[k]), Rcpp::Named("p") = draws[k].starts,
                                   Rcpp::Named("i") = draws[k].terms, Rcpp::Named("x") = draws[k].values,
                                   Rcpp::Named("log_likelihood") = draws[k].log_likelihoods);
  }
  return result;
}

// See average_link().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_average_link(const Rcpp::S4& rows, const Rcpp::S4& models) {
  constexpr int kRowsPerCheck = 10000;
  const cuiselect::Matrix data = cuiselect::read_matrix(rows);
  const cuiselect::Matrix coefficients = cuiselect::read_matrix(models);
  Rcpp::NumericVector result(data.columns);
  Doubles links;
  for (int row = 0; row < data.columns; ++row) {
    if (row % kRowsPerCheck == 0) Rcpp::checkUserInterrupt();
    result[row] = slab::average_link(data, row, coefficients, links);
  }
  return result;
}
