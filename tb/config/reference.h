#pragma once

#include <string>

namespace nandscope::tb {

/// For a terminal: the keys of the `wanted` section, or all if it is empty, with default, range and meaning.
std::string keys_as_text(const std::string& wanted);
/// The same of every key, as the page docs/keys.md.
std::string keys_as_markdown();

}  // namespace nandscope::tb
