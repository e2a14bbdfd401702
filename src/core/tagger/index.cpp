#include "core/tagger/index.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <numeric>
#include <tuple>

#include "core/random.h"

namespace cuiselect::tagger {
namespace {

constexpr std::size_t kTermsPerCheckpoint = 4096;
constexpr int kLongestAcronym = 5;
constexpr int kLongestWithDigit = 8;

// What vocabularies add to a term, and no note does.
constexpr std::array<Text, 12> kSuffixes{" (disorder)",   " (finding)",   " (procedure)", " (situation)",
                                         " (event)",      " (substance)", " (diagnosis)", " (symptom)",
                                         ", unspecified", ", NOS",        " NOS",         " (morphologic abnormality)"};

Text without_labels(Text term) {
  if (term.size() > 3 && term[0] == '[' && term[2] == ']') term.remove_prefix(3);
  for (const Text suffix : kSuffixes) {
    if (ends_with(term, suffix)) term.remove_suffix(suffix.size());
  }
  return term;
}

std::size_t power_of_two(std::size_t least) {
  std::size_t size = 1;
  while (size < least) size *= 2;
  return size;
}

class WordTable {
 public:
  void add(std::uint64_t key, std::uint64_t lengths) {
    std::uint64_t& slot = slots[find_word({slots.data(), slots.size()}, key)];
    if (slot == 0) ++count_;
    slot |= (key & ~kLengthBits) | lengths;
    if (2 * count_ <= slots.size()) return;
    count_ = 0;
    for (const std::uint64_t old : std::exchange(slots, std::vector<std::uint64_t>(2 * slots.size()))) {
      if (old != 0) add(old, old & kLengthBits);
    }
  }

  std::vector<std::uint64_t> slots = std::vector<std::uint64_t>(2);

 private:
  std::size_t count_ = 0;
};

bool is_acronym(const Phrase& phrase) {
  return phrase.is_solid && std::bitset<8>(phrase.capitals).count() >= (phrase.numbers > 0 ? 1U : 2U) &&
         phrase.letters <= (phrase.numbers > 0 ? kLongestWithDigit : kLongestAcronym);
}

// Of concepts that share a term, the one with the most terms is usually the usual meaning.
void sort_entries(IndexArrays& index, View<int> concepts, const Tasks& tasks) {
  std::vector<Entry>& entries = index.entries;
  std::vector<int> sizes(concepts.size == 0 ? 0 : *std::max_element(concepts.data, concepts.data + concepts.size) + 1);
  for (const Entry& entry : entries) ++sizes[entry.concept_code];
  const auto rest = [&](const Entry& entry) {
    return std::tuple(entry.rank, -sizes[entry.concept_code], entry.concept_code, entry.order, entry.spelling,
                      entry.breaks, entry.capitals);
  };
  std::sort(entries.begin(), entries.end(), [&](const Entry& a, const Entry& b) {
    tasks.checkpoint();
    return a.key != b.key ? a.key < b.key : rest(a) < rest(b);
  });
  const auto same = [&](const Entry& a, const Entry& b) { return a.key == b.key && rest(a) == rest(b); };
  entries.erase(std::unique(entries.begin(), entries.end(), same), entries.end());
}

}  // namespace

Phrase::Phrase(const Token* first, const Token* end) {
  bool after_definition = false;
  for (const Token* token = first; token != end; ++token) {
    if (token->has(kDefining) && !first->has(kDefining)) {
      after_definition = true;
      continue;
    }
    if (token != first) {
      const bool is_break = token->gap == Gap::kPunctuation && !after_definition;
      if (is_break) breaks |= 1U << std::min(words, kMostWords - 1);
      is_solid = is_solid && (token->gap == Gap::kGlued || token->has(kHyphen));
      needs_order = needs_order || is_break || token->gap == Gap::kGlued || token->gap == Gap::kLine;
    }
    after_definition = false;
    spelling = static_cast<std::uint32_t>(random_bits(spelling + token->spelling));
    if (letters < 8) capitals |= token->capitals << static_cast<unsigned>(letters);
    letters += token->letters;
    if (token->is(kSkipped)) {
      breaks |= kHasLink;
      continue;
    }
    ++words;
    key += token->key;
    order = static_cast<std::uint32_t>(random_bits(order + token->key));
    numbers += token->is(kNumber) ? 1 : 0;
    needs_order = needs_order || token->is(kOrdering) || numbers > 1;
    says_little = says_little && token->is(kNumber | kUnit | kVague);
  }
  if (words != 1) return;
  order = std::find_if(first, end, [](const Token& token) { return !token.is(kSkipped); })->form;
  needs_order = true;
}

IndexArrays build_index(Text terms, View<int> concepts, View<std::uint8_t> ranks, const Lexicon& lexicon,
                        Tasks& tasks) {
  FoldedText folded(lexicon.folds);
  Tokeniser tokeniser(lexicon, Tokeniser::Mode::kTerm);
  WordTable words;
  IndexArrays index;
  index.entries.reserve(concepts.size);
  tasks.expect(concepts.size / kTermsPerCheckpoint + 1);
  for (std::size_t k = 0; k < concepts.size; ++k) {
    if (k % kTermsPerCheckpoint == 0) {
      tasks.checkpoint();
      tasks.advance();
    }
    const Tokens& tokens = tokeniser.split(folded.fold(without_labels(trim(take_until(terms, '\n')))));
    const Phrase phrase(tokens.data(), &tokens.back());
    if (phrase.words == 0 || phrase.words > kMostWords || phrase.numbers == phrase.words || phrase.letters < 2)
      continue;
    const std::uint8_t capitals = is_acronym(phrase) ? phrase.capitals : 0;
    if (capitals == 0 && (phrase.says_little || phrase.letters < 3)) continue;
    index.entries.push_back(
        {phrase.key, phrase.order, phrase.spelling, concepts.data[k], phrase.breaks, capitals, ranks.data[k]});
    std::for_each(tokens.begin(), tokens.end() - 1, [&](const Token& token) {
      if (!token.is(kSkipped)) words.add(token.key, 1U << static_cast<unsigned>(phrase.words - 1));
    });
  }
  sort_entries(index, concepts, tasks);
  index.words = std::move(words.slots);
  index.buckets.assign(power_of_two(index.entries.size() / 4) + 1, 0);
  index.filter.assign(power_of_two(index.entries.size() / 6), 0);
  for (const Entry& entry : index.entries) {
    ++index.buckets[bucket_of(entry.key, index.buckets.size() - 1) + 1];
    index.filter[entry.key / 64 & (index.filter.size() - 1)] |= std::uint64_t{1} << entry.key % 64;
  }
  std::partial_sum(index.buckets.begin(), index.buckets.end(), index.buckets.begin());
  return index;
}

}  // namespace cuiselect::tagger
