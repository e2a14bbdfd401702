// What can be wrong with a file, and the limits on input. R/read_mmi.R words these and documents the limits.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cuiselect::mmi {

// The longest record that we know of has 3,243 bytes, and MMI text compresses about tenfold.
constexpr std::size_t kMaxRecordBytes = std::size_t{4} << 20;
constexpr std::size_t kMaxRecordLines = 10000;
constexpr std::uint64_t kFreeExpansionBytes = std::uint64_t{64} << 20;
constexpr std::uint64_t kMaxExpansionRatio = 100;

enum class Problem : std::uint8_t {
  kNone,
  kBadConcept,
  kBadTriggers,
  kBadPositions,
  kFragment,
  kRunTogether,
  kTooLong,
  kTooManyLines,
  kNotText,
  kUnreadable,
  kBadGzip,
  kExpandsTooFar,
};

}  // namespace cuiselect::mmi
