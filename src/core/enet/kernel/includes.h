// Everything that the kernel takes from outside itself. Including it before the kernel's instruction set is chosen
// keeps AVX2 out of inline functions that the rest of the library shares.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <random>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/enet/design.h"
#include "core/enet/solver.h"
#include "core/enet/warm_start.h"
