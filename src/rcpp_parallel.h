// RcppParallel 5.1.6 uses std::iterator, which C++17 deprecates. As a system header, its warnings are not ours.
#pragma once
#pragma GCC system_header

#include <RcppParallel.h>
