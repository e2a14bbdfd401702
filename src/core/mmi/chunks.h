// Streams a plain or gzipped file as chunks that can be parsed independently.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/mmi/problem.h"
#include "core/mmi/text.h"
#include "core/tasks.h"

namespace cuiselect::mmi {

// Converts the next bytes of one file to UTF-8, with a NUL for whatever is not valid. The result lasts until the next
// call. `last` marks the end of the file.
using Decoder = std::function<Text(Text bytes, bool last)>;

class ChunkReader {
 public:
  // An empty `decoder` leaves the bytes as they are.
  ChunkReader(const std::string& path, Decoder decoder, std::size_t chunk_bytes);

  // Puts the next chunk at the start of `buffer` and returns its size, or 0 when there is no more.
  std::size_t next(std::vector<char>& buffer);

  // In place of next(): reads a gzipped file to its end, however far it expands, and keeps none of it.
  bool is_damaged_gzip(const Tasks& tasks);

  // Why the file could not be read to its end, if so.
  Problem problem() const { return problem_; }

  // How far into the file on disk reading has come.
  std::uint64_t offset() const { return offset_; }

 private:
  std::size_t read_more(std::vector<char>& buffer, std::size_t size);
  Problem diagnose();

  struct Close {
    void operator()(gzFile file) const { gzclose(file); }
  };

  std::unique_ptr<gzFile_s, Close> file_;
  Decoder decoder_;
  std::size_t chunk_bytes_;
  bool named_gz_;
  std::string carried_;  // read, but part of the next chunk
  std::uint64_t offset_ = 0;
  std::uint64_t expanded_ = 0;
  bool ended_ = false;
  Problem problem_ = Problem::kNone;
};

}  // namespace cuiselect::mmi
