#include "core/tagger/matcher.h"

#include <algorithm>
#include <array>

#include "core/tagger/abbreviations.h"

namespace cuiselect::tagger {
namespace {

constexpr std::size_t kTokensPerCheckpoint = 1U << 16U;
constexpr std::size_t kMostTokens = 3 * static_cast<std::size_t>(kMostWords);
// A term may start this many words before an abbreviation's letters do.
constexpr std::size_t kExtraWords = 3;

}  // namespace

// The number in "5 mg" or "2 weeks", but not in "type 2".
bool Matcher::is_quantity(std::size_t at) const {
  return tokens_[at].is(kNumber) && tokens_[at + 1].is(kUnit) && tokens_[at + 1].gap <= Gap::kSpace &&
         !(at > 0 && tokens_[at - 1].is(kNumbered));
}

bool Matcher::fits_acronym(const Entry& entry, const Phrase& phrase, std::size_t first, std::size_t end) const {
  const Token& token = tokens_[first];
  if (entry.spelling != phrase.spelling) return false;
  const bool is_word = phrase.words == 1 && token.is(kCommon | kVague | kUnit);
  if (entry.capitals != phrase.capitals) {
    if (is_word || phrase.letters < 3 || !phrase.is_solid) return false;
    return phrase.numbers > 0 || token.is(kUnspeakable) || letters_ != Letters::kMixed;
  }
  if (!is_word && phrase.letters > 2) return true;
  // What is left could be a label, a dose's frequency, or a word among others in capitals.
  const Token* before = first > 0 && token.gap <= Gap::kSpace ? &token - 1 : nullptr;
  if (before && (before->is(kUnit) ? first > 1 && is_quantity(first - 2) : is_quantity(first - 1))) return false;
  const Token& after = tokens_[end];
  if (phrase.letters == 2) return !is_word;
  return letters_ == Letters::kMixed && !token.is(kUnit) && !after.has(kColon) && !(before && before->all_capitals) &&
         !(after.gap <= Gap::kSpace && after.all_capitals);
}

// An earlier source wins; then the same spelling; then the same order of words; then the order of the entries.
bool Matcher::look_up(const Phrase& phrase, std::size_t first, std::size_t end) {
  // "Pain, abdominal" is a term, but not in "pain, abdominal swelling".
  const bool crosses_comma = std::any_of(tokens_ + first + 1, tokens_ + end, [](auto& t) { return t.has(kComma); });
  if (crosses_comma && tokens_[end].gap <= Gap::kSpace && !tokens_[end - 1].is(kNumber)) return false;
  if (is_quantity(end - 1)) return false;
  const bool is_acronym = phrase.words == 1 && tokens_[first].all_capitals && phrase.letters <= 4;

  // "Disease of the heart" is in another order, but "disease heart" is two phrases that meet.
  const Token& start = tokens_[first];
  const bool has_link = (phrase.breaks & kHasLink) != 0;
  const bool needs_order = phrase.needs_order || start.is(kNumber) || (start.is(kVague) && !has_link);

  // The renal pelvis is no pelvic kidney, and "abnormal uterine" goes on.
  const bool is_attributive = start.is_adjective && !has_link;
  const bool is_unfinished = tokens_[end - 1].is_adjective && tokens_[end].gap == Gap::kSpace;

  int best = INT32_MAX;
  bool best_is_acronym = false;
  concepts_.clear();
  for (auto [entry, last] = index_.find(phrase.key); entry != last; ++entry) {
    const int distance = entry->spelling == phrase.spelling ? 0 : entry->order == phrase.order ? 1 : 2;
    if (entry->capitals != 0 ? !fits_acronym(*entry, phrase, first, end) : phrase.says_little) continue;
    if ((distance == 2 && needs_order) || (phrase.breaks & ~(entry->breaks | kHasLink)) != 0) continue;
    if ((distance == 2 && is_attributive && entry->breaks == 0) || (distance > 0 && is_unfinished)) continue;
    if (distance > 0 && is_acronym && letters_ == Letters::kMixed) continue;
    const int standing = 3 * (entry->rank / 2) + distance;
    if (standing < best) concepts_.clear();
    if (standing > best || std::count(concepts_.begin(), concepts_.end(), entry->concept_code) > 0) continue;
    best = standing;
    best_is_acronym = entry->capitals != 0;
    concepts_.push_back(entry->concept_code);
  }
  if (concepts_.empty()) return false;
  if (concepts_.size() > 1 && ambiguous_ != Ambiguous::kAll) {
    const bool is_a_guess = best_is_acronym && phrase.letters == 2;
    concepts_.resize(ambiguous_ == Ambiguous::kNone || is_a_guess ? 0 : 1);
  }
  return true;
}

// The end of the longest term that starts here, or 0.
std::size_t Matcher::longest_at(std::size_t first) {
  const Token& start = tokens_[first];
  if (start.lengths == 0 || start.gap == Gap::kGlued || start.is(kSkipped)) return 0;
  std::array<std::size_t, kMostWords + 1> ends;
  std::size_t count = 0;
  unsigned lengths = UINT16_MAX;
  unsigned words = 0;
  std::uint64_t key = 0;
  for (std::size_t at = first; at < first + kMostTokens && (at == first || tokens_[at].gap != Gap::kStop); ++at) {
    const Token& token = tokens_[at];
    if (token.has(kHeading)) break;
    if (token.is(kSkipped) || (token.has(kDefining) && !start.has(kDefining))) continue;
    lengths &= token.lengths;
    if (lengths >> words == 0) break;
    key += token.key;
    ends[count] = at + 1;
    if ((lengths >> words++ & 1U) != 0 && tokens_[at + 1].gap != Gap::kGlued) count += index_.may_have(key) ? 1 : 0;
  }
  while (count-- > 0) {
    if (look_up(Phrase(tokens_ + first, tokens_ + ends[count]), first, ends[count])) return ends[count];
  }
  return 0;
}

// A short form means the term that its long form ends with, whatever the dictionary says of it; or else nothing.
void Matcher::learn_abbreviations(Text text, const Tokens& tokens) {
  if (!abbreviations_.empty()) abbreviations_ = {};
  for (const auto [long_first, short_first, short_end] : find_definitions(text, tokens)) {
    std::size_t first = long_first - std::min(long_first, kExtraWords);
    while (first < short_first && longest_at(first) != short_first) ++first;
    if (first == short_first) concepts_.clear();
    const Phrase phrase(tokens_ + short_first, tokens_ + short_end);
    abbreviations_.emplace(tokens_[short_first].spelling,
                           Abbreviation{short_end - short_first, phrase.spelling, phrase.capitals, concepts_});
    if (!tokens_[short_end].has(kClosing) || tokens_[short_end].has(kComma)) continue;
    for (std::size_t at = short_first; at < short_end; ++at) tokens_[at].marks |= kDefining;
  }
}

const Matcher::Abbreviation* Matcher::abbreviation_at(std::size_t first) const {
  if (tokens_[first].capitals == 0 || tokens_[first].gap == Gap::kGlued) return nullptr;
  const auto found = abbreviations_.find(tokens_[first].spelling);
  if (found == abbreviations_.end()) return nullptr;
  const Abbreviation& known = found->second;
  for (std::size_t at = first + 1; at < first + known.size; ++at) {
    if (tokens_[at].gap > Gap::kSpace) return nullptr;
  }
  const Phrase phrase(tokens_ + first, tokens_ + first + known.size);
  const bool is_whole = tokens_[first + known.size].gap != Gap::kGlued;
  return is_whole && phrase.spelling == known.spelling && phrase.capitals == known.capitals ? &known : nullptr;
}

// "Crohn's", with nothing after it that it could own, and no title before it.
bool Matcher::is_bare_eponym(std::size_t at) const {
  const Token& name = tokens_[at];
  if (!name.has(kPossessive) || name.is(kCommon | kVague)) return false;
  const bool has_title = at > 0 && name.gap <= Gap::kSpace &&
                         (tokens_[at - 1].is(kShortened) ||
                          (tokens_[at - 1].is_capitalised() && !tokens_[at - 1].is(kVague | kConnective)));
  const bool owns = tokens_[at + 1].gap <= Gap::kSpace && !tokens_[at + 1].is(kConnective);
  return !has_title && !owns && (name.is_capitalised() || letters_ == Letters::kLower);
}

// Writers leave "disease" or "syndrome" off a name that needs neither.
bool Matcher::look_up_as_disease(std::size_t at) {
  if (tokens_[at].lengths == 0 || !(tokens_[at].is(kAilment) || is_bare_eponym(at))) return false;
  return std::any_of(heads_.begin(), heads_.end(), [&](const Word& head) {
    const std::array<Token, 2> words{tokens_[at], Token{head}};
    return look_up(Phrase(words.data(), words.data() + words.size()), at, at + 1);
  });
}

// In "suicidal or homicidal ideation", each earlier word of the list is tried in place of the term's first. All the
// concepts then have the whole phrase.
void Matcher::add_conjuncts(std::size_t first, std::size_t end) {
  if (tokens_[first + 1].gap != Gap::kSpace || tokens_[first + 1].is(kSkipped | kNumber)) return;
  std::size_t start = first;
  std::vector<int> found;
  auto own = std::find_if(matches_.rbegin(), matches_.rend(), [&](const Match& m) { return m.first != first; }).base();
  auto earlier = own;
  while (first - start < kMostTokens) {
    std::size_t word = start;
    while (word > 0 && tokens_[word - 1].is(kConjunction) && tokens_[word].gap < Gap::kLine) --word;
    const bool is_listed = word < start || tokens_[word].has(start < first ? kSlash | kComma : kSlash);
    if (word == 0 || !is_listed || tokens_[word].gap >= Gap::kLine || tokens_[word - 1].lengths == 0) break;
    --word;
    auto kept = earlier;
    while (kept != matches_.begin() && kept[-1].first == word) --kept;
    if (tokens_[word].has(kHeading) || (kept != matches_.begin() && kept[-1].end > word)) break;
    Tokens words(tokens_ + first, tokens_ + end);
    words[0] = tokens_[word];
    const Phrase phrase(words.data(), words.data() + words.size());
    if (!index_.may_have(phrase.key) || !look_up(phrase, first, end) || concepts_.empty()) break;
    found.insert(found.begin(), concepts_.begin(), concepts_.end());
    start = word;
    earlier = kept;
  }
  if (found.empty()) return;
  std::for_each(own, matches_.end(), [&](const Match& match) { found.push_back(match.concept_code); });
  matches_.erase(earlier, matches_.end());
  for (auto code = found.begin(); code != found.end(); ++code) {
    if (std::find(found.begin(), code, *code) == code) matches_.push_back({start, end, *code});
  }
}

std::vector<Match>& Matcher::find(Text text, Tokens& tokens, Letters letters, const Tasks& tasks) {
  tokens_ = tokens.data();
  letters_ = letters;
  matches_.clear();
  learn_abbreviations(text, tokens);
  for (std::size_t first = 0; first + 1 < tokens.size();) {
    if (first % kTokensPerCheckpoint == 0) tasks.checkpoint();
    std::size_t end = longest_at(first);
    if (end == 0 && look_up_as_disease(first)) end = first + 1;
    const Abbreviation* known = abbreviations_.empty() ? nullptr : abbreviation_at(first);
    if (known && first + known->size >= end) {
      end = first + known->size;
      concepts_ = known->concepts;
    }
    if (end > 0) {
      for (const int code : concepts_) matches_.push_back({first, end, code});
      if (!concepts_.empty() && end > first + 1) add_conjuncts(first, end);
    }
    first = std::max(end, first + 1);
  }
  return matches_;
}

}  // namespace cuiselect::tagger
