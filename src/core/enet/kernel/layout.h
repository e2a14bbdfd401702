// Row arrays are stored [row][lane], so one walk down a column serves every lane with contiguous loads.
// A single fit has no lanes to fill a vector, so wherever rows are consecutive it fills it with rows.
#pragma once

#include "core/enet/kernel/pack.h"

namespace cuiselect::enet::CUISELECT_KERNEL {

// The value of every entry in a column of ones. Multiplying by it costs nothing.
struct One {};
template <typename T, int N>
CUISELECT_INLINE const Pack<T, N>& operator*(const Pack<T, N>& x, One /*one*/) {
  return x;
}

template <typename P, int Count>
struct Sums {
  P sum[Count];
};

template <typename T, int L>
struct Layout {
  static constexpr int kBlockRows = L == 1 ? kRowPadding : 1;
  using Lanes = Pack<T, L>;
  using Block = Pack<T, L * kBlockRows>;

  // Reads and writes `Count` consecutive rows of any row array.
  template <int Count>
  struct Cursor {
    using Value = Pack<T, L * Count>;
    std::size_t row;

    CUISELECT_INLINE Value get(const Lanes* array) const { return load(array + row); }
    // From an array with one number a row.
    CUISELECT_INLINE Value get(const T* array) const {
      if constexpr (Count == 1) {
        return Value::of(array[row]);
      } else {
        return load(array + row);
      }
    }
    CUISELECT_INLINE void put(Lanes* array, const Value& value) const { value.store(array + row); }
    CUISELECT_INLINE static Value repeat(const Lanes& lanes) {
      if constexpr (Count == 1) {
        return lanes;
      } else {
        return Value::of(lanes.part[0]);
      }
    }

   private:
    CUISELECT_INLINE static Value load(const void* first) {
      Value value;
      value.load(first);
      return value;
    }
  };
  using RowCursor = Cursor<1>;
  using BlockCursor = Cursor<kBlockRows>;

  CUISELECT_INLINE static Lanes total(const Block& block) {
    if constexpr (L == 1) {
      T sum = 0;
      CUISELECT_UNROLL for (int k = 0; k < kBlockRows; ++k) sum += block[k];
      return Lanes::of(sum);
    } else {
      return block;
    }
  }

  // Calls add(sums, cursor, value) for the entries of a column, and returns the `Count` sums.
  template <int Count, typename Add>
  CUISELECT_INLINE static Sums<Lanes, Count> sum_over(const Design& design, const Column& column, const Add& add) {
    const std::uint32_t* rows = design.indices.data() + column.first_index;
    const T* values = design.values<T>() + column.first_value;
    if (column.storage == Storage::kOnes) {
      return unrolled<Lanes, Count>(
          column.size, [&](Lanes * sums, std::size_t k)
                           __attribute__((always_inline)) { add(sums, RowCursor{rows[k]}, One{}); });
    }
    if (column.storage == Storage::kValues) {
      return unrolled<Lanes, Count>(
          column.size, [&](Lanes * sums, std::size_t k)
                           __attribute__((always_inline)) { add(sums, RowCursor{rows[k]}, Lanes::of(values[k])); });
    }
    const auto blocks = unrolled<Block, Count>(
        column.size / kBlockRows, [&](Block * sums, std::size_t k) __attribute__((always_inline)) {
          const BlockCursor cursor{k * kBlockRows};
          add(sums, cursor, cursor.get(values));
        });
    Sums<Lanes, Count> result;
    CUISELECT_UNROLL for (int s = 0; s < Count; ++s) result.sum[s] = total(blocks.sum[s]);
    return result;
  }

  // array += step * column
  CUISELECT_INLINE static void add_column(const Design& design, const Column& column, const Lanes& multiple,
                                          Lanes* array) {
    const Lanes step = multiple;  // a copy cannot alias the array
    sum_over<1>(
        design, column, [&](auto* /*sums*/, auto cursor, const auto& value) __attribute__((always_inline)) {
          cursor.put(array, cursor.get(array) + cursor.repeat(step) * value);
        });
  }

 private:
  // Several independent sums hide the latency of addition, as far as there are registers for them.
  template <typename P, int Count, typename Term>
  CUISELECT_INLINE static Sums<P, Count> unrolled(std::size_t size, const Term& term) {
    constexpr std::size_t kWays = P::kParts * Count <= 2 ? 4 : (P::kParts * Count <= 6 ? 2 : 1);
    Sums<P, Count> ways[kWays];
    CUISELECT_UNROLL for (std::size_t way = 0; way < kWays; ++way) {
      CUISELECT_UNROLL for (int s = 0; s < Count; ++s) ways[way].sum[s] = P::of(0);
    }
    std::size_t k = 0;
    if (size >= 2 * kWays) {
      for (; k + kWays <= size; k += kWays) {
        CUISELECT_UNROLL for (std::size_t way = 0; way < kWays; ++way) term(ways[way].sum, k + way);
      }
      CUISELECT_UNROLL for (std::size_t way = 1; way < kWays; ++way) {
        CUISELECT_UNROLL for (int s = 0; s < Count; ++s) ways[0].sum[s] = ways[0].sum[s] + ways[way].sum[s];
      }
    }
    for (; k < size; ++k) term(ways[0].sum, k);
    Sums<P, Count> result;
    CUISELECT_UNROLL for (int s = 0; s < Count; ++s) result.sum[s] = ways[0].sum[s];
    return result;
  }
};

}  // namespace cuiselect::enet::CUISELECT_KERNEL
