// Pools rows in every context, and sums random entries, some of them left out, into a sparse matrix.
#include <doctest/doctest.h>

#include <array>
#include <numeric>
#include <random>

#include "core/mentions/counts.h"
#include "core/mentions/pool.h"
#include "helper.h"

namespace {

struct Entries {
  std::vector<std::array<int, 3>> values;
  int size() const { return static_cast<int>(values.size()); }
  int row(int k) const { return values[k][0]; }
  int column(int k) const { return values[k][1]; }
  int count(int k) const { return values[k][2]; }
};

}  // namespace

TEST_CASE("rows are pooled in every context") {
  using namespace cuiselect::mentions;
  std::vector<Context> contexts{Context()};
  for (const Flag flag : {Flag::kNegated, Flag::kOtherPerson, Flag::kHypothetical, Flag::kHistorical}) {
    std::vector<Context> wider;
    for (const Context context : contexts) {
      REQUIRE_MESSAGE(context[flag] == kUnknown, "a flag is unknown until it is set");
      for (const Answer answer : {kNo, kYes, kUnknown}) wider.push_back(context.with(flag, answer));
    }
    contexts = wider;
  }
  std::vector<Row> rows;
  for (auto context = contexts.rbegin(); context != contexts.rend(); ++context) rows.push_back({0, 0, 0, *context, 1});
  const Batch batch{rows.data(), rows.size(), {0}, {0}, {0}};
  cuiselect::Tasks tasks(2, cuiselect::testing::launch_threads);
  const std::vector<Row> pooled = pool_rows({batch, batch}, 2, {0}, tasks);
  REQUIRE_MESSAGE((pooled.size() == 82 && pooled.back().entry == kNoEntry),
                  "a row a context, and one for the empty document");
  for (std::size_t i = 0; i < contexts.size(); ++i) {
    REQUIRE_MESSAGE((pooled[i].context == contexts[i] && pooled[i].count == 2),
                    "rows are sorted by their flags, and added up");
  }
}

TEST_CASE("a count matrix holds every entry that is not left out") {
  std::mt19937 random(1);
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  for (const int side : {0, 1, 30}) {
    Entries entries;
    double total = 0;
    for (int k = 0; k < 2000; ++k) {
      entries.values.push_back({below(side + 1) - 1, below(side + 1) - 1, below(3)});
      if (entries.row(k) >= 0 && entries.column(k) >= 0) total += entries.count(k);
    }
    const cuiselect::CountMatrix<Entries> matrix(entries, side, side);
    std::vector<int> rows(matrix.column_starts().back());
    std::vector<double> sums(rows.size());
    matrix.fill(rows.data(), sums.data());
    REQUIRE_MESSAGE(std::accumulate(sums.begin(), sums.end(), 0.0) == total, "every entry is counted");
  }
}
