// The generated RcppExports.cpp includes <RcppEigen.h>, and finds this one first. No Eigen type crosses into R, so it
// is spared Eigen's warnings and compile time.
#pragma once
