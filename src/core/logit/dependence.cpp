#include <cmath>
#include <numeric>
#include <utility>

#include "core/logit/existence.h"

namespace cuiselect::logit {
namespace {

// A column is dependent if earlier ones leave less than this share of its sum of squares.
constexpr double kUnexplainedShare = 1e-9;
// It is not said to depend on a column with less weight than this.
constexpr double kNegligibleWeight = 1e-6;

using Triangle = std::vector<std::vector<double>>;

// Solves factor' w = projection for the weights of the independent columns, and names those that matter.
std::vector<int> columns_involved(const Design& design, int column, const std::vector<int>& independent,
                                  const Triangle& factor, std::vector<double> projection) {
  std::vector<double> null_vector(design.cols, 0);
  null_vector[column] = -1;
  for (std::size_t a = independent.size(); a-- > 0;) {
    const double weight = projection[a] / factor[a][a];
    for (std::size_t b = 0; b < a; ++b) projection[b] -= weight * factor[a][b];
    null_vector[independent[a]] = weight;
  }
  null_vector = design.to_original(std::move(null_vector));
  std::vector<int> involved;
  for (const int j : independent) {
    if (std::abs(null_vector[j]) * design.scale[j] > kNegligibleWeight) involved.push_back(j);
  }
  return involved;
}

}  // namespace

// Cholesky's factorisation of X'X in column order, passing over the columns that add nothing.
std::vector<Dependence> find_dependences(const Design& design, const Tasks& tasks) {
  const std::size_t cols = design.cols;
  std::vector<double> gram(cols * cols, 0);
  design.sum_outer_products(std::vector<double>(design.rows, 1).data(), gram.data(), tasks);

  std::vector<Dependence> dependences;
  std::vector<int> independent;
  Triangle factor;
  for (int j = 0; j < design.cols; ++j) {
    tasks.checkpoint();
    std::vector<double> projection;
    for (std::size_t a = 0; a < independent.size(); ++a) {
      const double known = std::inner_product(projection.begin(), projection.end(), factor[a].begin(), 0.0);
      projection.push_back((gram[independent[a] * cols + j] - known) / factor[a][a]);
    }
    const double total = gram[j * cols + j];
    const double unexplained =
        total - std::inner_product(projection.begin(), projection.end(), projection.begin(), 0.0);
    if (unexplained > kUnexplainedShare * total && static_cast<int>(independent.size()) < design.rows) {
      projection.push_back(std::sqrt(unexplained));
      factor.push_back(std::move(projection));
      independent.push_back(j);
    } else {
      dependences.push_back({j, columns_involved(design, j, independent, factor, std::move(projection))});
    }
  }
  return dependences;
}

}  // namespace cuiselect::logit
