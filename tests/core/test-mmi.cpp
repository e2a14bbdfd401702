// Reading small, large, gzipped and broken files on several threads, and stopping a read part-way.
#include <doctest/doctest.h>

#include <atomic>
#include <fstream>
#include <new>
#include <random>

#include "helper-mmi.h"

using namespace cuiselect;
using namespace cuiselect::testing;

namespace {

constexpr int kMentionsPerRound = 6;

std::string records(int rounds, std::mt19937& random) {
  std::string text = "Control options:\n  fielded_mmi_output\n";
  for (int round = 0; round < rounds; ++round) {
    const std::string id = "n" + std::to_string(random() % 40);
    const std::string cui = "C" + std::to_string(1000000 + random() % 300);
    text += id + "|AA|SOB|short of breath|1|3|5|15|17:3\n";
    text += id + "|MM|7|Name|" + cui + R"(|[sosy]|["A"-tx-2-"a ""b""","A"-tx-1-"a"]|TX|30:5|0:5)" + "\n";
    text += id + "|MMI|6.9|Name|" + cui + R"(|[fndg]|["A"-tx-1-"a"-noun-0,"A"-tx-1-"a"-noun-1]|TX|)" +
            "[3/5],[9/5],[20/5];[3/5],[9/5],[20/5]|\r\n";
    text += id + "|MMI|2,3|Name|" + cui + "|[orch, phsu]|\"A\"-text-0-\"a |\r\n" + cui + "\"-NN-1|text|8/9||\n";
  }
  return text;
}

// `mode` is zlib's: "wT" writes a plain file.
mmi::File write_file(const std::string& path, const std::string& text, const char* mode = "wT") {
  gzFile file = gzopen(path.c_str(), mode);
  REQUIRE_MESSAGE((file != nullptr && gzwrite(file, text.data(), text.size()) > 0 && gzclose(file) == Z_OK),
                  "writing a file");
  return {path, static_cast<std::size_t>(std::ifstream(path, std::ios::binary | std::ios::ate).tellg())};
}

Outcome read_on(std::size_t threads, const std::vector<mmi::File>& files, const mmi::ReadOptions& options) {
  Tasks tasks(threads, launch_threads);
  return read_outcome(files, options, tasks);
}

}  // namespace

TEST_CASE("MMI files give the same mentions and the same first fault, however the work is shared") {
  std::mt19937 random(1);
  std::vector<mmi::File> files;
  files.reserve(32);
  for (int i = 0; i < 30; ++i) files.push_back(write_file(std::to_string(i), records(20, random), i % 3 ? "wT" : "w"));
  files.push_back(write_file("large", records(3000, random)));
  files.push_back(write_file("large.gz", records(9000, random), "w"));

  const mmi::ReadOptions usual;
  mmi::ReadOptions small_chunks;
  small_chunks.chunk_bytes = 1000;
  const Outcome expected = read_on(1, files, usual);
  REQUIRE_MESSAGE(expected.at("mentions") == std::uint64_t{12600} * kMentionsPerRound, "every mention is counted");
  REQUIRE_MESSAGE(read_on(4, files, small_chunks) == expected, "threads and chunks change nothing");

  mmi::ReadOptions filtered = small_chunks;
  filtered.filter = {{"phsu"}, false};
  REQUIRE_MESSAGE(read_on(4, files, filtered).at("mentions") == 12600, "the filter keeps one mention a round");

  Tasks tasks(4, launch_threads);
  std::atomic<int> reads{0};
  const auto disturbed = [&](const std::function<void()>& disturb) {
    mmi::ReadOptions options = small_chunks;
    options.new_decoder = [&] {
      return [&](Text bytes, bool) {
        if (++reads % 500 == 0) disturb();
        return bytes;
      };
    };
    read_outcome(files, options, tasks);
  };
  CHECK_THROWS_AS(disturbed([] { throw std::bad_alloc(); }), std::bad_alloc);
  CHECK_THROWS_AS(disturbed([&] { tasks.cancel(); }), Cancelled);

  files[5] = write_file("broken", records(3000, random) + "n1|MMI|1|Na\n" + records(3000, random) + "n1|MMI|");
  files[6] = write_file("cut", "n1|MMI|");
  const Outcome failure = read_on(4, files, small_chunks);
  REQUIRE_MESSAGE((failure.at("file") == 5 && failure.at("line") == 15003), "the first fault is the one reported");
}
