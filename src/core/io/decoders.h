// Decoders (see chunks.h) for the usual encodings. They need no iconv, so any thread may run them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "core/io/text.h"

namespace cuiselect::io {

constexpr std::size_t kLongestCharacter = 4;  // in bytes of UTF-8

// What one byte stands for, in UTF-8. A byte that is not valid stands for a NUL.
struct Character {
  std::array<char, kLongestCharacter> bytes{};
  std::uint8_t size = 1;
};
using ByteTable = std::array<Character, 256>;

// For an encoding with a byte to each character. It borrows `table`.
class ByteDecoder {
 public:
  explicit ByteDecoder(const ByteTable& table) : table_(table) {}

  Text operator()(Text bytes, bool /*last*/) {
    decoded_.resize(kLongestCharacter * bytes.size());
    const Character* table = table_.data();
    char* out = decoded_.data();
    for (const char byte : bytes) {
      const Character& character = table[static_cast<unsigned char>(byte)];
      std::memcpy(out, character.bytes.data(), kLongestCharacter);
      out += character.size;
    }
    return {decoded_.data(), static_cast<std::size_t>(out - decoded_.data())};
  }

 private:
  const ByteTable& table_;
  std::string decoded_;
};

class Utf16Decoder {
 public:
  // With `heeds_mark`, a byte-order mark at the start is dropped, and overrides `big_endian`.
  Utf16Decoder(bool big_endian, bool heeds_mark) : high_(big_endian ? 0 : 1), awaits_mark_(heeds_mark) {}

  Text operator()(Text bytes, bool last) {
    pending_.append(bytes);
    Text rest = pending_;
    if (awaits_mark_ && rest.size() >= 2) {
      awaits_mark_ = false;
      if (skip(rest, "\xFE\xFF")) {
        high_ = 0;
      } else if (skip(rest, "\xFF\xFE")) {
        high_ = 1;
      }
    }
    decoded_.resize(rest.size() / 2 * 3 + 1);
    char* out = decode(rest, decoded_.data());
    if (last && !rest.empty()) *out++ = '\0';
    pending_.erase(0, pending_.size() - rest.size());
    return {decoded_.data(), static_cast<std::size_t>(out - decoded_.data())};
  }

 private:
  // Leaves in `text` only the start of a character that straddles two reads.
  char* decode(Text& text, char* out) const {
    Text rest = text;
    const auto unit_at = [&rest, high = high_](std::size_t at) -> std::uint32_t {
      return static_cast<unsigned char>(rest[at + high]) << 8U | static_cast<unsigned char>(rest[at + 1 - high]);
    };
    while (rest.size() >= 2) {
      std::uint32_t code = unit_at(0);
      if (code >= 0xD800U && code < 0xE000U) {
        const bool leads = code < 0xDC00U;
        if (leads && rest.size() < 4) break;
        const bool is_pair = leads && (unit_at(2) & 0xFC00U) == 0xDC00U;
        code = is_pair ? 0x10000U + ((code & 0x3FFU) << 10U | (unit_at(2) & 0x3FFU)) : 0;
        if (is_pair) rest.remove_prefix(2);
      }
      rest.remove_prefix(2);
      out = put_utf8(code, out);
    }
    text = rest;
    return out;
  }

  static char* put_utf8(std::uint32_t code, char* out) {
    if (code < 0x80U) {
      *out = static_cast<char>(code);
      return out + 1;
    }
    unsigned left = code < 0x800U ? 1 : code < 0x10000U ? 2 : 3;
    *out++ = static_cast<char>(0xFF80U >> left | code >> 6 * left);
    while (left-- > 0) *out++ = static_cast<char>(0x80U | (code >> 6 * left & 0x3FU));
    return out;
  }

  std::size_t high_;  // which byte of a unit is the high one
  bool awaits_mark_;
  std::string pending_;
  std::string decoded_;
};

}  // namespace cuiselect::io
