#include "core/tagger/cues.h"

#include <stdexcept>
#include <utility>

#include "core/random.h"

namespace cuiselect::tagger {
namespace {

constexpr std::size_t kMostExpansions = 100000;

std::uint64_t extend(std::uint64_t node, const Word& word, bool possessive) {
  const std::uint64_t spelling = (word.kinds & kYear) != 0 ? std::uint64_t{kYear} : word.spelling;
  return random_bits(node + spelling + (possessive ? 1 : 0));
}

}  // namespace

void Phrases::add(Text pattern, const Cue& cue, const Lexicon& lexicon, Tokeniser& tokeniser) {
  FoldedText folded(lexicon.folds);
  pattern = folded.fold(pattern);
  std::vector<std::uint64_t> ends{0};
  while (!pattern.empty()) {
    Text place = take_until(pattern, ' ');
    if (place.empty()) continue;
    std::vector<std::uint64_t> longer;
    if (ends_with(place, "?")) longer = ends;
    while (!place.empty()) {
      const Tokens& tokens = tokeniser.split(take_until(place, '|'));
      for (std::uint64_t node : ends) {
        for (std::size_t k = 0; k + 1 < tokens.size(); ++k) {
          node = extend(node, tokens[k], tokens[k].has(kPossessive));
          nodes_.try_emplace(node);
          filter_[node % kFilterBits] = true;
        }
        longer.push_back(node);
      }
      if (longer.size() > kMostExpansions)
        throw std::runtime_error("A cue or heading stands for over 100,000 phrases.");
    }
    ends = std::move(longer);
  }
  for (const std::uint64_t node : ends) nodes_[node].push_back(cue);
}

const std::vector<Cue>* Phrases::find(std::uint64_t node) const {
  if (!filter_[node % kFilterBits]) return nullptr;
  const auto known = nodes_.find(node);
  return known == nodes_.end() ? nullptr : &known->second;
}

bool Phrases::may_start_with(const Word& word) const {
  return find(extend(0, word, false)) || find(extend(0, word, true));
}

Phrases::Found Phrases::longest_at(const Tokens& tokens, std::size_t first) const {
  Found found;
  if (tokens[first].starts == 0 || tokens[first].gap == Gap::kGlued) return found;
  std::uint64_t node = 0;
  for (std::size_t at = first; at == first || (tokens[at].gap < Gap::kLine && !tokens[at].has(kComma | kColon)); ++at) {
    node = extend(node, tokens[at], tokens[at].has(kPossessive));
    const std::vector<Cue>* cues = find(node);
    if (!cues) break;
    if (!cues->empty() && tokens[at + 1].gap != Gap::kGlued) found = {at + 1, cues};
  }
  return found;
}

}  // namespace cuiselect::tagger
