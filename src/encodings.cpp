#include "encodings.h"

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
// After those, since it uses size_t without declaring it.
#include <R_ext/Riconv.h>

namespace cuiselect {
namespace {

constexpr std::size_t kLongestCharacter = 4;  // in bytes of UTF-8

class IconvDecoder {
 public:
  explicit IconvDecoder(const std::string& encoding) {
    void* converter = Riconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) throw std::runtime_error("Cannot convert from " + encoding);
    converter_.reset(converter, Riconv_close);
  }

  Text operator()(Text bytes, bool last) {
    pending_.append(bytes);
    decoded_.resize(kLongestCharacter * (pending_.size() + 1) + 1);
    const char* in = pending_.data();
    char* out = decoded_.data();
    std::size_t in_left = pending_.size();
    std::size_t out_left = decoded_.size() - 1;
    Riconv(converter_.get(), &in, &in_left, &out, &out_left);
    if (in_left > 0 && (last || errno != EINVAL)) {  // EINVAL: a character straddles two reads
      *out++ = '\0';
      in_left = 0;
    } else if (last) {
      Riconv(converter_.get(), nullptr, nullptr, &out, &out_left);  // it may hold a letter back, in case of an accent
    }
    pending_.erase(0, pending_.size() - in_left);
    return {decoded_.data(), static_cast<std::size_t>(out - decoded_.data())};
  }

 private:
  std::shared_ptr<void> converter_;
  std::string pending_;
  std::string decoded_;
};

// A worker's handle on a converter that R's thread opens, runs and closes.
class ErrandDecoder {
 public:
  ErrandDecoder(const std::string& encoding, Errands& errands) : errands_(errands) {
    errands_.request([&] { decoder_.emplace(encoding); });
  }
  ErrandDecoder(const ErrandDecoder&) = delete;
  ErrandDecoder& operator=(const ErrandDecoder&) = delete;
  ~ErrandDecoder() {  // NOLINT(bugprone-exception-escape): closing throws nothing
    errands_.request([this] { decoder_.reset(); });
  }

  Text decode(Text bytes, bool last) {
    Text decoded;
    errands_.request([&] { decoded = (*decoder_)(bytes, last); });
    return decoded;
  }

 private:
  Errands& errands_;
  std::optional<IconvDecoder> decoder_;
};

}  // namespace

io::Decoder new_decoder(const std::string& encoding) {
  return encoding == "UTF-8" ? io::Decoder() : IconvDecoder(encoding);
}

std::function<io::Decoder()> decoders_for_workers(const std::string& encoding, Errands& errands) {
  if (encoding == "UTF-8") return [] { return io::Decoder(); };
  return [encoding, &errands] {
    const auto decoder = std::make_shared<ErrandDecoder>(encoding, errands);
    return [decoder](Text bytes, bool last) { return decoder->decode(bytes, last); };
  };
}

}  // namespace cuiselect
