// What all numerical code relies on: NaN, infinities, and sums that are rounded as they are written.
#pragma once

#include <limits>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error \
    "Fast math would make cuiselect's results wrong. Remove -Ofast, -ffast-math, -ffinite-math-only, \
-funsafe-math-optimizations and -fassociative-math from ~/.R/Makevars, and install again."
#endif

#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ == 2
#error "x87 arithmetic would make cuiselect's results wrong. Add -msse2 -mfpmath=sse to CXX17FLAGS in ~/.R/Makevars."
#endif

// Clang has no macro that tells of -fassociative-math, but can be told to ignore it.
#if defined(__clang__) && __clang_major__ >= 13
#pragma clang fp reassociate(off)
#endif

namespace cuiselect {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

}  // namespace cuiselect
