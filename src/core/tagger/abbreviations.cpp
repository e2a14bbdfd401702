#include "core/tagger/abbreviations.h"

#include <algorithm>
#include <string>

namespace cuiselect::tagger {
namespace {

constexpr std::size_t kLongestShortForm = 10;
constexpr std::size_t kNone = SIZE_MAX;

char lower(char c) { return static_cast<char>(c | 0x20); }

// Finds the letters from right to left, the first of them at the start of a word. Gives that word.
std::size_t match_in_order(Text text, const Tokens& tokens, std::size_t earliest, std::size_t end, Text letters) {
  for (std::size_t word = end; word-- > earliest;) {
    const Text spelt =
        text.substr(tokens[word].begin, std::min<std::size_t>(tokens[word].end - tokens[word].begin, 60));
    for (std::size_t at = spelt.size(); at-- > 0;) {
      if (lower(spelt[at]) != letters.back() || (letters.size() == 1 && at > 0)) continue;
      letters.remove_suffix(1);
      if (letters.empty()) return word;
    }
  }
  return kNone;
}

// The initials of the last few words, in any order: "myotonic dystrophy (DM)".
std::size_t match_initials(Text text, const Tokens& tokens, std::size_t earliest, std::size_t end,
                           std::string letters) {
  for (std::size_t word = end; word-- > earliest;) {
    const std::size_t found = letters.find(lower(text[tokens[word].begin]));
    if (found == kNowhere && !tokens[word].is(kConnective)) break;
    if (found != kNowhere) letters.erase(found, 1);
    if (letters.empty()) return word;
  }
  return kNone;
}

}  // namespace

std::vector<Definition> find_definitions(Text text, const Tokens& tokens) {
  std::vector<Definition> found;
  for (std::size_t first = 1; first + 1 < tokens.size(); ++first) {
    if (!tokens[first].has(kOpening) || tokens[first].gap != Gap::kPunctuation) continue;
    std::string letters;
    int capitals = 0;
    std::size_t end = first;
    do {
      for (const char c : text.substr(tokens[end].begin, tokens[end].letters)) {
        letters += lower(c);
        capitals += is_upper(c) ? 1 : 0;
      }
      ++end;
    } while (letters.size() <= kLongestShortForm && (tokens[end].gap == Gap::kGlued || tokens[end].has(kHyphen)) &&
             tokens[end].letters > 0);
    const bool is_short = letters.size() >= 2 && letters.size() <= kLongestShortForm;
    const bool is_closed = tokens[end].has(kClosing | kComma) || tokens[end].gap == Gap::kStop;
    if (!is_short || !is_closed || capitals < 2) continue;

    const std::size_t reach = std::min(letters.size() + 5, 2 * letters.size());
    std::size_t earliest = first - 1;
    while (first - earliest < reach && tokens[earliest].gap < Gap::kLine) --earliest;
    std::size_t start = match_initials(text, tokens, earliest, first, letters);
    if (start == kNone) start = match_in_order(text, tokens, earliest, first, letters);
    if (start != kNone) found.push_back({start, first, end});
  }
  return found;
}

}  // namespace cuiselect::tagger
