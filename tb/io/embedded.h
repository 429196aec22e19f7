#pragma once

#include <string_view>
#include <vector>

namespace nandscope::tb {

/// A file built into the program by nandscope_embed() of cmake/Embed.cmake. Lists are sorted by path.
struct EmbeddedFile {
  std::string_view name;  ///< Without its folder.
  std::string_view text;

  std::string_view stem() const { return name.substr(0, name.rfind('.')); }
  /// The first line of a file that opens with a `# comment`.
  std::string_view title() const { return text.substr(2, text.find('\n') - 2); }
};

}  // namespace nandscope::tb
