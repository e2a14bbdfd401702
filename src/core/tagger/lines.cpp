#include "core/io/chunks.h"
#include "core/tagger/sources.h"

namespace cuiselect::tagger {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 20U;
constexpr std::size_t kLongestLine = std::size_t{1} << 20U;

// Enough to tell UTF-8 from the encodings that people save in by mistake.
bool is_text(Text line) {
  for (std::size_t at = is_ascii(line) ? line.size() : 0; at < line.size();) {
    const auto lead = static_cast<unsigned char>(line[at++]);
    if (lead < 0x80U) continue;
    if (lead < 0xC2U || lead > 0xF4U) return false;
    for (int left = lead < 0xE0U ? 1 : lead < 0xF0U ? 2 : 3; left > 0; --left) {
      if (at == line.size() || !is_continuation(line[at++])) return false;
    }
  }
  return !contains(line, '\0');
}

}  // namespace

void for_each_line(const std::vector<std::string>& parts, Tasks& tasks, const std::function<void(Text)>& take) {
  std::vector<char> buffer;
  std::string unfinished;
  std::size_t file = 0;
  std::uint64_t number = 0;
  const auto finish = [&](Text line) {
    ++number;
    if (!unfinished.empty()) line = unfinished.append(line);
    skip(line, kByteOrderMark);
    if (line.size() > kLongestLine) throw BadSource{"is longer than the limit of 1 MiB"};
    if (!is_text(line)) throw BadSource{"is not UTF-8 text"};
    if (!trim(line).empty()) take(line);
    unfinished.clear();
  };
  try {
    for (; file < parts.size(); ++file) {
      io::ChunkReader reader(parts[file], nullptr, {kChunkBytes, io::cut_at_line, false});
      number = 0;
      std::uint64_t counted = 0;
      while (const std::size_t size = reader.next(buffer)) {
        tasks.checkpoint();
        Text rest = unify_line_ends(buffer.data(), size);
        while (contains(rest, '\n')) finish(take_until(rest, '\n'));
        unfinished.append(rest);
        if (unfinished.size() > kLongestLine) finish("");
        tasks.advance(reader.offset() - counted);
        counted = reader.offset();
      }
      if (reader.problem() != io::Problem::kNone) throw BadSource{"", reader.problem()};
      if (file + 1 == parts.size() && !unfinished.empty()) finish("");
    }
  } catch (BadSource& bad) {
    bad.file = file;
    bad.line = number;
    throw;
  }
}

}  // namespace cuiselect::tagger
