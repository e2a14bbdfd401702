// Replaces accents, curly quotes, Greek letters and the like by plain text, and remembers where each byte came from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/io/text.h"

namespace cuiselect::tagger {

// From a code point to its replacement. Any other stays as it is, and counts as a letter.
using Folds = std::unordered_map<std::uint32_t, std::string>;

class FoldedText {
 public:
  explicit FoldedText(const Folds& folds) : folds_(folds) {}

  // The result lasts as long as `original`, or until the next call. Bytes that are not UTF-8 do no harm.
  Text fold(Text original) {
    origins_.clear();
    if (is_ascii(original)) return original;
    text_.clear();
    for (std::size_t at = 0; at < original.size();) {
      const auto lead = static_cast<unsigned char>(original[at]);
      std::size_t size = 1;
      if (lead < 0x80U) {
        text_ += original[at];
      } else {
        while (size < 4 && at + size < original.size() && is_continuation(original[at + size])) ++size;
        std::uint32_t code = lead & (0x7FU >> size);
        for (std::size_t k = 1; k < size; ++k)
          code = code << 6U | (static_cast<unsigned char>(original[at + k]) & 0x3FU);
        const auto found = folds_.find(code);
        text_ += found == folds_.end() ? original.substr(at, size) : Text(found->second);
      }
      while (origins_.size() < text_.size()) origins_.push_back(static_cast<std::uint32_t>(at));
      at += size;
    }
    origins_.push_back(static_cast<std::uint32_t>(original.size()));
    return text_;
  }

  // Where, in the original, the character behind a folded byte starts. The folded text's size gives the original's.
  std::size_t origin(std::size_t folded) const { return origins_.empty() ? folded : origins_[folded]; }

  // Where the original text ends that gave the folded bytes before `folded`.
  std::size_t origin_of_end(std::size_t folded) const {
    if (origins_.empty() || folded == 0) return folded;
    return *std::upper_bound(origins_.begin() + folded, origins_.end(), origins_[folded - 1]);
  }

 private:
  const Folds& folds_;
  std::string text_;
  std::vector<std::uint32_t> origins_;
};

}  // namespace cuiselect::tagger
