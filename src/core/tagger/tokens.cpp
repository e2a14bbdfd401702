#include "core/tagger/tokens.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace cuiselect::tagger {
namespace {

constexpr std::size_t kCachedWords = 1U << 15U;
constexpr std::size_t kLongestPlaceholder = 120;
constexpr std::size_t kLongestLabel = 40;
// Notes are wrapped at 65 to 80 columns. A narrower one is judged by its longest line.
constexpr std::size_t kUsualWidth = 72;
constexpr std::size_t kNarrowestWidth = 25;

// Marks that are read as words, so that they can be cues.
constexpr std::array<Text, 6> kSymbols{"(-)", "(+)", "[ ]", "[]", "[x]", "[X]"};

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_letter(char c) { return static_cast<unsigned char>((c | 0x20) - 'a') < 26 || (c & 0x80) != 0; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }

char byte_at(Text text, std::size_t at) { return at < text.size() ? text[at] : '\0'; }

Letters letters_of(Text text) {
  if (std::none_of(text.begin(), text.end(), is_upper)) return Letters::kLower;
  std::size_t lower = 0;
  for (const char c : text) {
    // De-identification leaves a few small letters in a note of capitals.
    if (is_lower(c) && ++lower > text.size() / 10) return Letters::kMixed;
  }
  return Letters::kUpper;
}

std::size_t full_line_of(Text text) {
  std::size_t longest = kNarrowestWidth;
  while (!text.empty() && longest < kUsualWidth) longest = std::max(longest, take_until(text, '\n').size());
  return std::min(longest, kUsualWidth) * 4 / 5;
}

// Does the line go on as "Family history:" or "Fever?" does?
bool starts_with_label(Text line) {
  line = line.substr(0, kLongestLabel);
  const std::size_t end = line.find_first_of(":?.,;\r\n");
  return end != kNowhere && contains(":?", line[end]) && !is_digit(byte_at(line, end + 1)) &&
         std::count(line.begin(), line.begin() + end, ' ') < (is_lower(line[0]) ? 2 : 5);
}

void widen(Token& token, Gap gap, std::uint16_t marks = 0) {
  token.gap = std::max(token.gap, gap);
  token.marks |= marks;
}

}  // namespace

Tokeniser::Tokeniser(const Lexicon& lexicon, Mode mode, std::function<void(Word&)> annotate)
    : lexicon_(lexicon), mode_(mode), annotate_(std::move(annotate)), cache_(kCachedWords) {}

const Word& Tokeniser::look_up(Text word) {
  const std::uint64_t spelling = hash_spelling(word);
  Word& cached = cache_[spelling % kCachedWords];
  if (cached.spelling != spelling) {
    cached = lexicon_.describe(word);
    if (annotate_) annotate_(cached);
  }
  return cached;
}

// Of "[**Last Name 12**]", "<PERSON>", "[DATE]" or "**NAME[A B]"; 0 if none starts here.
std::size_t Tokeniser::placeholder_size(std::size_t at) {
  const Text rest = text_.substr(at, kLongestPlaceholder);
  const auto through = [&](Text closing) {
    const std::size_t end = rest.find(closing, 2);
    return end == kNowhere ? 0 : end + closing.size();
  };
  if (starts_with(rest, "[**")) return through("**]");
  const std::size_t first = starts_with(rest, "**") ? 2 : 1;
  std::size_t end = first;
  while (is_upper(byte_at(rest, end))) ++end;
  const bool is_named = end > first && !is_letter(byte_at(rest, end)) &&
                        (look_up(rest.substr(first, end - first)).kinds & kPlaceholder) != 0;
  if (!is_named || (rest[0] == '*' && first == 1)) return 0;
  if (rest[0] == '*') return byte_at(rest, end) == '[' ? through("]") : 0;
  return through(rest[0] == '<' ? ">" : "]");
}

bool Tokeniser::ends_sentence(std::size_t period) const {
  if (mode_ != Mode::kNote || tokens_.empty()) return false;
  const Token& last = tokens_.back();
  if (last.end != period) return true;
  if (last.is(kShortened)) return false;
  if (last.letters > 1 || last.is(kNumber)) return true;
  // "E. coli" and "b.i.d." go on, but "hepatitis C. He" does not.
  const char next = byte_at(text_, period + 1);
  const char after = byte_at(text_, period + 2);
  return !(is_letter(next) && !is_letter(after)) &&
         !(is_lower(next == ' ' ? after : next) && letters_ == Letters::kMixed);
}

// Reads up to the next word or symbol.
std::size_t Tokeniser::read_gap(std::size_t at, Token& token) {
  const std::size_t start = at;
  token.gap = Gap::kGlued;
  for (; at < text_.size() && !is_letter(text_[at]) && !is_digit(text_[at]); ++at) {
    const char c = text_[at];
    widen(token, Gap::kSpace);
    if (c == ' ') continue;
    if (contains("([<*+-", c) && mode_ != Mode::kTerm && read_symbol(at, token) > at) break;
    if (is_line_end(c)) {
      if (c == '\r' && byte_at(text_, at + 1) == '\n') continue;
      if (token.has(kNewLine)) widen(token, Gap::kStop, kParagraph);
      if (!token.has(kNewLine)) previous_line_ = at - line_start_;
      token.marks |= kNewLine;
      line_start_ = at + 1;
    } else if (contains("-*#>", c) && (token.has(kNewLine) || start == 0)) {
      widen(token, Gap::kStop, kBullet);
    } else if (c == '-') {
      const bool joins = at == start && !contains(" -", byte_at(text_, at + 1));
      joins ? widen(token, Gap::kSpace, kHyphen) : widen(token, Gap::kPunctuation, kDash);
    } else if (c == '.') {
      if (ends_sentence(at)) widen(token, Gap::kStop);
    } else if (contains(";!?|", c)) {
      widen(token, Gap::kStop, c == '?' ? kQuestion : 0);
    } else if (!contains("'\"_\t", c)) {
      constexpr Text kMarked = ",:([)]/";
      constexpr std::array<std::uint16_t, 7> kMarks{kComma, kColon, kOpening, kOpening, kClosing, kClosing, kSlash};
      widen(token, Gap::kPunctuation, contains(kMarked, c) ? kMarks[kMarked.find(c)] : 0);
    }
  }
  if (mode_ == Mode::kTerm) token.gap = std::min(token.gap, Gap::kPunctuation);
  return at;
}

// Gives `at` if there is none.
std::size_t Tokeniser::read_symbol(std::size_t at, Token& token) {
  const Text rest = text_.substr(at);
  const auto symbol = std::find_if(kSymbols.begin(), kSymbols.end(), [&](Text s) { return starts_with(rest, s); });
  std::size_t size = symbol == kSymbols.end() ? 0 : symbol->size();
  if (rest[0] == '+') size = at == 0 || is_space_or_control(text_[at - 1]) || text_[at - 1] == ',' ? 1 : 0;
  // As in "+SI, -HI".
  if (rest[0] == '-' && is_letter(byte_at(rest, 1)) && ends_with(text_.substr(0, at), ", ")) size = 1;
  if (size > 0) {
    token.spelling = hash_spelling(starts_with(rest, "[ ]") ? "[]" : rest[0] == '-' ? "(-)" : rest.substr(0, size));
    token.starts = UINT8_MAX;
  } else if (contains("[<*", rest[0])) {
    size = placeholder_size(at);
  }
  return at + size;
}

std::size_t Tokeniser::read_word(std::size_t at, Token& token) {
  const auto byte = [&](std::size_t k) { return byte_at(text_, k); };
  std::size_t end = at;
  std::size_t capitals = 0;
  if (is_digit(text_[at])) {
    while (is_digit(byte(end)) || (is_digit(byte(end + 1)) && contains(".,:/", byte(end)))) ++end;
  } else {
    for (; is_letter(byte(end)); ++end) {
      if (!is_upper(text_[end])) continue;
      ++capitals;
      if (end - at < 8) token.capitals |= 1U << (end - at);
    }
  }
  std::size_t size = end - at;
  if (capitals >= 2 && capitals + 1 == size && text_[end - 1] == 's') --size;
  token.all_capitals = capitals >= 2 && capitals == size;
  if (byte(end) == '\'' && !is_letter(byte(end + 2))) {
    if (contains("sS", byte(end + 1))) {
      token.marks |= kPossessive;
      end += 2;
    } else if (contains("tT", byte(end + 1))) {
      end += 2;
      size = end - at;
    }
  }
  static_cast<Word&>(token) = look_up(text_.substr(at, size));
  token.letters = static_cast<std::uint8_t>(std::min<std::size_t>(size, UINT8_MAX));
  return end;
}

Gap Tokeniser::judge_line_break(const Token& token) const {
  const Token& last = tokens_.back();
  const Text line = text_.substr(token.begin);
  const bool is_symbol = token.letters == 0 && token.spelling != 0;
  if (is_symbol || token.has(kColon) || starts_with_label(line)) return Gap::kStop;
  const bool is_full = previous_line_ + 1 + (token.end - token.begin) >= full_line_;
  const Gap ending = token.gap == Gap::kSpace ? Gap::kLine : Gap::kStop;
  const bool is_listed = token.is(kNumber) && token.letters <= 2 && contains(".)", byte_at(line, token.letters));
  if (is_listed && !last.is(kNumbered)) return is_full ? ending : Gap::kStop;
  // The "denies" of "Fever: denies" is an answer, and whole.
  if (last.has(kColon | kDash | kQuestion) && last.starts != 0 && !token.has(kComma)) return ending;
  const bool is_unfinished = token.has(kComma) || (last.is(kConnective) && token.gap == Gap::kSpace);
  if (token.is_capitalised() && !token.all_capitals && letters_ == Letters::kMixed) {
    return is_full && is_unfinished ? token.gap : ending;
  }
  return is_full || (is_unfinished && (!token.is_capitalised() || letters_ == Letters::kUpper)) ? token.gap : ending;
}

// As in "post-traumatic", or a word that is split over two lines.
bool Tokeniser::join_to_previous(const Token& token) {
  Token& last = tokens_.back();
  const bool is_split = token.has(kHyphen) && token.has(kNewLine);
  if (mode_ == Mode::kCue || token.letters < 3 || last.letters == 0 || token.is(kNumber | kConnective)) return false;
  if (!is_split && !(last.is(kPrefix) && token.gap == Gap::kSpace)) return false;
  if (last.end - last.begin != last.letters) return false;
  const Word& joined =
      look_up(std::string(text_.substr(last.begin, last.letters)).append(text_.substr(token.begin, token.letters)));
  // "Anti-hypertensive" is no hypertension. But a prefix that is a cue, as "non" is, leaves its word to be flagged.
  const bool is_bound = token.has(kHyphen) && last.is(kPrefix) && last.starts == 0;
  if (mode_ == Mode::kNote && joined.lengths == 0 && !is_bound) return false;
  static_cast<Word&>(last) = joined;
  last.letters = static_cast<std::uint8_t>(std::min<int>(last.letters + token.letters, UINT8_MAX));
  last.end = token.end;
  return true;
}

// The words whose meaning depends on the one before.
void Tokeniser::read_in_context(Token& token) {
  const Token& last = tokens_.back();
  if (token.gap != Gap::kSpace || token.letters == 0) return;
  const char first = static_cast<char>(text_[token.begin] | 0x20);
  if (last.is(kNumbered) && token.letters == 1 && contains("ivx", first)) {
    static_cast<Word&>(token) = look_up(first == 'i' ? "1" : first == 'v' ? "5" : "10");
  } else if (last.is(kSkipped) && token.is(kDeterminer)) {
    // Elsewhere it may be the A of "hepatitis A".
    token.kinds |= kSkipped;
  }
}

Tokens& Tokeniser::split(Text text) {
  text_ = text;
  tokens_.clear();
  line_start_ = 0;
  if (mode_ == Mode::kNote) {
    letters_ = letters_of(text);
    full_line_ = full_line_of(text);
  }
  for (std::size_t at = 0;;) {
    Token token;
    const bool is_plain = byte_at(text, at) == ' ' && is_letter(byte_at(text, at + 1));
    at = is_plain ? at + 1 : read_gap(at, token);
    token.begin = token.end = static_cast<std::uint32_t>(at);
    if (tokens_.empty()) widen(token, Gap::kStop, kNewLine);
    if (at == text.size()) {
      widen(token, Gap::kStop, kNewLine);
      tokens_.push_back(token);
      return tokens_;
    }
    at = is_letter(text[at]) || is_digit(text[at]) ? read_word(at, token) : read_symbol(at, token);
    token.end = static_cast<std::uint32_t>(at);
    if (!tokens_.empty()) {
      if (tokens_.back().letters == 0) widen(token, Gap::kSpace);
      if (token.has(kNewLine) && token.gap < Gap::kStop && mode_ == Mode::kNote) token.gap = judge_line_break(token);
      if (join_to_previous(token)) continue;
      read_in_context(token);
    }
    tokens_.push_back(token);
  }
}

}  // namespace cuiselect::tagger
