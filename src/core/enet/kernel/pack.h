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

}  // namespace cuiselect::enet::CUISELECT_KERNEL
