// The metrics, with tied scores and resamples that lose a class.
#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "core/metrics/metrics.h"
#include "helper.h"

using namespace cuiselect;
using namespace cuiselect::testing;

TEST_CASE("the metrics of four rows are those counted by hand") {
  const metrics::Predictions predictions{{0, 1, 0, 1}, {0.2, 0.6, 0.6, 0.9}, {-1.39, 0.41, 0.41, 2.2},
                                         {0, 1, 2, 3}, {1, 1, 1, 1},         0.5};
  Tasks tasks;
  const metrics::Metrics found = metrics::bootstrap(predictions, 0, 1, tasks).at(0);
  CHECK(found.precision == doctest::Approx(2.0 / 3));
  CHECK(found.specificity == doctest::Approx(0.5));
  CHECK(found.auc_roc == doctest::Approx(3.5 / 4));
  CHECK(found.brier == doctest::Approx((0.04 + 0.16 + 0.36 + 0.01) / 4));
}

TEST_CASE("threads do not change the bootstrap") {
  std::mt19937 random(1);
  for (const int rows : {3, 300}) {
    metrics::Predictions predictions{{}, {}, {}, {}, {}, 0.5};
    for (int i = 0; i < rows; ++i) {
      const double log_odds = static_cast<double>(random() % 5) - 2 + i % 2;
      predictions.y.push_back(i % 2);
      predictions.score.push_back(1 / (1 + std::exp(-log_odds)));
      predictions.log_odds.push_back(log_odds);
      predictions.group.push_back(i / 2);
      predictions.weight.push_back(0.5 * (1 + i % 3));
    }
    Tasks alone;
    Tasks shared(4, launch_threads);
    const std::vector<metrics::Metrics> expected = metrics::bootstrap(predictions, 200, 1, alone);
    const std::vector<metrics::Metrics> found = metrics::bootstrap(predictions, 200, 1, shared);
    REQUIRE_MESSAGE((expected.size() == 201 && found.size() == 201), "there is a result for each resample");
    const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const metrics::NamedMetric& metric : metrics::kNamedMetrics) {
        REQUIRE_MESSAGE(same(found[i].*metric.field, expected[i].*metric.field), "threads change nothing");
      }
    }
  }
}
