#include <algorithm>
#include <utility>

#include "core/tagger/sources.h"

namespace cuiselect::tagger {
namespace {

// Removes and unescapes what comes before the first of `ends` that no backslash protects.
std::string take_value(Text& text, Text ends) {
  std::string value;
  for (; !text.empty() && !contains(ends, text[0]); text.remove_prefix(1)) {
    const bool is_escaped = text[0] == '\\' && text.size() > 1;
    if (is_escaped) text.remove_prefix(1);
    value += is_escaped && contains("ntW", text[0]) ? ' ' : text[0];
  }
  return value;
}

// Without its comment or its qualifiers. Chemical names hold braces too, but no name=value in them.
std::string plain_value(Text text) {
  const std::string value = take_value(text, "!");
  Text kept = trim(value);
  const std::size_t brace = kept.rfind(" {");
  if (brace != kNowhere && ends_with(kept, "}") && contains(kept.substr(brace), '=')) kept = kept.substr(0, brace);
  return std::string(trim(kept));
}

std::string take_quoted(Text& text) {
  text = trim(text);
  const bool opens = skip(text, "\"");
  std::string value = take_value(text, "\"");
  if (!opens || !skip(text, "\"")) throw BadSource{"lacks a quote around its text"};
  text = trim(text);
  return value;
}

class Stanzas {
 public:
  Stanzas(const Names& scopes, TermCollector& terms) : scopes_(scopes), terms_(terms) {}

  void read(Text line) {
    line = trim(line);
    if (starts_with(line, "!")) return;
    if (starts_with(line, "[")) {
      if (!contains(line, ']')) throw BadSource{"lacks the ] that ends a stanza's name"};
      finish();
      in_term_ = starts_with(line, "[Term]");
      return;
    }
    if (!contains(line, ':')) throw BadSource{"is not of the form tag: value"};
    const Text tag = take_until(line, ':');
    line = trim(line);
    if (tag == "data-version") version = plain_value(line);
    if (in_term_) read_tag(tag, line);
  }

  // A term goes under each of its CUIs, or under its own id if it has none.
  void finish() {
    Term term = std::exchange(term_, {});
    if (term.id.empty() || term.is_obsolete) return;
    if (term.cuis.empty()) term.cuis.push_back(term.id);
    for (const std::string& id : term.cuis) {
      const int code = terms_.concept_of(id);
      if (!term.name.empty()) {
        terms_.offer_name(code, term.name, 1);
        terms_.add_term(code, term.name, true);
      }
      for (const std::string& synonym : term.synonyms) {
        terms_.offer_name(code, synonym, 0);
        terms_.add_term(code, synonym, false);
      }
      for (const std::string& type : term.types) terms_.add_type(code, type);
    }
  }

  std::string version;

 private:
  struct Term {
    std::string id;
    std::string name;
    std::vector<std::string> synonyms;
    std::vector<std::string> cuis;
    std::vector<std::string> types;
    bool is_obsolete = false;
  };

  void read_tag(Text tag, Text value) {
    if (tag == "id") {
      term_.id = plain_value(value);
    } else if (term_.id.empty()) {
      throw BadSource{"is in a [Term] that does not start with its id"};
    } else if (tag == "name") {
      term_.name = plain_value(value);
    } else if (tag == "is_obsolete") {
      term_.is_obsolete = starts_with(value, "true");
    } else if (tag == "synonym" || tag == "exact_synonym") {
      std::string synonym = take_quoted(value);
      const std::string scope = tag == "synonym" ? take_value(value, " \t[{!") : "EXACT";
      if (scopes_.count(scope.empty() ? "RELATED" : scope) > 0) term_.synonyms.push_back(std::move(synonym));
    } else if (tag == "xref" && (skip(value, "UMLS:") || skip(value, "UMLS_CUI:"))) {
      add_cui(take_value(value, " \t\"{!"));
    } else if (tag == "property_value" && skip(value, "NCIT:P207 ")) {
      add_cui(take_quoted(value));
    } else if (tag == "property_value" && skip(value, "NCIT:P106 ")) {
      term_.types.push_back(take_quoted(value));
    }
  }

  void add_cui(const std::string& cui) {
    const bool is_new = std::find(term_.cuis.begin(), term_.cuis.end(), cui) == term_.cuis.end();
    if (is_new && cui.size() > 1 && cui[0] == 'C') term_.cuis.push_back(cui);
  }

  const Names& scopes_;
  TermCollector& terms_;
  Term term_;
  bool in_term_ = false;
};

}  // namespace

std::string read_obo(const std::string& path, const Names& scopes, TermCollector& terms, Tasks& tasks) {
  Stanzas stanzas(scopes, terms);
  for_each_line({path}, tasks, [&](Text line) { stanzas.read(line); });
  stanzas.finish();
  return stanzas.version;
}

}  // namespace cuiselect::tagger
