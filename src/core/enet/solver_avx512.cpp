// The kernel again, for processors with AVX-512. make_solver() chooses at run time.
#include "core/enet/kernel/includes.h"

#ifdef CUISELECT_HAS_WIDE_KERNELS

// Without avx512bw, GCC 8 writes moves that do not exist.
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma,avx512f,avx512bw,avx512dq,avx512vl"))), \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma,avx512f,avx512bw,avx512dq,avx512vl")
#endif

#define CUISELECT_KERNEL avx512_kernel
#define CUISELECT_VECTOR_BYTES 64
#include "core/enet/kernel/lane_solver.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

namespace cuiselect::enet {

std::unique_ptr<Solver> make_avx512_solver(Kernel kernel, const Batch& batch) {
  return avx512_kernel::make_lane_solver(kernel, batch);
}

}  // namespace cuiselect::enet

#endif
