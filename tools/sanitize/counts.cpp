// Sums random entries, some of them left out, into a sparse matrix.
#include "core/counts/counts.h"

#include <array>
#include <random>

#include "driver.h"

namespace {

struct Entries {
  std::vector<std::array<int, 3>> values;
  int size() const { return static_cast<int>(values.size()); }
  int row(int k) const { return values[k][0]; }
  int column(int k) const { return values[k][1]; }
  int count(int k) const { return values[k][2]; }
};

}  // namespace

int main() {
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
    cuiselect::driver::require(std::accumulate(sums.begin(), sums.end(), 0.0) == total, "every entry is counted");
  }
}
