// Solves several fits of one design at once, one in each SIMD lane, each at a lambda of its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/enet/design.h"
#include "core/processor.h"
#include "core/tasks.h"

namespace cuiselect::enet {

enum class Kernel : std::uint8_t { kOneDouble, kDoubleLanes, kFloatLanes };

constexpr int kFloatLanes = 16;
constexpr int kDoubleLanes = 8;

// The lambda at which every penalised coefficient is zero.
constexpr double kInfiniteLambda = kInfinity;
// The threshold of a lane whose answer is not wanted.
constexpr double kIdle = kInfinity;

struct Target {
  double lambda = kInfiniteLambda;
  double thresh = kIdle;  // as in glmnet: a bound on curvature x step^2, relative to the null deviance
};

inline bool is_wanted(const Target& target) { return target.thresh != kIdle; }

// A rough solution is not checked for columns that enter late. It is kept as a starting point for all later ones.
// A firm one is an exact one again, at a threshold that settles close calls.
enum class Effort : std::uint8_t { kRough, kExact, kFirm };

// Of the user's threshold. Floats can meet no smaller one than kFirmestThresh.
constexpr double kFirmShare = 1e-3;
constexpr double kFirmestThresh = 1e-11;

inline double firm_thresh(double thresh) { return std::min(thresh, std::max(kFirmShare * thresh, kFirmestThresh)); }

struct Coefficient {
  int column;  // in x
  double value;
};

struct Model {
  double intercept = 0;
  std::vector<Coefficient> coefficients;  // the non-zero ones, in no order
};

// A new solver holds each fit's null model. Vectors have an element for each fit.
class Solver {
 public:
  virtual ~Solver() = default;

  // Starts from earlier solutions at nearby lambdas.
  virtual void solve(const std::vector<Target>& targets, Effort effort) = 0;

  // False if `maxit` sweeps ran out before this fit met its last target.
  virtual bool converged(std::size_t fit) const = 0;
  virtual std::size_t sweeps() const = 0;
  virtual double lambda_max(std::size_t fit) const = 0;
  virtual double null_deviance(std::size_t fit) const = 0;
  virtual std::vector<double> deviance_ratios() const = 0;
  virtual Model model(std::size_t fit) const = 0;
  // The linear predictor of the fit's held-out rows.
  virtual std::vector<double> held_out_link(std::size_t fit) const = 0;

  std::shared_ptr<const void> inputs;  // whatever was made for this solver alone, and must last as long
};

// Borrowed for the solver's lifetime.
struct Batch {
  // Spare lanes repeat the last fit.
  std::size_t fit_in(std::size_t lane) const { return std::min(lane, size - 1); }

  const Design& design;
  const PathOptions& options;
  const Fit* fits;
  std::size_t size;  // at most lanes_of(kernel)
  const Tasks& tasks;
};

// Floats where they can meet the threshold.
Kernel kernel_for_many(const Problem& problem, const PathOptions& options);
inline bool needs_floats(const Problem& problem, const PathOptions& options) {
  return kernel_for_many(problem, options) == Kernel::kFloatLanes;
}
std::size_t lanes_of(Kernel kernel);
std::unique_ptr<Solver> make_solver(Kernel kernel, const Batch& batch);

// Many fits, cut into consecutive batches.
struct Batches {
  const Design& design;
  const PathOptions& options;
  const std::vector<Fit>& fits;
  const Tasks& tasks;

  // Lanes share their columns' penalty factors.
  Kernel kernel() const {
    return fits[0].penalty.empty() ? kernel_for_many(design.problem, options) : Kernel::kOneDouble;
  }
  std::size_t lanes() const { return lanes_of(kernel()); }
  std::size_t count() const { return (fits.size() + lanes() - 1) / lanes(); }
  Batch operator[](std::size_t index) const {
    const std::size_t first = index * lanes();
    return {design, options, &fits[first], std::min(lanes(), fits.size() - first), tasks};
  }
};

#ifdef CUISELECT_HAS_WIDE_KERNELS
std::unique_ptr<Solver> make_avx2_solver(Kernel kernel, const Batch& batch);
std::unique_ptr<Solver> make_avx512_solver(Kernel kernel, const Batch& batch);
#endif

}  // namespace cuiselect::enet
