// MMI files to a batch of mentions, which R/read-mentions.R describes; and other files to text, whole or in chunks.
#include <Rcpp.h>
// After Rcpp.h, which must be the first to include R's headers.
#include <R_ext/Riconv.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "core/mmi/corpus.h"
#include "file_problem.h"
#include "job.h"
#include "r_strings.h"

namespace {

using namespace cuiselect;
using namespace cuiselect::mmi;
using cuiselect::problem_name;
using io::Decoder;

constexpr std::size_t kChunkBytes = 1 << 16;

// R's wrapper of iconv touches none of R's state, so workers may call it.
class IconvDecoder {
 public:
  explicit IconvDecoder(const std::string& encoding) {
    void* converter = Riconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) throw std::runtime_error("Cannot convert from " + encoding);
    converter_.reset(converter, Riconv_close);
  }

  Text operator()(Text bytes, bool last) {
    pending_.append(bytes);
    decoded_.resize(4 * pending_.size() + 1);
    const char* in = pending_.data();
    char* out = decoded_.data();
    std::size_t in_left = pending_.size();
    std::size_t out_left = decoded_.size() - 1;
    Riconv(converter_.get(), &in, &in_left, &out, &out_left);
    if (in_left > 0 && (last || errno != EINVAL)) {  // EINVAL: a character straddles two reads
      *out++ = '\0';
      in_left = 0;
    }
    pending_.erase(0, pending_.size() - in_left);
    return {decoded_.data(), static_cast<std::size_t>(out - decoded_.data())};
  }

 private:
  std::shared_ptr<void> converter_;
  std::string pending_;
  std::string decoded_;
};

Decoder new_decoder(const std::string& encoding) { return encoding == "UTF-8" ? Decoder() : IconvDecoder(encoding); }

// An allocation by R that, if it fails, still runs our destructors.
SEXP allocate_rows(std::size_t count) {
  if (count > INT_MAX) Rcpp::stop("More than 2^31 rows of mentions. Read fewer files at once.");
  return Rcpp::unwindProtect([&] { return Rf_allocMatrix(INTSXP, mentions::kRowFields, static_cast<int>(count)); });
}

const char* problem_name(const Summary& summary) {
  switch (summary.problem) {
    case Problem::kNone:
      break;
    case Problem::kBadConcept:
      return "bad_concept";
    case Problem::kBadTriggers:
      return "bad_triggers";
    case Problem::kBadPositions:
      return "bad_positions";
    case Problem::kFragment:
      return "fragment";
    case Problem::kRunTogether:
      return "run_together";
    case Problem::kTooLong:
      return "too_long";
    case Problem::kTooManyLines:
      return "too_many_lines";
    case Problem::kNotText:
      return "not_text";
    case Problem::kFile:
      return problem_name(summary.file_problem);
  }
  return "";
}

Rcpp::List summary_columns(const std::vector<Summary>& summaries) {
  const auto column = [&](auto field) {
    Rcpp::NumericVector values(summaries.size());
    std::transform(summaries.begin(), summaries.end(), values.begin(), field);
    return values;
  };
  Rcpp::CharacterVector problems(summaries.size());
  for (R_xlen_t i = 0; i < problems.size(); ++i) problems[i] = problem_name(summaries[i]);
  using Rcpp::_;
  return Rcpp::List::create(_["records"] = column([](const Summary& s) { return s.records; }),
                            _["untyped"] = column([](const Summary& s) { return s.untyped; }),
                            _["acronyms"] = column([](const Summary& s) { return s.acronyms; }),
                            _["banners"] = column([](const Summary& s) { return s.banners; }),
                            _["errors"] = column([](const Summary& s) { return s.errors.count; }),
                            _["error_line"] = column([](const Summary& s) { return s.errors.first; }),
                            _["unknown"] = column([](const Summary& s) { return s.unknown.count; }),
                            _["unknown_line"] = column([](const Summary& s) { return s.unknown.first; }),
                            _["failed"] = column([](const Summary& s) { return s.failed(); }),
                            _["problem_line"] = column([](const Summary& s) { return s.problem_line; }),
                            _["problem"] = problems);
}

Rcpp::IntegerMatrix row_matrix(const std::vector<std::deque<Row>>& parts) {
  std::size_t count = 0;
  for (const auto& part : parts) count += part.size();
  Rcpp::IntegerMatrix matrix(allocate_rows(count));
  int* out = matrix.begin();
  for (const auto& part : parts) {
    for (const Row& row : part) {
      std::memcpy(out, &row, sizeof row);
      out += mentions::kRowFields;
    }
  }
  return matrix;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_parse_mmi(const std::vector<std::string>& paths, const std::vector<double>& sizes,
                         const std::vector<std::string>& semtypes, bool triggers, const std::string& encoding,
                         const Rcpp::List& job) {
  std::vector<File> files(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) files[i] = {paths[i], static_cast<std::uint64_t>(sizes[i])};
  ReadOptions options;
  options.filter = {semtypes, triggers};
  options.new_decoder = [&] { return new_decoder(encoding); };

  Corpus corpus;
  run_job(job, [&](Tasks& tasks) { corpus = read_corpus(files, options, tasks); });

  Rcpp::IntegerVector file(corpus.documents.size());
  for (int code = 0; code < file.size(); ++code) file[code] = split_document(corpus.documents[code]).file + 1;
  using Rcpp::_;
  return Rcpp::List::create(
      _["files"] = summary_columns(corpus.summaries), _["file"] = file,
      _["id"] = utf8_strings(corpus.documents, [](Text key) { return split_document(key).id; }),
      _["cui"] = utf8_strings(corpus.entries, [](Text key) { return split_entry(key).cui; }),
      _["name"] = utf8_strings(corpus.entries, [](Text key) { return split_entry(key).name; }),
      _["semtypes"] = utf8_strings(corpus.entries, [](Text key) { return split_entry(key).semtypes; }),
      _["trigger"] = utf8_strings(corpus.triggers, [](Text key) { return key; }), _["rows"] = row_matrix(corpus.rows));
}

// A whole file, less any byte-order mark.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_read_text(const std::string& path, const std::string& encoding, double max_bytes) {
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
