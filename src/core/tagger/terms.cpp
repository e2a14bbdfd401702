#include "core/tagger/terms.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace cuiselect::tagger {
namespace {

// UMLS repeats a string for each of its sources, close together.
constexpr std::size_t kTermsCompared = 32;

void append_on_one_line(std::string& to, Text text) {
  const auto start = static_cast<std::ptrdiff_t>(to.size());
  to.append(text);
  std::replace_if(
      to.begin() + start, to.end(), [](char c) { return is_space_or_control(c); }, ' ');
}

}  // namespace

int TermCollector::concept_of(Text id) {
  const int code = ids_.intern(id);
  if (code == static_cast<int>(concepts_.size())) concepts_.emplace_back();
  return code;
}

void TermCollector::add_term(int concept_code, Text term, bool preferred) {
  const auto rank = static_cast<std::uint8_t>(2 * source_ + (preferred ? 0 : 1));
  if (packed_.term_concepts.empty() || packed_.term_concepts.back() != concept_code) run_starts_.clear();
  for (std::size_t back = 1; back <= std::min(kTermsCompared, run_starts_.size()); ++back) {
    const Text rest = Text(packed_.terms).substr(run_starts_[run_starts_.size() - back]);
    if (rest.size() <= term.size() || rest[term.size()] != '\n' || !starts_with(rest, term)) continue;
    std::uint8_t& earlier = packed_.term_ranks[packed_.term_ranks.size() - back];
    earlier = std::min(earlier, rank);
    return;
  }
  run_starts_.push_back(packed_.terms.size());
  append_on_one_line(packed_.terms, term);
  packed_.terms += '\n';
  packed_.term_concepts.push_back(concept_code);
  packed_.term_ranks.push_back(rank);
  concepts_[concept_code].has_term = true;
}

void TermCollector::offer_name(int concept_code, Text name, int merit) {
  constexpr int kMeritsASource = 100;
  Concept& entry = concepts_[concept_code];
  merit -= kMeritsASource * source_;
  if (merit <= entry.merit) return;
  const bool is_last = entry.name_start + entry.name_size == names_.size();
  if (is_last) names_.resize(entry.name_start);
  entry.merit = merit;
  entry.name_start = names_.size();
  entry.name_size = static_cast<std::uint32_t>(name.size());
  append_on_one_line(names_, name);
}

void TermCollector::add_type(int concept_code, Text type) {
  int& code = concepts_[concept_code].types;
  const std::string list(types_[code]);
  if (type.empty() || contains(";" + list + ";", ";" + std::string(type) + ";")) return;
  code = types_.intern(list.empty() ? std::string(type) : list + ";" + std::string(type));
}

PackedTerms TermCollector::pack(const std::vector<bool>& wanted_types) {
  std::vector<int> kept;
  for (int code = 0; code < ids_.size(); ++code) {
    if (concepts_[code].has_term && wanted_types[concepts_[code].types]) kept.push_back(code);
  }
  const auto by_id = [&](int a, int b) { return ids_[a] < ids_[b]; };
  if (!std::is_sorted(kept.begin(), kept.end(), by_id)) std::sort(kept.begin(), kept.end(), by_id);
  PackedTerms packed = std::move(packed_);
  std::vector<int> place(concepts_.size(), -1);
  for (const int code : kept) {
    place[code] = static_cast<int>(packed.concept_types.size());
    packed.concept_starts.push_back(static_cast<double>(packed.concepts.size()));
    append_on_one_line(packed.concepts, ids_[code]);
    packed.concepts.append("\t").append(names_, concepts_[code].name_start, concepts_[code].name_size).append("\n");
    packed.concept_types.push_back(concepts_[code].types);
  }
  packed.concept_starts.push_back(static_cast<double>(packed.concepts.size()));

  std::size_t count = 0;
  std::size_t bytes = 0;
  Text rest = packed.terms;
  for (std::size_t k = 0; !rest.empty(); ++k) {
    const Text term = take_until(rest, '\n');
    if (place[packed.term_concepts[k]] < 0) continue;
    std::memmove(&packed.terms[bytes], term.data(), term.size() + 1);
    bytes += term.size() + 1;
    packed.term_concepts[count] = place[packed.term_concepts[k]];
    packed.term_ranks[count++] = packed.term_ranks[k];
  }
  packed.terms.resize(bytes);
  packed.term_concepts.resize(count);
  packed.term_ranks.resize(count);
  *this = TermCollector();
  return packed;
}

}  // namespace cuiselect::tagger
