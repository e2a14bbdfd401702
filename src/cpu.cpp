#include <Rcpp.h>

// [[Rcpp::export(rng = false)]]
bool cpp_has_avx2() {
#if defined(__x86_64__) && !defined(_WIN32)
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}
