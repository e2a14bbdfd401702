// As a system header, Eigen's warnings are not ours. Its debug data is large, so few files include this.
#pragma once
#pragma GCC system_header

#include <Eigen/Cholesky>
#include <Eigen/Core>
