// The problem's matrix in the form that the solver reads. It is built once and shared by every fit and thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/enet/problem.h"
#include "core/tasks.h"

namespace cuiselect::enet {

// Row arrays are padded to a multiple of this, so that vector loops have no remainder.
constexpr int kRowPadding = 8;

enum class Storage : std::uint8_t { kOnes, kValues, kDense };

// z = (x - centre) / unit, for one column of x or several that have the same z. Their coefficients on z are equal, so
// they are solved as one, with the ridge penalty divided by their number.
struct alignas(64) Column {
  std::size_t first_index = 0;
  std::size_t first_value = 0;
  int size = 0;
  Storage storage = Storage::kOnes;
  bool bounded = false;
  int copies = 1;
  int first_source = 0;
  double share = 1;  // 1 / copies
  double penalty = 1;
  double lower = 0;  // limits on the coefficient of z
  double upper = 0;
};

struct Source {
  int column = 0;  // in x
  double centre = 0;
  double unit = 1;
};

struct Design {
  Design(const Problem& problem, bool with_floats, const Tasks& tasks);

  template <typename T>
  const T* values() const;

  const Problem& problem;
  int rows;
  int padded_rows;
  std::vector<Column> columns;  // by falling size, so that loop exits predict; constant and excluded ones left out
  std::vector<Source> sources;
  std::vector<int> column_of_source;  // for each column of x; -1 if left out
  std::vector<std::uint32_t> indices;
  std::vector<double> double_values;
  std::vector<float> float_values;
};

template <>
inline const double* Design::values<double>() const {
  return double_values.data();
}
template <>
inline const float* Design::values<float>() const {
  return float_values.data();
}

}  // namespace cuiselect::enet
