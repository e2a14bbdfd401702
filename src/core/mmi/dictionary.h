// Numbers distinct strings 0, 1, 2... in order of arrival.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "text.h"

namespace cuiselect::mmi {

// Open addressing over one block of bytes: a lookup allocates nothing and touches little memory.
class Dictionary {
 public:
  int size() const { return static_cast<int>(starts_.size()) - 1; }

  // Valid until the next intern().
  Text operator[](int code) const { return {bytes_.data() + starts_[code], starts_[code + 1] - starts_[code]}; }

  int intern(Text text) {
    const auto hash = static_cast<std::uint32_t>(std::hash<Text>()(text));
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash & mask;
    for (; slots_[at].code >= 0; at = (at + 1) & mask) {
      if (slots_[at].hash == hash && (*this)[slots_[at].code] == text) return slots_[at].code;
    }
    const int code = size();
    bytes_.append(text);
    starts_.push_back(bytes_.size());
    slots_[at] = {hash, code};
    if (2 * starts_.size() > slots_.size()) grow();
    return code;
  }

  // Adds the strings of `other`, and returns the code here of each.
  std::vector<int> absorb(const Dictionary& other) {
    std::vector<int> codes(other.size());
    for (int code = 0; code < other.size(); ++code) codes[code] = intern(other[code]);
    return codes;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    int code = -1;
  };

  void grow() {
    std::vector<Slot> wider(2 * slots_.size());
    const std::size_t mask = wider.size() - 1;
    for (const Slot& slot : slots_) {
      if (slot.code < 0) continue;
      std::size_t at = slot.hash & mask;
      while (wider[at].code >= 0) at = (at + 1) & mask;
      wider[at] = slot;
    }
    slots_.swap(wider);
  }

  std::string bytes_;
  std::vector<std::size_t> starts_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(64);
};

}  // namespace cuiselect::mmi
