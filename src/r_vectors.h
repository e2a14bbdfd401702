// Large vectors for R.
#pragma once

#include <Rcpp.h>

#include <algorithm>
#include <cstddef>

namespace cuiselect {

// Not cleared. If R cannot allocate it, our destructors still run.
template <int Type>
Rcpp::Vector<Type> allocate(std::size_t size) {
  return Rcpp::Vector<Type>(Rcpp::unwindProtect([&] { return Rf_allocVector(Type, static_cast<R_xlen_t>(size)); }));
}

// What `value` gives for each of `rows`.
template <int Type, typename Rows, typename Value>
Rcpp::Vector<Type> column_of(const Rows& rows, Value value) {
  Rcpp::Vector<Type> result = allocate<Type>(rows.size());
  std::transform(rows.begin(), rows.end(), result.begin(), value);
  return result;
}

}  // namespace cuiselect
