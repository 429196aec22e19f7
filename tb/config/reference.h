#pragma once

#include <string>

namespace nandscope::tb {

/// Every key with its default, range and meaning: for a terminal, and as the page docs/keys.md.
std::string keys_as_text();
std::string keys_as_markdown();

}  // namespace nandscope::tb
