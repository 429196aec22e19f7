// Small files, read or written in one call.
#pragma once

#include <string>
#include <string_view>

namespace nandscope::tb {

/// Empty if it cannot be read.
std::string read_file(const std::string& path);
/// Atomically.
void write_file(const std::string& path, std::string_view text);

}  // namespace nandscope::tb
