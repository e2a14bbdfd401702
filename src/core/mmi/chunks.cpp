#include "core/mmi/chunks.h"

#include <sys/stat.h>

#include <algorithm>
#include <new>
#include <utility>

#include "core/mmi/record.h"

namespace cuiselect::mmi {
namespace {

// Where to end a chunk of `text`, which is not the end of the file; 0 if more must be read first.
// The best place is before the last line that starts a record, because no record runs on into such a line.
std::size_t find_cut(Text text) {
  std::size_t last_line = 0;
  std::size_t line_end = text.size();
  for (std::size_t start = text.size(); start-- > 1;) {
    if ((text[start - 1] != '\n' && text[start - 1] != '\r') || text[start] == '\n') continue;
    if (starts_record(text.substr(start, line_end - start))) return start;
    last_line = std::max(last_line, start);
    line_end = start;
  }
  // Past this size, any record or line that a cut would split is too long anyway.
  if (text.size() <= 3 * kMaxRecordBytes) return 0;
  return last_line > kMaxRecordBytes + kMaxRecordLines ? last_line : text.size();
}

// Opening a pipe could wait for ever, out of Ctrl-C's reach. gzopen() reads plain files as well.
gzFile open_regular_file(const std::string& path) {
  struct stat status {};
  const bool special = stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
  return special ? nullptr : gzopen(path.c_str(), "rb");
}

// Never shrinks `buffer`, so that its bytes are not cleared again for every file.
void make_room(std::vector<char>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

std::size_t put(std::vector<char>& buffer, std::size_t at, Text text) {
  make_room(buffer, at + text.size());
  std::copy(text.begin(), text.end(), buffer.data() + at);
  return at + text.size();
}

}  // namespace

ChunkReader::ChunkReader(const std::string& path, Decoder decoder, std::size_t chunk_bytes)
    : file_(open_regular_file(path)),
      decoder_(std::move(decoder)),
      chunk_bytes_(chunk_bytes),
      named_gz_(ends_with(path, ".gz")) {
  if (!file_) problem_ = Problem::kUnreadable;
}

std::size_t ChunkReader::next(std::vector<char>& buffer) {
  std::size_t size = put(buffer, 0, carried_);
  carried_.clear();
  while (problem_ == Problem::kNone && !ended_) {
    size = read_more(buffer, size);
    if (problem_ != Problem::kNone || ended_) break;
    const Text text(buffer.data(), size);
    if (const std::size_t cut = find_cut(text)) {
      carried_ = text.substr(cut);
      return cut;
    }
  }
  return problem_ == Problem::kNone ? size : 0;
}

bool ChunkReader::is_damaged_gzip(const Tasks& tasks) {
  std::vector<char> buffer;
  while (file_ && !ended_) {
    tasks.checkpoint();
    read_more(buffer, 0);
    if (gzdirect(file_.get())) break;
  }
  return problem_ == Problem::kBadGzip;
}

// At least doubles `size`, which keeps the search for a cut linear. Returns the new size.
std::size_t ChunkReader::read_more(std::vector<char>& buffer, std::size_t size) {
  const std::size_t wanted = std::max(chunk_bytes_, size);
  make_room(buffer, size + wanted);
  const auto got = static_cast<std::size_t>(std::max(0, gzread(file_.get(), &buffer[size], wanted)));
  ended_ = got < wanted;
  expanded_ += got;
  problem_ = diagnose();
  return decoder_ ? put(buffer, size, decoder_({&buffer[size], got}, ended_)) : size + got;
}

Problem ChunkReader::diagnose() {
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_OK) return status == Z_ERRNO ? Problem::kUnreadable : Problem::kBadGzip;
  if (gzdirect(file_.get())) {
    offset_ = expanded_;
    // A gzip file cut before its two-byte signature would pass for a note with no concepts.
    return named_gz_ && ended_ && expanded_ < 2 ? Problem::kBadGzip : Problem::kNone;
  }
  const auto offset = gzoffset(file_.get());
  if (offset > 0) offset_ = std::max(offset_, static_cast<std::uint64_t>(offset));
  return expanded_ > kFreeExpansionBytes + kMaxExpansionRatio * offset_ ? Problem::kExpandsTooFar : Problem::kNone;
}

}  // namespace cuiselect::mmi
