// Finds a dictionary's terms by their words, in any order. It is flat arrays, so R holds, saves and sends it as it is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/tagger/tokens.h"
#include "core/tasks.h"

namespace cuiselect::tagger {

// Not counting skipped words. A longer term is never matched.
constexpr int kMostWords = 16;

// It has a skipped word, such as "of". No punctuation comes before the first word, so its bit is free.
constexpr std::uint16_t kHasLink = 1;

// A run of tokens, as terms are compared.
struct Phrase {
  // Leaves out an abbreviation's definition, unless it starts with one.
  Phrase(const Token* first, const Token* end);

  std::uint64_t key = 0;       // The sum of its words' keys.
  std::uint32_t order = 0;     // A hash of those keys in order; of one word, its form.
  std::uint32_t spelling = 0;  // A hash of every word's spelling, in order.
  std::uint16_t breaks = 0;    // A bit for each word that follows punctuation, and kHasLink.
  std::uint8_t capitals = 0;   // A bit for each of its first eight letters.
  int words = 0;
  int letters = 0;
  int numbers = 0;
  bool is_solid = true;      // It has no space.
  bool needs_order = false;  // It would mean something else in another order.
  bool says_little = true;   // It has only numbers, units and vague words.
};

struct Entry {
  std::uint64_t key;
  std::uint32_t order;
  std::uint32_t spelling;
  std::int32_t concept_code;
  std::uint16_t breaks;
  std::uint8_t capitals;  // 0 unless it is an acronym.
  std::uint8_t rank;      // See terms.h.
};

// Saved dictionaries hold these bytes, so there must be no padding, and the same size everywhere.
static_assert(sizeof(Entry) == 24 && std::has_unique_object_representations_v<Entry>);

template <typename Value>
struct View {
  const Value* data = nullptr;
  std::size_t size = 0;
};

// All sizes but that of `entries` are powers of two; `buckets` has one more.
struct IndexArrays {
  std::vector<Entry> entries;          // By key; then the best first.
  std::vector<std::uint32_t> buckets;  // Where the entries start whose keys have each first few bits.
  std::vector<std::uint64_t> filter;   // A bit for each key, which spares most misses the other two.
  std::vector<std::uint64_t> words;    // A hash table of each word's key, with its lengths as the low 16 bits.
};

// `terms` has a line for each.
IndexArrays build_index(Text terms, View<int> concepts, View<std::uint8_t> ranks, const Lexicon& lexicon, Tasks& tasks);

inline std::size_t bucket_of(std::uint64_t key, std::size_t buckets) { return (key >> 32U) * buckets >> 32U; }

constexpr std::uint64_t kLengthBits = 0xFFFFU;

// The slot that holds a word, or else the empty one where it belongs.
inline std::size_t find_word(View<std::uint64_t> words, std::uint64_t key) {
  std::size_t slot = bucket_of(key, words.size);
  while (words.data[slot] != 0 && (words.data[slot] ^ key) > kLengthBits) slot = (slot + 1) & (words.size - 1);
  return slot;
}

struct Index {
  std::uint16_t lengths_with(std::uint64_t word) const { return words.data[find_word(words, word)] & kLengthBits; }
  bool may_have(std::uint64_t key) const { return (filter.data[key / 64 & (filter.size - 1)] >> key % 64 & 1U) != 0; }

  std::pair<const Entry*, const Entry*> find(std::uint64_t key) const {
    const std::size_t bucket = bucket_of(key, buckets.size - 1);
    const Entry* first = entries.data + buckets.data[bucket];
    const Entry* end = entries.data + buckets.data[bucket + 1];
    while (first != end && first->key < key) ++first;
    while (first != end && end[-1].key > key) --end;
    return {first, end};
  }

  View<Entry> entries;
  View<std::uint32_t> buckets;
  View<std::uint64_t> filter;
  View<std::uint64_t> words;
};

}  // namespace cuiselect::tagger
