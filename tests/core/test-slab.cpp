// Sampling on several threads, from weighted rows with a separating column, opposite columns and extreme values.
#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "core/slab/chain.h"
#include "helper.h"

using namespace cuiselect;
using namespace cuiselect::testing;

TEST_CASE("the sampler's draws are finite, and the same on any threads") {
  constexpr int kRows = 301;
  constexpr int kColumns = 40;
  std::mt19937 random(1);
  std::vector<int> y(kRows);
  std::vector<double> weights(kRows);
  for (int i = 0; i < kRows; ++i) {
    y[i] = random() % 3 == 0;
    weights[i] = 1.0 / (1 + random() % 3);
  }
  std::vector<int> starts{0};
  std::vector<int> rows;
  std::vector<double> values;
  for (int j = 0; j < kColumns; ++j) {
    for (int i = 0; i < kRows; ++i) {
      double value = random() % (2 + j) == 0;
      if (j < 2) value = y[i] == j;
      if (j == 2) value *= std::pow(10, random() % 100);
      if (j == kColumns - 1) value = 2000 + random() % 20;
      if (value == 0) continue;
      rows.push_back(i);
      values.push_back(value);
    }
    starts.push_back(static_cast<int>(rows.size()));
  }
  Tasks shared(4, launch_threads);
  const auto pairs = find_correlations({kRows, kColumns - 1, values.data(), starts.data(), rows.data()}, 0.5, shared);
  REQUIRE_MESSAGE((!pairs.empty() && pairs[0].value < -0.999), "opposite columns are neighbours");
  const slab::Design design({kRows, kColumns, values.data(), starts.data(), rows.data()}, y.data(), weights.data());
  const slab::Model model(design, std::vector<double>(kColumns - 1, 1), 4, pairs);

  const auto run = [&](Tasks& tasks) {
    std::vector<std::vector<double>> draws(4);
    tasks.run(draws.size(), [&](std::size_t chain) {
      slab::State state;
      state.random = chain << 40U;
      slab::sample(model, state, 100, 2, tasks);
      draws[chain] = slab::sample(model, state, 500, 2, tasks).values;
    });
    return draws;
  };
  Tasks alone;
  const auto expected = run(alone);
  REQUIRE_MESSAGE(run(shared) == expected, "threads do not change the draws");
  REQUIRE(expected[0].size() >= 2 * 250);  // the intercept and a separating column, in each draw
  for (const double value : expected[0]) REQUIRE_MESSAGE(std::isfinite(value), "draws are finite");
}
