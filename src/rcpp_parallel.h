// RcppParallel 5.1.6 uses std::iterator, which C++17 deprecates. As a system header, its warnings are not ours.
#pragma once
#pragma GCC system_header

// Its plain threads serve every platform, and need no linking. conda-forge's builds of its TBB, up to 5.1.9 at least,
// crash when called from short-lived threads, as a job's is.
#define RCPP_PARALLEL_USE_TBB 0
#include <RcppParallel.h>
