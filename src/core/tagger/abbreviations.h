// Abbreviations that a note defines, as in "major depressive disorder (MDD)". After Schwartz and Hearst (2003).
#pragma once

#include <cstddef>
#include <vector>

#include "core/tagger/tokens.h"

namespace cuiselect::tagger {

// Places among the tokens. The long form ends where the short one starts.
struct Definition {
  std::size_t long_first;
  std::size_t short_first;
  std::size_t short_end;
};

std::vector<Definition> find_definitions(Text text, const Tokens& tokens);

}  // namespace cuiselect::tagger
