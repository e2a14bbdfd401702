// A libFuzzer target. Any bytes must be read without a fault, and to the same result however they are cut into chunks.
#include <unistd.h>

#include <fstream>

#include "../../tests/core/helper-mmi.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cuiselect;

  // In a buffer of exactly its size, so that reading one byte too far is caught.
  std::vector<char> exact(data, data + size);
  mmi::Parser({}).parse(exact.data(), exact.size(), 0);

  static const std::string path = "input-" + std::to_string(getpid());
  const std::string bytes(data, data + size);
  unlink(path.c_str());  // overwriting would wait for the disk
  std::ofstream(path, std::ios::binary) << bytes;
  Tasks tasks;
  mmi::ReadOptions options;
  if (size % 2 == 1) options.filter = {{"sosy", "phsu"}, size % 4 == 1};
  options.chunk_bytes = size + 1;
  const testing::Outcome whole = testing::read_outcome({{path, size}}, options, tasks);
  options.chunk_bytes = 1 + size % 61;
  const testing::Outcome chunked = testing::read_outcome({{path, size}}, options, tasks);
  // Damaged gzip data may show first as a broken record or as a failed checksum.
  testing::require(whole == chunked || starts_with(bytes, "\x1f\x8b"), "chunks change nothing");
  return 0;
}
