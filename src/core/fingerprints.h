// Tells rows apart by what they hold.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "core/matrix.h"
#include "core/random.h"

namespace cuiselect {

struct Fingerprint {
  std::uint64_t sum = 0;
  int cells = 0;
  double bits = 0;  // How unlikely these cells would be if columns were independent.

  // 52 bits, which a double holds exactly. Saved fits keep it, so its definition must never change.
  double hash() const { return static_cast<double>(random_bits(sum) >> 12U); }
};

inline std::uint64_t hash_name(std::string_view name) {
  std::uint64_t hash = name.size();
  for (const char byte : name) hash = random_bits(hash + static_cast<unsigned char>(byte));
  return hash;
}

// Adds a column's non-zero cells to `rows`. The order of columns does not matter. Without `by_value`, each counts as 1.
inline void add_column(const Matrix& x, int column, std::string_view name, bool by_value,
                       std::vector<Fingerprint>& rows) {
  const std::size_t first = x.starts ? x.starts[column] : static_cast<std::size_t>(column) * x.rows;
  const std::size_t end = x.starts ? x.starts[column + 1] : first + x.rows;
  double filled = 0;
  double repeated = 1;
  double previous = 0;
  for (std::size_t k = first; k < end; ++k) {
    if (x.values[k] == 0) continue;
    ++filled;
    repeated += x.values[k] == previous;
    previous = x.values[k];
  }
  if (filled == 0) return;
  // How often a cell equals the one before estimates the chance that two rows share a value.
  const double bits = std::log2(x.rows / (by_value ? repeated : filled));
  const std::uint64_t salt = hash_name(name);
  for (std::size_t k = first; k < end; ++k) {
    if (x.values[k] == 0) continue;
    const double value = by_value ? x.values[k] : 1;
    std::uint64_t word = 0;
    std::memcpy(&word, &value, sizeof word);
    Fingerprint& row = rows[x.starts ? x.row_indices[k] : k - first];
    row.sum += random_bits(salt ^ word ^ (word >> 32U));
    row.bits += bits;
    ++row.cells;
  }
}

}  // namespace cuiselect
