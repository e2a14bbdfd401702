// The sweep operator, a tile at a time. Nearly all its work is one product of tiles, which is compiled for each width
// of vector; Eigen chooses its own when the package is compiled, and so has only the narrowest.
#include "core/logit/invert.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/logit/eigen.h"
#include "core/numbers.h"
#include "core/processor.h"

namespace cuiselect::logit {
namespace {

constexpr Eigen::Index kSide = 32;      // Three tiles fit in the first-level cache.
constexpr int kFewestTilesToShare = 8;  // Along a side; empirical.

using Square = Eigen::Matrix<double, kSide, kSide, Eigen::DontAlign>;
using Corner = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::DontAlign, kSide, kSide>;

struct alignas(64) Tile {
  Tile() {}  // NOLINT(modernize-use-equals-default): a vector of them is not zeroed, which would be serial
  Square cells;
};

// c -= a b'. Every width sums in the same order.
template <Eigen::Index Lanes, int Height>
inline __attribute__((always_inline)) void subtract_product(const double* a, const double* b, double* c) {
  using Vector __attribute__((vector_size(Lanes * sizeof(double)))) = double;
  constexpr int kWidth = 4;
  for (int column = 0; column < kSide; column += kWidth) {
    for (int row = 0; row < kSide; row += Height * Lanes) {
      Vector sums[Height * kWidth] = {};
      for (int k = 0; k < kSide; ++k) {
#pragma GCC unroll 16
        for (int s = 0; s < Height * kWidth; ++s) {
          Vector part;
          std::memcpy(&part, a + k * kSide + row + s % Height * Lanes, sizeof part);
          sums[s] += part * b[k * kSide + column + s / Height];
        }
      }
#pragma GCC unroll 16
      for (int s = 0; s < Height * kWidth; ++s) {
        double* target = c + (column + s / Height) * kSide + row + s % Height * Lanes;
        Vector part;
        std::memcpy(&part, target, sizeof part);
        part -= sums[s];
        std::memcpy(target, &part, sizeof part);
      }
    }
  }
}

#ifdef CUISELECT_HAS_WIDE_KERNELS
__attribute__((target("avx2,fma"))) void subtract_avx2(const double* a, const double* b, double* c) {
  subtract_product<4, 2>(a, b, c);
}
__attribute__((target("avx512f"))) void subtract_avx512(const double* a, const double* b, double* c) {
  subtract_product<8, 4>(a, b, c);
}
#endif

void subtract(const Tile& a, const Tile& b, Tile& c) {
#ifdef CUISELECT_HAS_WIDE_KERNELS
  static const Vectors vectors = widest_vectors();
  if (vectors == Vectors::kAvx512) return subtract_avx512(a.cells.data(), b.cells.data(), c.cells.data());
  if (vectors == Vectors::kAvx2) return subtract_avx2(a.cells.data(), b.cells.data(), c.cells.data());
#endif
  subtract_product<2, 2>(a.cells.data(), b.cells.data(), c.cells.data());
}

// Replaces a block by the inverse of its Cholesky factor.
std::optional<double> invert_factor(Corner& block) {
  const Eigen::LLT<Corner> cholesky(block);
  if (cholesky.info() != Eigen::Success) return std::nullopt;
  block.setIdentity();
  cholesky.matrixL().solveInPlace(block);
  return cholesky.matrixLLT().diagonal().array().log().sum();
}

// A symmetric matrix's lower tiles, padded with zeros. Once every pivot is swept it holds minus the inverse.
class Sweeper {
 public:
  Sweeper(const Eigen::Map<Eigen::MatrixXd>& matrix, const Tasks& tasks)
      : size_(static_cast<int>(matrix.rows())),
        count_(static_cast<int>((size_ + kSide - 1) / kSide)),
        tiles_(count_ * (count_ + 1) / 2),
        panel_(count_),
        tasks_(tasks) {
    for_each_row([&](int i) {
      for (int j = 0; j <= i; ++j) {
        if (side(i) < kSide) at(i, j).cells.setZero();
        corner(i, j) = matrix.block(i * kSide, j * kSide, side(i), side(j));
      }
    });
  }

  int count() const { return count_; }

  std::optional<double> sweep(int pivot) {
    Corner inverse = corner(pivot, pivot);
    const std::optional<double> half_log = invert_factor(inverse);
    if (!half_log) return half_log;
    Tile root;
    Tile transposed;
    root.cells.setZero();
    root.cells.topLeftCorner(side(pivot), side(pivot)) = -inverse;
    transposed.cells = root.cells.transpose();
    for_each_row([&](int i) {
      if (i == pivot) return;
      // This tile is about to be overwritten.
      if (i < pivot) at(pivot, i).cells.transposeInPlace();
      panel_[i].cells.setZero();
      subtract(i < pivot ? at(pivot, i) : at(i, pivot), root, panel_[i]);
    });
    for_each_row([&](int i) {
      Tile& own = i < pivot ? at(pivot, i) : at(i, pivot);
      own.cells.setZero();
      if (i == pivot) return subtract(transposed, transposed, own);
      subtract(i < pivot ? transposed : panel_[i], i < pivot ? panel_[i] : transposed, own);
      for (int j = 0; j <= i; ++j) {
        if (j != pivot) subtract(panel_[i], panel_[j], at(i, j));
      }
    });
    return half_log;
  }

  void write_inverse(Eigen::Map<Eigen::MatrixXd>& matrix) {
    for_each_row([&](int i) {
      for (int j = 0; j <= i; ++j) matrix.block(i * kSide, j * kSide, side(i), side(j)) = -corner(i, j);
    });
  }

 private:
  Eigen::Index side(int i) const { return std::min(kSide, size_ - i * kSide); }
  Tile& at(int i, int j) { return tiles_[i * (i + 1) / 2 + j]; }
  Eigen::Block<Square> corner(int i, int j) { return at(i, j).cells.topLeftCorner(side(i), side(j)); }

  // The longest first.
  template <typename Work>
  void for_each_row(const Work& work) {
    if (count_ >= kFewestTilesToShare) {
      return tasks_.run(count_, [&](std::size_t k) { work(count_ - 1 - static_cast<int>(k)); });
    }
    for (int i = 0; i < count_; ++i) work(i);
  }

  int size_;
  int count_;
  std::vector<Tile> tiles_;
  std::vector<Tile> panel_;
  const Tasks& tasks_;
};

}  // namespace

std::optional<double> invert(double* lower, int size, const Tasks& tasks) {
  Eigen::Map<Eigen::MatrixXd> matrix(lower, size, size);
  Sweeper sweeper(matrix, tasks);
  double sum = 0;
  for (int pivot = 0; pivot < sweeper.count(); ++pivot) {
    const std::optional<double> half_log = sweeper.sweep(pivot);
    if (!half_log) return std::nullopt;
    sum += *half_log;
  }
  sweeper.write_inverse(matrix);
  return sum;
}

}  // namespace cuiselect::logit
