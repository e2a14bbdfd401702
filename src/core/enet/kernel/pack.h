// N numbers that are computed on together, in as many of the processor's vectors as they need.
// The kernel is compiled once for each instruction set, in a namespace of its own.
#pragma once

#include "core/enet/kernel/includes.h"

#ifndef CUISELECT_KERNEL
#define CUISELECT_KERNEL portable_kernel
#define CUISELECT_VECTOR_BYTES 16
#endif

#define CUISELECT_INLINE inline __attribute__((always_inline))
#define CUISELECT_HOT __attribute__((flatten))
#define CUISELECT_UNROLL _Pragma("GCC unroll 16")

namespace cuiselect::enet::CUISELECT_KERNEL {

template <typename T, int Count>
struct Native {
  using Vector __attribute__((vector_size(Count * sizeof(T)))) = T;
  using Unaligned __attribute__((vector_size(Count * sizeof(T)), aligned(sizeof(T)))) = T;
};
template <typename T>
struct Native<T, 1> {
  using Vector = T;
  using Unaligned = T;
};

template <typename T, int N>
struct alignas(N * sizeof(T)) Pack {
  static constexpr int kWidth = N == 1 ? 1 : CUISELECT_VECTOR_BYTES / sizeof(T);
  static constexpr int kParts = N / kWidth;
  using Vector = typename Native<T, kWidth>::Vector;
  using Unaligned = typename Native<T, kWidth>::Unaligned;
  using Scalar = T;

  Vector part[kParts];

  // GCC's own copies move 16 bytes at a time, which stalls the wider loads that follow them.
  Pack() = default;
  Pack(const Pack& other) { load(other.part); }
  Pack& operator=(const Pack& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    load(other.part);
    return *this;
  }

  // The memory need only be aligned as a T is.
  CUISELECT_INLINE void load(const void* from) {
    CUISELECT_UNROLL for (int k = 0; k < kParts; ++k) part[k] = static_cast<const Unaligned*>(from)[k];
  }
  CUISELECT_INLINE void store(void* to) const {
    CUISELECT_UNROLL for (int k = 0; k < kParts; ++k) static_cast<Unaligned*>(to)[k] = part[k];
  }

  CUISELECT_INLINE static Pack of(T value) {
    Pack pack;
    CUISELECT_UNROLL for (int k = 0; k < kParts; ++k) pack.part[k] = value - Vector{};
    return pack;
  }
  CUISELECT_INLINE T operator[](std::size_t lane) const {
    T value;
    std::memcpy(&value, reinterpret_cast<const char*>(part) + lane * sizeof(T), sizeof(T));
    return value;
  }
  CUISELECT_INLINE void set(std::size_t lane, double value) {
    const T narrowed = static_cast<T>(value);
    std::memcpy(reinterpret_cast<char*>(part) + lane * sizeof(T), &narrowed, sizeof(T));
  }
};

// Defines a function of two packs, or of a pack and a number, from its expression in vectors `a` and `b`.
#define CUISELECT_BINARY(name, expression)                                                      \
  template <typename T, int N>                                                                  \
  CUISELECT_INLINE Pack<T, N> name(const Pack<T, N>& left, const Pack<T, N>& right) {           \
    Pack<T, N> result;                                                                          \
    CUISELECT_UNROLL for (int k = 0; k < Pack<T, N>::kParts; ++k) {                             \
      const auto a = left.part[k];                                                              \
      const auto b = right.part[k];                                                             \
      result.part[k] = (expression);                                                            \
    }                                                                                           \
    return result;                                                                              \
  }                                                                                             \
  template <typename T, int N>                                                                  \
  CUISELECT_INLINE Pack<T, N> name(const Pack<T, N>& left, typename Pack<T, N>::Scalar right) { \
    return name(left, Pack<T, N>::of(right));                                                   \
  }

CUISELECT_BINARY(operator+, a + b)
CUISELECT_BINARY(operator-, a - b)
CUISELECT_BINARY(operator*, (a * b))
CUISELECT_BINARY(operator/, a / b)
CUISELECT_BINARY(min, a < b ? a : b)
CUISELECT_BINARY(max, b < a ? a : b)
#undef CUISELECT_BINARY

template <typename T, int N>
CUISELECT_INLINE Pack<T, N> operator-(const Pack<T, N>& x) {
  Pack<T, N> result;
  CUISELECT_UNROLL for (int k = 0; k < Pack<T, N>::kParts; ++k) result.part[k] = -x.part[k];
  return result;
}

template <typename T, int N>
CUISELECT_INLINE Pack<T, N> abs(const Pack<T, N>& x) {
  return max(x, -x);
}

template <typename T, int N>
CUISELECT_INLINE Pack<T, N> clamp(const Pack<T, N>& x, const Pack<T, N>& size) {
  return min(max(x, -size), size);
}

template <typename T, int N>
CUISELECT_INLINE Pack<T, N> if_positive(const Pack<T, N>& test, const Pack<T, N>& yes, const Pack<T, N>& no = {}) {
  Pack<T, N> result;
  CUISELECT_UNROLL for (int k = 0; k < Pack<T, N>::kParts; ++k) {
    result.part[k] = test.part[k] > 0 ? yes.part[k] : no.part[k];
  }
  return result;
}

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

template <typename T, int Count>
CUISELECT_INLINE T largest_in(const typename Native<T, Count>::Vector& x) {
  if constexpr (Count == 1) {
    return x;
  } else if constexpr (Count * sizeof(T) > 16) {
    typename Native<T, Count / 2>::Vector half[2];
    std::memcpy(half, &x, sizeof(x));
    return largest_in<T, Count / 2>(half[1] < half[0] ? half[0] : half[1]);
  } else {
    T most = x[0];
    CUISELECT_UNROLL for (int k = 1; k < Count; ++k) most = most < x[k] ? x[k] : most;
    return most;
  }
}

template <typename T, int N>
CUISELECT_INLINE T largest(const Pack<T, N>& x) {
  auto most = x.part[0];
  CUISELECT_UNROLL for (int k = 1; k < Pack<T, N>::kParts; ++k) most = most < x.part[k] ? x.part[k] : most;
  return largest_in<T, Pack<T, N>::kWidth>(most);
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
