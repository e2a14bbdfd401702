#include <algorithm>
#include <utility>

#include "core/tagger/sources.h"

namespace cuiselect::tagger {
namespace {

// The rows of a file whose columns are UMLS's, unless a first line that starts with # names them, as MedGen's does.
class Rows {
 public:
  Rows(Text columns, std::vector<Text> wanted) : wanted_(std::move(wanted)) { name_columns(columns); }

  // False for the header.
  bool read(Text line) {
    if (std::exchange(is_first_, false) && skip(line, "#")) {
      name_columns(line);
      return false;
    }
    fields_.clear();
    std::size_t start = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
      if (line[at] != '|') continue;
      fields_.push_back(line.substr(start, at - start));
      start = at + 1;
    }
    if (fields_.size() != width_ || !trim(line.substr(start)).empty()) {
      throw BadSource{"has " + std::to_string(fields_.size()) + " fields that end in |, where each row needs " +
                      std::to_string(width_) + " and nothing more"};
    }
    const Text id = (*this)[0];
    if (id.size() < 2 || id[0] != 'C' || !is_digit(id.back())) throw BadSource{"does not start with a CUI"};
    return true;
  }

  // Empty if the file has no such column.
  Text operator[](std::size_t wanted) const { return places_[wanted] < width_ ? fields_[places_[wanted]] : Text(); }

 private:
  void name_columns(Text header) {
    std::vector<Text> names;
    for (header = trim(header); !header.empty();) names.push_back(take_until(header, '|'));
    width_ = names.size();
    places_.clear();
    for (const Text name : wanted_) places_.push_back(std::find(names.begin(), names.end(), name) - names.begin());
    if (places_[0] == width_ || places_[1] == width_) {
      throw BadSource{"is a header without CUI or " + std::string(wanted_[1])};
    }
  }

  std::vector<Text> wanted_;  // The first two are required.
  std::vector<std::size_t> places_;
  std::vector<Text> fields_;
  std::size_t width_ = 0;
  bool is_first_ = true;
};

bool passes(Text value, const Names& wanted, Names& seen) {
  if (value.empty()) return true;
  if (seen.count(value) == 0) seen.emplace(value);
  return wanted.empty() || wanted.count(value) > 0;
}

}  // namespace

RrfValues read_rrf_names(const std::vector<std::string>& parts, const RrfFilter& filter, TermCollector& terms,
                         Tasks& tasks) {
  enum : std::uint8_t { kCui, kString, kLanguage, kSource, kSuppression, kTermStatus, kStringType, kIsPreferred };
  Rows row("CUI|LAT|TS|LUI|STT|SUI|ISPREF|AUI|SAUI|SCUI|SDUI|SAB|TTY|CODE|STR|SRL|SUPPRESS|CVF|",
           {"CUI", "STR", "LAT", "SAB", "SUPPRESS", "TS", "STT", "ISPREF"});
  RrfValues seen;
  Names suppressions;
  for_each_line(parts, tasks, [&](Text line) {
    if (!row.read(line)) return;
    if (trim(row[kString]).empty()) throw BadSource{"has no term"};
    if (!passes(row[kLanguage], filter.languages, seen.languages)) return;
    const int code = terms.concept_of(row[kCui]);
    const bool preferred = row[kTermStatus] == "P";
    // A concept keeps its usual name, even if that is from a source which is left out.
    terms.offer_name(code, row[kString],
                     (preferred ? 4 : 0) + (row[kStringType] == "PF" ? 2 : 0) + (row[kIsPreferred] == "Y" ? 1 : 0));
    if (passes(row[kSource], filter.sources, seen.sources) &&
        passes(row[kSuppression], filter.suppressions, suppressions)) {
      terms.add_term(code, row[kString], preferred);
    }
  });
  return seen;
}

void read_rrf_types(const std::vector<std::string>& parts, TermCollector& terms, Tasks& tasks) {
  Rows row("CUI|TUI|STN|STY|ATUI|CVF|", {"CUI", "TUI"});
  for_each_line(parts, tasks, [&](Text line) {
    if (!row.read(line)) return;
    if (row[1].size() != 4 || row[1][0] != 'T') throw BadSource{"has no semantic type, such as T047"};
    terms.add_type(terms.concept_of(row[0]), row[1]);
  });
}

}  // namespace cuiselect::tagger
