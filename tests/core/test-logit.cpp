// Logistic regressions: ordinary, separated and with a repeated column.
#include <doctest/doctest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "core/logit/existence.h"
#include "core/logit/fit.h"
#include "helper.h"

using namespace cuiselect;
using namespace cuiselect::testing;

namespace {

constexpr int kRows = 200;
constexpr double kCutoff = 3.841459;

struct Sparse {
  std::vector<int> start{0};
  std::vector<int> row;
  std::vector<double> value;

  void add_column(const std::function<double(int)>& value_of) {
    for (int i = 0; i < kRows; ++i) {
      const double x = value_of(i);
      if (x == 0) continue;
      row.push_back(i);
      value.push_back(x);
    }
    start.push_back(static_cast<int>(row.size()));
  }

  logit::Design design() const {
    return logit::Design({kRows, static_cast<int>(start.size()) - 1, value.data(), start.data(), row.data()});
  }
};

void fit_and_profile(const logit::Problem& problem) {
  Tasks alone;
  Tasks shared(4, launch_threads);
  const logit::Fit fit = logit::fit(problem, alone);
  REQUIRE_MESSAGE(fit.converged, "the fit converges");
  std::vector<int> terms(fit.coefficients.size());
  std::iota(terms.begin(), terms.end(), 0);
  const std::vector<double> cutoffs(terms.size(), kCutoff);
  const std::vector<logit::Profile> expected = logit::profile(problem, fit.coefficients, terms, cutoffs, alone);
  const std::vector<logit::Profile> found = logit::profile(problem, fit.coefficients, terms, cutoffs, shared);
  for (const int term : terms) {
    REQUIRE_MESSAGE((found[term].lower < fit.coefficients[term] && fit.coefficients[term] < found[term].upper),
                    "an interval holds its estimate");
    REQUIRE_MESSAGE((found[term].lower == expected[term].lower && found[term].upper == expected[term].upper),
                    "threads change nothing");
  }
  shared.cancel();
  CHECK_THROWS_AS(logit::profile(problem, fit.coefficients, terms, cutoffs, shared), Cancelled);
}

}  // namespace

TEST_CASE("a two-by-two table has its odds ratio, with a half added to each cell by Firth's penalty") {
  // 30 of 50 exposed rows are cases, and 50 of 150 others.
  std::vector<int> y(kRows);
  for (int i = 0; i < kRows; ++i) y[i] = i < 30 || i >= 150;
  Sparse x;
  x.add_column([](int i) { return i < 50; });
  const logit::Design design = x.design();
  const Tasks tasks;
  const logit::Fit plain = logit::fit({design, y.data(), false}, tasks);
  CHECK(std::exp(plain.coefficients[1]) == doctest::Approx(30.0 / 20 / (50.0 / 100)));
  CHECK(plain.covariance[3] == doctest::Approx(1.0 / 30 + 1.0 / 20 + 1.0 / 50 + 1.0 / 100));
  const logit::Fit firth = logit::fit({design, y.data(), true}, tasks);
  CHECK(std::exp(firth.coefficients[1]) == doctest::Approx(30.5 / 20.5 / (50.5 / 100.5)));
}

TEST_CASE("fits and profiles are the same on any threads, and separation and dependence are found") {
  std::mt19937 random(1);
  std::vector<int> y(kRows);
  for (int& outcome : y) outcome = static_cast<int>(random() % 2);
  Sparse x;
  for (int j = 0; j < 8; ++j) x.add_column([&](int i) { return random() % 10 < 2U + y[i]; });
  x.add_column([&](int) { return 18 + random() % 70; });

  const Tasks tasks;
  const logit::Design ordinary = x.design();
  REQUIRE_MESSAGE(logit::find_dependences(ordinary, tasks).empty(), "independent columns are kept");
  REQUIRE_MESSAGE(logit::find_separated_rows(ordinary, y.data(), tasks).empty(),
                  "overlapping classes are not separated");
  fit_and_profile({ordinary, y.data(), false});

  const auto cases_only = [&](int i) { return i < 20 && y[i] == 1; };
  x.add_column(cases_only);
  const logit::Design separated = x.design();
  REQUIRE_MESSAGE(!logit::find_separated_rows(separated, y.data(), tasks).empty(), "separation is found");
  fit_and_profile({separated, y.data(), true});
  std::vector<double> weights(kRows);
  for (double& weight : weights) weight = 0.25 * static_cast<double>(1 + random() % 8);
  fit_and_profile({separated, y.data(), true, weights.data()});

  x.add_column(cases_only);
  REQUIRE_MESSAGE(logit::find_dependences(x.design(), tasks).size() == 1, "a repeated column is found");
}
