// Small operations on bytes. None depends on the locale.
#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>

namespace cuiselect {

using Text = std::string_view;
constexpr std::size_t kNowhere = Text::npos;
constexpr Text kByteOrderMark = "\xEF\xBB\xBF";

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }

// Whether char has a sign depends on the processor, so these look at the byte.
inline bool is_space_or_control(char c) { return static_cast<unsigned char>(c) <= ' '; }
inline bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

inline bool is_ascii(Text text) {
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80U;
}

inline bool starts_with(Text text, Text start) {
  return text.size() >= start.size() && (start.empty() || std::memcmp(text.data(), start.data(), start.size()) == 0);
}

inline bool ends_with(Text text, Text end) {
  return text.size() >= end.size() && starts_with(text.substr(text.size() - end.size()), end);
}

inline bool contains(Text text, char byte) { return text.find(byte) != kNowhere; }
inline bool contains(Text text, Text part) { return text.find(part) != kNowhere; }

// Drops `start` from the front of `text`, if it is there.
inline bool skip(Text& text, Text start) {
  if (!starts_with(text, start)) return false;
  text.remove_prefix(start.size());
  return true;
}

// Removes and returns what comes before `separator`, or everything if there is none. Drops the separator.
inline Text take_until(Text& text, char separator) {
  const std::size_t end = text.find(separator);
  const Text piece = text.substr(0, end);
  text.remove_prefix(end == kNowhere ? text.size() : end + 1);
  return piece;
}

inline Text trim(Text text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Turns CRLF and CR into LF, in place.
inline Text unify_line_ends(char* chunk, std::size_t size) {
  Text rest(chunk, size);
  if (!contains(rest, '\r')) return rest;
  char* out = chunk;
  while (!rest.empty()) {
    const std::size_t before = rest.size();
    const Text piece = take_until(rest, '\r');
    std::memmove(out, piece.data(), piece.size());
    out += piece.size();
    if (piece.size() < before && !starts_with(rest, "\n")) *out++ = '\n';
  }
  return {chunk, static_cast<std::size_t>(out - chunk)};
}

}  // namespace cuiselect
