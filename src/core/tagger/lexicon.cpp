#include "core/tagger/lexicon.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/random.h"

namespace cuiselect::tagger {
namespace {

struct Ending {
  Text from;
  Text to;
  std::size_t shortest;  // The fewest letters of a word to which it applies.
};

// In each list, the first that fits is used.
constexpr std::array<Ending, 11> kPlurals{{{"ss", "ss", 0},
                                           {"uses", "us", 7},
                                           {"us", "us", 0},
                                           {"is", "is", 0},
                                           {"ies", "y", 5},
                                           {"itides", "itis", 8},
                                           {"omata", "oma", 7},
                                           {"ae", "a", 5},
                                           {"s", "", 4},
                                           {"ii", "ius", 5},
                                           {"i", "us", 5}}};
constexpr std::array<Ending, 6> kBritish{{{"our", "or", 6},
                                          {"oural", "oral", 7},
                                          {"isation", "ization", 9},
                                          {"ised", "ized", 7},
                                          {"tre", "ter", 5},
                                          {"bre", "ber", 5}}};
constexpr std::array<Ending, 15> kAdjectives{{{"nsive", "nsion", 9},
                                              {"plastic", "plasi", 9},
                                              {"otic", "ose", 8},
                                              {"osis", "ose", 7},
                                              {"itic", "itis", 8},
                                              {"ical", "i", 9},
                                              {"ic", "i", 6},
                                              {"ia", "i", 6},
                                              {"y", "i", 6},
                                              {"sse", "ss", 5},
                                              {"she", "sh", 5},
                                              {"che", "ch", 4},
                                              {"xe", "x", 4},
                                              {"oe", "o", 6},
                                              {"use", "us", 6}}};

template <std::size_t Size>
void change_ending(std::string& word, const std::array<Ending, Size>& endings) {
  for (const Ending& ending : endings) {
    if (word.size() < ending.shortest || !ends_with(word, ending.from)) continue;
    word.replace(word.size() - ending.from.size(), ending.from.size(), ending.to);
    return;
  }
}

bool is_vowel(char letter) { return contains("aeiouy", letter); }

// "htn" has no vowel, and no word ends as "copd" does.
bool is_unspeakable(Text word) {
  if (std::none_of(word.begin(), word.end(), is_vowel)) return true;
  if (word.size() < 3 || word.size() > 5) return false;
  const char last = word.back();
  const char before = word[word.size() - 2];
  const bool can_close = contains("lrnwms", before) || contains("shtk", last) || last == before || before == 'g';
  return !is_vowel(last) && !is_vowel(before) && !can_close;
}

// Without its British spelling, its plural, and the adjective endings that name the same thing: "anemic".
std::string stem(std::string word) {
  change_ending(word, kPlurals);
  change_ending(word, kBritish);
  // As in "anaemia" and "oedema".
  for (std::size_t at = 0; word.size() > 4 && at + 2 < word.size(); ++at) {
    if ((word[at] == 'a' || word[at] == 'o') && word[at + 1] == 'e') word.erase(at, 1);
  }
  if (starts_with(word, "leuco")) word[3] = 'k';
  change_ending(word, kAdjectives);
  return word;
}

// One ending for those that make a verb's noun or adjective: "enlarged", "enlargement". The bare word stays apart, or
// a conduction disorder would be a conduct disorder.
std::string root(std::string word) {
  constexpr std::array<Ending, 6> kEndings{
      {{"ation", "-", 8}, {"ated", "-", 7}, {"ement", "-", 9}, {"ment", "-", 8}, {"ion", "-", 8}, {"ed", "-", 7}}};
  if (ends_with(word, "ive") && word.size() >= 9) word.replace(word.size() - 2, 2, "on");
  change_ending(word, kEndings);
  return word;
}

// Of a stem, in which "-ic" and "-ary" end in "i".
bool is_adjectival(Text word) {
  constexpr std::array<Text, 6> kEndings{"al", "ar", "i", "ian", "ine", "ous"};
  return std::any_of(kEndings.begin(), kEndings.end(), [&](Text ending) { return ends_with(word, ending); });
}

bool names_an_ailment(Text word) {
  constexpr std::array<Text, 6> kEndings{"icity", "itis", "osis", "pathy", "emia", "plasia"};
  return std::any_of(kEndings.begin(), kEndings.end(), [&](Text ending) { return ends_with(word, ending); });
}

std::string usual_of(const std::string& word, const std::unordered_map<std::string, std::string>& usual) {
  const auto found = usual.find(word);
  return found == usual.end() ? word : found->second;
}

}  // namespace

std::uint64_t hash_spelling(Text word) {
  constexpr std::uint64_t kLowerCase = 0x2020202020202020U;
  constexpr std::uint64_t kHighBits = 0x8080808080808080U;
  std::uint64_t hash = word.size();
  for (std::size_t at = 0; at < word.size(); at += sizeof hash) {
    std::uint64_t bytes = 0;
    if (at + sizeof bytes <= word.size()) {
      std::memcpy(&bytes, word.data() + at, sizeof bytes);
    } else {
      for (const char byte : word.substr(at)) bytes = bytes << 8U | static_cast<unsigned char>(byte);
    }
    hash = random_bits(hash * 31 + (bytes | (kLowerCase & ~((bytes & kHighBits) >> 2U))));
  }
  return hash;
}

void Lexicon::add_form(Text word, Text usual) { forms_[stem(std::string(word))] = stem(std::string(usual)); }

void Lexicon::add_akin(Text word, Text usual) { kin_[form_of(std::string(word))] = form_of(std::string(usual)); }

std::string Lexicon::form_of(std::string word) const { return usual_of(stem(std::move(word)), forms_); }

Word Lexicon::describe(Text word) const {
  constexpr std::size_t kLongestInflected = 60;
  Word result;
  result.key = result.spelling = hash_spelling(word);
  if (const auto found = kinds_.find(result.spelling); found != kinds_.end()) result.kinds = found->second;
  if (word.empty() || word.size() > kLongestInflected) return result;
  std::string lower(word);
  for (char& letter : lower) letter = is_upper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
  if (is_unspeakable(lower)) result.kinds |= kUnspeakable;
  if (names_an_ailment(lower)) result.kinds |= kAilment;
  lower = form_of(std::move(lower));
  result.form = static_cast<std::uint32_t>(hash_spelling(lower));
  if (is_digit(lower[0])) result.kinds |= kNumber;
  if (lower.size() == 4 && (starts_with(lower, "19") || starts_with(lower, "20"))) result.kinds |= kYear;
  result.is_adjective = kin_.count(lower) > 0 && is_adjectival(lower);
  result.key = hash_spelling(root(usual_of(lower, kin_)));
  return result;
}

}  // namespace cuiselect::tagger
