// The widest vectors that this processor has. Kernels are compiled once for each width.
#pragma once

#include <cstdint>

#if defined(__x86_64__) && (!defined(_WIN32) || defined(__clang__))
#define CUISELECT_HAS_WIDE_KERNELS
#elif defined(__x86_64__) && __GNUC__ >= 10
#define CUISELECT_HAS_WIDE_KERNELS
// GCC on Windows misaligns AVX values on the stack (its bug 54412). Only these moves mind, so the assembler is given
// their unaligned twins. tools/platforms.sh checks that none is left.
#define CUISELECT_RENAME(from, to) ".macro " #from " operands:vararg\n" #to " \\operands\n.endm\n"
asm(CUISELECT_RENAME(vmovaps, vmovups) CUISELECT_RENAME(vmovapd, vmovupd) CUISELECT_RENAME(vmovdqa, vmovdqu)
        CUISELECT_RENAME(vmovdqa32, vmovdqu32) CUISELECT_RENAME(vmovdqa64, vmovdqu64));
#undef CUISELECT_RENAME
#endif

namespace cuiselect {

enum class Vectors : std::uint8_t { kPortable, kAvx2, kAvx512 };

inline Vectors widest_vectors() {
#ifdef CUISELECT_HAS_WIDE_KERNELS
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool has_512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return has_512 ? Vectors::kAvx512 : Vectors::kAvx2;
  }
#endif
  return Vectors::kPortable;
}

}  // namespace cuiselect
