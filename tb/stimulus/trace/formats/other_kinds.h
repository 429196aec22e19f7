// Files that are mistaken for block traces, or that hold one in another form.
#pragma once

#include <string_view>

namespace nandscope::tb {

/// Whether a file that starts so is a web page, as Android's systrace writes.
bool is_web_page(std::string_view start);

/// What a file of this name and start is, and how to get a trace from it; null if it is of no known kind.
const char* other_kind(std::string_view name, std::string_view start);

}  // namespace nandscope::tb
