// Files to UTF-8 text, whole or in chunks of lines.
#include <Rcpp.h>

#include <string>
#include <vector>

#include "core/io/chunks.h"
#include "encodings.h"
#include "file_problem.h"

using namespace cuiselect;

// A whole file, less any byte-order mark.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_read_text(const std::string& path, const std::string& encoding, double max_bytes) {
  constexpr std::size_t kChunkBytes = std::size_t{64} << 10;
  io::ChunkReader reader(path, new_decoder(encoding), {kChunkBytes});
  std::vector<char> buffer;
  std::string whole;
  std::string problem;
  while (problem.empty()) {
    Rcpp::checkUserInterrupt();
    const std::size_t size = reader.next(buffer);
    if (size == 0) break;
    const Text chunk(buffer.data(), size);
    whole.append(chunk.substr(0, chunk.find('\0')));
    if (contains(chunk, '\0')) problem = "not_text";
    if (static_cast<double>(whole.size()) > max_bytes) problem = "too_long";
  }
  if (problem.empty()) problem = problem_name(reader.problem());
  Text text = problem.empty() ? whole : Text();
  skip(text, kByteOrderMark);
  using Rcpp::_;
  return Rcpp::List::create(_["text"] = Rcpp::String(std::string(text), CE_UTF8), _["problem"] = problem);
}

// A file for cpp_next_lines(). Its reader holds one chunk at a time, so it may expand to any size.
// [[Rcpp::export(rng = false)]]
SEXP cpp_open_lines(const std::string& path, const std::string& encoding, int chunk_bytes) {
  const io::Chunking chunking{static_cast<std::size_t>(chunk_bytes), io::cut_at_line, false};
  return Rcpp::XPtr<io::ChunkReader>(new io::ChunkReader(path, new_decoder(encoding), chunking));
}

// The next lines as UTF-8 bytes, with LF line ends and no byte-order marks. There are none at the end of the file.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_next_lines(SEXP file) {
  const Rcpp::XPtr<io::ChunkReader> reader(file);
  std::vector<char> buffer;
  const std::size_t size = reader->next(buffer);
  Text rest = unify_line_ends(buffer.data(), size);
  const char* problem = contains(rest, '\0') ? "not_text" : problem_name(reader->problem());
  std::string lines;
  while (!rest.empty()) {
    skip(rest, kByteOrderMark);  // on any line, because files get concatenated
    lines.append(take_until(rest, '\n')).push_back('\n');
  }
  using Rcpp::_;
  return Rcpp::List::create(_["bytes"] = Rcpp::RawVector(lines.begin(), lines.end()), _["problem"] = problem);
}

// [[Rcpp::export(rng = false)]]
void cpp_close_lines(SEXP file) { Rcpp::XPtr<io::ChunkReader>(file).release(); }
