// MMI files to a batch of mentions, which R/mentions.R describes; other tools' files to text; and a test of gzip data.
#include <Rcpp.h>
// After Rcpp.h, which must be the first to include R's headers.
#include <R_ext/Riconv.h>

#include <cerrno>
#include <memory>
#include <stdexcept>

#include "core/mmi/corpus.h"
#include "job.h"

namespace {

using namespace cuiselect::mmi;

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
  return Rcpp::unwindProtect([&] { return Rf_allocMatrix(INTSXP, kRowFields, static_cast<int>(count)); });
}

// Strings are marked as UTF-8 here, and made valid in R.
template <typename Part>
Rcpp::CharacterVector strings(const Dictionary& dictionary, Part part) {
  Rcpp::CharacterVector result(dictionary.size());
  for (int code = 0; code < dictionary.size(); ++code) {
    const Text text = part(dictionary[code]);
    SET_STRING_ELT(result, code, Rf_mkCharLenCE(text.data(), static_cast<int>(text.size()), CE_UTF8));
  }
  return result;
}

const char* problem_name(Problem problem) {
  switch (problem) {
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
    case Problem::kUnreadable:
      return "unreadable";
    case Problem::kBadGzip:
      return "bad_gzip";
    case Problem::kExpandsTooFar:
      return "expands_too_far";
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
  for (R_xlen_t i = 0; i < problems.size(); ++i) problems[i] = problem_name(summaries[i].problem);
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
  Row* out = reinterpret_cast<Row*>(matrix.begin());
  for (const auto& part : parts) out = std::copy(part.begin(), part.end(), out);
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
  cuiselect::run_job(job, [&](cuiselect::Tasks& tasks) { corpus = read_corpus(files, options, tasks); });

  Rcpp::IntegerVector file(corpus.documents.size());
  for (int code = 0; code < file.size(); ++code) file[code] = split_document(corpus.documents[code]).file + 1;
  using Rcpp::_;
  return Rcpp::List::create(_["files"] = summary_columns(corpus.summaries), _["file"] = file,
                            _["id"] = strings(corpus.documents, [](Text key) { return split_document(key).id; }),
                            _["cui"] = strings(corpus.entries, [](Text key) { return split_entry(key).cui; }),
                            _["name"] = strings(corpus.entries, [](Text key) { return split_entry(key).name; }),
                            _["semtypes"] = strings(corpus.entries, [](Text key) { return split_entry(key).semtypes; }),
                            _["trigger"] = strings(corpus.triggers, [](Text key) { return key; }),
                            _["rows"] = row_matrix(corpus.rows));
}

// A whole file, less any byte-order mark.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_read_text(const std::string& path, const std::string& encoding, double max_bytes) {
  ChunkReader reader(path, new_decoder(encoding), kChunkBytes);
  std::vector<char> buffer;
  std::string whole;
  Problem problem = Problem::kNone;
  while (problem == Problem::kNone) {
    Rcpp::checkUserInterrupt();
    const std::size_t size = reader.next(buffer);
    if (size == 0) break;
    const Text chunk(buffer.data(), size);
    whole.append(chunk.substr(0, chunk.find('\0')));
    if (contains(chunk, '\0')) problem = Problem::kNotText;
    if (static_cast<double>(whole.size()) > max_bytes) problem = Problem::kTooLong;
  }
  if (problem == Problem::kNone) problem = reader.problem();
  Text text = problem == Problem::kNone ? whole : Text();
  skip(text, kByteOrderMark);
  using Rcpp::_;
  return Rcpp::List::create(_["text"] = Rcpp::String(std::string(text), CE_UTF8), _["problem"] = problem_name(problem));
}

// [[Rcpp::export(rng = false)]]
bool cpp_is_damaged_gzip(const std::string& path, const Rcpp::List& job) {
  ChunkReader reader(path, Decoder(), kChunkBytes);
  bool damaged = false;
  cuiselect::run_job(job, [&](cuiselect::Tasks& tasks) { damaged = reader.is_damaged_gzip(tasks); });
  return damaged;
}
