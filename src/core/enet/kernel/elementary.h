// The square root, exponential and logarithm of a pack.
#pragma once

#include "core/enet/kernel/pack.h"

namespace cuiselect::enet::CUISELECT_KERNEL {

// For x >= 0. Compilers do not vectorise std::sqrt, which must set errno; Newton's iteration from the bits does.
template <typename T, int N>
CUISELECT_INLINE Pack<T, N> sqrt(const Pack<T, N>& x) {
  using P = Pack<T, N>;
  if constexpr (std::is_same_v<T, float>) {
    using Bits = typename Native<std::uint32_t, P::kWidth>::Vector;
    constexpr std::uint32_t kHalfBias = 0x1FBD1DF5;
    constexpr int kSteps = 3;  // each doubles the correct digits
    P root;
    CUISELECT_UNROLL for (int k = 0; k < P::kParts; ++k) {
      root.part[k] = reinterpret_cast<typename P::Vector>((reinterpret_cast<Bits>(x.part[k]) >> 1) + kHalfBias);
    }
    CUISELECT_UNROLL for (int k = 0; k < kSteps; ++k) root = (root + x / root) * 0.5F;
    return root;
  } else {
    P root;
    for (int lane = 0; lane < N; ++lane) root.set(lane, std::sqrt(x[lane]));
    return root;
  }
}

CUISELECT_INLINE constexpr double inverse_factorial(int k) {
  double product = 1;
  CUISELECT_UNROLL for (int factor = 2; factor <= k; ++factor) product *= factor;
  return 1 / product;
}

// e^-x for x >= 0, to within rounding: 2^whole by its bits, times a Taylor series for the rest.
template <typename T, int N>
CUISELECT_INLINE Pack<T, N> exp_of_minus(const Pack<T, N>& x) {
  using P = Pack<T, N>;
  constexpr bool kFloat = std::is_same_v<T, float>;
  using Bits = typename Native<std::conditional_t<kFloat, std::uint32_t, std::uint64_t>, P::kWidth>::Vector;
  constexpr int kMantissa = std::numeric_limits<T>::digits - 1;
  constexpr int kTerms = kFloat ? 6 : 12;
  // Adding it rounds to a whole number, and leaves that number's biased exponent in the low bits.
  constexpr T kRounder = 1.5 * static_cast<double>(1ULL << kMantissa) + std::numeric_limits<T>::max_exponent - 1;
  constexpr double kLog2 = 0.6931471805599453;
  // The least result must be below any threshold, or a column that separates would never settle; but its square must
  // stay a normal number.
  constexpr T kLargest = kFloat ? 30 : 80;

  const P limited = min(x, kLargest);
  const P rounded = limited * static_cast<T>(-1 / kLog2) + kRounder;
  const P rest = (rounded - kRounder) * static_cast<T>(-kLog2) - limited;
  // Two terms at a time halves the chain of dependent operations.
  const P square = rest * rest;
  P series = P::of(inverse_factorial(kTerms));
  CUISELECT_UNROLL for (int k = kTerms - 2; k >= 0; k -= 2) {
    series = series * square + (rest * inverse_factorial(k + 1) + inverse_factorial(k));
  }
  P power;
  CUISELECT_UNROLL for (int k = 0; k < P::kParts; ++k) {
    power.part[k] = reinterpret_cast<typename P::Vector>(reinterpret_cast<Bits>(rounded.part[k]) << kMantissa);
  }
  return series * power;
}

// log(1 + x) for 0 <= x <= 1, as 2 atanh(x / (2 + x)).
template <typename T, int N>
CUISELECT_INLINE Pack<T, N> log_of_one_plus(const Pack<T, N>& x) {
  constexpr int kTerms = std::is_same_v<T, float> ? 7 : 15;
  const Pack<T, N> ratio = x / (x + 2);
  const Pack<T, N> square = ratio * ratio;
  Pack<T, N> series{};
  CUISELECT_UNROLL for (int k = kTerms - 1; k >= 0; --k) series = series * square + static_cast<T>(2.0 / (2 * k + 1));
  return series * ratio;
}

}  // namespace cuiselect::enet::CUISELECT_KERNEL
