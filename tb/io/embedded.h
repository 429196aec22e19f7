#pragma once

#include <string_view>
#include <vector>

#include "tb/io/names.h"

namespace nandscope::tb {

/// A file built into the program by nandscope_embed() of cmake/Embed.cmake. Lists are sorted by path.
struct EmbeddedFile {
  std::string_view folder;  ///< The innermost one.
  std::string_view name;
  std::string_view text;

  std::string_view stem() const { return name.substr(0, name.rfind('.')); }
  /// The first line of a file that opens with a `# comment`.
  std::string_view title() const { return text.substr(2, text.find('\n') - 2); }
};

/// Null if no file has the stem.
inline const EmbeddedFile* find_stem(const std::vector<EmbeddedFile>& files, std::string_view stem) {
  for (const EmbeddedFile& file : files) {
    if (same_name(file.stem(), stem)) return &file;
  }
  return nullptr;
}

}  // namespace nandscope::tb
